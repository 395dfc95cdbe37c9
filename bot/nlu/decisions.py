"""Reads a typed decision about a task: `confirm E7.2`, `延长 E7 半小时`."""

from collections.abc import Sequence

from bot.nlu.doubts import Unsettled
from bot.nlu.reading import Reading
from bot.nlu.spans import Span, Words, kinds

_ACTIONS = {kind: kind for kind in ("confirm", "reject", "keep", "run", "recover")} | {
    "stop": "recover",
    "undo": "recover",
}
_EXTENDING = kinds("extend duration by for step more set tasks drill")
_IGNORED = kinds("polite request urge filler greeting break newline close of")


def read_decision(text: str, spans: Sequence[Span], *, amending: bool) -> Reading | None:
    """None unless the text names a task, or is nothing but the word for a decision."""
    words = [span for span in spans if span.kind not in _IGNORED]
    tasks = [span for span in words if span.kind == "task"]
    if not amending and (order := _about_every_drill(Words(tuple(words)))):
        return order
    if not tasks:
        # As feedback, a bare "cancel" declines the plan and is no decision of its own.
        bare = [span.kind for span in words] in ([["confirm"]] if amending else [["confirm"], ["reject"]])
        return Reading.model_validate({"action": words[0].kind}) if bare else None
    task, revision = tasks[0].value
    about = Reading(action="tasks", task=task, task_revision=revision)
    if {span.kind for span in words[:2]} == {"reject", "task"}:
        reason = text[words[1].end :].lstrip(" ,.:;，。：；-").strip()
        cancels = bool(reason) and any(span.can_be("cancelling") for span in words[:2])
        return about.but(action="reject", reason=reason, cancels=cancels)
    if len(tasks) > 1:
        raise Unsettled("several", tasks)
    return _decide(about, Words(tuple(span for span in words if span.kind != "task")))


def _about_every_drill(words: Words) -> Reading | None:
    """The bare word "stop", "stop all drills", or "resume"."""
    only = [span for span in words.spans if span.kind not in (("all", "drill") if words.has("all") else ())]
    if only and all(Words((span,)).may_have("emergency") for span in only):
        return Reading(action="recover", everything=True)
    return Reading(action="resume") if len(words.spans) == 1 and words.may_have("resume") else None


def _decide(about: Reading, words: Words) -> Reading:
    if words.has("whether", "which", "diagnose", "status") or words.kinds <= kinds("look tasks mark in"):
        return about
    if words.has("not", "past", "withdraw", "said") and not words.has("mark"):
        return Reading(action="none")
    if words.has("extend") or (words.has("step", "more") and words.has("duration")):
        return extended(about.but(action="extend"), words.spans)
    if strays := [span for span in words.spans if span.kind not in _ACTIONS.keys() | {"tasks", "drill", "early"}]:
        raise Unsettled("unread", strays)
    actions = {_ACTIONS[kind] for kind in words.kinds & _ACTIONS.keys()}
    if len(actions) > 1:
        raise Unsettled("several", words.spans)
    return about.but(action=actions.pop()) if actions else about


def extended(decision: Reading, words: Sequence[Span]) -> Reading:
    durations = [span for span in words if span.kind == "duration"]
    strays = [span for span in words if span.kind not in _IGNORED | _EXTENDING or span.value == "down"]
    if not durations and all(span.kind == "number" for span in strays):
        raise Unsettled("no_amount", partial=decision)
    if strays:
        raise Unsettled("unread", strays)
    if len(durations) > 1:
        raise Unsettled("conflict", durations)
    return decision.but(duration_s=round(durations[0].value))

"""Reads a typed decision about a task: `confirm E7.2`, `延长 E7 半小时`."""

from collections.abc import Sequence

from bot.model.intent import Intent
from bot.nlu.doubts import Unsettled
from bot.nlu.spans import Span, kinds

_ACTIONS = {
    **{kind: kind for kind in ("confirm", "reject", "extend", "keep", "run", "recover")},
    **dict.fromkeys(("stop", "undo"), "recover"),
    **dict.fromkeys(("status", "look", "tasks"), "tasks"),
}
_IGNORED = kinds("polite request urge filler greeting break newline close of")


def read_decision(text: str, spans: Sequence[Span]) -> Intent | None:
    """None unless the text names a task, or is nothing but the word for a decision."""
    words = [span for span in spans if span.kind not in _IGNORED]
    tasks = [span for span in words if span.kind == "task"]
    if not tasks:
        bare = len(words) == 1 and words[0].kind in ("confirm", "reject")
        return Intent.model_validate({"action": words[0].kind}) if bare else None
    task, revision = tasks[0].value
    about = Intent(action="tasks", task=task, task_revision=revision)
    if {span.kind for span in words[:2]} == {"reject", "task"}:
        return about.but(action="reject", reason=text[words[1].end :].lstrip(" ,.:;，。：；-").strip())
    if len(tasks) > 1:
        raise Unsettled("several", tasks)
    return _decide(about, [span for span in words if span.kind != "task"])


def _decide(about: Intent, words: Sequence[Span]) -> Intent:
    present = {span.kind for span in words}
    if present & {"not", "past", "withdraw", "said"} and not present & {"whether", "mark"}:
        return Intent(action="none")
    if present & {"whether", "which", "diagnose", "status"} or present <= {"look", "tasks", "mark", "in"}:
        return about
    actions = {_ACTIONS[kind] for kind in present & _ACTIONS.keys()} - {"tasks"}
    extra = (
        kinds("duration by for step more") if actions == {"extend"} else kinds("drill" if "recover" in actions else "")
    )
    if strays := [span for span in words if span.kind not in _ACTIONS.keys() | extra]:
        raise Unsettled("unread", strays)
    if len(actions) != 1 or "look" in present:
        raise Unsettled("several", words)
    decision = about.but(action=actions.pop())
    return extended(decision, words) if decision.action == "extend" else decision


def extended(decision: Intent, words: Sequence[Span]) -> Intent:
    durations = [span for span in words if span.kind == "duration"]
    if not durations:
        raise Unsettled("no_amount", partial=decision)
    if len(durations) > 1:
        raise Unsettled("conflict", durations)
    return decision.but(duration_s=round(durations[0].value))

"""Draws the one card that follows a task from its first question to its result."""

import logging
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Literal, NamedTuple

from bot.cards import parent_card
from bot.cards.drill_result import chart_of, drill_answers, held_answer, probe_plans
from bot.cards.locale import Locale, Styled, title_of
from bot.model.card import Button, Card, LineStyle, Stage, Tone
from bot.model.cause import FollowUp
from bot.model.held import final_held, service_verdict
from bot.model.message import CardAction
from bot.model.phrase import Phrase, say
from bot.model.plan import Plan
from bot.model.schedule import DEFAULT_NOTICE_S, times_after
from bot.model.states import ACTIVE, WAITING, State
from bot.model.task import MOST_POSTPONEMENTS, POSTPONE_BY_S, Ask, Pointer, Task
from bot.operations import command_of

log = logging.getLogger(__name__)

TONES: dict[State, Tone] = {
    "asking": "waiting",
    "planned": "waiting",
    "running": "working",
    "holding": "working",
    "undoing": "working",
    "done": "good",
    "failed": "bad",
    "refused": "bad",
    "rejected": "neutral",
    "expired": "neutral",
}


def task_card(task: Task, locale: Locale) -> Card:
    return Card(
        title=_title(task),
        reference=task.reference,
        tone=_tone(task),
        lines=locale.lines(_lines(task, locale)),
        excerpt=kubectl_of(task) if _is_what_if(task) else "",
        chart=chart_of(_measured(task), locale),
        stages=tuple(_stages(task, locale)),
        feedback_hint=locale(hint) if (hint := _feedback_hint(task)) else "",
        buttons=tuple(_buttons(task, locale)),
        task=task.id,
        state=task.state,
        held=final_held(task),
        passing=is_passing(task),
        has_report=_has_report(task),
        edition=parent_card.edition(task) if task.children else "",
    )


def _has_report(task: Task) -> bool:
    return bool(task.parts and task.progress and task.outcome)


def _measured(task: Task) -> Task:
    """The task whose chart the card shows. A parent shows its running child's, and leaves the others to its report."""
    return next((child for child in task.children if not child.outcome), task)


def is_passing(task: Task) -> bool:
    """Whether the task is expected to move on by itself in a moment."""
    if (task.is_drain or task.parts) and task.progress:  # it takes minutes, and its button has to be within reach
        return False
    held_up = task.progress.trouble if task.progress else task.note
    return task.amendment is not None or (task.state in ("running", "undoing") and held_up is None)


def try_drawing(draw: Callable[[], Card | None]) -> Card | None:
    """Return None if drawing fails, so that a bug in a card never holds up an undo."""
    try:
        return draw()
    except Exception:
        log.exception("a card could not be drawn")
        return None


def bare_card(task: Task, locale: Locale) -> Card:
    """The card for a task that could not be drawn: its state, and no button."""
    card = locale.notice(say("undrawable", task=task.id, state=say(f"state.{task.state}")))
    return card.but(reference=task.reference, task=task.id, state=task.state)


def notice_card(task: Task, what: Phrase, tone: Tone, locale: Locale) -> Card:
    """A separate message about a task."""
    # It shows no plan, so nothing can be confirmed on it.
    buttons = tuple(_buttons(task, locale)) if task.progress else ()
    return Card(
        title=_title(task),
        reference=task.reference,
        tone=tone,
        lines=(locale.line(what),),
        buttons=buttons,
        task=task.id,
        state=task.state,
        held=final_held(task),
    )


def updated_notice(notice: Card, task: Task, locale: Locale, *, is_reminder: bool) -> Card | None:
    """The notice without the buttons that no longer work, or None if all do. A reminder also loses its old time."""
    offered = {button.action: button.value for button in _buttons(task, locale)}
    # Ending is not bound to a revision.
    live = tuple(
        button
        for button in notice.buttons
        if offered.get(button.action) == button.value or (button.action == "recover" and "recover" in offered)
    )
    if live == notice.buttons:
        return None
    current = notice.but(reference=task.reference, state=task.state, held=final_held(task), buttons=live)
    if is_reminder:
        return current.but(
            tone="neutral", lines=(locale.line(say("reminder.over", task=task.id), "muted"),), buttons=()
        )
    return current


def kubectl_of(task: Task) -> str:
    return "\n".join(line for each in task.parts or [task] if each.plan for line in each.plan.kubectl)


def _is_what_if(task: Task) -> bool:
    return task.intent.dry_run and task.state == "done"


def _title(task: Task) -> str:
    plan = task.main_plan
    if plan and plan.on_node:
        return f"{plan.place.env.upper()} · {plan.place.cluster} · {plan.subject_name}"
    if plan:
        return title_of(plan.place, plan.workload.name)
    intent = task.intent
    return " · ".join(filter(None, (intent.env and intent.env.upper(), intent.cluster, intent.target))) or "Muster"


def _tone(task: Task) -> Tone:
    if _is_what_if(task):
        return "neutral"
    progress, verdict = task.progress, service_verdict(task)
    if verdict and verdict.held == "no":
        return "bad" if task.outcome else "warning"
    if progress and (progress.trouble or progress.remarks) and task.state != "failed":
        return "warning"
    if (follow_up := _follow_up(task)) and task.state == "done" and follow_up.verdict != "good":
        return "warning" if follow_up.verdict else "neutral"
    # Green means that callers were served.
    return "neutral" if task.state == "done" and final_held(task) == "unknown" else TONES[task.state]


def _lines(task: Task, locale: Locale) -> Iterator[Styled]:
    waiting = task.state in WAITING
    yield _headline(task), "lead"
    yield task.part_of.label if task.part_of else None, "muted"
    yield from parent_card.about(task) if task.parts and task.state != "asking" else ()
    yield from _turned_down(task)
    yield (task.note if waiting or task.state in ACTIVE else None), "warning"
    if task.state == "planned" or _is_what_if(task):
        yield from _timetable(task, locale)
        yield from _proposal(task, task.plan) if task.plan else ()
        yield from parent_card.proposal(task) if task.parts else ()
        yield from _terms(task)
    elif task.parts and task.confirmation:
        yield from parent_card.proposal(task) if task.intent.cron else parent_card.progress(task)
    elif task.plan and (task.confirmation or task.progress):
        yield from _progress(task, task.plan)
    if task.amendment:
        yield say("planning"), "plain"
    yield task.outcome, "warning" if task.state in ("failed", "refused") else "plain"
    yield from _follow_up_lines(task)
    yield from ((line, "muted") for line in (task.earlier_run if task.plan or task.parts else ()))
    yield _advice(task), "plain" if task.state == "failed" else "muted"
    if reason := task.intent.reason or task.intent.glass:
        yield say("reason", reason=reason), "plain" if waiting else "muted"
    yield say("game_day.report", task=task.id) if _has_report(task) else None, "muted"
    yield _reader(task)
    yield people(task), "muted"


def _follow_up(task: Task) -> FollowUp | None:
    """Its follow-up, once the change has taken effect or failed."""
    is_due = task.outcome is not None or task.state == "holding"
    return task.follow_up if is_due and task.follow_up and task.follow_up.incident and task.progress else None


def _follow_up_lines(task: Task) -> Iterator[Styled]:
    if follow_up := _follow_up(task):
        style: LineStyle = "warning" if follow_up.verdict in ("warning", "bad") else "plain"
        yield follow_up.finding or say("follow_up.looking", service=follow_up.subject.name), style
        if result := follow_up.result:
            yield say("follow_up.judged", incident=f"INC-{follow_up.incident}", result=say(f"result.{result}")), "muted"


def _headline(task: Task) -> Phrase | None:
    if task.parts and task.outcome and (answer := held_answer(task)):
        return say("game_day.result", answer=answer)
    if task.plan or (task.parts and task.state != "asking"):
        return task.headline
    if task.announcement:  # a run that could not be planned yet still says what it would do
        return command_of(task.intent)
    return task.ask.prompt if task.ask else None


def _turned_down(task: Task) -> Iterator[Styled]:
    """The plan that a question or a revision is about, and what was said against it."""
    if task.state == "asking" and not task.plan and task.headline and not task.announcement:
        yield say("former_plan", plan=task.headline), "plain"
    if objection := task.objection:
        yield say("objection", who=objection.by.label, feedback=objection.text), "plain"


def _reader(task: Task) -> Styled:
    model, corrected = task.intent.read_by, task.intent.corrected
    if not ((model or corrected) and (task.plan or task.parts)):
        return None, "muted"
    if task.state != "planned":
        return say("model.was_used", model=model) if model else None, "muted"
    return say("model.read", model=model) if model else say("note.corrected", words=corrected), "warning"


def _timetable(task: Task, locale: Locale) -> Iterator[Styled]:
    if announcement := task.announcement:
        yield say("schedule.announced", schedule=announcement.schedule, at=announcement.starts_at), "warning"
    elif cron := task.intent.cron:
        notice_s = task.intent.notice_s or DEFAULT_NOTICE_S
        first, second, third = islice(times_after(cron, task.revised_at + notice_s, locale.zone), 3)
        yield say("schedule.proposed", cron=cron), "warning"
        yield say("schedule.runs", first=first, second=second, third=third), "plain"
        if (nearest := next(times_after(cron, task.revised_at, locale.zone))) < first:
            yield say("schedule.too_near", at=nearest, notice=notice_s), "warning"
        yield say("schedule.terms", notice=notice_s), "plain"


def _proposal(task: Task, plan: Plan) -> Iterator[Styled]:
    starts_at = task.announcement.starts_at if task.announcement else task.revised_at
    yield from ((detail, "plain") for detail in (*plan.details, *plan.context))
    yield from probe_plans(plan)
    if plan.hold_s is None:
        yield plan.undo, "plain"
    elif task.intent.cron:
        yield say("undo.each_time", undo=plan.undo), "plain"
    else:
        yield say("undo.about", undo=plan.undo, at=starts_at + plan.hold_s), "plain"
    yield from ((warning, "warning") for warning in plan.warnings)


def _terms(task: Task) -> Iterator[Styled]:
    verdict = task.verdict
    if verdict.freeze and task.asks_for_glass:
        yield say("needs.glass", freeze=verdict.freeze), "warning"
    elif verdict.freeze:
        yield say("breaks_glass", freeze=verdict.freeze, reason=task.intent.glass), "warning"
    if verdict.approvers and not task.announcement:
        rule = verdict.second_person or say("rule.approval")
        yield say("needs.approver", rule=rule, approvers=", ".join(verdict.approvers)), "warning"


def _progress(task: Task, plan: Plan) -> Iterator[Styled]:
    yield from ((detail, "muted") for detail in plan.details)
    if progress := task.progress:
        yield progress.retried, "muted"
        yield from ((reading, "plain") for reading in (*progress.readings, *progress.vitals))
        if plan.is_drill:
            yield from ((answer, "plain") for answer in drill_answers(task, progress))
        if progress.deadline and task.state in ("running", "holding"):
            yield say("undo.at", undo=plan.undo, at=progress.deadline), "plain"
        if progress.trouble:
            stuck_undo = task.state == "undoing" and len(progress.released) < len(plan.steps)
            yield say("trouble.undo", why=progress.trouble) if stuck_undo else progress.trouble, "warning"
        yield from ((remark, "warning") for remark in progress.remarks)
        if task.is_drain and task.outcome and progress.applied:
            yield say("drain.cordon_stays", node=plan.workload.name), "plain"
        if progress.failure and task.state == "undoing":
            yield progress.failure, "warning"
    if task.confirmation and task.confirmation.broke_glass_because:
        yield (
            say("broke_glass", who=task.confirmation.by.label, reason=task.confirmation.broke_glass_because),
            "warning",
        )


def people(task: Task) -> Phrase:
    line = say("people.asked", who=task.authors[0].label)
    if task.announcement:
        line = say("schedule.people", schedule=task.announcement.schedule, who=task.authors[0].label)
    if others := dict.fromkeys(author.label for author in task.authors if author != task.authors[0]):
        line = say("people.amended", line=line, who=", ".join(others))
    if task.confirmation:
        line = say("people.confirmed", line=line, who=task.confirmation.by.label)
    if task.progress and (last := task.progress.ended_by):
        ended = say("people.ended", line=line, who=last.label)
        line = say("people.kept", line=line, who=last.label) if task.progress.keep else ended
    return (
        say("people.expires", line=line, at=task.expires_at)
        if task.state in WAITING and not task.announcement
        else line
    )


def _stages(task: Task, locale: Locale) -> Iterator[Stage]:
    if task.intent.cron:
        return
    if task.plan is None or _is_what_if(task) or (task.state not in ("planned", *ACTIVE) and not task.progress):
        return
    progress, state = task.progress, task.state
    applied = progress is not None and progress.applied == len(task.plan.steps)
    verified = progress is not None and progress.verified
    stopped: Literal["failed", "todo"] = "failed" if state == "failed" or (progress and progress.failure) else "todo"

    def stage(label: Phrase, done: bool, active: bool, otherwise: Literal["failed", "todo"] = "todo") -> Stage:
        return Stage(label=locale(label), status="done" if done else "active" if active else otherwise)

    for label in (say("stage.understood"), say("stage.planned"), say("stage.checked")):
        yield stage(label, True, False)
    yield stage(say("stage.apply"), applied, state == "running", stopped)
    checked = verified and (task.is_temporary or state == "done")
    yield stage(say("stage.verify"), checked, applied and state == "running", stopped if applied else "todo")
    if task.is_temporary and not (progress and progress.keep):
        held = verified and state != "holding" and not (progress and progress.failure)
        yield stage(say("stage.hold"), held, state == "holding", stopped if verified else "todo")
        undone = state == "done" or (state == "failed" and progress is not None and progress.failure is not None)
        yield stage(say("stage.undo"), undone, state == "undoing", "failed" if state == "failed" else "todo")


def _feedback_hint(task: Task) -> Phrase | None:
    if task.schedule:
        return None
    if task.state == "planned":
        return say("hint.glass") if task.asks_for_glass else say("hint.amend")
    return say("hint.answer") if task.ask and not (task.ask.drill or task.ask.rejected_by) else None


class _Offer(NamedTuple):
    action: CardAction
    label: Phrase
    style: Literal["default", "primary", "danger"] = "default"
    to: Pointer | None = None
    """If it points at anything but the task as it stands."""


def _buttons(task: Task, locale: Locale) -> Iterator[Button]:
    for action, label, style, to in _offers(task):
        reads_input = action in ("reject", "answer") or (action == "confirm" and task.asks_for_glass)
        takes_text = reads_input and _feedback_hint(task) is not None
        value = str(to or task.pointer())
        yield Button(action=action, label=locale(label), value=value, style=style, takes_text=takes_text)
    if (follow_up := _follow_up(task)) and follow_up.result is None:
        verdicts: dict[CardAction, Phrase] = {
            "worked": say("button.worked", task=task.id),
            "failed": say("button.failed", task=task.id),
        }
        for action, label in verdicts.items():
            typed = f"{action} INC-{follow_up.incident} {task.id}"
            yield Button(action=action, label=locale(label), value=str(task.pointer()), typed=typed)


def _offers(task: Task) -> Iterator[_Offer]:
    if task.state == "planned" and task.announcement:
        yield _Offer("skip", say("button.skip"))
        if task.announcement.postponed < MOST_POSTPONEMENTS:
            yield _Offer("postpone", say("button.postpone", by=POSTPONE_BY_S))
    elif task.state == "planned":
        yield _Offer("confirm", say("button.confirm"), "primary")
        yield _Offer("reject", say("button.reject"))
    elif task.ask:
        yield from _answers(task, task.ask)
        yield _Offer("reject", say("button.cancel"))
    elif task.state == "running" and not task.progress and task.note:
        yield _Offer("reject", say("button.cancel"))
    elif task.state in ("running", "holding") and task.plan and task.plan.hold_s and task.progress:
        yield _Offer("recover", say("button.recover"), "danger")
        if task.can_be_prolonged and (task.state == "holding" or task.progress.trouble):
            yield _Offer("extend", say("button.extend", by=task.plan.hold_s))
            yield _Offer("keep", say("button.keep"))
    elif task.state == "running" and task.parts:
        yield _Offer("recover", say("button.recover"), "danger")
    elif task.state == "running" and task.is_drain and task.progress and not task.progress.ended_by:
        yield _Offer("recover", say("button.end_drain"), "danger")
    elif _is_what_if(task) and not task.note:
        yield _Offer("run", say("button.run"))


def _answers(task: Task, ask: Ask) -> Iterator[_Offer]:
    if ask.drill:
        yield _Offer("recover", say("button.end_drill", task=f"E{ask.drill.number}"), "danger", ask.drill)
    elif not ask.rejected_by:
        for index, choice in enumerate(ask.choices):
            ends = choice.ends
            yield (
                _Offer("recover", choice.label, "danger", ends)
                if ends
                else _Offer("choose", choice.label, to=task.pointer(index))
            )
        yield _Offer("answer", say("button.answer"))


def _advice(task: Task) -> Phrase | None:
    """The reason code and what to do about it. A change that was refused or rejected needs neither."""
    reason = task.reason_code
    return (
        say("reason_code", code=reason, advice=say(f"advice.{reason}"))
        if reason and (task.state == "failed" or task.intent.action == "inject")
        else None
    )

"""Draws the one card that follows a task from its first question to its result."""

import logging
from collections.abc import Callable

from bot.cards import kubectl, parent_card
from bot.cards.drill_result import chart_of
from bot.cards.locale import Locale, title_of
from bot.cards.task_buttons import buttons_of, feedback_hint
from bot.cards.task_lines import lines_of
from bot.cards.task_stages import stages_of
from bot.model.card import Card, Tone
from bot.model.held import final_held, service_verdict
from bot.model.phrase import Phrase, say
from bot.model.states import State
from bot.model.task import Task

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
        lines=locale.lines(lines_of(task, locale)),
        excerpt=kubectl.without_scripts(task) if task.is_what_if else "",
        chart=chart_of(_measured(task), locale),
        stages=tuple(stages_of(task, locale)),
        feedback_hint=locale(hint) if (hint := feedback_hint(task)) else "",
        buttons=tuple(buttons_of(task, locale)),
        task=task.id,
        state=task.state,
        held=final_held(task),
        passing=is_passing(task),
        has_report=task.has_report,
        edition=parent_card.edition(task) if task.children else "",
    )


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
    buttons = tuple(buttons_of(task, locale)) if task.progress else ()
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
    offered = {button.action: button.value for button in buttons_of(task, locale)}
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


def _title(task: Task) -> str:
    plan = task.main_plan
    if plan and plan.on_node:
        return f"{plan.place.env.upper()} · {plan.place.cluster} · {plan.subject_name}"
    if plan:
        return title_of(plan.place, plan.workload.name)
    intent = task.intent
    return " · ".join(filter(None, (intent.env and intent.env.upper(), intent.cluster, intent.target))) or "Muster"


def _tone(task: Task) -> Tone:
    if task.is_what_if:
        return "neutral"
    progress, verdict = task.progress, service_verdict(task)
    if verdict and verdict.held == "no":
        return "bad" if task.outcome else "warning"
    if progress and (progress.trouble or progress.remarks) and task.state != "failed":
        return "warning"
    if (follow_up := task.due_follow_up) and task.state == "done" and follow_up.verdict != "good":
        return "warning" if follow_up.verdict else "neutral"
    # Green means that callers were served.
    return "neutral" if task.state == "done" and final_held(task) == "unknown" else TONES[task.state]

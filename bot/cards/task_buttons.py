"""What can be done on a task's card in each state: its buttons and its input."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from bot.cards.locale import Locale
from bot.model.card import Button
from bot.model.message import CardAction
from bot.model.phrase import Phrase, say
from bot.model.task import MOST_POSTPONEMENTS, POSTPONE_BY_S, Ask, Pointer, Task


def feedback_hint(task: Task) -> Phrase | None:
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


def buttons_of(task: Task, locale: Locale) -> Iterator[Button]:
    for action, label, style, to in _offers(task):
        reads_input = action in ("reject", "answer") or (action == "confirm" and task.asks_for_glass)
        takes_text = reads_input and feedback_hint(task) is not None
        value = str(to or task.pointer())
        yield Button(action=action, label=locale(label), value=value, style=style, takes_text=takes_text)
    if (follow_up := task.due_follow_up) and follow_up.result is None:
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
    elif any(each.is_past_ending for each in (task, *task.children)):
        if task.state == "running" and len(task.children) < len(task.parts):
            yield _Offer("recover", say("button.skip_the_rest"), "danger")
    elif task.state in ("running", "holding") and task.plan and task.plan.hold_s and task.progress:
        yield _Offer("recover", say("button.recover"), "danger")
        if task.can_be_prolonged and (task.state == "holding" or task.progress.trouble):
            yield _Offer("extend", say("button.extend", by=task.plan.hold_s))
            yield _Offer("keep", say("button.keep"))
    elif task.state == "running" and task.parts:
        yield _Offer("recover", say("button.recover"), "danger")
    elif task.state == "running" and task.is_drain and task.progress and not task.progress.ended_by:
        yield _Offer("recover", say("button.end_drain"), "danger")
    elif task.is_what_if and not task.note:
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

"""Reads what a person typed on a card: feedback on its plan, or the answer to its question."""

from typing import get_args

from bot.app.context import App
from bot.model.intent import Change, Intent, Question
from bot.model.phrase import Phrase, say
from bot.model.task import Ask, Choice, Task, Unclear
from bot.nlu import replies
from bot.nlu.amending import amended
from bot.nlu.sentence import Sentence

UNITS_TO_OFFER = {"unit.seconds": 1, "unit.minutes": 60, "unit.hours": 3600}


class NoAnswer(Exception):
    """The text neither answers the question nor calls the request off, so the question stands."""


def read_feedback(app: App, task: Task, text: str) -> Intent | None:
    """The amended intent, or None if the feedback only gives a reason for rejecting."""
    intent = app.reader.read(text, task.intent)
    if not _is_unread(intent):
        return _replacing(task.intent, intent)
    hold_s = task.former_plan.hold_s if task.former_plan else None
    if hold_s and Sentence(text, app.reader.grammar).words.may_have("lengthy"):
        holds = {hold: say("choice.hold", hold=hold) for hold in (hold_s // 2, hold_s * 2)}
        raise _how_long(app, task.intent, say("ask.other_duration", hold=hold_s), holds)
    raise Unclear(say("ask.amendment", feedback=text), wants="any")


def read_answer(app: App, before: Intent, ask: Ask, text: str) -> Intent | None:
    """The completed intent, or None if the answer calls the request off."""
    if ask.count and replies.is_unit(text):
        text = f"{ask.count} {text}"
    sentence = Sentence(text, app.reader.grammar)
    number = replies.number_without_unit(sentence.words)
    if number is not None and ask.wants == "duration_s":
        count = f"{number:.10g}"
        holds = {round(number * size): say(unit, count=count) for unit, size in UNITS_TO_OFFER.items()}
        raise _how_long(app, before, say("ask.unit", count=count), holds, count)
    if number is not None and ask.wants != "any" and replies.is_only_a_number(sentence.words):
        if ask.wants is None or not number.is_integer():
            raise NoAnswer
        return amended(before, {ask.wants: int(number)}, sentence.grammar.catalogue)
    intent = app.reader.read(text, before)
    if not _is_unread(intent) and (answered := _replacing(before, intent)):
        return answered
    if replies.calls_off(text, sentence.words):
        return None
    raise NoAnswer


def is_a_value(app: App, ask: Ask, text: str) -> bool:
    """Whether a message that means nothing by itself is a number or a unit, and so is meant for this question."""
    is_unit = bool(ask.count) and replies.is_unit(text)
    return is_unit or replies.is_only_a_number(Sentence(text, app.reader.grammar).words)


def _is_unread(intent: Intent) -> bool:
    """An unknown name is read well enough: planning offers the names that are near it."""
    return intent.doubt is not None and not (intent.doubt.kind == "unknown_name" and intent.doubt.partial)


def _replacing(before: Intent, intent: Intent) -> Intent | None:
    """A change can only become another change, and a question another question."""
    same_kind = Question if before.action in get_args(Question) else Change
    if intent.action not in ("clarify", *get_args(same_kind)):
        return None
    # These were about the workload that was meant before.
    moved_on = before.service is not None and intent.service != before.service
    return intent.but(kind=None, replicas_said_now=None) if moved_on and intent.kind == before.kind else intent


def _how_long(app: App, intent: Intent, prompt: Phrase, labels: dict[int, Phrase], count: str = "") -> Unclear:
    """Of the durations in `labels`, offer those that the limits allow."""
    limits = app.guard.limits
    longest = limits.longest_drill if intent.action == "inject" else limits.longest_change
    choices = [
        Choice(label=label, intent=intent.but(duration_s=hold))
        for hold, label in labels.items()
        if limits.shortest_duration <= hold <= longest
    ]
    return Unclear(prompt, *choices, wants="duration_s", count=count)

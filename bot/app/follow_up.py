"""Ties a bare "make it 3" or "staging" to the open card that it is about."""

import re

from bot.app import feedback, last_request
from bot.app.context import App
from bot.app.decide_waiting import choices_meant
from bot.app.decision import Decision
from bot.model.errors import Refusal
from bot.model.message import Message
from bot.model.phrase import say
from bot.model.staff import Person
from bot.model.task import WAITING, Task
from bot.nlu.context import adjusts
from bot.nlu.replies import declines

_LEADING_TASK = re.compile(r"\s*[eE](\d{1,9})(?:\.\d+)?[\s,:，：]+(?=\S)")


def names_a_task(text: str) -> bool:
    return _LEADING_TASK.match(text) is not None


def as_follow_up(app: App, message: Message, person: Person) -> Decision | None:
    """Only for a message that means nothing by itself. It is about the task that it names, or the one that it fits."""
    named = _LEADING_TASK.match(message.text)
    text = message.text[named.end() :] if named else message.text
    with app.store.read() as tx:
        waiting = [task for task in tx.tasks.in_states(WAITING) if not (task.amendment or task.schedule)]
        moved_on = not named and last_request.has_moved_on(tx, person, message.conversation)
    if named:
        meant = [task for task in waiting if task.number == int(named[1])]
    else:
        meant = [task for task in waiting if task.conversation == message.conversation and person.id in _awaited(task)]
    if declines(text) and meant and meant[0].ask:
        return Decision(person, message, "reject", meant[0].pointer())
    # A card that has asked for this very message comes before one that it would merely fit.
    fitting = [task for task in meant if task.ask and task.ask.rejected_by]
    fitting = fitting or [task for task in meant if choices_meant(app, task, text)]
    fitting = fitting or [task for task in meant if task.ask and (named or feedback.is_a_value(app, task.ask, text))]
    if not (fitting or moved_on):
        fitting = [task for task in meant if adjusts(task.intent, app.reader.read(text, task.intent, patient=False))]
    fitting = [task for task in fitting if task.ask] or fitting
    # An answer is to the question that was asked last. Feedback could be about any plan.
    if len(fitting) > 1 and not (fitting[0] is meant[0] and fitting[0].ask):
        raise Refusal(say("refuse.which_card", tasks=", ".join(task.id for task in fitting), example=fitting[0].id))
    return Decision(person, message, "reject", fitting[0].pointer(), text) if fitting else None


def open_question(app: App, message: Message, person: Person) -> Task | None:
    """The latest task here that waits for this person's answer."""
    with app.store.read() as tx:
        here = [task for task in tx.tasks.in_states(["asking"]) if task.conversation == message.conversation]
    return next((task for task in here if task.ask and not task.ask.drill and person.id in _awaited(task)), None)


def _awaited(task: Task) -> set[str]:
    """The staff ids of those whose next message may be meant for this card."""
    if task.ask and task.ask.rejected_by:
        return {task.ask.rejected_by.id}
    return {task.authors[-1].id, *([task.objection.by.id] if task.objection else [])}

"""Ties a bare "make it 3" or "staging" to the open card that it is about."""

import re

from bot.app.context import App
from bot.app.decide import Decision
from bot.model.errors import Refusal
from bot.model.intent import Intent
from bot.model.message import Message
from bot.model.phrase import say
from bot.model.staff import Person
from bot.model.task import WAITING, Task

_LEADING_TASK = re.compile(r"\s*[eE](\d{1,9})(?:\.\d+)?[\s,:，：]+(?=\S)")
# By letter, since a number could be a count.
_OPTION = re.compile(r"(?:选\s*)?([a-fA-F])")


def as_follow_up(app: App, message: Message, person: Person) -> Decision | None:
    """Only for a message that means nothing by itself. It is about the task that it names, or the one that it fits."""
    named = _LEADING_TASK.match(message.text)
    text = message.text[named.end() :] if named else message.text
    with app.store.read() as tx:
        waiting = [task for task in tx.tasks.in_states(WAITING) if not task.amendment]
    if named:
        meant = [task for task in waiting if task.number == int(named[1])]
    else:
        meant = [task for task in waiting if task.conversation == message.conversation and _turn_of(task) == person.id]
    if (option := _OPTION.fullmatch(text.strip())) and len(meant) == 1:
        return Decision(person, message, "choose", meant[0].pointer(ord(option[1].lower()) - ord("a")))
    # A card that has asked for this very message comes before one that it would merely fit.
    fitting = [task for task in meant if task.ask and task.ask.rejected_by]
    fitting = fitting or [
        task for task in meant if _adjusts(task.intent, app.reader.read(text, task.intent, patient=False))
    ]
    fitting = [task for task in fitting if task.ask] or fitting
    if len(fitting) > 1:
        raise Refusal(say("refuse.which_card", tasks=", ".join(task.id for task in fitting), example=fitting[0].id))
    return Decision(person, message, "reject", fitting[0].pointer(), text) if fitting else None


def _adjusts(before: Intent, amended: Intent) -> bool:
    """Unlike feedback on the card, a stray "checkout 4" must not move the card to another service or fault."""
    same_subject = before.service in (None, amended.service) and before.fault in (None, amended.fault)
    return amended.action == before.action and same_subject and amended.but(reason=before.reason) != before


def _turn_of(task: Task) -> str:
    return (task.ask.rejected_by if task.ask and task.ask.rejected_by else task.authors[-1]).id

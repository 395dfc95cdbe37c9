"""Stores a task together with its card and its next appointment, so that the three never disagree."""

from bot.app.context import App
from bot.cards.task_card import call_out, task_card
from bot.model.base import Language
from bot.model.card import Card, Line, Tone
from bot.model.message import Conversation
from bot.model.phrase import Phrase, say
from bot.model.ports import Posted
from bot.model.task import Task
from bot.store.database import Transaction


def save(app: App, tx: Transaction, task: Task, wake_at: float | None) -> None:
    tx.tasks.save(task)
    if wake_at is not None:
        deadline = task.progress.deadline if task.progress else None
        tx.agenda.schedule("task", task.number, wake_at, undo_at=0 if task.state == "undoing" else deadline)
    card = task_card(task, app.voice(task.language, task.revised_at))
    _put(app, tx, Posted(key=task.mark, conversation=task.conversation, card=card), task.language, replace=True)


def post(
    app: App,
    tx: Transaction,
    key: str,
    conversation: Conversation,
    card: Card,
    language: Language,
    private_to: str | None = None,
) -> None:
    """Send a card that is never updated, once for each key."""
    private_to = None if conversation.direct else private_to
    _put(app, tx, Posted(key=key, conversation=conversation, card=card, private_to=private_to), language, replace=False)


def announce(
    app: App, tx: Transaction, task: Task, occasion: str, what: Phrase, tone: Tone, *, admins: bool = False
) -> None:
    """Call on the people of a task, once for each occasion."""
    card = call_out(task, what, tone, app.voice(task.language))
    post(app, tx, f"{task.mark}:{occasion}", task.conversation, card, task.language)
    if admins and app.site.admins and app.site.admins != task.conversation:
        post(app, tx, f"{task.mark}:{occasion}:admins", app.site.admins, card, task.language)


def _put(app: App, tx: Transaction, posted: Posted, language: Language, replace: bool) -> None:
    if app.simulated:
        lines = (*posted.card.lines, Line(text=app.voice(language)(say("simulated")), style="muted"))
        posted = posted.model_copy(update={"card": posted.card.model_copy(update={"lines": lines})})
    if card_id := tx.outbox.put(posted, replace=replace):
        tx.agenda.schedule("card", card_id, tx.now)

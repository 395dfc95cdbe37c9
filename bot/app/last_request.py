"""What one person last asked for in one thread. It is one typed intent, so it never grows."""

from bot.app.context import App
from bot.model.base import Frozen
from bot.model.intent import Intent
from bot.model.message import Conversation
from bot.model.staff import Person
from bot.model.task import WAITING, Task
from bot.store.database import Transaction

KEPT_FOR_S = 600


class _Kept(Frozen):
    message: int
    intent: Intent | None = None
    task: int | None = None
    """A task has the intent as answers and feedback have left it."""


def _key(person: Person, where: Conversation) -> str:
    return f"last request:{person.id}:{where.model_dump_json()}"


def _change_key(person: Person, where: Conversation) -> str:
    return f"last change:{person.id}:{where.model_dump_json()}"


def _kept(tx: Transaction, person: Person, where: Conversation) -> _Kept | None:
    stored = tx.memos.get(_key(person, where))
    return _Kept.model_validate_json(stored) if stored else None


def remember(
    tx: Transaction,
    person: Person,
    where: Conversation,
    message_id: int,
    intent: Intent | None = None,
    task: int | None = None,
) -> None:
    """With neither an intent nor a task, there is nothing to refer to any more."""
    if (kept := _kept(tx, person, where)) is None or kept.message < message_id:
        tx.memos.put(
            _key(person, where), _Kept(message=message_id, intent=intent, task=task).model_dump_json(), KEPT_FOR_S
        )


def turn_to(tx: Transaction, person: Person, task: Task) -> None:
    """Whoever has just tapped a card means that one by "it"."""
    kept = _kept(tx, person, task.conversation)
    tapped = _Kept(message=kept.message if kept else 0, task=task.number)
    tx.memos.put(_key(person, task.conversation), tapped.model_dump_json(), KEPT_FOR_S)


def note_change(app: App, tx: Transaction, person: Person, where: Conversation, task: Task | None) -> None:
    """Note the change that they last asked for or amended. Without a task, it was refused before it became one."""
    tx.memos.put(_change_key(person, where), str(task.number if task else 0), app.guard.limits.card_lifetime)


def has_moved_on(tx: Transaction, person: Person, where: Conversation) -> bool:
    """Whether their last change was refused or has run, so that "make it 3" is not about any card that still waits."""
    if (number := tx.memos.get(_change_key(person, where))) is None:
        return False
    task = tx.tasks.get(int(number))
    return task is None or task.state not in (*WAITING, "rejected", "expired")


def recall(app: App, person: Person, where: Conversation, message_id: int) -> Intent | None:
    """Workers read messages side by side, so what is kept counts only if it is known to be the latest before this."""
    with app.store.read() as tx:
        overtaking = tx.inbox.is_behind(message_id)
        kept = _kept(tx, person, where)
        if overtaking or kept is None or kept.message > message_id:
            return None
        task = tx.tasks.get(kept.task) if kept.task else None
    intent = kept.intent
    # A model's guess that was never accepted is nobody's request.
    if task and task.authors[-1].id == person.id and not task.schedule and (task.plan or not task.intent.read_by):
        intent = task.intent.but(**task.plan.place.model_dump()) if task.plan and task.intent.service else task.intent
    if intent and intent.cron:  # only its target: 换成 50% must neither run it now, nor schedule it twice
        intent = Intent(action="status", **intent.model_dump(include={"service", "env", "cluster", "namespace"}))
    return intent if intent and (intent.service or intent.node or intent.task) else None

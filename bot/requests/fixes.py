"""Turns a tap on a diagnosis's fix into an ordinary request, which is planned, judged and confirmed like any other."""

from bot.model.cause import FixPointer, OfferedFix
from bot.model.errors import Refusal
from bot.model.message import Conversation
from bot.model.phrase import say
from bot.model.staff import Person
from bot.model.task import Task
from bot.store.database import Transaction
from bot.tasks import propose
from bot.tasks.context import Speaker, TaskContext


def request_fix(ctx: TaskContext, tx: Transaction, pointer: FixPointer, person: Person, where: Conversation) -> None:
    if (offered := tx.memos.get(pointer.key)) is None:
        raise Refusal(say("refuse.old_fix"))
    fix, speaker = OfferedFix.model_validate_json(offered), Speaker(person, where, pointer.language)
    task = propose.request_once(ctx, tx, fix.intent, speaker, request_for(tx, pointer, where), fix.follow_up)
    tx.memos.put(_request_key(pointer, where), str(task.number), ctx.guard.limits.card_lifetime)


def request_for(tx: Transaction, pointer: FixPointer, where: Conversation) -> Task | None:
    """The latest request that this fix has started in that channel."""
    return tx.tasks.get(int(tx.memos.get(_request_key(pointer, where)) or 0))


def _request_key(pointer: FixPointer, where: Conversation) -> str:
    return f"{pointer.key}:{where.platform}:{where.channel}"

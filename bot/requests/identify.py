"""Finds out who is speaking: from the staff list, or else from the platform's directory."""

from bot.cards.posting import ChatContext
from bot.model.chat import DirectoryEntry
from bot.model.errors import Refusal
from bot.model.message import Message, Tap
from bot.model.phrase import say
from bot.model.staff import Person
from bot.store.database import Transaction
from bot.tasks.context import TaskContext

# Someone who leaves is heard for at most this long, unless they are taken off the staff list first.
FOUND_FOR_S = 3600
NOT_FOUND_FOR_S = 60


def account_of(arrival: Message | Tap) -> str:
    return f"{arrival.conversation.platform}:{arrival.sender.user_id}"


def stranger(arrival: Message | Tap) -> Refusal:
    return Refusal(say("refuse.stranger", account=account_of(arrival)))


def name_in_records(person: Person | None, arrival: Message | Tap) -> str:
    return person.id if person else account_of(arrival)


def known(ctx: TaskContext, tx: Transaction, arrival: Message | Tap) -> Person | None:
    """The person who sent it, from the staff list or a cached look-up. It makes no outside call."""
    platform = arrival.conversation.platform
    if listed := ctx.guard.identify(platform, arrival.sender):
        return listed
    cached = tx.memos.get(_cache_key(arrival)) if _has_directory(ctx, arrival) else None
    return ctx.guard.match(platform, DirectoryEntry.model_validate_json(cached)) if cached else None


def needs_look_up(ctx: TaskContext, tx: Transaction, arrival: Message | Tap) -> bool:
    unlisted = _has_directory(ctx, arrival) and not ctx.guard.identify(arrival.conversation.platform, arrival.sender)
    return unlisted and tx.memos.get(_cache_key(arrival)) is None


def look_up(ctx: TaskContext, arrival: Message | Tap) -> None:
    """Ask the directory if that is needed, so that `known` can tell."""
    with ctx.store.read() as tx:
        if not needs_look_up(ctx, tx, arrival):
            return
    directory = ctx.chats[arrival.conversation.platform].directory
    assert directory is not None
    with ctx.breaker_of(arrival.conversation.platform).call():
        entry = directory(arrival.sender.user_id) or DirectoryEntry()
    found = ctx.guard.match(arrival.conversation.platform, entry) is not None
    with ctx.store.write("memo", _cache_key(arrival)) as tx:
        tx.memos.put(_cache_key(arrival), entry.model_dump_json(), FOUND_FOR_S if found else NOT_FOUND_FOR_S)


def _has_directory(ctx: ChatContext, arrival: Message | Tap) -> bool:
    chat = ctx.chats.get(arrival.conversation.platform)
    return chat is not None and chat.directory is not None and not arrival.sender.external


def _cache_key(arrival: Message | Tap) -> str:
    return f"directory:{account_of(arrival)}"

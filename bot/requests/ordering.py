"""The order in which messages are read. Workers read side by side, so this says which go first and which wait."""

import logging

from bot.cards.posting import ChatContext
from bot.model.message import Message
from bot.model.states import ACTIVE, WAITING
from bot.model.task import task_number
from bot.operations import OPERATIONS
from bot.questions import QUESTIONS
from bot.requests.request import Request
from bot.store.database import Transaction
from bot.tasks.context import TaskContext

log = logging.getLogger(__name__)

# The acknowledgement waits for this reading, whose time grows with the text.
LONGEST_URGENT_TEXT = 200


def is_urgent(ctx: TaskContext, message: Message) -> bool:
    """Whether it asks to end something, or to skip a run."""
    if message.intent or len(message.text) > LONGEST_URGENT_TEXT:
        return False
    try:
        return ctx.reader.read(message.text, patient=False).action in ("recover", "skip")
    except Exception:
        log.exception("a message could not be read as it arrived, and is stored all the same")
        return False


def has_to_wait(ctx: ChatContext, request: Request) -> bool:
    """Whether its meaning or its effect may depend on something earlier of its sender's that is still being read."""
    intent, here = request.intent, request.message.conversation
    stands_alone = intent.action in QUESTIONS and intent.action != "diagnose" and not request.may_answer
    if stands_alone or intent.everything or intent.action == "skip":
        return False
    with ctx.store.read() as tx:
        earlier = tx.inbox.unhandled_before(request.received.id)
        if intent.action in OPERATIONS:
            # Its card must not appear under an earlier "make it 3". A slow model is no reason to hold it up.
            return any(each.is_in_line and each.message.conversation == here for each in earlier)
        if intent.action == "recover":
            return bool(earlier) and not _finds_something_to_end(tx, request)
        return bool(earlier) or _is_being_amended(tx, request)


def _finds_something_to_end(tx: Transaction, request: Request) -> bool:
    """Whether a `recover` has something to end now. If not, it may be meant for what an earlier message confirms."""
    if request.intent.task:
        task = tx.tasks.get(task_number(request.intent.task))
        return task is None or task.state not in WAITING
    return any(task.is_drill for task in tx.tasks.in_states(ACTIVE))


def _is_being_amended(tx: Transaction, request: Request) -> bool:
    return any(
        task.amendment
        and task.amendment.by.id == request.person.id
        and task.conversation == request.message.conversation
        for task in tx.tasks.in_states(["asking"])
    )

"""Stores what a chat adapter has received, with no outside call, to be acknowledged in time."""

import logging
import string
from collections.abc import Sequence
from contextlib import suppress

from bot.model.card import Card
from bot.model.chat import Memo, Posted, TapResult
from bot.model.errors import StoreUnavailable
from bot.model.masking import masked_setting, masked_variables
from bot.model.message import MAX_TEXT_LENGTH, Message, Sender, Tap
from bot.model.redaction import one_line, redact
from bot.model.staff import Person
from bot.model.states import ACTIVE, WAITING
from bot.model.task import task_number
from bot.requests import identify
from bot.requests.reports import report_of
from bot.requests.request import RequestContext
from bot.requests.taps import receive_tap
from bot.store.database import Store, Transaction
from bot.store.jobs import URGENT
from bot.tasks.context import TaskContext

log = logging.getLogger(__name__)
# The acknowledgement waits for this reading, whose time grows with the text.
LONGEST_URGENT_TEXT = 200
_WORD_CHARACTERS = string.ascii_letters + string.digits + string.punctuation


class Receiver:
    """What a chat adapter calls to hand over a message or a tap: the `Host` port."""

    def __init__(self, ctx: RequestContext) -> None:
        self._ctx = ctx
        self.now = ctx.now
        self.memos = _StoredMemos(ctx.store)

    def receive(self, message: Message, *memos: Memo) -> None:
        """Store the message. Only if others are ahead of it is it read here, to see whether it should pass them."""
        ctx, stored = self._ctx, redacted(message)
        with ctx.store.write("account", identify.account_of(message)) as tx:
            person = identify.known(ctx, tx, message)
            if (message_id := tx.inbox.add(stored, identify.name_in_records(person, message))) is None:
                return
            may_pass = tx.jobs.exist("message") and (person is not None or identify.needs_look_up(ctx, tx, message))
            tx.jobs.schedule("message", message_id, tx.now)
            for memo in memos:
                tx.memos.put(*memo)
        if may_pass and is_urgent(ctx, stored):
            with suppress(StoreUnavailable), ctx.store.write("message", message_id) as tx:  # it is stored all the same
                tx.jobs.move("message", message_id, URGENT)

    def tap(self, tap: Tap) -> TapResult:
        return receive_tap(self._ctx, tap.but(feedback=_redacted_text(tap.feedback.strip())))

    def card_at(self, platform: str, handle: str) -> Card | None:
        with self._ctx.store.read() as tx:
            shown = tx.outbox.at(platform, handle)
        return shown.card if shown else None

    def report(self, platform: str, sender: Sender, task: str) -> str | None:
        person = self._ctx.guard.identify(platform, sender)
        with self._ctx.store.read() as tx:
            found = tx.tasks.get(task_number(task))
        return (
            report_of(self._ctx, found, "html") if person and found and self._ctx.guard.may_see(person, found) else None
        )

    def people(self) -> Sequence[Person]:
        return list(self._ctx.guard.staff.values())

    def history(self, platform: str, limit: int) -> Sequence[Message | Posted]:
        with self._ctx.store.read() as tx:
            entries: list[tuple[float, Message | Posted]] = [
                *tx.inbox.latest(platform, limit),
                *tx.outbox.latest(platform, limit),
            ]
            latest = sorted(entries, key=lambda timed: timed[0])[-limit:]
            earlier = _live_or_changed_cards(tx, platform, latest[0][0], limit) if len(latest) == limit else []
        shown = {entry.key for _, entry in latest if isinstance(entry, Posted)}
        return [*(card for card in earlier if card.key not in shown), *(entry for _, entry in latest)]


def _live_or_changed_cards(tx: Transaction, platform: str, since: float, limit: int) -> list[Posted]:
    """The cards of unfinished tasks and open incidents, and those that have changed since then, oldest first."""
    live = [task.mark for task in tx.tasks.in_states((*WAITING, *ACTIVE))]
    live += [incident.card_key for incident in tx.incidents.open()]
    cards = [*tx.outbox.with_keys(platform, live), *tx.outbox.changed_since(platform, since, limit)]
    return list({card.key: card for _, card in sorted(cards, key=lambda timed: timed[0])}.values())


class _StoredMemos:
    def __init__(self, store: Store) -> None:
        self._store = store

    def get(self, key: str) -> str | None:
        with self._store.read() as tx:
            return tx.memos.get(key)

    def put(self, key: str, value: str, keep_s: float) -> None:
        with self._store.write("memo", key) as tx:
            tx.memos.put(key, value, keep_s)

    def setdefault(self, key: str, value: str, keep_s: float) -> str:
        with self._store.write("memo", key) as tx:
            return tx.memos.setdefault(key, value, keep_s)

    def take(self, prefix: str) -> str | None:
        with self._store.write("memo", prefix) as tx:
            return tx.memos.take(prefix)


def redacted(message: Message) -> Message:
    if intent := message.intent:
        texts = {
            name: redact(value)
            for name, value in (intent.values | {"cluster": intent.cluster}).items()
            if isinstance(value, str)
        }
        if "value" in texts:  # it may be secret by its name alone
            texts["value"] = masked_setting(texts.get("variable", ""), texts["value"])
        intent = intent.but(**texts, reason=one_line(intent.reason), glass=one_line(intent.glass))
    return message.but(text=_redacted_text(message.text), intent=intent)


def _redacted_text(text: str) -> str:
    """Mask the secrets. A text that is too long stays too long, so that it is refused and not read in part."""
    if len(text) <= MAX_TEXT_LENGTH:
        return masked_variables(redact(text))
    # Without the word that the cut falls in: half a secret may no longer look like one.
    return _redacted_text(text[:MAX_TEXT_LENGTH].rstrip(_WORD_CHARACTERS)).ljust(MAX_TEXT_LENGTH + 1)


def is_urgent(ctx: TaskContext, message: Message) -> bool:
    """Whether it asks to end something, or to skip a run."""
    if message.intent or len(message.text) > LONGEST_URGENT_TEXT:
        return False
    try:
        return ctx.reader.ends_something(message.text)
    except Exception:
        log.exception("a message could not be read as it arrived, and is stored all the same")
        return False

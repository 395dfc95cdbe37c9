"""What a chat adapter calls. Each arrival is one transaction with no outside call, to be acknowledged in time."""

import string
from collections.abc import Sequence
from typing import NamedTuple

from bot.cards import posting
from bot.cards.posting import ChatContext
from bot.incidents import commands
from bot.model.base import Language
from bot.model.card import Card, Line
from bot.model.chat import Memos, Posted, TapResult
from bot.model.errors import Refusal
from bot.model.incident import IncidentPointer
from bot.model.message import MAX_TEXT_LENGTH, Conversation, Message, Tap
from bot.model.phrase import Phrase, say
from bot.model.ports import Clock
from bot.model.redaction import one_line, redact
from bot.model.staff import Person
from bot.model.task import ACTIVE, WAITING, Pointer
from bot.requests import conversation, identify, ordering, round_trip
from bot.requests.request import RequestContext
from bot.store.database import Store, Transaction
from bot.store.jobs import URGENT
from bot.tasks import decisions
from bot.tasks.context import TaskContext
from bot.tasks.decisions import Decision

_WORD_CHARACTERS = string.ascii_letters + string.digits + string.punctuation
ABOUT_INCIDENTS = ("try", "worked", "failed")


class Receiver:
    """The `Host` port."""

    def __init__(self, ctx: RequestContext) -> None:
        self._app = ctx

    @property
    def now(self) -> Clock:
        return self._app.now

    @property
    def memos(self) -> Memos:
        return _StoredMemos(self._app.store)

    def receive(self, message: Message) -> None:
        stored = storable(message)
        urgent = ordering.is_urgent(self._app, stored)
        with self._app.store.write() as tx:
            person = identify.known(self._app, tx, message)
            if message_id := tx.inbox.add(stored, identify.name_in_records(person, message)):
                goes_first = urgent and (person is not None or identify.needs_look_up(self._app, tx, message))
                tx.jobs.schedule("message", message_id, tx.now, queue=URGENT if goes_first else "message")

    def tap(self, tap: Tap) -> TapResult:
        with self._app.store.write() as tx:
            return _take_tap(self._app, tx, tap.model_copy(update={"feedback": _storable(tap.feedback.strip())}))

    def card_at(self, platform: str, handle: str) -> Card | None:
        with self._app.store.read() as tx:
            shown = tx.outbox.at(platform, handle)
        return shown.card if shown else None

    def people(self) -> Sequence[Person]:
        return list(self._app.guard.staff.values())

    def history(self, platform: str, limit: int) -> Sequence[Message | Posted]:
        with self._app.store.read() as tx:
            entries: list[tuple[float, Message | Posted]] = [
                *tx.inbox.latest(platform, limit),
                *tx.outbox.latest(platform, limit),
            ]
            latest = sorted(entries, key=lambda timed: timed[0])[-limit:]
            earlier = _still_wanted(tx, platform, latest[0][0], limit) if len(latest) == limit else []
        shown = {entry.key for _, entry in latest if isinstance(entry, Posted)}
        return [*(card for card in earlier if card.key not in shown), *(entry for _, entry in latest)]


def _still_wanted(tx: Transaction, platform: str, since: float, limit: int) -> list[Posted]:
    """The cards of unfinished tasks and open incidents, and those that have changed since then, oldest first."""
    live = [task.mark for task in tx.tasks.in_states((*WAITING, *ACTIVE))]
    live += [incident.mark for incident in tx.incidents.open()]
    cards = [*tx.outbox.with_keys(platform, live), *tx.outbox.changed_since(platform, since, limit)]
    return list({card.key: card for _, card in sorted(cards, key=lambda timed: timed[0])}.values())


class _StoredMemos:
    def __init__(self, store: Store) -> None:
        self._store = store

    def get(self, key: str) -> str | None:
        with self._store.read() as tx:
            return tx.memos.get(key)

    def put(self, key: str, value: str, keep_s: float) -> None:
        with self._store.write() as tx:
            tx.memos.put(key, value, keep_s)

    def setdefault(self, key: str, value: str, keep_s: float) -> str:
        with self._store.write() as tx:
            return tx.memos.setdefault(key, value, keep_s)

    def take(self, prefix: str) -> str | None:
        with self._store.write() as tx:
            return tx.memos.take(prefix)


def storable(message: Message) -> Message:
    if intent := message.intent:
        cluster = intent.cluster and redact(intent.cluster)
        intent = intent.but(reason=one_line(intent.reason), glass=one_line(intent.glass), cluster=cluster)
    return message.model_copy(update={"text": _storable(message.text), "intent": intent})


def _storable(text: str) -> str:
    """Without its secrets. A text that is too long stays too long, so that it is refused and not read in part."""
    if len(text) <= MAX_TEXT_LENGTH:
        return redact(text)
    # Without the word that the cut falls in: half a secret may no longer look like one.
    return redact(text[:MAX_TEXT_LENGTH].rstrip(_WORD_CHARACTERS)).ljust(MAX_TEXT_LENGTH + 1)


class _Subject(NamedTuple):
    """The task or incident that a button names."""

    mark: str
    home: Conversation
    language: Language
    noted: Phrase


def _take_tap(ctx: TaskContext, tx: Transaction, tap: Tap) -> TapResult:
    """As it arrives."""
    _keep_updates_clear(ctx, tx, tap)
    if tap.action == "refresh":
        return _tap_result(ctx, tx, tap, None)
    tap_id = tx.inbox.add(tap, identify.name_in_records(identify.known(ctx, tx, tap), tap))
    if tap_id is None:
        return _tap_result(ctx, tx, tap, None)
    if identify.needs_look_up(ctx, tx, tap):
        tx.inbox.defer(tap_id, tap)
        tx.jobs.schedule("message", tap_id, tx.now)
        return _tap_result(ctx, tx, tap, say("looking_you_up"))
    answered = ctx.abilities(tap.conversation).answers_taps
    return _tap_result(ctx, tx, tap, settle_tap(ctx, tx, tap, reply_privately=not answered))


def settle_tap(ctx: TaskContext, tx: Transaction, tap: Tap, *, reply_privately: bool) -> Phrase | None:
    """Return the refusal, if there is one."""
    person = identify.known(ctx, tx, tap)
    if round_trip.is_test(tap):
        round_trip.note(tx, tap, person)
    try:
        if person is None:
            attempt = {"action": tap.action, "value": tap.value[:100], "refused": "not on the staff list"}
            tx.audit.record("tap", identify.account_of(tap), **attempt)
            raise identify.stranger(tap)
        if round_trip.is_test(tap):
            round_trip.acknowledge(ctx, tx, tap, person)
        elif tap.action in ABOUT_INCIDENTS:
            pointer = IncidentPointer.parse(tap.value) or IncidentPointer(number=0)
            commands.apply_command(
                ctx, tx, commands.IncidentCommand(person, tap.conversation, _language(tx, tap), tap.action, pointer)
            )
        else:
            task = decisions.decide(ctx, tx, Decision(person, tap, tap.action, Pointer.parse(tap.value), tap.feedback))
            conversation.turn_to(tx, person, task)
            conversation.note_decision(ctx, tx, person, task)
    except Refusal as refusal:
        if reply_privately:
            language = _language(tx, tap)
            card = ctx.locale(language).notice(refusal.why)
            # Tapping again and again costs the platform's quota once a minute.
            key = f"tap:{identify.account_of(tap)}:{tap.value[:100]}:{refusal.why.key}:{tx.now // 60}"
            posting.reply_privately(ctx, tx, key, tap.conversation, card, language, tap.sender.user_id)
        return refusal.why
    return None


def _keep_updates_clear(ctx: ChatContext, tx: Transaction, tap: Tap) -> None:
    """Where the reply to a tap can wipe out an update, updates wait for it, and one that came too near is repeated."""
    platform, settle_s = tap.conversation.platform, ctx.abilities(tap.conversation).settle_s
    if settle_s and (shown := tx.outbox.at(platform, tap.handle)):
        tx.outbox.hold_back(shown.id, tx.now + settle_s)
        if shown.sent_at > tx.now - settle_s:
            posting.send_again(tx, shown.id, platform)


def _subject_of(tx: Transaction, tap: Tap) -> _Subject | None:
    if named := IncidentPointer.parse(tap.value):
        if (incident := commands.find(tx, named)) is None or (alerting := incident.alerting) is None:
            return None
        request = alerting.requests.get(named.which) if tap.action == "try" else None
        noted = say("noted.requested", task=f"E{request}") if request else say("noted.note", incident=incident.id)
        return _Subject(incident.mark, alerting.conversation, alerting.language, noted)
    pointer = Pointer.parse(tap.value)
    task = tx.tasks.get(pointer.number) if pointer else None
    if task and pointer and task.nonce == pointer.nonce:
        return _Subject(task.mark, task.conversation, task.language, decisions.noted(task))
    return None


def _language(tx: Transaction, tap: Tap) -> Language:
    return subject.language if (subject := _subject_of(tx, tap)) else "en"


def _tap_result(ctx: ChatContext, tx: Transaction, tap: Tap, hindrance: Phrase | None) -> TapResult:
    if round_trip.is_test(tap):
        return round_trip.result(ctx, hindrance)
    if (subject := _subject_of(tx, tap)) is None:
        return TapResult(accepted=False, notice=ctx.locale("en")(hindrance or say("refuse.no_task")))
    # A button elsewhere may name a task from someone's direct chat, whose card is not for this one.
    at_home = (tap.conversation.platform, tap.conversation.channel) == (subject.home.platform, subject.home.channel)
    locale, card = ctx.locale(subject.language), tx.outbox.card(subject.mark) if at_home else None
    if card and not ctx.abilities(tap.conversation).edits:
        as_of = Line(text=locale(say("as_of", at=tx.now)), style="muted")
        card = card.model_copy(update={"lines": (*card.lines, as_of)})
    return TapResult(accepted=hindrance is None, notice=locale(hindrance or subject.noted), card=card)

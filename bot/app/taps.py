"""A tap on a button: who it was, what it comes to, and how they are told."""

from typing import NamedTuple

from bot.app import decide, identify, publish, respond, round_trip
from bot.app.context import App
from bot.app.decision import Decision
from bot.model.base import Language
from bot.model.card import Line
from bot.model.chat import TapResult
from bot.model.errors import Refusal
from bot.model.incident import IncidentPointer
from bot.model.message import Conversation, Tap
from bot.model.phrase import Phrase, say
from bot.model.task import Pointer
from bot.store.database import Transaction

ABOUT_INCIDENTS = ("try", "worked", "failed")


class _Subject(NamedTuple):
    """The task or incident that a button names."""

    mark: str
    home: Conversation
    language: Language
    noted: Phrase


def take(app: App, tx: Transaction, tap: Tap) -> TapResult:
    """As it arrives."""
    _keep_updates_clear(app, tx, tap)
    if tap.action == "refresh":
        return _result(app, tx, tap, None)
    tap_id = tx.inbox.add(tap, identify.name_in_records(identify.known(app, tx, tap), tap))
    if tap_id is None:
        return _result(app, tx, tap, None)
    if identify.needs_look_up(app, tx, tap):
        tx.inbox.defer(tap_id, tap)
        tx.agenda.schedule("message", tap_id, tx.now)
        return _result(app, tx, tap, say("looking_you_up"))
    answered = app.abilities(tap.conversation).answers_taps
    return _result(app, tx, tap, settle(app, tx, tap, whisper=not answered))


def settle(app: App, tx: Transaction, tap: Tap, *, whisper: bool) -> Phrase | None:
    """Return the refusal, if there is one."""
    person = identify.known(app, tx, tap)
    if round_trip.is_test(tap):
        round_trip.note(tx, tap, person)
    try:
        if person is None:
            attempt = {"action": tap.action, "value": tap.value[:100], "refused": "not on the staff list"}
            tx.audit.record("tap", identify.account_of(tap), **attempt)
            raise identify.stranger(tap)
        if round_trip.is_test(tap):
            round_trip.acknowledge(app, tx, tap, person)
        elif tap.action in ABOUT_INCIDENTS:
            pointer = IncidentPointer.parse(tap.value) or IncidentPointer(number=0)
            respond.settle(app, tx, respond.Response(person, tap.conversation, _language(tx, tap), tap.action, pointer))
        else:
            decide.settle(app, tx, Decision(person, tap, tap.action, Pointer.parse(tap.value), tap.feedback))
    except Refusal as refusal:
        if whisper:
            language = _language(tx, tap)
            card = app.voice(language).notice(refusal.why)
            # Tapping again and again costs the platform's quota once a minute.
            key = f"tap:{identify.account_of(tap)}:{tap.value[:100]}:{refusal.why.key}:{tx.now // 60}"
            publish.whisper(app, tx, key, tap.conversation, card, language, tap.sender.user_id)
        return refusal.why
    return None


def _keep_updates_clear(app: App, tx: Transaction, tap: Tap) -> None:
    """Where the reply to a tap can wipe out an update, updates wait for it, and one that came too near is repeated."""
    platform, settle_s = tap.conversation.platform, app.abilities(tap.conversation).settle_s
    if settle_s and (shown := tx.outbox.at(platform, tap.handle)):
        tx.outbox.hold_back(shown.id, tx.now + settle_s)
        if shown.sent_at > tx.now - settle_s:
            publish.send_again(tx, shown.id, platform)


def _subject_of(tx: Transaction, tap: Tap) -> _Subject | None:
    if named := IncidentPointer.parse(tap.value):
        if (incident := respond.find(tx, named)) is None or (alerting := incident.alerting) is None:
            return None
        request = alerting.requests.get(named.which) if tap.action == "try" else None
        noted = say("noted.requested", task=f"E{request}") if request else say("noted.note", incident=incident.id)
        return _Subject(incident.mark, alerting.conversation, alerting.language, noted)
    pointer = Pointer.parse(tap.value)
    task = tx.tasks.get(pointer.number) if pointer else None
    if task and pointer and task.nonce == pointer.nonce:
        return _Subject(task.mark, task.conversation, task.language, decide.noted(task))
    return None


def _language(tx: Transaction, tap: Tap) -> Language:
    return subject.language if (subject := _subject_of(tx, tap)) else "en"


def _result(app: App, tx: Transaction, tap: Tap, hindrance: Phrase | None) -> TapResult:
    if round_trip.is_test(tap):
        return round_trip.result(app, hindrance)
    if (subject := _subject_of(tx, tap)) is None:
        return TapResult(accepted=False, notice=app.voice("en")(hindrance or say("refuse.no_task")))
    # A button elsewhere may name a task from someone's direct chat, whose card is not for this one.
    at_home = (tap.conversation.platform, tap.conversation.channel) == (subject.home.platform, subject.home.channel)
    voice, card = app.voice(subject.language), tx.outbox.card(subject.mark) if at_home else None
    if card and not app.abilities(tap.conversation).edits:
        as_of = Line(text=voice(say("as_of", at=tx.now)), style="muted")
        card = card.model_copy(update={"lines": (*card.lines, as_of)})
    return TapResult(accepted=hindrance is None, notice=voice(hindrance or subject.noted), card=card)

"""A worker's turn on a stored message: admit it, read it, `route` it, and `conclude` it."""

from bot.app import identify, ordering, skills, taps
from bot.app.conclude import Handled, conclude
from bot.app.context import App
from bot.app.interpret import NeedsAModel, Request
from bot.app.route import response_to
from bot.model.base import Language
from bot.model.errors import Refusal
from bot.model.message import MAX_TEXT_LENGTH, Message
from bot.model.phrase import say
from bot.model.staff import Person
from bot.nlu.language import language_of
from bot.nlu.sentence import Sentence
from bot.store.agenda import Lease
from bot.store.inbox import Received

TRIES = 3
LOOK_AGAIN_AFTER_S = 0.25


def understand(app: App, lease: Lease) -> None:
    with app.store.read() as tx:
        received = tx.inbox.unhandled(lease.subject)
    if received is None:
        return
    if lease.failures < TRIES:
        identify.look_up(app, received.arrival)
    if isinstance(received.arrival, Message):
        _read_message(app, lease, received, received.arrival)
        return
    with app.store.write() as tx:
        tx.inbox.mark_handled(received.id)
        taps.settle(app, tx, received.arrival, whisper=True)


def _read_message(app: App, lease: Lease, received: Received, message: Message) -> None:
    with app.store.read() as tx:
        person = identify.known(app, tx, message)
    language = language_of(message.text) or "en"
    request, response = None, None
    try:
        if lease.failures >= TRIES:
            raise Refusal(say("internal_error"))
        request = _admit(app, received, message, person, language)
        if request and lease.kind == "message" and ordering.has_to_wait(app, request):
            with app.store.write() as tx:
                tx.agenda.schedule("message", received.id, tx.now + LOOK_AGAIN_AFTER_S)
            return
        response = response_to(app, request, lease) if request else None
    except Refusal as refusal:
        response = refusal.why
    except NeedsAModel:
        with app.store.write() as tx:
            tx.agenda.schedule("reading", received.id, tx.now)
        return
    with app.store.write() as tx:
        conclude(app, tx, Handled(received.id, message, person, language, request, response))
        if waiting := tx.inbox.next_of_sender(received.id):
            tx.agenda.hasten("message", waiting)


def _admit(app: App, received: Received, message: Message, person: Person | None, language: Language) -> Request | None:
    """The grammar's reading, unless the message is refused, or gets no answer at all."""
    limits = app.guard.limits
    over_pace = received.in_last_minute - limits.requests_per_minute
    if person is None:
        if over_pace > 0:
            return None
        raise identify.stranger(message)
    if len(message.text) > MAX_TEXT_LENGTH:
        raise Refusal(say("refuse.too_long", limit=MAX_TEXT_LENGTH))
    skills.follow_switches(app)
    intent = message.intent or app.reader.read(message.text, patient=over_pace <= 0)
    if over_pace > 0 and intent.action != "recover":
        # A flood is told so now and then, and not answered in kind.
        if over_pace % 10 == 1:
            raise Refusal(say("refuse.pace", limit=limits.requests_per_minute))
        return None
    return Request(received, message, person, language, intent, Sentence(message.text, app.reader.grammar))

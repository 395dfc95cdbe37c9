"""What a chat adapter calls. Each arrival is one transaction with no outside call, to be acknowledged in time."""

from collections.abc import Sequence

from bot.app import decide, publish
from bot.app.context import App
from bot.model.errors import Refusal
from bot.model.message import MAX_TEXT_LENGTH, Message, Tap
from bot.model.phrase import say
from bot.model.ports import Clock, Posted
from bot.model.redaction import redact
from bot.model.staff import Person
from bot.model.task import Pointer


class Reception:
    """The `Host` port."""

    def __init__(self, app: App) -> None:
        self._app = app

    @property
    def now(self) -> Clock:
        return self._app.now

    def receive(self, message: Message) -> None:
        stored = message.model_copy(update={"text": _storable(message.text)})
        with self._app.store.write() as tx:
            if message_id := tx.inbox.add(stored, who(self._app, message)[1]):
                tx.agenda.schedule("message", message_id, tx.now)

    def tap(self, tap: Tap) -> None:
        app, pointer = self._app, Pointer.parse(tap.value)
        person, sender = who(app, tap)
        with app.store.write() as tx:
            if (tap_id := tx.inbox.add(tap, sender)) is None:
                return
            try:
                if person is None:
                    tx.audit.record(
                        "tap", sender, action=tap.action, value=tap.value[:100], refused="not on the staff list"
                    )
                    raise stranger(tap)
                decide.settle(app, tx, decide.Decision(person, tap.action, pointer, _storable(tap.feedback).strip()))
            except Refusal as refusal:
                task = tx.tasks.get(pointer.number) if pointer else None
                language = task.language if task else "en"
                card = app.voice(language).notice(refusal.why)
                publish.post(app, tx, f"reply:{tap_id}", tap.conversation, card, language, tap.sender.user_id)

    def people(self) -> Sequence[Person]:
        return list(self._app.guard.staff.values())

    def history(self, platform: str, limit: int) -> Sequence[Message | Posted]:
        with self._app.store.read() as tx:
            entries: list[tuple[float, Message | Posted]] = [
                *tx.inbox.latest(platform, limit),
                *tx.outbox.latest(platform, limit),
            ]
        return [entry for _, entry in sorted(entries, key=lambda timed: timed[0])[-limit:]]


def who(app: App, arrival: Message | Tap) -> tuple[Person | None, str]:
    """The sender, and their name in the records: the staff id, or else the platform's."""
    person = app.guard.identify(arrival.conversation.platform, arrival.sender)
    return person, person.id if person else account_of(arrival)


def account_of(arrival: Message | Tap) -> str:
    return f"{arrival.conversation.platform}:{arrival.sender.user_id}"


def stranger(arrival: Message | Tap) -> Refusal:
    return Refusal(say("refuse.stranger", account=account_of(arrival)))


def _storable(text: str) -> str:
    """Without its secrets. A text that is too long stays too long, so that it is refused and not read in part."""
    kept = redact(text[: MAX_TEXT_LENGTH + 1])
    return kept.ljust(MAX_TEXT_LENGTH + 1) if len(text) > MAX_TEXT_LENGTH else kept

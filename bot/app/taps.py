"""A tap on a button: who it was, what it comes to, and how they are told."""

from bot.app import decide, identify, publish
from bot.app.context import App
from bot.model.card import Line
from bot.model.chat import TapResult
from bot.model.errors import Refusal
from bot.model.message import Tap
from bot.model.phrase import Phrase, say
from bot.model.task import Pointer, Task
from bot.store.database import Transaction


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
    try:
        if (person := identify.known(app, tx, tap)) is None:
            attempt = {"action": tap.action, "value": tap.value[:100], "refused": "not on the staff list"}
            tx.audit.record("tap", identify.account_of(tap), **attempt)
            raise identify.stranger(tap)
        decide.settle(app, tx, decide.Decision(person, tap, tap.action, Pointer.parse(tap.value), tap.feedback))
    except Refusal as refusal:
        if whisper:
            task = _task_of(tx, tap)
            language = task.language if task else "en"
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


def _task_of(tx: Transaction, tap: Tap) -> Task | None:
    pointer = Pointer.parse(tap.value)
    task = tx.tasks.get(pointer.number) if pointer else None
    return task if task and pointer and task.nonce == pointer.nonce else None


def _result(app: App, tx: Transaction, tap: Tap, hindrance: Phrase | None) -> TapResult:
    if (task := _task_of(tx, tap)) is None:
        return TapResult(accepted=False, notice=app.voice("en")(hindrance or say("refuse.no_task")))
    # A button elsewhere may name a task from someone's direct chat, whose card is not for this one.
    at_home = (tap.conversation.platform, tap.conversation.channel) == (
        task.conversation.platform,
        task.conversation.channel,
    )
    voice, card = app.voice(task.language), tx.outbox.card(task.mark) if at_home else None
    if card and not app.abilities(tap.conversation).edits:
        as_of = Line(text=voice(say("as_of", at=tx.now)), style="muted")
        card = card.model_copy(update={"lines": (*card.lines, as_of)})
    return TapResult(accepted=hindrance is None, notice=voice(hindrance or decide.noted(task)), card=card)

"""Handles a tap on a button, in one transaction: who tapped, what they decided, and what they are told."""

from typing import NamedTuple

from bot.cards import posting
from bot.cards.posting import ChatContext
from bot.incidents import commands
from bot.model.base import Language
from bot.model.card import Card
from bot.model.cause import FixPointer
from bot.model.chat import TapResult
from bot.model.errors import Refusal
from bot.model.incident import IncidentPointer
from bot.model.message import Conversation, Tap
from bot.model.phrase import Phrase, say
from bot.model.task import Pointer, Task
from bot.requests import conversation, fixes, identify, round_trip
from bot.store.database import Transaction
from bot.tasks import decisions
from bot.tasks.context import Speaker, TaskContext
from bot.tasks.decisions import TaskDecision

ABOUT_INCIDENTS = ("try", "worked", "failed")


class _Subject(NamedTuple):
    """The task or incident that a button names."""

    shown: Task | Card | None
    """The task, whose card is drawn for the reply, or the incident's card."""
    home: Conversation
    language: Language
    noted: Phrase


def receive_tap(ctx: TaskContext, tap: Tap) -> TapResult:
    """Apply a tap in one transaction, and then draw the reply."""

    def settle(tx: Transaction) -> tuple[Phrase | None, _Subject | None]:
        settled = _store_and_apply(ctx, tx, tap), _subject_of(tx, tap)
        _hold_back_updates(ctx, tx, tap)  # a card's lock comes after its task's
        return settled

    about = () if tap.action in ABOUT_INCIDENTS else ("account", identify.account_of(tap))
    refusal, subject = ctx.store.run(settle, *about)
    return _tap_result(ctx, tap, subject, refusal)


def _store_and_apply(ctx: TaskContext, tx: Transaction, tap: Tap) -> Phrase | None:
    """Store and apply a tap once. If the directory has to be asked who tapped, leave that to a worker."""
    if tap.action == "refresh":
        return None
    tap_id = tx.inbox.add(tap, identify.name_in_records(identify.known(ctx, tx, tap), tap))
    if tap_id is None:
        return None
    if identify.needs_look_up(ctx, tx, tap):
        tx.inbox.defer(tap_id, tap)
        tx.jobs.schedule("message", tap_id, tx.now)
        return say("looking_you_up")
    return apply_tap(ctx, tx, tap, reply_privately=not ctx.abilities(tap.conversation).answers_taps)


def apply_tap(ctx: TaskContext, tx: Transaction, tap: Tap, *, reply_privately: bool) -> Phrase | None:
    """Pass the tap to its task, its incident or the doctor's test. Return the refusal, if there is one."""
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
        elif tap.action == "try" and (fix := FixPointer.parse(tap.value)):
            fixes.request_fix(ctx, tx, fix, person, tap.conversation)
        elif tap.action in ABOUT_INCIDENTS:
            pointer = IncidentPointer.parse(tap.value) or _attempt_of(_task_of(tx, tap))
            speaker = Speaker(person, tap.conversation, _language(tx, tap))
            commands.apply_command(ctx, tx, commands.IncidentCommand(speaker, tap.action, pointer))
        else:
            decision = TaskDecision(person, tap, tap.action, Pointer.parse(tap.value), tap.feedback)
            conversation.note_tap(ctx, tx, person, decisions.decide(ctx, tx, decision))
    except Refusal as refusal:
        if reply_privately:
            language = _language(tx, tap)
            card = ctx.locale(language).notice(refusal.why)
            # Tapping again and again costs the platform's quota once a minute.
            key = f"tap:{identify.account_of(tap)}:{tap.value[:100]}:{refusal.why.key}:{tx.now // 60}"
            posting.reply_privately(ctx, tx, key, tap.conversation, card, language, tap.sender.user_id)
        return refusal.why
    return None


def _tap_result(ctx: ChatContext, tap: Tap, subject: _Subject | None, refusal: Phrase | None) -> TapResult:
    """The reply to the tap, with the card as it now is."""
    if round_trip.is_test(tap):
        return round_trip.result(ctx, refusal)
    if subject is None:
        return TapResult(accepted=False, notice=ctx.locale("en")(refusal or say("refuse.no_task")))
    # A button elsewhere may name a task from someone's direct chat, whose card is not for this one.
    at_home = (tap.conversation.platform, tap.conversation.channel) == (subject.home.platform, subject.home.channel)
    locale, card = ctx.locale(subject.language), subject.shown if at_home else None
    if isinstance(card, Task):
        card = posting.draw_task_card(ctx, card) or posting.bare_task_card(ctx, card)
    if card and not ctx.abilities(tap.conversation).edits:
        card = card.with_lines(locale.line(say("as_of", at=ctx.now()), "muted"))
    return TapResult(accepted=refusal is None, notice=locale(refusal or subject.noted), card=card)


def _hold_back_updates(ctx: ChatContext, tx: Transaction, tap: Tap) -> None:
    """Delay a card's updates where the reply to a tap can overwrite them, and repeat one that came too near."""
    platform, settle_s = tap.conversation.platform, ctx.abilities(tap.conversation).settle_s
    if settle_s and (shown := tx.outbox.at(platform, tap.handle)):
        tx.outbox.hold_back(shown.id, tx.now + settle_s)
        if shown.sent_at > tx.now - settle_s:
            posting.send_again(tx, shown.id, platform)


def _subject_of(tx: Transaction, tap: Tap) -> _Subject | None:
    if fix := FixPointer.parse(tap.value):
        asked = fixes.request_for(tx, fix, tap.conversation)
        noted = say("noted.requested", task=asked.id) if asked else say("refuse.old_fix")
        return _Subject(None, tap.conversation, fix.language, noted)
    if named := IncidentPointer.parse(tap.value):
        if (incident := commands.find(tx, named)) is None or (alerting := incident.alerting) is None:
            return None
        request = alerting.requests.get(named.which) if tap.action == "try" else None
        noted = say("noted.requested", task=f"E{request}") if request else say("noted.note", incident=incident.id)
        return _Subject(tx.outbox.card(incident.card_key), alerting.conversation, alerting.language, noted)
    if task := _task_of(tx, tap):
        judged = tap.action in ABOUT_INCIDENTS and task.follow_up
        noted = say("noted.note", incident=f"INC-{judged.incident}") if judged else decisions.noted(task)
        return _Subject(task, task.conversation, task.language, noted)
    return None


def _task_of(tx: Transaction, tap: Tap) -> Task | None:
    pointer = Pointer.parse(tap.value)
    task = tx.tasks.get(pointer.number) if pointer else None
    return task if task and pointer and task.nonce == pointer.nonce else None


def _attempt_of(task: Task | None) -> IncidentPointer:
    """What Worked and Failed on a task's own card are about."""
    return (
        IncidentPointer(number=task.follow_up.incident, which=task.id)
        if task and task.follow_up
        else IncidentPointer(number=0)
    )


def _language(tx: Transaction, tap: Tap) -> Language:
    return subject.language if (subject := _subject_of(tx, tap)) else "en"

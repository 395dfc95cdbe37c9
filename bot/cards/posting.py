"""Fits cards to what their platform can do, and puts them in the outbox."""

from dataclasses import dataclass, field

from bot.cards.locale import Locale
from bot.cards.task_card import bare_card, is_passing, task_card, try_drawing
from bot.config.site import Site
from bot.fleet.breaker import HangBreaker
from bot.model.base import Language
from bot.model.card import Button, Card, CardWithAside, Tone
from bot.model.chat import Abilities, Chat, Posted
from bot.model.errors import DeliveryError, Refusal
from bot.model.incident import IncidentPointer
from bot.model.message import API, Conversation
from bot.model.phrase import Phrase, say
from bot.model.ports import Clock
from bot.model.states import ACTIVE, WAITING
from bot.model.task import Pointer, Task
from bot.store.database import Store, Transaction
from bot.store.jobs import card_queue

PASSING_FOR_S = 0.15
# Nobody has tapped and waits, and when many deadlines pass together their cards would slow the undos.
TIMED_UNDO_PASSING_FOR_S = 3
WRITING_ACTIONS = ("confirm", "extend", "keep")


@dataclass(kw_only=True)
class ChatContext:
    """What is needed to post cards: the site, the store and the chat platforms."""

    site: Site
    store: Store
    now: Clock
    chats: dict[str, Chat] = field(default_factory=dict)
    breakers: dict[str, HangBreaker] = field(default_factory=dict)
    unstored_waits: dict[int, float] = field(default_factory=dict)
    """By card, until when a platform has asked to be left alone, for as long as the database has not taken that."""
    simulated: bool = False

    def locale(self, language: Language, as_of: float | None = None) -> Locale:
        return Locale(language, self.site.timezone, self.now() if as_of is None else as_of)

    def abilities(self, conversation: Conversation) -> Abilities:
        """What the conversation's platform can do. One that has left the configuration gets the defaults."""
        chat = self.chats.get(conversation.platform)
        return chat.abilities if chat else Abilities()

    def require_sure_sender(self, conversation: Conversation) -> None:
        if not self.abilities(conversation).confirms:
            raise Refusal(say("refuse.unsigned"))

    def breaker_of(self, platform: str) -> HangBreaker:
        name = f"platform:{platform}"
        return self.breakers.setdefault(name, HangBreaker(name, self.now, DeliveryError))


def notify(
    ctx: ChatContext, tx: Transaction, key: str, conversation: Conversation, card: Card, language: Language
) -> None:
    """Tell a channel something that nobody asked for, once for each key. Unlike an answer, it outlasts an outage."""
    put(ctx, tx, Posted(key=key, conversation=conversation, card=card, lasting=True), language)


def tell_admins(ctx: ChatContext, tx: Transaction, key: str, what: Phrase, tone: Tone) -> None:
    """Notify the admins' channel, if there is one, once for each key."""
    if admins := ctx.site.admins:
        notify(ctx, tx, key, admins, ctx.locale("en").notice(what, tone), "en")


def post(
    ctx: ChatContext,
    tx: Transaction,
    key: str,
    conversation: Conversation,
    card: Card,
    language: Language,
    private_to: str | None = None,
) -> None:
    """Send a card that is never updated, once for each key."""
    private_to = None if conversation.direct else private_to
    privacy = ctx.abilities(conversation).whispers
    if private_to and privacy != "in_place":
        pointer = ctx.locale(language).notice(say(f"private.{privacy}"), "neutral")
        put(ctx, tx, Posted(key=f"{key}:pointer", conversation=conversation, card=pointer), language)
    if private_to:
        reply_privately(ctx, tx, key, conversation, card, language, private_to)
    else:
        put(ctx, tx, Posted(key=key, conversation=conversation, card=card), language)
    if isinstance(card, CardWithAside):
        reply_privately(ctx, tx, f"{key}:aside", conversation, card.aside, language, card.reader)


def reply_privately(
    ctx: ChatContext, tx: Transaction, key: str, conversation: Conversation, card: Card, language: Language, to: str
) -> None:
    """Tell one person, and the group nothing."""
    if conversation.direct or ctx.abilities(conversation).whispers != "never":
        private_to = None if conversation.direct else to
        put(ctx, tx, Posted(key=key, conversation=conversation, card=card, private_to=private_to), language)


def send_again(tx: Transaction, card_id: int, platform: str) -> None:
    """Deliver a card again, because it is no longer known what the platform shows."""
    tx.outbox.mark_unsent(card_id)
    tx.jobs.schedule("card", card_id, tx.now, queue=card_queue(platform))


def put(
    ctx: ChatContext, tx: Transaction, posted: Posted, language: Language, of: IncidentPointer | None = None
) -> None:
    """Fit a card to its platform and queue it. With `of`, it is that incident's own, and replaces the earlier one."""
    card = _fit(ctx, posted.card, posted.conversation, language, of)
    to_outbox(tx, posted.but(card=card), replace=of is not None)


def to_outbox(tx: Transaction, posted: Posted, *, replace: bool) -> None:
    if card_id := tx.outbox.put(posted, replace=replace):
        _schedule(tx, card_id, posted.conversation, PASSING_FOR_S if posted.card.passing else 0)


def queue_task_card(tx: Transaction, task: Task) -> None:
    """Have the task's card drawn and delivered. The first call reserves its place among the conversation's cards."""
    if task.part_of:  # its parent's card shows it
        return
    blank = Posted(key=task.mark, conversation=task.conversation, card=Card(title="", task=task.id))
    is_timed_undo = task.state == "undoing" and task.progress and not (task.progress.ended_by or task.progress.failure)
    passing_for_s = TIMED_UNDO_PASSING_FOR_S if is_timed_undo else PASSING_FOR_S
    _schedule(tx, tx.outbox.reserve(blank), task.conversation, passing_for_s if is_passing(task) else 0)


def draw_task_card(ctx: ChatContext, task: Task) -> Card | None:
    """The task's card as its platform shows it, or None if drawing fails."""
    locale, pointer = ctx.locale(task.language, task.revised_at), task.pointer()
    return try_drawing(lambda: _fit(ctx, task_card(task, locale), task.conversation, task.language, pointer))


def bare_task_card(ctx: ChatContext, task: Task) -> Card:
    return _fit(ctx, bare_card(task, ctx.locale(task.language)), task.conversation, task.language, task.pointer())


def unreadable_key(reference: str) -> str:
    """The key of the memo which says that a platform refused the text of this revision's plan."""
    return f"unreadable:{reference}"


def _fit(
    ctx: ChatContext, card: Card, conversation: Conversation, language: Language, of: Pointer | IncidentPointer | None
) -> Card:
    locale = ctx.locale(language)
    card = fitted(card, ctx.abilities(conversation), of, locale)
    return card.with_lines(locale.line(say("simulated"), "muted")) if ctx.simulated else card


def _schedule(tx: Transaction, card_id: int, conversation: Conversation, passing_for_s: float) -> None:
    # A state that passes at once need never be sent. A caller of the API fetches its cards, and waits for no delivery.
    wait_s = max(passing_for_s, PASSING_FOR_S if conversation.platform == API else 0)
    tx.jobs.schedule("card", card_id, tx.now + wait_s, queue=card_queue(conversation.platform))


def fitted(card: Card, abilities: Abilities, own_pointer: Pointer | IncidentPointer | None, locale: Locale) -> Card:
    buttons, notes, reasons = list(card.buttons), list[Phrase](), tuple[str, ...]()
    actions = {button.action for button in buttons}
    if not abilities.confirms and actions.intersection(WRITING_ACTIONS):
        buttons = [button for button in buttons if button.action not in WRITING_ACTIONS]
        notes.append(say("refuse.unsigned"))
    if card.feedback_hint and not abilities.takes_text:
        notes += _instead_of_input(buttons, card.reference)
        reasons = _preset_reasons(locale) if "confirm" in actions else ()
        buttons = [button for button in buttons if button.action != "answer"]
    if buttons and not abilities.buttons:
        notes.append(say("instead.type", commands=" · ".join(_typed(button, locale) for button in buttons)))
        buttons = []
    if own_pointer and not abilities.edits:
        buttons.append(Button(action="refresh", label=locale(say("button.refresh")), value=str(own_pointer)))
        notes += [say("instead.follow")] if card.state in (*WAITING, *ACTIVE) else []
    return card.but(
        language=locale.language,
        lines=(*card.lines, *(locale.line(note, "muted") for note in notes)),
        buttons=tuple(buttons),
        feedback_hint=card.feedback_hint if abilities.takes_text else "",
        reasons=reasons,
    )


def withheld(card: Card, locale: Locale) -> Card:
    """The card without the text that its platform refused, and with only the buttons that end or refresh."""
    state = [say("withheld.state", state=say(f"state.{card.state}"))] if card.state else []
    lines = tuple(locale.line(phrase, "warning") for phrase in (*state, say("withheld")))
    buttons = tuple(button for button in card.buttons if button.action in ("reject", "skip", "recover", "refresh"))
    return card.but(lines=lines, excerpt="", buttons=buttons)


def _instead_of_input(buttons: list[Button], reference: str) -> list[Phrase]:
    if any(button.action == "confirm" and button.takes_text for button in buttons):
        return [say("instead.glass", reference=reference)]
    return [say("instead.answer")] if any(button.action == "answer" for button in buttons) else []


def _preset_reasons(locale: Locale) -> tuple[str, ...]:
    return tuple(map(locale, (say("preset.none"), say("preset.excess"), say("preset.later"), say("preset.wrong"))))


def _typed(button: Button, locale: Locale) -> str:
    if button.typed:
        return button.typed
    pointer = Pointer.parse(button.value)
    assert pointer is not None
    if button.action == "choose":
        return locale(
            say("typed.choose", task=f"E{pointer.number}", option=chr(ord("A") + pointer.choice), label=button.label)
        )
    return locale(say(f"typed.{button.action}", task=f"E{pointer.number}.{pointer.revision}"))

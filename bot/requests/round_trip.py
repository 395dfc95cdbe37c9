"""The test card of `muster doctor --send`. It goes out and comes back as any card does, and memos carry the news."""

import re
import secrets

from bot.cards import posting
from bot.cards.posting import ChatContext
from bot.model.base import Frozen
from bot.model.card import Button, Card, Line
from bot.model.chat import TapResult
from bot.model.errors import Refusal
from bot.model.message import Conversation, Sender, Tap
from bot.model.phrase import Phrase, say
from bot.model.staff import Person
from bot.store.database import Transaction

KEY = re.compile(r"doctor-[0-9a-f]{16}")
TAP_KEPT_S = 60


class Tapper(Frozen):
    sender: Sender
    person: Person | None


def send(ctx: ChatContext, conversation: Conversation, wait_s: float) -> str:
    """Post the test card, and return its key."""
    key = f"doctor-{secrets.token_hex(8)}"
    button = Button(action="worked", label=_in_both(ctx, say("round_trip.button")), value=key, style="primary")
    buttons = (button,) if can_be_tapped(ctx, conversation) else ()
    card = Card(title="Muster", lines=(Line(text=_in_both(ctx, say("round_trip.card"))),), buttons=buttons)
    with ctx.store.write() as tx:
        tx.memos.put(key, "awaited", wait_s)
        posting.post(ctx, tx, key, conversation, card, "en")
    return key


def can_be_tapped(ctx: ChatContext, conversation: Conversation) -> bool:
    abilities = ctx.abilities(conversation)
    return abilities.buttons and abilities.buttons_unprompted


def tapper(tx: Transaction, key: str) -> Tapper | None:
    noted = tx.memos.get(f"{key}:tap")
    return Tapper.model_validate_json(noted) if noted else None


def is_test(tap: Tap) -> bool:
    return KEY.fullmatch(tap.value) is not None


def note(tx: Transaction, tap: Tap, person: Person | None) -> None:
    """Record the first tap, a stranger's too: that is how a new admin learns their id."""
    if tx.memos.get(tap.value):
        tx.memos.setdefault(f"{tap.value}:tap", Tapper(sender=tap.sender, person=person).model_dump_json(), TAP_KEPT_S)


def acknowledge(ctx: ChatContext, tx: Transaction, tap: Tap, person: Person) -> None:
    if not tx.memos.get(tap.value):
        raise Refusal(say("round_trip.over"))
    line = Line(text=_in_both(ctx, say("round_trip.tapped", who=person.label)))
    posting.post(ctx, tx, f"{tap.value}:tap", tap.conversation, Card(title="Muster", tone="good", lines=(line,)), "en")


def result(ctx: ChatContext, hindrance: Phrase | None) -> TapResult:
    return TapResult(accepted=hindrance is None, notice=_in_both(ctx, hindrance or say("round_trip.button")))


def _in_both(ctx: ChatContext, phrase: Phrase) -> str:
    """The phrase in both languages, since nobody has written yet."""
    return f"{ctx.locale('en')(phrase)} {ctx.locale('zh')(phrase)}"

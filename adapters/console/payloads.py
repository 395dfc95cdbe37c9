"""The shapes of what passes between the page and the server."""

from collections.abc import Sequence
from typing import Annotated, Literal, Self

from pydantic import StringConstraints, ValidationError

from adapters.console.web import Denied
from bot.model.base import Frozen
from bot.model.card import Card
from bot.model.chat import Posted
from bot.model.message import CardAction, Message
from bot.model.staff import Role

Key = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9_-]{1,64}$")]
Text = Annotated[str, StringConstraints(pattern=r"^[^\x00]*$")]  # PostgreSQL cannot store a NUL


class Submission(Frozen):
    key: Key
    """Made by the page, which uses it again when it does not know whether an attempt arrived."""
    account: str

    @classmethod
    def parse(cls, body: bytes) -> Self:
        try:
            return cls.model_validate_json(body)
        except ValidationError as error:
            raise Denied(400, "The request's body is malformed.") from error


class Typed(Submission):
    text: Annotated[Text, StringConstraints(strip_whitespace=True, min_length=1)]


class Tapped(Submission):
    action: CardAction
    value: Text
    feedback: Text = ""


class Member(Frozen):
    account: str
    name: str
    roles: tuple[Role, ...]


class MessageEntry(Frozen):
    kind: Literal["message"] = "message"
    key: str
    account: str
    text: str
    sent_at: float


class CardEntry(Frozen):
    kind: Literal["card"] = "card"
    key: str
    card: Card
    private: bool


class Room(Frozen):
    """The room as one person sees it."""

    viewer: str | None
    members: list[Member]
    examples: list[str]
    entries: list[MessageEntry | CardEntry]


def entries_for(viewer: str | None, history: Sequence[Message | Posted]) -> list[MessageEntry | CardEntry]:
    return [_entry(item) for item in history if isinstance(item, Message) or item.private_to in (None, viewer)]


def _entry(item: Message | Posted) -> MessageEntry | CardEntry:
    if isinstance(item, Posted):
        return CardEntry(key=item.key, card=item.card, private=item.private_to is not None)
    return MessageEntry(key=item.key, account=item.sender.user_id, text=item.text, sent_at=item.sent_at)

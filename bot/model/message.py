"""What arrives from a chat platform, once its adapter has verified and decoded it."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator

from bot.model.base import Frozen
from bot.model.intent import Intent

MAX_TEXT_LENGTH = 4000
API = "api"
"""The platform of the HTTP API, on which a person's user id is their staff id."""

CardAction = Literal[
    "confirm", "reject", "recover", "extend", "keep", "choose", "answer", "run", "refresh", "skip", "postpone",
    "try", "worked", "failed",
]  # fmt: skip
Outcome = Literal["task", "decided", "answered", "refused", "unclear"]
"""What came of a message."""


class Sender(Frozen):
    user_id: str
    """The platform's stable id, never a name."""
    external: bool = False
    """Belongs to another organisation."""
    caseless: bool = False
    """The platform treats its ids as the same whatever their case."""


class Conversation(Frozen):
    platform: str
    channel: str
    thread: str | None = None
    direct: bool = False
    """Only the sender and the bot can read it."""


class Message(Frozen):
    key: str
    """The same for each delivery of this message, and for no other message on its platform."""
    sender: Sender
    conversation: Conversation
    text: str
    """As the person typed it: no mention of the bot, no markup, no entities."""
    sent_at: float
    intent: Intent | None = None
    """Set if the request came as fields, through the API. Then the text is only for the record."""


class Tap(Frozen):
    key: str
    sender: Sender
    conversation: Conversation
    action: CardAction
    value: str
    """The tapped button's value, unchanged."""
    feedback: str = ""
    """What stood in the card's input, or the preset reason that was picked."""
    handle: str = ""
    """What `Chat.post` returned for the tapped card, if the platform tells."""
    duration_s: int | None = None
    """By how much to extend, where the sender can say."""


def _channel(name: str) -> str:
    if not re.fullmatch(r"[^\s:：]+:\S.*", name):
        raise ValueError("write a channel as PLATFORM:ID, with a plain colon and no space, such as slack:C0123")
    return name


def conversation_of(name: str) -> Conversation:
    platform, _, channel = name.partition(":")
    return Conversation(platform=platform, channel=channel)


ChannelName = Annotated[str, AfterValidator(_channel)]

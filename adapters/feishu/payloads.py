"""The shapes of what travels to and from Feishu, in types that need no SDK. Other fields are ignored."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, Protocol

from pydantic import AliasPath, BaseModel, Field, Json, StringConstraints

Id = Annotated[str, StringConstraints(pattern=r"^[!-~]{1,128}$")]
Stamp = Annotated[str, StringConstraints(pattern=r"^[0-9]{10,19}$")]
CONTROL_FRAME = 0


def seconds_of(stamp: Stamp) -> float:
    """Unix seconds, from an event's milliseconds or a tap's microseconds: either way, the first ten digits."""
    return float(f"{stamp[:10]}.{stamp[10:]}")


class Encrypted(BaseModel):
    encrypt: str


class Challenge(BaseModel):
    type: Literal["url_verification"]
    challenge: str
    token: str


class Header(BaseModel):
    event_type: str
    event_id: str = ""
    create_time: Stamp | None = None
    token: str = ""
    app_id: str = ""
    tenant_key: str = ""


class Envelope(BaseModel):
    header: Header
    event: dict[str, Any] = {}


class Mention(BaseModel):
    key: str
    open_id: str | None = Field(None, validation_alias=AliasPath("id", "open_id"))
    name: str = ""


class ReceivedMessage(BaseModel):
    message_id: Id
    chat_id: Id
    chat_type: str
    message_type: str
    content: Json[dict[str, Any]]
    create_time: Stamp
    mentions: list[Mention] | None = None
    root_id: Id | Literal[""] | None = None
    thread_id: str | None = None


class Origin(BaseModel):
    sender_type: str = Field(validation_alias=AliasPath("sender", "sender_type"))


class MessageEvent(BaseModel):
    open_id: Id = Field(validation_alias=AliasPath("sender", "sender_id", "open_id"))
    tenant_key: str = Field("", validation_alias=AliasPath("sender", "tenant_key"))
    message: ReceivedMessage


class PlainText(BaseModel):
    text: str


class Node(BaseModel):
    tag: str
    text: str = ""
    user_id: str = ""
    user_name: str = ""


class RichText(BaseModel):
    title: str | None = None
    content: list[list[Node]]


class TapEvent(BaseModel):
    open_id: Id = Field(validation_alias=AliasPath("operator", "open_id"))
    tenant_key: str = Field("", validation_alias=AliasPath("operator", "tenant_key"))
    message_id: Id = Field(validation_alias=AliasPath("context", "open_message_id"))
    chat_id: Id = Field(validation_alias=AliasPath("context", "open_chat_id"))
    name: str | None = Field(None, validation_alias=AliasPath("action", "name"))
    action: str | None = Field(None, validation_alias=AliasPath("action", "value", "action"))
    value: str | None = Field(None, validation_alias=AliasPath("action", "value", "value"))
    feedback: str | None = Field(None, validation_alias=AliasPath("action", "form_value", "feedback"))


@dataclass(frozen=True)
class Call:
    purpose: str
    """How an error names it."""
    method: Literal["GET", "POST", "PATCH"]
    path: str
    id: str = ""
    """Takes the place of `:id` in the path, escaped."""
    query: Mapping[str, str] = field(default_factory=dict)
    body: dict[str, Any] | None = field(default=None, repr=False)


@dataclass(frozen=True)
class Frame:
    service: int
    method: int
    headers: Mapping[str, str]
    payload: bytes = b""
    original: bytes = b""
    """The frame as it arrived. An acknowledgement has to repeat its other fields."""


class Wire(Protocol):
    def decode(self, data: bytes) -> Frame:
        """Raise `ValueError` if it is no frame."""

    def encode(self, frame: Frame) -> bytes: ...

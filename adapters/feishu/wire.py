"""What travels to Feishu and back, in types that need no SDK."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, Protocol

from bot.model.base import Json

CONTROL_FRAME = 0


@dataclass(frozen=True)
class Call:
    purpose: str
    """How an error names it."""
    method: Literal["GET", "POST", "PATCH"]
    path: str
    id: str = ""
    """Takes the place of `:id` in the path, escaped."""
    query: Mapping[str, str] = field(default_factory=dict)
    body: Json | None = field(default=None, repr=False)


@dataclass(frozen=True)
class Reply:
    status: int
    headers: Mapping[str, str]
    """Names are in lower case."""
    body: bytes = field(repr=False)


@dataclass(frozen=True)
class Frame:
    service: int
    method: int
    headers: Mapping[str, str]
    payload: bytes = b""
    original: bytes = b""
    """The frame as it arrived. An acknowledgement has to repeat its other fields."""


class Wire(Protocol):
    def exchange(self, call: Call, token: str | None = None) -> Reply:
        """One bounded attempt, or `DeliveryError`."""

    def decode(self, data: bytes) -> Frame:
        """Raise `ValueError` if it is no frame."""

    def encode(self, frame: Frame) -> bytes: ...

"""What is on record: the events of a task's trace, and the kinds of audit entry."""

from typing import Literal

from bot.model.base import Frozen, Json
from bot.model.phrase import Bilingual

TRACE_VERSION = 1

EventKind = Literal["heard", "read", "decided", "did", "measured"]


class Event(Frozen):
    """One entry of a trace. It is stored as redacted text, so it reads the same under any later wording."""

    version: int = TRACE_VERSION
    task: str
    id: int
    """From 1, within its task."""
    parent: int | None
    """The request, answer or tap that it belongs under."""
    cause: int | None
    """The event that led to it."""
    at: float
    kind: EventKind
    state: str
    said: Bilingual
    data: Json = {}


# Not in the store, so that `muster --help` lists them without importing it.
AuditKind = Literal[
    "request", "verdict", "tap", "break-glass", "write", "undo", "outcome", "stop", "resume", "skill", "schedule",
    "incident", "candidate", "token", "release",
]  # fmt: skip

"""The kinds of audit entry. They are not in the store, so that `muster --help` lists them without importing it."""

from typing import Literal

AuditKind = Literal[
    "request", "verdict", "tap", "break-glass", "write", "undo", "outcome", "stop", "resume", "skill", "schedule",
    "incident", "candidate", "token",
]  # fmt: skip

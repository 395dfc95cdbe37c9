"""Apart from the record itself, so that `muster --help` can list them without loading the store."""

from typing import Literal

AuditKind = Literal[
    "request", "verdict", "tap", "break-glass", "write", "undo", "outcome", "stop", "resume", "skill", "schedule",
    "incident", "candidate", "token",
]  # fmt: skip

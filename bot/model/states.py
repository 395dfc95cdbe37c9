"""The states of a task, the transitions between them, and the reasons for which a task ends."""

from enum import StrEnum, auto
from typing import Literal, NamedTuple

FinalState = Literal["done", "failed", "refused", "rejected", "expired"]
State = Literal["asking", "planned", "running", "holding", "undoing"] | FinalState
WAITING: tuple[State, ...] = ("asking", "planned")
ACTIVE: tuple[State, ...] = ("running", "holding", "undoing")

# Every state in which something may be in force leads to `undoing`, so this table never blocks an undo.
TRANSITIONS: dict[State, tuple[State, ...]] = {
    # A question is open, or the next revision is being planned. It is `done` if it only asked for information.
    "asking": ("asking", "planned", "done", "failed", "refused", "rejected", "expired"),
    # The card waits for a confirmation, or for a schedule's time. A what-if or a new schedule is `done` from here.
    "planned": ("asking", "planned", "running", "done", "failed", "refused", "rejected", "expired"),
    # Confirmed. Until its first write it can still be planned again, refused, rejected or expire.
    "running": ("asking", "holding", "undoing", "done", "failed", "refused", "rejected", "expired"),
    # A temporary change or a drill is in force. It is `done` with no undo if a later scale takes it over.
    "holding": ("undoing", "done"),
    "undoing": ("done", "failed"),
    # A change is looked at again after it has been verified, and may turn out not to have stuck.
    "done": ("failed",),
    "failed": (),
    "refused": (),
    "rejected": (),
    "expired": (),
}


class IllegalTransition(Exception):
    """A bug: code asked for a change of state that `TRANSITIONS` does not list."""


class Reason(StrEnum):
    """Why a task ended. Tasks are stored with these, so none may be renamed or removed."""

    VERIFIED = auto()
    UNVERIFIED = auto()
    UNDONE = auto()
    KEPT = auto()
    TAKEN_OVER = auto()
    STOPPED = auto()
    WHAT_IF = auto()
    ANSWERED = auto()
    SCHEDULED = auto()
    NOT_HELD = auto()

    HALTED = auto()
    WRITE_FAILED = auto()
    WRITE_TOO_LATE = auto()
    FAULT_FAILED = auto()
    ENGINE_SILENT = auto()
    CHECK_FAILED = auto()
    OUT_OF_TIME = auto()
    NOT_RECOVERED = auto()
    RECOVERY_TIMED_OUT = auto()
    CRASHED = auto()

    FORBIDDEN = auto()
    PREREQUISITE_MISSING = auto()
    CLUSTER_UNREACHABLE = auto()
    KEEPS_CHANGING = auto()
    BROKEN_SKILL = auto()

    REJECTED = auto()
    SKIPPED = auto()
    EXPIRED = auto()


UNRECOVERED = (Reason.NOT_RECOVERED, Reason.RECOVERY_TIMED_OUT)


class Ending(NamedTuple):
    state: FinalState
    code: str | None = None
    """The reason code that cards and the API show."""


ENDINGS: dict[Reason, Ending] = {
    Reason.VERIFIED: Ending("done"),
    Reason.UNVERIFIED: Ending("done"),
    Reason.UNDONE: Ending("done"),
    Reason.KEPT: Ending("done"),
    Reason.TAKEN_OVER: Ending("done"),
    Reason.STOPPED: Ending("done"),
    Reason.WHAT_IF: Ending("done"),
    Reason.ANSWERED: Ending("done"),
    Reason.SCHEDULED: Ending("done"),
    Reason.NOT_HELD: Ending("done"),
    Reason.HALTED: Ending("failed", "SAFETY_REJECTED"),
    Reason.WRITE_FAILED: Ending("failed", "EXECUTION_FAILED"),
    Reason.WRITE_TOO_LATE: Ending("failed", "EXECUTION_TIMEOUT"),
    Reason.FAULT_FAILED: Ending("failed", "EXECUTION_FAILED"),
    Reason.ENGINE_SILENT: Ending("failed", "EXECUTION_TIMEOUT"),
    Reason.CHECK_FAILED: Ending("failed", "VERIFICATION_FAILED"),
    Reason.OUT_OF_TIME: Ending("failed", "WALL_CLOCK_TIMEOUT"),
    Reason.NOT_RECOVERED: Ending("failed", "RECOVERY_FAILED"),
    Reason.RECOVERY_TIMED_OUT: Ending("failed", "RECOVERY_VERIFICATION_TIMEOUT"),
    Reason.CRASHED: Ending("failed", "INTERNAL_ERROR"),
    Reason.FORBIDDEN: Ending("refused", "SAFETY_REJECTED"),
    Reason.PREREQUISITE_MISSING: Ending("refused", "PREREQUISITE_FAILED"),
    Reason.CLUSTER_UNREACHABLE: Ending("refused", "PLANNING_TIMEOUT"),
    Reason.KEEPS_CHANGING: Ending("refused", "REPLAN_EXHAUSTED"),
    Reason.BROKEN_SKILL: Ending("refused", "INTERNAL_ERROR"),
    Reason.REJECTED: Ending("rejected", "USER_REJECTED"),
    Reason.SKIPPED: Ending("rejected", "USER_REJECTED"),
    Reason.EXPIRED: Ending("expired", "WALL_CLOCK_TIMEOUT"),
}

"""What the exit status of `muster run` means. Pipelines depend on these numbers."""

from enum import IntEnum

from bot.model.api import TaskView


class Exit(IntEnum):
    OK = 0
    FAILED = 1
    USAGE = 2
    REFUSED = 3
    UNCLEAR = 4
    UNCONFIRMED = 5
    REJECTED = 6
    EXPIRED = 7
    UNVERIFIED = 8
    OUT_OF_REACH = 9
    TIMED_OUT = 10
    ALTERED = 11
    INTERRUPTED = 130

    @classmethod
    def of(cls, task: TaskView) -> "Exit":
        """Of a task that is final or in force."""
        if task.state not in ("done", "holding"):
            return cls[task.state.upper()]
        nothing_to_verify = task.dry_run or task.answer is not None
        return cls.OK if task.verified or nothing_to_verify else cls.UNVERIFIED

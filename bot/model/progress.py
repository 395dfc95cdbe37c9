"""What has been written and measured for a task so far. It is stored as part of the task."""

from typing import Literal

from pydantic import BaseModel

from bot.model.card import Phase, Sample
from bot.model.kube import FieldPath, ObjectRef
from bot.model.phrase import Phrase
from bot.model.probe import ProbeResult
from bot.model.staff import Actor
from bot.model.states import Reason


class Series(BaseModel):
    """Measurements of one thing, from before a fault to after it."""

    samples: list[Sample] = []
    error: str = ""
    """Why the container that took them gave up."""

    def values(self, phase: Phase) -> list[float]:
        return [sample.value for sample in self.samples if sample.phase == phase]

    @property
    def before(self) -> float | None:
        return next(reversed(self.values("before")), None)

    @property
    def furthest(self) -> float | None:
        return max(self.values("during"), key=lambda value: abs(value - (self.before or 0)), default=None)


RemarkKind = Literal["gone", "unmeasured", "other"]
"""`gone`: an object no longer exists. `unmeasured`: a check could not be made. Either leaves the task unverified."""


class Remark(Phrase):
    """Something that the card says beside the result."""

    kind: RemarkKind = "other"

    @classmethod
    def of(cls, phrase: Phrase, kind: RemarkKind) -> "Remark":
        return cls(key=phrase.key, values=phrase.values, kind=kind)


class Progress(BaseModel):
    """How far a confirmed plan has come. It exists from just before the first write."""

    started_at: float
    deadline: float | None
    applied: int = 0
    """How many steps are known to be in force."""
    applied_at: float | None = None
    """When the latest of those was written."""
    in_doubt: bool = True
    """The step after those may have been written without our knowing."""
    verified: bool = False
    holding_since: float | None = None
    undoing_since: float | None = None
    released: list[int] = []
    """The steps that need no undo any more."""
    untidied: list[tuple[ObjectRef, str]] = []
    """The objects that an undo has written and not yet given back, each with the text of its Event."""
    left: list[FieldPath] = []
    """The fields whose earlier values the cluster refuses, because of someone else's change."""
    keep: bool = False
    """The undo only takes its notes off the objects."""
    ended_by: Actor | None = None
    failure: Phrase | None = None
    """Why it is being undone early. It ends as `failed` once that is done."""
    failure_reason: Reason | None = None
    wrote_nothing: bool = False
    """It failed, and its card says that nothing was changed."""

    moved_at: float
    score: int | None = None
    trouble: Phrase | None = None
    trouble_reason: Reason | None = None
    """The reason to fail with if the trouble lasts, where it has one of its own."""
    trouble_since: float | None = None
    readings: list[Phrase] = []
    samples: list[Sample] = []
    remarks: list[Remark] = []
    attempts: int = 0
    """How many tries at a write have failed, for a reason that might pass."""
    retried: Phrase | None = None
    is_retrying: bool = False
    """The last of those tries has not been followed by one that succeeded."""

    has_baseline: bool = False
    injected_at: float | None = None
    """When an engine first said that its fault runs."""
    series: dict[str, Series] = {}
    probes: list[ProbeResult] = []
    fault_ended_at: float | None = None
    back_at: float | None = None
    """When everything but the probes first showed that the service had recovered."""
    vitals: list[Phrase] = []
    side_effects: list[Phrase] = []
    halted: bool = False
    went_down: bool = False
    """At some time a workload had no ready pod, or its Service no endpoint."""
    harm: Phrase | None = None
    """The first other evidence that the service did not hold."""
    bounds_were_read: bool = False
    """The bounds were read at least once while the fault was in effect."""
    unmeasured: Phrase | None = None
    """Why the bounds do not cover the whole drill."""
    finished_at: float | None = None
    awaits_second_look: bool = False
    """It is `done`, and will be checked once more in case a controller reverts it."""

    @property
    def was_cut_short(self) -> bool:
        """Whether someone ended it, or it ended in another way before its deadline."""
        ended_at = self.undoing_since or self.finished_at
        return bool(self.ended_by or (self.deadline and ended_at and ended_at < self.deadline))

    def start_anew(self, now: float) -> None:
        """Move the start, and the deadline with it. It is only for a plan of which nothing has been written."""
        self.deadline = self.deadline and self.deadline + now - self.started_at
        self.started_at = self.moved_at = now

    def set_back(self, seconds: float) -> None:
        """Move each of its moments, to follow a clock that was set back."""
        for name, value in self:
            if value and (name == "deadline" or name.endswith(("_at", "_since"))):
                setattr(self, name, value - seconds)
        for probe in self.probes:
            probe.read_at, probe.heard_at = probe.read_at - seconds, probe.heard_at - seconds

    def set_trouble(self, trouble: Phrase | None, now: float, reason: Reason | None = None) -> None:
        """Record what holds the task up, or with None that nothing does."""
        if trouble is None or self.trouble_since is None:
            self.trouble_since = None if trouble is None else now
        self.trouble, self.trouble_reason = trouble, reason

    def remark(self, phrase: Phrase, kind: RemarkKind = "other") -> None:
        if (remark := Remark.of(phrase, kind)) not in self.remarks:
            self.remarks.append(remark)

    def has_remark(self, *kinds: RemarkKind) -> bool:
        return any(remark.kind in kinds for remark in self.remarks)

    def troubled_for(self, now: float) -> float:
        return 0 if self.trouble_since is None else now - self.trouble_since

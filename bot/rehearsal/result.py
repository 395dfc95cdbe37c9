"""What came of one run."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass

from bot.rehearsal.evidence import Evidence
from bot.rehearsal.invariants import Breach
from bot.rehearsal.scenario import Fault, Scenario
from bot.rehearsal.timeline import START, Timeline


@dataclass(frozen=True)
class Result:
    scenario: Scenario
    breaches: tuple[Breach, ...]
    struck: tuple[Fault, ...]
    states: tuple[str, ...]
    """How each task ended."""
    writes: int
    extra_copies: int
    """Of tasks' cards, beyond the one that each should have."""
    most_retries: int
    slowest_resume_s: float
    virtual_s: float
    trace_sha256: str
    trace: str
    """JSON lines."""

    @classmethod
    def of(
        cls, evidence: Evidence, breaches: Sequence[Breach], struck: Sequence[Fault], timeline: Timeline
    ) -> "Result":
        for breach in breaches:
            timeline.note("breach", invariant=breach.invariant, detail=breach.detail)
        timeline.note("end", tasks={task.id: task.state for task in evidence.tasks.values()})
        trace = "".join(json.dumps(event, sort_keys=True) + "\n" for event in timeline.trace)
        return cls(
            scenario=evidence.scenario,
            breaches=tuple(breaches),
            struck=tuple(struck),
            states=tuple(task.state for task in evidence.tasks.values()),
            writes=len(evidence.effects),
            extra_copies=sum(len(evidence.copies_of(task)[1:]) for task in evidence.tasks.values()),
            most_retries=max(evidence.retries.values(), default=0),
            slowest_resume_s=max((seconds for _, seconds in evidence.resumed_after), default=0),
            virtual_s=timeline.now - START,
            trace_sha256=hashlib.sha256(trace.encode()).hexdigest(),
            trace=trace,
        )

    def breaks(self, invariant: str) -> bool:
        return any(breach.invariant == invariant for breach in self.breaches)

    @property
    def first_cause(self) -> str:
        """Of a run that has been shrunk."""
        return str(self.struck[0]) if self.struck else "no fault is needed"

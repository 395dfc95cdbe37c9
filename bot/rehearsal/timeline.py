"""The virtual clock of one run, what is still to happen on it, and the trace of what has."""

import heapq
import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass

from bot.model.base import Json

START = 1_800_000_000.0


@dataclass
class JobRun:
    """One run of a job by a worker, or one delivery to the ingress."""

    kind: str
    subject: int
    began: float
    failed_calls: int = 0

    @property
    def job(self) -> str:
        return f"{self.kind} {self.subject}"


class Timeline:
    def __init__(self) -> None:
        self.now = START
        self.trace: list[Json] = []
        self.job_runs: list[JobRun] = []
        """The runs in progress. All but the last are waiting for a slow call."""
        self._coming: list[tuple[float, int, Callable[[], object]]] = []
        self._order = itertools.count()

    @property
    def next_at(self) -> float:
        return self._coming[0][0] if self._coming else math.inf

    def after(self, seconds: float, happen: Callable[[], object]) -> None:
        heapq.heappush(self._coming, (self.now + seconds, next(self._order), happen))

    def happen(self) -> None:
        heapq.heappop(self._coming)[2]()

    def note(self, event: str, **facts: object) -> None:
        job_run = {"in": self.job_runs[-1].job} if self.job_runs else {}
        self.trace.append(
            {"n": len(self.trace) + 1, "t": round(self.now - START, 3), "event": event, **job_run, **facts}
        )

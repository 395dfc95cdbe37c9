from dataclasses import dataclass
from typing import Literal, get_args

from bot.model.card import Sample
from bot.model.phrase import Phrase

CHART_POINTS = 60

Status = Literal["failed", "stuck", "pending", "over", "passed"]
"""Worst first. `stuck` will not pass unless something changes; `over` has nothing left to measure."""


def badness(status: Status) -> int:
    return -get_args(Status).index(status)


@dataclass(frozen=True)
class Reading:
    """What one check saw, this once."""

    status: Status
    figures: Phrase | None = None
    why: Phrase | None = None
    score: int = 0
    """Rises as the check comes closer to passing."""
    samples: list[Sample] | None = None


def thinned(samples: list[Sample]) -> list[Sample]:
    """Few enough for a chart. Only the long middle of a drill loses points."""
    during = [sample for sample in samples if sample.phase == "during"]
    room = CHART_POINTS - (len(samples) - len(during))
    if len(during) <= room:
        return samples
    kept = {during[index * (len(during) - 1) // (room - 1)] for index in range(room)}
    return [sample for sample in samples if sample.phase != "during" or sample in kept]

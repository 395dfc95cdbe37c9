"""One row of the table."""

from collections.abc import Callable
from statistics import median
from typing import NamedTuple

HEAD = "| What | Measured | Result | Goal, at most | Further goal | |\n|---|---|---|---|---|---|"


class Figure(NamedTuple):
    what: str
    measured: str
    result: float
    goal: float
    further: float | None = None
    unit: str = "×"
    failure: str = ""
    """Why the goal is missed, whatever the result."""

    @property
    def verdict(self) -> str:
        if self.failure:
            return f"**missed**: {self.failure}"
        if self.result > self.goal:
            return "**missed**"
        return "both met" if self.further is not None and self.result <= self.further else "met"

    @property
    def row(self) -> str:
        numbers = map(self._with_unit, (self.result, self.goal, self.further))
        return f"| {' | '.join((self.what, self.measured, *numbers, self.verdict))} |"

    def _with_unit(self, number: float | None) -> str:
        if number is None:
            return ""
        return f"{number:,.0f}{self.unit}" if number >= 100 else f"{number:.3g}{self.unit}"


def compared(what: str, ours: float, theirs: float, goal: float, further: float | None = None) -> Figure:
    return Figure(what, f"{duration(ours)} against {duration(theirs)}", ours / theirs, goal, further)


def in_turn(rounds: int, *measures: Callable[[], float]) -> list[float]:
    """The median of each. They alternate, so that noise hits all alike, and the first round only warms up."""
    times = [[measure() for measure in measures] for _ in range(rounds + 1)][1:]
    return [median(each) for each in zip(*times, strict=True)]


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{1000 * seconds:.3g} ms"

from collections.abc import Callable
from statistics import median
from typing import NamedTuple


class Figure(NamedTuple):
    what: str
    measured: str
    result: float
    reach: float
    unit: str = "×"

    @property
    def row(self) -> str:
        verdict = "met" if self.result <= self.reach else "**missed**"
        return (
            f"| {self.what} | {self.measured} | {self.result:.3g}{self.unit} | {self.reach:g}{self.unit} | {verdict} |"
        )


def compared(what: str, ours: float, theirs: float, reach: float) -> Figure:
    return Figure(what, f"{_time(ours)} against {_time(theirs)}", ours / theirs, reach)


def in_turn(rounds: int, ours: Callable[[], float], theirs: Callable[[], float]) -> tuple[float, float]:
    """The median of each. They alternate, so that noise hits both alike, and the first round only warms up."""
    times = [(ours(), theirs()) for _ in range(rounds + 1)][1:]
    return median(first for first, _ in times), median(second for _, second in times)


def _time(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{1000 * seconds:.3g} ms"

"""Cuts a failure down to its first cause: takes out whatever the breach does not need, until nothing more can go."""

from collections.abc import Iterator
from typing import TypeVar

from bot.rehearsal.result import Result
from bot.rehearsal.scenario import Scenario
from bot.rehearsal.stage import rehearse

T = TypeVar("T")


def shrink(failed: Result) -> Result:
    """The same invariant stays broken throughout, so that one failure does not turn into another."""
    invariant = failed.breaches[0].invariant
    while smaller := next((run for run in map(rehearse, _simpler(failed)) if run.breaks(invariant)), None):
        failed = smaller
    return failed


def _simpler(failed: Result) -> Iterator[Scenario]:
    scenario = failed.scenario
    faults, requests = scenario.faults, scenario.requests

    def but(**parts: object) -> Scenario:
        return scenario.model_copy(update=parts)

    if len(struck := tuple(fault for fault in faults if fault in failed.struck)) < len(faults):
        yield but(faults=struck)
    # Later ones go first, so that of two that would each do it, the earlier is kept.
    for fault in reversed(failed.struck):
        yield but(faults=_swapped(faults, faults.index(fault)))
    for index in reversed(range(len(requests))):
        request = requests[index]
        if len(requests) > 1:
            yield but(requests=_swapped(requests, index))
        for tap in reversed(range(len(request.taps))):
            fewer = request.model_copy(update={"taps": _swapped(request.taps, tap)})
            yield but(requests=_swapped(requests, index, fewer))
    for index, fault in enumerate(faults):
        if fault.lasting:
            yield but(faults=_swapped(faults, index, fault.model_copy(update={"lasting": None})))
    if not scenario.idempotent_posts:
        yield but(idempotent_posts=True)


def _swapped(items: tuple[T, ...], index: int, *new: T) -> tuple[T, ...]:
    return (*items[:index], *new, *items[index + 1 :])

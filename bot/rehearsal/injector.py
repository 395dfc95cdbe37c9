"""Decides which call a fault strikes, and plays the faults that are the same at every port."""

from collections import Counter
from collections.abc import Callable, Sequence

from bot.rehearsal.scenario import Fault
from bot.rehearsal.timeline import Timeline


class Killed(BaseException):
    """Like `kill -9`, it is nothing that a handler tidies up after."""


class Injector:
    def __init__(self, faults: Sequence[Fault], timeline: Timeline, wait: Callable[[float], None]) -> None:
        self._faults, self._timeline, self._wait = faults, timeline, wait
        self._calls: Counter[str] = Counter()
        self._lasts_until: dict[Fault, float] = {}
        self.struck: list[Fault] = []
        """In the order of their first strikes."""

    def at(self, point: str) -> Fault | None:
        """Count a call, and return the fault that strikes it. Of several, the first that is listed."""
        names, now = (point, point.partition(".")[0]), self._timeline.now
        self._calls.update(names)
        here = [fault for fault in self._faults if fault.at in names]
        beginning = [fault for fault in here if fault.call == self._calls[fault.at]]
        self._lasts_until |= {fault: now + fault.lasting for fault in beginning if fault.lasting}
        fault = next((each for each in here if each in beginning or now < self._lasts_until.get(each, now)), None)
        if fault:
            self._timeline.note("fault", at=point, do=fault.do, call=self._calls[point])
            if fault not in self.struck:
                self.struck.append(fault)
        return fault

    def before(self, fault: Fault, timeout_s: float, timed_out: Exception) -> None:
        if fault.do == "delay":
            self._wait(fault.seconds)
        elif fault.do == "die-before":
            raise Killed
        elif fault.do == "timeout-before":
            self._wait(timeout_s)
            raise timed_out

    def after(self, fault: Fault, timeout_s: float, timed_out: Exception) -> None:
        if fault.do == "slow-reply":
            self._wait(fault.seconds)
        elif fault.do == "die-after":
            raise Killed
        elif fault.do in ("timeout-after", "late"):
            self._wait(timeout_s)
            raise timed_out

"""Stands in for the clock process and the queue: runs whatever is due, and jumps to when something next is."""

import math
import threading
import zlib
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from itertools import starmap

from bot.model.errors import StoreUnavailable
from bot.rehearsal.evidence import Evidence
from bot.rehearsal.ports import Killed, QueuedJob, StorePort
from bot.rehearsal.timeline import START, JobRun, Timeline
from bot.store.jobs import LEASE_S, Kind

# A job that is not due at once waits for the next tick. The real clock's 0.1 s would spend the run on polling.
TICK_S = 2
MOST_AT_ONCE = 3
MOST_TURNS = 5000


class Workers:
    def __init__(
        self, work: Callable[[Kind, int], None], store: StorePort, timeline: Timeline, evidence: Evidence
    ) -> None:
        self._work, self._store, self._timeline, self._evidence = work, store, timeline, evidence
        self._thread = threading.current_thread()
        self._turns_left = MOST_TURNS
        self._rings_at: dict[str, float] = {}
        self._failed_at: defaultdict[str, list[float]] = defaultdict(list)
        self._retrying: set[str] = set()
        self._stalled_s = 0.0
        self._orphaned: dict[str, tuple[float, float]] = {}
        """Since when a dead worker's job has been due, and how long the run had been stalled by then."""

    def finish(self) -> None:
        self._run_until(START + self._evidence.scenario.budgets.settle)
        self._evidence.unfinished = sorted(_job(each) for each in self._store.appointments())
        if self._timeline.next_at < math.inf:
            self._evidence.unfinished.append("a delivery or a late write")

    def wait(self, seconds: float) -> None:
        """One worker is held up, and the others go on. Past a lease, one of them takes its job."""
        timeline, until = self._timeline, self._timeline.now + seconds
        # A survey reads from a thread of its own, perhaps under a lock that the next message needs.
        if threading.current_thread() is self._thread and len(timeline.turns) < MOST_AT_ONCE:
            self._run_until(until)
        else:
            self._stalled_s += seconds
        timeline.now = max(timeline.now, until)

    def attempt(self, kind: str, subject: int, action: Callable[[], object]) -> bool:
        """Return whether it ran to its end."""
        timeline, turn = self._timeline, JobRun(kind, subject, self._timeline.now)
        timeline.turns.append(turn)
        try:
            action()
        except Killed:
            timeline.note("died")
            for left in self._store.appointments():
                if _job(left) == turn.job:
                    self._orphaned[turn.job] = max(timeline.now, left.due_at), self._stalled_s
        except StoreUnavailable as error:
            timeline.note("gave-up", why=str(error))
        except Exception as error:  # noqa: BLE001 - it is evidence
            self._evidence.crashes.append(f"{turn.job}: {type(error).__name__}: {error}")
        else:
            return True
        finally:
            timeline.turns.pop()
            self._count_retries(turn)
        return False

    def _count_retries(self, turn: JobRun) -> None:
        self._retrying.discard(turn.job)
        if turn.failed_calls:
            self._retrying.add(turn.job)
            self._failed_at[turn.job].append(turn.began)
            lately = sum(moment > turn.began - 60 for moment in self._failed_at[turn.job])
            self._evidence.retries[turn.job] = max(self._evidence.retries.get(turn.job, 0), lately)

    def _run_until(self, end: float) -> None:
        timeline = self._timeline
        while self._turns_left > 0 and timeline.now < end:
            ready_at = {each: self._ready_at(each) for each in self._store.appointments()}
            if timeline.next_at <= timeline.now:
                timeline.happen()
            elif due := [each for each, moment in ready_at.items() if moment <= timeline.now]:
                self._take_turn(min(due, key=self._lot))
            elif (moment := min([timeline.next_at, *starmap(self._enqueued_at, ready_at.items())])) < end:
                timeline.now = moment
            else:
                return

    def _ready_at(self, appointment: QueuedJob) -> float:
        job = _job(appointment)
        # A job that a held-up worker has not yet claimed is not rung again at once.
        taken = (turn.began + LEASE_S for turn in self._timeline.turns if turn.job == job)
        return max(appointment.due_at, appointment.leased_until, self._rings_at.get(job, 0), *taken)

    def _enqueued_at(self, appointment: QueuedJob, ready_at: float) -> float:
        """A retry does not wait for the tick, which would hide a loop that hammers a port."""
        return ready_at if _job(appointment) in self._retrying else math.ceil(ready_at / TICK_S) * TICK_S

    def _lot(self, appointment: QueuedJob) -> tuple[int, str]:
        """Not drawn from a stream, so that taking one fault out of a scenario changes little else."""
        job = _job(appointment)
        return zlib.crc32(f"{job} {self._timeline.now} {self._evidence.scenario.seed}".encode()), job

    def _take_turn(self, appointment: QueuedJob) -> None:
        job, timeline = _job(appointment), self._timeline
        self._turns_left -= 1
        if job in self._orphaned:
            since, stalled_s = self._orphaned.pop(job)
            lay_for = timeline.now - max(since, appointment.due_at) - (self._stalled_s - stalled_s)
            self._evidence.resumed_after.append((job, max(0, lay_for)))
        timeline.note("turn", job=job)
        kind, subject = appointment.kind, appointment.subject
        if not self.attempt(kind, subject, partial(self._work, kind, subject)):
            self._rings_at[job] = timeline.now + TICK_S


def _job(appointment: QueuedJob) -> str:
    return f"{appointment.kind} {appointment.subject}"

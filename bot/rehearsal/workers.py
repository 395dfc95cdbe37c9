"""Stands in for the scheduler and the queue: runs the jobs that are due, then moves the clock to the next."""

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

# A job that is not due at once waits for the next tick. The real scheduler's 0.1 s would spend the run on polling.
TICK_S = 2
MOST_AT_ONCE = 3
MOST_JOB_RUNS = 5000


class Workers:
    def __init__(
        self, work: Callable[[Kind, int], None], store: StorePort, timeline: Timeline, evidence: Evidence
    ) -> None:
        self._work, self._store, self._timeline, self._evidence = work, store, timeline, evidence
        self.between_jobs: Callable[[], None] = lambda: None
        self._thread = threading.current_thread()
        self._runs_left = MOST_JOB_RUNS
        self._requeued_at: dict[str, float] = {}
        self._failed_at: defaultdict[str, list[float]] = defaultdict(list)
        self._retrying: set[str] = set()
        self._stalled_s = 0.0
        self._orphaned: dict[str, tuple[float, float]] = {}
        """Since when a dead worker's job has been due, and how long the run had been stalled by then."""

    def finish(self) -> None:
        self._run_until(START + self._evidence.scenario.budgets.settle)
        self._evidence.unfinished = sorted(_job(each) for each in self._store.queued_jobs())
        if self._timeline.next_at < math.inf:
            self._evidence.unfinished.append("a delivery or a late write")

    def wait(self, seconds: float) -> None:
        """Hold up the current worker while the others go on. Once its lease is over, one of them takes its job."""
        timeline, until = self._timeline, self._timeline.now + seconds
        # A survey reads from a thread of its own, perhaps under a lock that the next message needs.
        if threading.current_thread() is self._thread and len(timeline.job_runs) < MOST_AT_ONCE:
            self._run_until(until)
        else:
            self._stalled_s += seconds
        timeline.now = max(timeline.now, until)

    def attempt(self, kind: str, subject: int, action: Callable[[], object]) -> bool:
        """Run a job or a delivery, and return whether it ran to its end."""
        timeline, job_run = self._timeline, JobRun(kind, subject, self._timeline.now)
        timeline.job_runs.append(job_run)
        try:
            action()
        except Killed:
            timeline.note("died")
            for left in self._store.queued_jobs():
                if _job(left) == job_run.job:
                    self._orphaned[job_run.job] = max(timeline.now, left.due_at), self._stalled_s
        except StoreUnavailable as error:
            timeline.note("gave-up", why=str(error))
        except Exception as error:  # noqa: BLE001 - it is evidence
            self._evidence.crashes.append(f"{job_run.job}: {type(error).__name__}: {error}")
        else:
            return True
        finally:
            timeline.job_runs.pop()
            self._count_retries(job_run)
        return False

    def _count_retries(self, job_run: JobRun) -> None:
        self._retrying.discard(job_run.job)
        if job_run.failed_calls:
            self._retrying.add(job_run.job)
            self._failed_at[job_run.job].append(job_run.began)
            lately = sum(moment > job_run.began - 60 for moment in self._failed_at[job_run.job])
            self._evidence.retries[job_run.job] = max(self._evidence.retries.get(job_run.job, 0), lately)

    def _run_until(self, end: float) -> None:
        timeline = self._timeline
        while self._runs_left > 0 and timeline.now < end:
            self.between_jobs()
            ready_at = {each: self._ready_at(each) for each in self._store.queued_jobs()}
            if timeline.next_at <= timeline.now:
                timeline.happen()
            elif due := [each for each, moment in ready_at.items() if moment <= timeline.now]:
                self._run_job(min(due, key=self._tie_breaker))
            elif (moment := min([timeline.next_at, *starmap(self._enqueued_at, ready_at.items())])) < end:
                timeline.now = moment
            else:
                return

    def _ready_at(self, queued: QueuedJob) -> float:
        job = _job(queued)
        # A job that a held-up worker has not yet claimed is not enqueued again at once.
        taken = (job_run.began + LEASE_S for job_run in self._timeline.job_runs if job_run.job == job)
        return max(queued.due_at, queued.leased_until, self._requeued_at.get(job, 0), *taken)

    def _enqueued_at(self, queued: QueuedJob, ready_at: float) -> float:
        """When the job is next run. A retry does not wait for the tick, which would hide a loop that hammers a port."""
        return ready_at if _job(queued) in self._retrying else math.ceil(ready_at / TICK_S) * TICK_S

    def _tie_breaker(self, queued: QueuedJob) -> tuple[int, str]:
        """Order jobs that are due together. It is a hash, so that removing one fault changes little else of a run."""
        job = _job(queued)
        return zlib.crc32(f"{job} {self._timeline.now} {self._evidence.scenario.seed}".encode()), job

    def _run_job(self, queued: QueuedJob) -> None:
        job, timeline = _job(queued), self._timeline
        self._runs_left -= 1
        if job in self._orphaned:
            since, stalled_s = self._orphaned.pop(job)
            lay_for = timeline.now - max(since, queued.due_at) - (self._stalled_s - stalled_s)
            self._evidence.resumed_after.append((job, max(0, lay_for)))
        timeline.note("turn", job=job)
        kind, subject = queued.kind, queued.subject
        if not self.attempt(kind, subject, partial(self._work, kind, subject)):
            self._requeued_at[job] = timeline.now + TICK_S


def _job(queued: QueuedJob) -> str:
    return f"{queued.kind} {queued.subject}"

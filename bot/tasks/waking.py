"""Makes a task's job due when an object that it waits on changes. The job then reads the cluster afresh."""

import math
import threading
from collections.abc import Mapping
from typing import NamedTuple

from bot.execution.executor import awaits_change
from bot.model.kube import ObjectRef
from bot.model.plan import Plan
from bot.model.ports import Clock, Cluster
from bot.model.task import Task
from bot.store.database import Store

Fingerprints = Mapping[ObjectRef, bytes | None]


class _Followed(NamedTuple):
    plan: Plan
    seen: Fingerprints
    deadline: float
    """From then on its job is due, whatever changes."""


class Waker:
    """It follows the tasks that this process has run, and every hold, since the process that ran it may have ended."""

    def __init__(self, store: Store, clusters: Mapping[str, Cluster], now: Clock) -> None:
        self._store, self._clusters, self._now = store, clusters, now
        self._lock = threading.Lock()
        self._followed: dict[int, _Followed] = {}
        self.may_have_work = threading.Event()

    def fingerprints(self, plan: Plan) -> Fingerprints:
        """The plan's objects as the cache has them. A pod's trouble shows in its workload's status."""
        cluster = self._clusters.get(plan.place.cluster)
        refs = (plan.workload, *(step.target for step in plan.steps))
        return {ref: cluster.cache.fingerprint(ref) if cluster else None for ref in refs}

    def follow(self, task: Task, before_reading: Fingerprints, *, is_due: bool = False) -> None:
        """If it awaits a change, wake it once its objects differ from before its job read them, or lose their watch."""
        with self._lock:
            self._followed.pop(task.number, None)
            if task.plan and awaits_change(task) and not is_due:  # a job that is due will look anyway
                deadline = task.progress.deadline if task.progress and task.state == "holding" else None
                self._followed[task.number] = _Followed(task.plan, before_reading, deadline or math.inf)
        self.notice_change()

    def notice_change(self) -> None:
        if self._followed:
            self.may_have_work.set()

    def adopt_holds(self) -> None:
        """Follow each hold that is new to this process, from one look now: nobody may have been watching."""
        with self._store.read() as tx:
            holds = tx.tasks.in_states(("holding",))
        for task in holds:
            if task.number not in self._followed:
                self.follow(task, {})

    def wake_changed(self) -> None:
        with self._lock:
            now = self._now()
            self._followed = {number: entry for number, entry in self._followed.items() if now < entry.deadline}
            followed = dict(self._followed)
        for number, entry in followed.items():
            if (seen := self.fingerprints(entry.plan)) == entry.seen:
                continue
            waits = self._wake(number)
            with self._lock:
                if self._followed.get(number) is entry:  # or else a job has run meanwhile, and knows better
                    del self._followed[number]
                    self._followed |= {number: entry._replace(seen=seen)} if waits else {}

    def _wake(self, number: int) -> bool:
        """Make the task's job due, and return whether the task may still await a change."""
        with self._store.read() as tx:
            if (due_at := tx.jobs.due_at("task", number)) is not None and due_at <= tx.now:
                return True
        with self._store.write("task", number) as tx:
            if waits := bool((task := tx.tasks.get(number)) and awaits_change(task)):
                tx.jobs.hasten("task", number)
        return waits

"""What steps and checks work with: the task and its cluster, the errors of a step, and the result of a check."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal, NamedTuple, get_args

from bot.model.base import Place
from bot.model.card import Sample
from bot.model.errors import ClusterError, Conflict, suppress_permanent
from bot.model.kube import KubeObject, ObjectRef
from bot.model.phrase import Phrase, say
from bot.model.plan import Plan
from bot.model.ports import Cluster, Engine, Metrics
from bot.model.probe import Probe
from bot.model.progress import Progress, RemarkKind
from bot.model.states import Reason
from bot.model.task import Task
from bot.model.workload import Pod, Workload

log = logging.getLogger(__name__)

# A change that could not be written for this long is given up, rather than landing when nobody expects it.
FIRST_TRY_WITHIN_S = 1
WRITE_WINDOW_S = 60
NO_PROGRESS_FOR_S = 600
CHART_POINTS = 60


class StepFailed(Exception):
    """The step is not in force, and will not be tried again. If `in_doubt`, an earlier try may yet arrive."""

    def __init__(self, why: Phrase, reason: Reason = Reason.WRITE_FAILED, *, in_doubt: bool = False) -> None:
        super().__init__(why.key)
        self.why = why
        self.reason = reason
        self.in_doubt = in_doubt


class StillInForce(Exception):
    """The step cannot be undone for now, though the cluster answers."""

    def __init__(self, why: Phrase) -> None:
        super().__init__(why.key)
        self.why = why


class Unfinished(Exception):
    """The step takes more than one job, and has more to do."""

    def __init__(self, so_far: "CheckResult") -> None:
        super().__init__(so_far.status)
        self.so_far = so_far


class Obstacle(NamedTuple):
    why: Phrase
    reason: Reason


def cluster_of(subject: Place | ObjectRef, clusters: Mapping[str, Cluster]) -> Cluster:
    if subject.cluster not in clusters:
        raise ClusterError("it is no longer in the configuration")
    return clusters[subject.cluster]


def read(cluster: Cluster, ref: ObjectRef) -> KubeObject | None:
    """Read an object by its UID. A later one of the same name counts as absent."""
    found = cluster.get(ref.kind, ref.namespace, ref.name)
    return found if found and found.uid == ref.uid else None


@dataclass(frozen=True)
class Run:
    """A task and its cluster, for the length of one job."""

    task: Task
    plan: Plan
    progress: Progress
    clusters: Mapping[str, Cluster]
    engines: Mapping[str, Engine]
    metrics: Mapping[str, Metrics]
    now: float
    fence: Callable[[], None]
    """Raises unless this worker still holds the task. Call it between reading an object and writing it."""
    forbidden: Phrase | None = None
    """Why the guard would no longer let the next step be written."""
    is_watched: bool = False
    """A change to the plan's objects will wake the task, if it `awaits_change`."""

    @property
    def cluster(self) -> Cluster:
        return cluster_of(self.plan.place, self.clusters)

    @property
    def probes(self) -> tuple[Probe, ...]:
        return self.plan.watch.probes if self.plan.watch else ()

    @property
    def obstacle(self) -> Obstacle | None:
        """Why a step that has not been written must not be any more."""
        if self.progress.ended_by:
            return Obstacle(say("drain.stopped_by", who=self.progress.ended_by.label), Reason.REJECTED)
        expired = self.progress.applied == 0 and self.now > self.task.expires_at
        if expired or self.now > self.progress.started_at + WRITE_WINDOW_S:
            return Obstacle(say("failed.too_late"), Reason.WRITE_TOO_LATE)
        return Obstacle(self.forbidden, Reason.WRITE_FAILED) if self.forbidden else None

    @property
    def may_have_tried(self) -> bool:
        """Whether an earlier job may have sent the next write. A first try follows the piece before it at once."""
        return self.progress.attempts > 0 or self.now >= self.progress.moved_at + FIRST_TRY_WITHIN_S

    @contextmanager
    def applying(self) -> Iterator[None]:
        """Wrap a step's one write, and no read. Only the refusal of that write proves that it did not happen."""
        self.fence()
        try:
            yield
        except ClusterError as error:
            if error.permanent:
                raise StepFailed(say("failed.cluster_refused", why=str(error))) from error
            raise

    def read(self, ref: ObjectRef) -> KubeObject | None:
        return read(self.cluster, ref)

    def require_current(self, seen: KubeObject, subresource: str = "") -> None:
        """Raise `Conflict` if a cache gave an old copy. A write finds that out by itself; deciding on none does not."""
        with suppress_permanent():  # where no write is allowed, the copy is all there is to go by
            self.cluster.write(seen, seen.body, subresource=subresource, dry_run=True)

    def pods_of(self, workload: Workload) -> list[Pod]:
        return workload.own_pods(self.cluster.find("Pod", workload.namespace, labels=workload.selector))

    def leave_event(self, target: ObjectRef, reason: str, what: str) -> None:
        """Leave a Kubernetes Event that says who did this. Its name is fixed, so a repeat adds none."""
        task, at = self.task, datetime.fromtimestamp(self.now, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        people = f"asked by {', '.join(author.label for author in task.authors)}"
        people += f"; confirmed by {task.confirmation.by.label}" if task.confirmation else ""
        people += f"; ended by {self.progress.ended_by.label}" if self.progress.ended_by else ""
        event = {
            "metadata": {"name": f"muster.{task.mark}.{reason.lower()}.{target.uid}"},
            "involvedObject": target.model_dump(exclude={"cluster"}),
            "reason": f"Muster{reason}",
            "message": f"Task {task.id}: {what} ({people})",
            "type": "Normal",
            "source": {"component": "muster"},
            "firstTimestamp": at,
            "lastTimestamp": at,
            "count": 1,
        }
        try:
            self.cluster.create("Event", target.namespace or "default", event)
        except Conflict:
            pass
        except ClusterError as error:
            # The audit record has the write. A missing Event must not hold up its check or its undo.
            log.warning("%s: no Event was left on %s: %s", task.id, target.name, error)


CheckStatus = Literal["failed", "stuck", "pending", "over", "passed"]
"""Worst first. `stuck` will not pass unless something changes; `over` has nothing left to measure."""


@dataclass(frozen=True)
class CheckResult:
    """What one check saw, at one moment."""

    status: CheckStatus
    figures: Phrase | None = None
    why: Phrase | None = None
    score: int = 0
    """Rises as the check comes closer to passing."""
    samples: list[Sample] | None = None
    reason: Reason | None = None
    """The reason to fail with, where there is a more exact one than that a check failed."""
    remark: RemarkKind = "other"
    """With the status `over`, `why` becomes a remark of this kind."""
    patient: bool = False
    """With the status `pending`, it may show no progress for any length of time."""
    outcome: Phrase | None = None
    """With the status `over`, what to say of a change that stays unverified."""


def worst(results: Iterable[CheckResult]) -> CheckResult:
    return min(results, key=lambda result: get_args(CheckStatus).index(result.status), default=CheckResult("passed"))


def thinned(samples: list[Sample]) -> list[Sample]:
    """Reduce samples to what a chart can show. Only those from during the fault are dropped."""
    during = [sample for sample in samples if sample.phase == "during"]
    room = CHART_POINTS - (len(samples) - len(during))
    if len(during) <= room:
        return samples
    kept = {during[index * (len(during) - 1) // (room - 1)] for index in range(room)}
    return [sample for sample in samples if sample.phase != "during" or sample in kept]

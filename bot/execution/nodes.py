"""The step that moves pods off a node, and the checks of a cordon and a drain."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, reduce

from bot.execution.run import (
    NO_PROGRESS_FOR_S,
    WRITE_WINDOW_S,
    CheckResult,
    Run,
    StepFailed,
    Unfinished,
    cluster_of,
    read,
)
from bot.model.checks import Cordoned
from bot.model.errors import ClusterError, Conflict, OverBudget
from bot.model.phrase import Phrase, say
from bot.model.plan import Move, MovePods
from bot.model.ports import Cluster
from bot.model.states import Reason
from bot.model.workload import Node, Pod, Workload, pods_to_drain

# So that a job stays short, and the card keeps up.
MOST_EVICTIONS_A_JOB = 10
MOST_BLOCKERS_NAMED = 3


def cordoned(run: Run, check: Cordoned) -> CheckResult:
    if (node := _node(run)) is None:
        return CheckResult("failed", why=say("gone", name=run.plan.workload.name))
    figures = say("reading.cordoned" if node.cordoned else "reading.uncordoned", node=node.name)
    if node.cordoned != check.wanted:
        return CheckResult("failed", figures, say("failed.undone", how=figures))
    return CheckResult("passed", figures)


def move_pods(run: Run, step: MovePods) -> None:
    """Evict the next pod of each owner that can spare one. Raise `Unfinished` while any is left to evict."""
    if run.forbidden:
        raise StepFailed(run.forbidden)
    if run.now > run.progress.moved_at + NO_PROGRESS_FOR_S + WRITE_WINDOW_S:  # Muster or the cluster has been away
        raise StepFailed(say("failed.too_late"), Reason.WRITE_TOO_LATE)
    if (node := _node(run)) is None:
        raise StepFailed(say("gone", name=step.target.name))
    if not node.cordoned:
        raise StepFailed(say("drain.uncordoned", node=node.name))
    groups = _groups(run, step, node)
    if not any(group.standing for group in groups):
        return
    evicted, blockers = 0, []
    for group in groups:
        if evicted == MOST_EVICTIONS_A_JOB or not group.standing:
            continue
        if not group.can_spare_a_pod:
            blockers += [group.why_short] if group.why_short else []
        elif refusal := _evict(run, group, group.standing[0]):
            blockers += [refusal, group.why_short] if group.why_short else [refusal]
        else:
            evicted += 1
    raise Unfinished(_under_way(step, _groups(run, step, node) if evicted else groups, [] if evicted else blockers))


def emptied(run: Run) -> CheckResult:
    step = run.plan.drain
    assert step is not None
    if (node := _node(run)) is None:
        return CheckResult("failed", why=say("gone", name=step.target.name))
    groups = _groups(run, step, node)
    is_silent = "NotReady" in node.ailments
    stopping = [pod for group in groups for pod in group.stopping]
    if any(group.missing for group in groups) or (stopping and not is_silent):
        blockers = [group.why_short for group in groups if group.why_short]
        overdue = [pod.name for pod in stopping if pod.is_overdue(run.now) and not is_silent]
        return _under_way(step, groups, blockers + [say("drain.overdue", pod=name) for name in overdue])
    figures = say("reading.drained", total=step.total)
    if newcomers := [pod.name for pod in _on_node(run, step, node) if _is_in_the_way(step, pod)]:
        return CheckResult("failed", figures, say("drain.newcomers", node=node.name, pods=", ".join(newcomers)))
    if step.staying:
        run.progress.remark(say("remark.pods_stay", node=node.name, count=step.staying))
    if stopping:
        names = ", ".join(pod.name for pod in stopping)
        run.progress.remark(say("remark.never_stop", node=node.name, pods=names), "unmeasured")
    return CheckResult("passed", figures)


@dataclass
class _Group:
    """How one owner's move stands."""

    move: Move
    cluster: Cluster
    here: list[Pod]
    """Its pods that were on the node when the drain began, and still are."""
    is_on_a_silent_node: bool

    @property
    def standing(self) -> list[Pod]:
        """Those that have not been evicted. Unready ones go first, since they serve nobody."""
        return sorted((pod for pod in self.here if not pod.terminating), key=lambda pod: pod.ready)

    @property
    def stopping(self) -> list[Pod]:
        return [pod for pod in self.here if pod.terminating]

    @cached_property
    def workload(self) -> Workload | None:
        found = read(self.cluster, self.move.owner) if self.move.ready_after else None
        return Workload.of(found) if found else None

    @cached_property
    def pods(self) -> list[Pod]:
        """The workload's pods on every node."""
        if (workload := self.workload) is None:
            return []
        return workload.own_pods(self.cluster.find("Pod", workload.namespace, labels=workload.selector))

    def short_of(self, ready: int) -> int:
        wanted = min(ready, self.workload.desired if self.workload else 0)
        return max(0, wanted - sum(pod.ready for pod in self.pods))

    @property
    def missing(self) -> int:
        """How many of the evicted pods have no ready replacement yet."""
        return self.short_of(self.move.ready_after - sum(not pod.ready for pod in self.standing))

    @property
    def can_spare_a_pod(self) -> bool:
        """A budget sets its own pace. With none, a ready pod waits until the one before it has been replaced."""
        return bool(self.move.budget) or not self.standing[0].ready or not self.short_of(self.move.ready_before)

    @property
    def waits_for_a_silent_node(self) -> bool:
        """A StatefulSet's pod is replaced only once its node has said that it stopped."""
        is_ordered = self.workload is not None and self.workload.traits.ordered
        return self.is_on_a_silent_node and is_ordered and bool(self.stopping)

    @property
    def why_short(self) -> Phrase | None:
        """Why it lacks ready pods, if it is more than a pod that is starting."""
        if not (self.workload and self.missing):
            return None
        if self.waits_for_a_silent_node:
            return say("pod.never_stops", pod=self.stopping[0].name, namespace=self.workload.namespace)
        problem = next((pod.problem for pod in self.pods if pod.problem and not pod.finished), None)
        name, readiness = self.workload.name, self.workload.readiness
        return say("drain.not_ready", service=name, readiness=readiness, problem=str(problem)) if problem else None


def _node(run: Run) -> Node | None:
    found = run.read(run.plan.workload)
    return Node.of(found) if found else None


def _on_node(run: Run, step: MovePods, node: Node) -> Iterator[Pod]:
    for place in step.places:
        yield from pods_to_drain(cluster_of(place, run.clusters).find("Pod", place.namespace, fields=node.pod_selector))


def _groups(run: Run, step: MovePods, node: Node) -> list[_Group]:
    namespaces = {move.owner.namespace for move in step.moves}
    inhabited = step.but(places=tuple(place for place in step.places if place.namespace in namespaces))
    # A pod that ignores the cordon comes back, and would be evicted without end.
    pods = [pod for pod in _on_node(run, inhabited, node) if pod.created_at <= run.progress.started_at]
    return [
        _Group(
            move,
            cluster_of(move.owner, run.clusters),
            [pod for pod in pods if pod.controller_uid in move.controllers],
            "NotReady" in node.ailments,
        )
        for move in step.moves
    ]


def _is_in_the_way(step: MovePods, pod: Pod) -> bool:
    return not pod.terminating and pod.controller_uid not in step.spared


def _evict(run: Run, group: _Group, pod: Pod) -> Phrase | None:
    """Return why the cluster refuses, if it does."""
    run.fence()
    try:
        group.cluster.evict(pod)
    except Conflict:
        return None  # it has just changed, and is tried again
    except ClusterError as error:
        if not error.permanent:
            raise
        if isinstance(error, OverBudget) and group.move.budget:
            return say(
                "drain.by_budget" if pod.ready else "drain.unready_by_budget", budget=group.move.budget, pod=pod.name
            )
        return say("drain.refused", pod=pod.name, why=str(error))
    run.leave_event(pod.ref, "Evict", f"evicted to drain {pod.node}")
    return None


def _under_way(step: MovePods, groups: list[_Group], blockers: list[Phrase]) -> CheckResult:
    standing = sum(len(group.standing) for group in groups)
    stopping = sum(len(group.stopping) for group in groups)
    missing = sum(group.missing for group in groups)
    evicted = max(0, step.total - standing)
    figures = say("reading.drain", evicted=evicted, total=step.total, stopping=stopping, missing=missing)
    # An eviction adds a pod that is stopping and one that is missing, and has to count as progress all the same.
    score = -(3 * standing + stopping + missing)
    named = blockers[:MOST_BLOCKERS_NAMED]
    why = reduce(lambda first, second: say("drain.and", first=first, second=second), named) if named else None
    # Everything else may yet pass by itself, as when a node is added.
    is_hopeless = not standing and all(group.waits_for_a_silent_node for group in groups if group.missing)
    return CheckResult(
        "stuck" if missing and is_hopeless else "pending", figures, why, score, reason=Reason.CHECK_FAILED
    )

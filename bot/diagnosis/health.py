"""Judges a workload's health. Every card that shows how a workload is takes its colour from here."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from bot.fleet.lookup import Target
from bot.model.base import Place
from bot.model.incident import Incident
from bot.model.kube import epoch, last_seen
from bot.model.phrase import Phrase, say, verbatim
from bot.model.redaction import one_line
from bot.model.states import ACTIVE
from bot.model.task import Task
from bot.model.workload import Pod, Workload
from bot.store.database import Store

Severity = Literal["good", "warning", "bad"]

# A container that crashes every few minutes is ready in between. The kubelet forgets a crash after this long too.
CRASH_COUNTS_FOR_S = 600
MOST_OF_A_KIND = 2
LONGEST_PROBLEM = 160


class Concern(NamedTuple):
    verdict: Severity
    what: Phrase
    brief: Phrase | None = None
    """A shorter form, for a list of workloads."""


def worst(*verdicts: Severity) -> Severity:
    return "bad" if "bad" in verdicts else "warning" if "warning" in verdicts else "good"


def incident_concern(incident: Incident) -> Concern:
    what = say("incident.is_open", incident=incident.id, alert=incident.headline)
    return Concern("warning" if incident.is_of_a_drill else "bad", what)


@dataclass(frozen=True)
class Health:
    """A workload, its pods, and what Muster knows about it besides, at one moment."""

    place: Place
    workload: Workload
    pods: Sequence[Pod]
    at: float
    refusal: str = ""
    """Why the API server will not create the pods that are missing."""
    incidents: Sequence[Incident] = ()
    drills: Sequence[str] = ()
    """The ids of the drills in force on it."""

    @property
    def verdict(self) -> Severity:
        is_short = self.workload.ready < self.workload.desired
        return "bad" if is_short else worst(*(concern.verdict for concern in self.concerns))

    @cached_property
    def concerns(self) -> list[Concern]:
        """What is wrong, beyond the count of ready pods."""
        return [
            *self._size(),
            *self._rollout(),
            *(list(self._pod_problems()) or self._recent_crash()),
            *sorted(map(incident_concern, self.incidents), key=lambda concern: concern.verdict)[:MOST_OF_A_KIND],
            *(Concern("warning", say("health.drill", task=drill)) for drill in self.drills),
        ]

    def _size(self) -> Iterator[Concern]:
        if self.workload.desired == 0:
            yield Concern("warning", say("health.no_pods"))
        if self.refusal:
            # Each message begins with the name of another new pod.
            yield Concern("bad", say("health.not_created", why=self.refusal.rpartition("forbidden: ")[2]))

    def _rollout(self) -> Iterator[Concern]:
        workload = self.workload
        progress = say("health.updated", updated=min(workload.updated, workload.desired), desired=workload.desired)
        if workload["spec", "paused"]:
            yield Concern("warning", say("health.paused", progress=progress))
        elif workload.condition("Progressing").get("reason") == "ProgressDeadlineExceeded":
            yield Concern("bad", say("health.stuck", progress=progress))
        elif workload.updated < workload.present:
            yield Concern("warning", say("health.rolling", progress=progress))
        elif not workload.observed:
            yield Concern("warning", say("health.unobserved"))

    def _pod_problems(self) -> Iterator[Concern]:
        """One concern for each kind of problem. A pod that is merely unready may be starting, so it is a warning."""
        unready = [pod for pod in self.pods if pod.problem or not (pod.ready or pod.terminating or pod.finished)]
        unready.sort(key=lambda pod: pod.problem is None)
        for problem, count in list(Counter(pod.problem for pod in unready).items())[:MOST_OF_A_KIND]:
            since = min(pod.unready_since for pod in unready if pod.problem == problem)
            text = one_line(str(problem or "NotReady"), LONGEST_PROBLEM)
            what = say("change.row", at=since, what=say("status.problem", count=count, problem=text))
            yield Concern("bad" if problem else "warning", what, verbatim(text))

    def _recent_crash(self) -> Iterator[Concern]:
        exits = [pod.last_exit for pod in self.pods if not pod.terminating]
        latest = max((epoch(end["finishedAt"]) for end in exits if end.get("finishedAt")), default=0)
        if latest > self.at - CRASH_COUNTS_FOR_S:
            yield Concern("warning", say("health.restarted", at=latest))


class HealthReader:
    """Reads the open incidents and the tasks in force once, for any number of workloads."""

    def __init__(self, store: Store, now: float, *, without_incident: int = 0) -> None:
        self._now = now
        with store.read() as tx:
            self.incidents = [incident for incident in tx.incidents.open() if incident.number != without_incident]
            self._drills = [task for task in tx.tasks.in_states(ACTIVE) if task.is_drill]

    def of(self, target: Target, pods: Sequence[Pod] | None = None) -> Health:
        place, name = target.place, target.workload.name
        pods = target.pods() if pods is None else pods
        return Health(
            place=place,
            workload=target.workload,
            pods=pods,
            at=self._now,
            refusal=_refusal(target, pods),
            incidents=[incident for incident in self.incidents if incident.may_be_about(place, name)],
            drills=[drill.id for drill in self._drills if has_hit(drill, place, name)],
        )


def has_hit(task: Task, place: Place, name: str) -> bool:
    """Whether the task has written to this workload, or to a node that runs it."""
    if task.plan is None or task.progress is None or not task.progress.applied:
        return False
    if task.plan.on_node:
        return task.plan.place.cluster == place.cluster and name in task.plan.neighbours
    return (task.plan.place, task.plan.workload.name) == (place, name)


def _refusal(target: Target, pods: Sequence[Pod]) -> str:
    """Why pods cannot be created. A Deployment tells it in a condition, and the other kinds only in events."""
    workload = target.workload
    if (refused := workload.condition("ReplicaFailure")).get("status") == "True":
        return str(refused.get("message", ""))
    if workload.traits.replica_sets or workload.present >= workload.desired:
        return ""
    last_created = max((epoch(pod["metadata", "creationTimestamp"]) for pod in pods), default=0)
    refusals = [
        event
        for event in target.nearby("Event", "type=Warning")
        if (event["involvedObject", "uid"], event.body.get("reason")) == (workload.uid, "FailedCreate")
        and last_seen(event) >= last_created
    ]
    return str(max(refusals, key=last_seen).body.get("message", "")) if refusals else ""


def restarts_of(pods: Sequence[Pod]) -> Phrase:
    """Word the number of restarts, and the cause of the last."""
    restarts = say("status.restarts", count=sum(pod.restarts for pod in pods))
    if end := max((pod.last_exit for pod in pods), key=lambda end: end.get("finishedAt") or "", default=None):
        restarts = say("status.last_exit", restarts=restarts, reason=end.get("reason", "?"), code=end["exitCode"])
        restarts = say("status.when", what=restarts, at=epoch(end["finishedAt"])) if end.get("finishedAt") else restarts
    return restarts

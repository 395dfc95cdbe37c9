"""Judges a workload's health. Every card that shows how a workload is takes its colour from here."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from bot.diagnosis.causes import causes_in
from bot.diagnosis.causes.calls import is_hidden
from bot.diagnosis.causes.exits import failing_logs
from bot.diagnosis.inventory import NO_NODES
from bot.diagnosis.snapshot import Snapshot
from bot.fleet.jobs import Batch
from bot.model.base import Place
from bot.model.cause import Cause, CauseCode, Severity, worst
from bot.model.incident import Incident
from bot.model.kube import epoch
from bot.model.phrase import Phrase, say, verbatim
from bot.model.redaction import one_line
from bot.model.workload import Pod, Workload

MOST_OF_A_KIND = 2
LONGEST_PROBLEM = 160


class Concern(NamedTuple):
    verdict: Severity
    what: Phrase
    brief: Phrase | None = None
    """A shorter form, for a list of workloads."""


def incident_concern(incident: Incident) -> Concern:
    what = say("incident.is_open", incident=incident.id, alert=incident.headline)
    return Concern("warning" if incident.is_of_a_drill else "bad", what)


@dataclass(frozen=True)
class Health:
    """What is wrong with a workload, why, and what could not be checked."""

    snapshot: Snapshot
    causes: Sequence[Cause]
    incidents: Sequence[Incident]

    @classmethod
    def of(cls, snapshot: Snapshot, incidents: Sequence[Incident]) -> "Health":
        return cls(snapshot, causes_in(snapshot), incidents)

    @property
    def place(self) -> Place:
        return self.snapshot.target.place

    @property
    def workload(self) -> Workload:
        return self.snapshot.workload

    @property
    def pods(self) -> Sequence[Pod]:
        return self.snapshot.pods

    @property
    def verdict(self) -> Severity:
        if self.workload.ready < self.workload.desired and not self._is_growing:
            return "bad"
        found = [*(cause.severity for cause in self.causes), *(concern.verdict for concern in self.concerns)]
        return worst(*found, "warning" if self.snapshot.unchecked else "good")

    @property
    def _is_growing(self) -> bool:
        """Whether it serves, and each pod that it lacks is still starting, as after a scale-up."""
        starting = sum(map(self.snapshot.is_starting, self.pods))
        return 0 < self.workload.ready < self.workload.desired <= self.workload.ready + starting

    @property
    def code(self) -> CauseCode:
        if self.causes:
            return self.causes[0].code
        is_only_idle = self.is_idle and len(self.concerns) == 1 and not self.snapshot.unchecked
        return "healthy" if self.verdict == "good" or is_only_idle else "unknown"

    @property
    def is_idle(self) -> bool:
        return self.workload.desired == 0 and not (isinstance(self.workload, Batch) or self.snapshot.is_asleep)

    @property
    def has_errors(self) -> bool:
        return bool(failing_logs(self.snapshot))

    @property
    def finds_trouble(self) -> bool:
        """Whether anything is wrong, beyond what could not be checked."""
        return bool(self.causes or self.concerns or self.workload.ready < self.workload.desired)

    @property
    def remarks(self) -> list[Phrase]:
        """What was noticed and not counted: an autoscaler's zero, or a dead host that it is not seen to call."""
        if self.causes:
            return []
        if self.snapshot.is_asleep:
            return [say("health.asleep")]
        by_name = [each for each in self.snapshot.dependencies if each.is_given_by_name]
        named = [each for each in by_name if each.setting and each.setting.key]  # a script has many words like hosts
        dead = [each.name for each in named if each.is_dead and not is_hidden(self.snapshot, each)]
        return [say("health.unused", names=", ".join(dead[:MOST_OF_A_KIND]))] if dead else []

    @property
    def readiness(self) -> Phrase:
        """Its ready pods, with Kubernetes' own words for what a cause explains. For a job, when it last succeeded."""
        workload = self.workload
        if isinstance(workload, Batch):
            succeeded = workload["status", "lastSuccessfulTime"] or workload["status", "completionTime"]
            return say("diagnosis.succeeded", at=epoch(succeeded)) if succeeded else say("diagnosis.never_succeeded")
        ready = say("reading.ready", readiness=workload.readiness)
        states = ", ".join(sorted({pod.problem.reason for pod in self.pods if pod.problem}))
        return say("diagnosis.states", ready=ready, states=states) if self.causes and states else ready

    @cached_property
    def concerns(self) -> list[Concern]:
        """The symptoms beyond the count of ready pods, without those that a cause has put into words."""
        incidents = sorted(map(incident_concern, self.incidents), key=lambda concern: concern.verdict)
        own = [] if self.causes else [*self._size(), *self._pod_problems(), *self._errors()]
        return [*self._rollout(), *own, *incidents[:MOST_OF_A_KIND]]

    def _size(self) -> Iterator[Concern]:
        if self.is_idle:
            yield Concern("warning", say("health.no_pods"))

    def _rollout(self) -> Iterator[Concern]:
        workload = self.workload
        progress = say("health.updated", updated=min(workload.updated, workload.desired), desired=workload.desired)
        if workload["spec", "paused"] or isinstance(workload, Batch):
            return
        if workload.condition("Progressing").get("reason") == "ProgressDeadlineExceeded":
            yield Concern("bad", say("health.stuck", progress=progress), say("health.is_stuck"))
        elif workload.updated < workload.present and self.causes:
            yield Concern(
                "warning",
                say("health.old_pods", count=workload.present - workload.updated),
                say("health.is_unfinished"),
            )
        elif workload.updated < workload.present:
            yield Concern("warning", say("health.rolling", progress=progress))
        elif not workload.observed:
            yield Concern("warning", say("health.unobserved"))

    def _pod_problems(self) -> Iterator[Concern]:
        """One concern for each kind of problem. A pod that is merely unready may be starting, so it is a warning."""
        unready = [pod for pod in self.pods if pod.problem or not (pod.ready or isinstance(self.workload, Batch))]
        if starting := sum(map(self.snapshot.is_starting, unready)):
            yield Concern("warning", say("health.starting", count=starting))
        is_short = self.workload.ready < self.workload.desired
        if leaving := sum(is_short and pod.terminating for pod in self.snapshot.all_pods):
            yield Concern("warning", say("status.problem", count=leaving, problem="Terminating"))
        unready = [pod for pod in unready if not self.snapshot.is_starting(pod)]
        unready.sort(key=lambda pod: pod.problem is None)
        for problem, count in list(Counter(pod.problem for pod in unready).items())[:MOST_OF_A_KIND]:
            since = min(pod.unready_since for pod in unready if pod.problem == problem)
            text = one_line(str(problem or "NotReady"), LONGEST_PROBLEM)
            what = say("change.row", at=since, what=say("status.problem", count=count, problem=text))
            yield Concern("bad" if problem else "warning", what, verbatim(text))

    def _errors(self) -> Iterator[Concern]:
        failed_calls = [each for each in self.snapshot.dependencies if each.keeps_failing]
        if errors := failing_logs(self.snapshot):
            count, pods = sum(len(each.times) for each in errors), {each.log.pod.uid for each in errors}
            at = min(each.times[0] for each in errors)
            yield Concern("warning", say("health.errors", count=count, pods=len(pods), at=at))
        for dependency in failed_calls[:1]:
            yield Concern("warning", say("health.failed_calls", count=dependency.failed_calls, callee=dependency.name))


def unchecked_in(unread: Mapping[str, str]) -> Phrase | None:
    """Word the kinds that could not be read, and why the first could not."""
    if unread == {"Node": NO_NODES}:
        return say("health.no_nodes")
    kinds = sorted(unread)
    return (
        say("health.unchecked", kinds=", ".join(kinds), why=one_line(unread[kinds[0]], LONGEST_PROBLEM))
        if kinds
        else None
    )


def restarts_of(pods: Sequence[Pod]) -> Phrase:
    """Word the number of restarts, and the cause of the last."""
    restarts = say("status.restarts", count=sum(pod.restarts for pod in pods))
    if end := max((pod.last_exit for pod in pods), key=lambda end: end.get("finishedAt") or "", default=None):
        restarts = say("status.last_exit", restarts=restarts, reason=end.get("reason", "?"), code=end["exitCode"])
        restarts = say("status.when", what=restarts, at=epoch(end["finishedAt"])) if end.get("finishedAt") else restarts
    return restarts

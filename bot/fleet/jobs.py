"""Finds Jobs and CronJobs. They are diagnosed like workloads."""

from collections.abc import Iterable
from typing import NamedTuple

from bot.fleet.lookup import Fleet, Survey, Target
from bot.model.base import Json, Place
from bot.model.kinds import JOB_KINDS, POD_SUFFIX, KindTraits
from bot.model.kube import TEMPLATE, KubeObject, dig, epoch
from bot.model.phrase import Phrase, say
from bot.model.workload import Workload


class Batch(Workload):
    """A CronJob, or a Job that no CronJob has made."""

    @property
    def traits(self) -> KindTraits:
        return KindTraits(api_version="batch/v1", plural=f"{self.kind.lower()}s", pod_suffix=POD_SUFFIX)

    @property
    def template(self) -> Json:
        # The cache drops a Job's template.
        return self["spec", "jobTemplate", *TEMPLATE] or self[TEMPLATE] or {"spec": {"containers": []}}

    @property
    def pod_labels(self) -> dict[str, str]:
        # A Job without labels of its own is given those of its template.
        return dig(self.template, "metadata", "labels") or (self.labels if self.kind == "Job" else {})

    @property
    def selector(self) -> str:
        return "job-name"

    def runs(self, candidates: Iterable[KubeObject]) -> "Runs":
        own = [job for job in candidates if self.uid in (job.uid, *job.owners)]
        jobs = sorted(own, key=lambda job: job.created_at)
        last = next(filter(_has_ended, reversed(jobs)), None)
        # The Jobs that succeed are often removed sooner than those that fail.
        succeeded = self["status", "lastSuccessfulTime"]
        has_succeeded_since = last and succeeded and epoch(succeeded) > failed_at(last)
        failed = last if last and has_failed(last) and not has_succeeded_since else None
        return Runs(last, failed, [job for job in jobs if not _has_ended(job)])

    def _owns(self, pod: KubeObject) -> bool:
        """A first cut, by name. Which of these pods count depends on its `runs`."""
        return pod.owner.startswith(self.name)


class Runs(NamedTuple):
    last: KubeObject | None
    """The latest that has ended."""
    failed: KubeObject | None
    """The same, if it failed and none has succeeded since."""
    active: list[KubeObject]


def failure_of(job: KubeObject) -> Json:
    """The condition that says that it has failed, if there is one."""
    return next((each for each in map(job.condition, ("Failed", "FailureTarget")) if each.get("status") == "True"), {})


def has_failed(job: KubeObject) -> bool:
    return bool(failure_of(job))


def failed_at(job: KubeObject) -> float:
    return epoch(failure_of(job).get("lastTransitionTime") or job["metadata", "creationTimestamp"])


def _has_ended(job: KubeObject) -> bool:
    return has_failed(job) or job.condition("Complete").get("status") == "True"


def survey_jobs(fleet: Fleet, places: Iterable[Place], name: str | None = None) -> Survey:
    survey, places = Survey([], {}), list(places)
    for kind in JOB_KINDS:
        for place, found in fleet.objects(places, kind, survey.unknown).items():
            survey.found.extend(
                Target(place, Batch.of(each), fleet.clusters[place.cluster], cached=True)
                for each in found
                if name in (None, each.name) and not (each.terminating or each.is_a_run)
            )
    return survey


def times_of(cron_job: KubeObject) -> Phrase:
    """When a CronJob runs. Without a zone of its own, that is by the control plane's clock."""
    cron, zone = cron_job["spec", "schedule"], cron_job["spec", "timeZone"]
    return say("cron.zoned", cron=cron, zone=zone) if zone else say("cron", cron=cron)

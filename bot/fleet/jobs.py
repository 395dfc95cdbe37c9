"""Finds Jobs and CronJobs. They are diagnosed like workloads, and no operation changes them."""

from collections.abc import Iterable
from typing import NamedTuple

from bot.fleet.lookup import Fleet, Survey, Target
from bot.model.base import Json, Place
from bot.model.kinds import JOB_KINDS, POD_SUFFIX, KindTraits
from bot.model.kube import TEMPLATE, KubeObject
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
        return {}  # no Service is meant for its pods

    @property
    def selector(self) -> str:
        return "job-name"

    def runs(self, jobs: Iterable[KubeObject]) -> "Runs":
        own = sorted((job for job in jobs if self.uid in (job.uid, *job.owners)), key=lambda job: job.created_at)
        ended = [job for job in own if has_failed(job) or job.condition("Complete").get("status") == "True"]
        return Runs(ended[-1] if ended else None, [job for job in own if job not in ended])

    def _owns(self, pod: KubeObject) -> bool:
        """A first cut, by name. Which of these pods count depends on its `runs`."""
        return pod.owner.startswith(self.name)


class Runs(NamedTuple):
    last: KubeObject | None
    """The latest that has ended."""
    active: list[KubeObject]

    @property
    def failed(self) -> KubeObject | None:
        return self.last if self.last and has_failed(self.last) else None


def has_failed(job: KubeObject) -> bool:
    return any(job.condition(name).get("status") == "True" for name in ("Failed", "FailureTarget"))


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

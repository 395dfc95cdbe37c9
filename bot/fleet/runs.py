"""Finds the job that an operation means, and says whether another run of it may start."""

from collections.abc import Sequence

from bot.fleet.jobs import Batch, survey_jobs
from bot.fleet.lookup import Fleet, Survey
from bot.model.errors import unmet
from bot.model.intent import Intent
from bot.model.kube import KubeObject
from bot.model.phrase import Phrase, say

RERUN_OF = "muster/rerun-of"
"""On the copy of a Job: that Job's UID."""


def search_jobs(fleet: Fleet, intent: Intent) -> Survey:
    survey = survey_jobs(fleet, places := fleet.places(intent), intent.service)
    if not (survey.found or survey.unknown):
        searched = ", ".join(f"{place.cluster}/{place.namespace}" for place in places)
        raise unmet(say("refuse.no_job", name=intent.service or "", searched=searched))
    return survey


def active_runs(batch: Batch, jobs: Sequence[KubeObject]) -> list[KubeObject]:
    copies = [Batch.of(job) for job in jobs if job.annotations.get(RERUN_OF) == batch.uid]
    return [run for each in (batch, *copies) for run in each.runs(jobs).active]


def why_not_now(batch: Batch, jobs: Sequence[KubeObject]) -> Phrase | None:
    """Kubernetes applies a concurrency policy only to scheduled runs. A plain Job never runs twice at once."""
    if (active := active_runs(batch, jobs)) and batch["spec", "concurrencyPolicy"] != "Allow":
        return say("refuse.run_active", name=batch.name, job=active[0].name)
    return None

"""Runs a CronJob now, or a Job again, and follows the run to its result."""

from collections.abc import Iterator, Sequence

from bot.fleet.jobs import Batch, times_of
from bot.fleet.lookup import Fleet, Survey, Target
from bot.fleet.runs import RERUN_OF, active_runs, search_jobs, why_not_now
from bot.model.base import Json
from bot.model.checks import Completed, Fact
from bot.model.errors import Refusal
from bot.model.intent import Intent
from bot.model.kube import TEMPLATE, KubeObject
from bot.model.phrase import Phrase, say
from bot.model.plan import Create, Plan
from bot.operations.operation import Operation, Planning, Remedy
from bot.store.database import Transaction

JOB_TEMPLATE = ("spec", "jobTemplate")
LONGEST_NAME = 63
RECENT_TASKS = 20
# These tie pods to the Job that made them.
_OF_ONE_RUN = ("controller-uid", "job-name", "batch.kubernetes.io/controller-uid", "batch.kubernetes.io/job-name")


class RunJob(Operation):
    name = "run-job"
    also_needs = ("restart",)
    remedies = {"run-job": Remedy("re-?r[au]n|run[ -]job|重跑")}

    def command(self, target: str | Phrase) -> Phrase:
        return say("command.run-job", target=target)

    def search(self, fleet: Fleet, intent: Intent) -> Survey:
        return search_jobs(fleet, intent)

    def plan(self, target: Target, planning: Planning) -> Plan:
        batch, jobs = Batch.of(target.workload), target.nearby("Job")
        if why := why_not_now(batch, jobs):
            raise Refusal(why)
        suffix, is_cron = planning.tag.removeprefix("muster"), batch.kind == "CronJob"
        job = batch.ref.but(kind="Job", name=batch.name[: LONGEST_NAME - len(suffix)].rstrip("-.") + suffix, uid="")
        metadata, spec = _scheduled_run(batch) if is_cron else _copy(batch)
        body = {"apiVersion": "batch/v1", "kind": "Job", "metadata": metadata | {"name": job.name}, "spec": spec}
        kubectl = f"kubectl -n {job.namespace} create job {job.name} --from={batch.kubectl_name}"
        with planning.store.read() as tx:
            earlier_runs = tasks_that_ran(tx, batch.uid)
        return Plan(
            action=self.name,
            place=target.place,
            workload=batch.ref,
            steps=(Create(target=job, body=body),),
            checks=(Completed(job=job),),
            premises=(Fact.of(batch, JOB_TEMPLATE if is_cron else TEMPLATE),),
            earlier_runs=earlier_runs,
            headline=say("run_job.now", name=batch.name) if is_cron else say("run_job.again", name=batch.name),
            undo=say("undo.run_job"),
            details=(say("detail.creates_job", job=job.name, image=batch.main_container.spec["image"]),),
            warnings=tuple(_warnings(batch, jobs)),
            kubectl=(kubectl,) if is_cron else (),
        )


def tasks_that_ran(tx: Transaction, uid: str) -> tuple[int, ...]:
    """The numbers of the latest tasks that have started a run of this job."""
    begun = tx.tasks.begun_on(uid, RECENT_TASKS)
    return tuple(task.number for task in begun if task.plan and task.plan.action == RunJob.name)


def _scheduled_run(cron_job: Batch) -> tuple[Json, Json]:
    """The metadata and the spec of a Job, as `kubectl create job --from` makes them."""
    template = KubeObject(cron_job.cluster, "Job", cron_job[JOB_TEMPLATE])
    annotations = template.annotations | {"cronjob.kubernetes.io/instantiate": "manual"}
    return {"labels": template.labels, "annotations": annotations} | _owned_by(cron_job), template["spec",]


def _copy(job: Batch) -> tuple[Json, Json]:
    spec = {key: value for key, value in job["spec",].items() if key not in ("selector", "manualSelector", "suspend")}
    metadata = job.template.get("metadata") or {}
    labels = {key: value for key, value in (metadata.get("labels") or {}).items() if key not in _OF_ONE_RUN}
    spec["template"] = job.template | {"metadata": metadata | {"labels": labels}}
    # An owner that expires would take the run with it.
    owner = {} if "ttlSecondsAfterFinished" in spec else _owned_by(job)
    return {"annotations": {RERUN_OF: job.uid}} | owner, spec


def _owned_by(batch: Batch) -> Json:
    owner = {"apiVersion": "batch/v1", "kind": batch.kind, "name": batch.name, "uid": batch.uid, "controller": True}
    return {"ownerReferences": [owner]}


def _warnings(batch: Batch, jobs: Sequence[KubeObject]) -> Iterator[Phrase]:
    runs = batch.runs(jobs)
    if active := active_runs(batch, jobs):
        yield say("warn.run_beside", job=active[0].name)
    elif runs.last and not runs.failed:
        yield say("warn.ran_already", at=runs.last.created_at)
    if batch.kind == "CronJob" and batch["spec", "suspend"]:
        yield say("warn.runs_suspended")
    elif batch["spec", "concurrencyPolicy"] in ("Forbid", "Replace"):
        yield say("warn.schedule_overlaps", schedule=times_of(batch))

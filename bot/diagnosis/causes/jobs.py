"""Causes for which a Job or a CronJob does not get its work done."""

from collections.abc import Iterator

from bot.diagnosis.causes.evidence import brief
from bot.diagnosis.snapshot import Snapshot
from bot.fleet.jobs import Batch
from bot.model.cause import Cause
from bot.model.kube import epoch
from bot.model.phrase import say

# The controller makes a Job, and then records that it has.
RECORDED_WITHIN_S = 10


def failed_run(snapshot: Snapshot) -> Iterator[Cause]:
    if not isinstance(batch := snapshot.workload, Batch):
        return
    runs = batch.runs(snapshot.objects("Job").values())
    began, succeeded = (batch["status", key] for key in ("lastScheduleTime", "lastSuccessfulTime"))
    if run := runs.failed:
        failure = run.condition("Failed") or run.condition("FailureTarget")
        what = say("cause.run_failed", job=run.name, why=brief(failure.get("message") or failure.get("reason")))
        yield Cause(code="job", what=what, since=epoch(failure["lastTransitionTime"]))
    elif began and (succeeded or "") < began and snapshot.at > epoch(began) + RECORDED_WITHIN_S:
        is_gone = not (runs.last or runs.active or snapshot.unchecked)
        yield from [Cause(code="job", what=say("cause.run_gone"), since=epoch(began))] if is_gone else ()
    if batch["spec", "suspend"]:
        yield Cause(code="job", what=say("cause.suspended", name=batch.name), severity="warning")

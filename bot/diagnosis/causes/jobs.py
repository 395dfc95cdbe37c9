"""Causes for which a Job or a CronJob does not get its work done."""

from collections.abc import Iterator

from bot.diagnosis.causes.evidence import brief
from bot.diagnosis.snapshot import Snapshot
from bot.fleet.jobs import Batch, failed_at, failure_of
from bot.model.cause import Cause
from bot.model.kube import epoch
from bot.model.phrase import say

# The controller makes a Job, and then records that it has.
RECORDED_WITHIN_S = 10


def failed_run(snapshot: Snapshot) -> Iterator[Cause]:
    if not isinstance(batch := snapshot.workload, Batch):
        return
    runs = batch.runs(snapshot.needing("Job").jobs[batch.uid])
    if run := runs.failed:
        failure = failure_of(run)
        what = say("cause.run_failed", job=run.name, why=brief(failure.get("message") or failure.get("reason")))
        yield Cause(code="job", what=what, since=failed_at(run))
    elif (began := _unfinished_since(batch, snapshot.at)) and not (runs.last or runs.active or snapshot.unchecked):
        yield Cause(code="job", what=say("cause.run_gone"), since=began)
    if batch["spec", "suspend"]:
        yield Cause(code="job", what=say("cause.suspended", name=batch.name), severity="warning")


def _unfinished_since(batch: Batch, now: float) -> float | None:
    """When a CronJob last began a run, if no success has been recorded since."""
    began, succeeded = batch["status", "lastScheduleTime"], batch["status", "lastSuccessfulTime"]
    is_unfinished = began and (succeeded or "") < began and now > epoch(began) + RECORDED_WITHIN_S
    return epoch(began) if is_unfinished else None

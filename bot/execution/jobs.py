"""Starts a run of a job exactly once, and follows it to its result.

A Job that has ended may be deleted at once, by its TTL or its CronJob's history limit. Its Events outlive it.
"""

from bot.execution import objects
from bot.execution.run import CheckResult, Run, StepFailed
from bot.fleet.jobs import Batch, has_failed
from bot.fleet.runs import why_not_now
from bot.model.checks import Completed
from bot.model.kube import KubeObject, ObjectRef
from bot.model.phrase import Phrase, say, verbatim
from bot.model.plan import Create
from bot.model.ports import Cluster
from bot.model.workload import Pod

FOLLOWED_FOR_S = 86400
_FAILURES = ("BackoffLimitExceeded", "DeadlineExceeded", "PodFailurePolicy", "FailedIndexes")


def start(run: Run, step: Create) -> None:
    if _read(run.cluster, step.target) is None:
        if _events_of(run.cluster, step.target):
            return  # it has run, and has been deleted
        if (source := run.read(run.plan.workload)) is None:
            raise StepFailed(say("gone", name=run.plan.workload.name))
        others = [job for job in run.cluster.find("Job", source.namespace) if job.name != step.target.name]
        if why := why_not_now(Batch.of(source), others):
            raise StepFailed(why, in_doubt=run.may_have_tried)
    objects.create(run, step)


def completed(run: Run, check: Completed) -> CheckResult:
    name = check.job.name
    if run.progress.verified:
        return CheckResult("passed")
    if (job := _read(run.cluster, check.job)) is None:
        return _by_its_events(run.cluster, check.job)
    if job.condition("Complete").get("status") == "True":
        return CheckResult("passed", say("run.succeeded", job=name))
    pods = [Pod.of(pod) for pod in run.cluster.find("Pod", job.namespace, labels=f"job-name={name}")]
    if has_failed(job):
        reason = (job.condition("Failed") or job.condition("FailureTarget")).get("reason", "Failed")
        return CheckResult("failed", why=_failure(run, name, reason, pods))
    if run.now > run.progress.started_at + FOLLOWED_FOR_S:
        return CheckResult(
            "over", why=say("run.still_going", job=name, after=FOLLOWED_FOR_S), outcome=say("run.unverified")
        )
    failures = job["status", "failed"] or 0
    figures = say("run.retrying", job=name, count=failures) if failures else say("run.going", job=name)
    # A container that exits is the Job's to retry.
    problems = [pod.problem for pod in pods if not pod.finished]
    if problem := next((each for each in problems if each and each.reason != "CrashLoopBackOff"), None):
        return CheckResult("pending" if problem.may_pass else "stuck", figures, verbatim(str(problem)), len(pods))
    if pods or failures:
        return CheckResult("pending", figures, score=len(pods), patient=True)
    refusals = [event["message",] for event in _events_of(run.cluster, check.job) if event["reason",] == "FailedCreate"]
    if refusals:
        return CheckResult("stuck", figures, verbatim(refusals[-1].rpartition("forbidden: ")[2]))
    return CheckResult("pending", figures)


def _failure(run: Run, job: str, reason: str, pods: list[Pod]) -> Phrase:
    exits = [pod.last_exit for pod in pods if pod.last_exit]
    if last := max(exits, key=lambda end: end.get("finishedAt") or "", default=None):
        reason = f"{reason}; {last.get('reason', 'Error')}, exit code {last['exitCode']}"
    return say("run.failed", job=job, reason=reason, service=run.plan.workload.name)


def _by_its_events(cluster: Cluster, job: ObjectRef) -> CheckResult:
    reasons = {event["reason",] for event in _events_of(cluster, job)}
    if "Completed" in reasons:
        return CheckResult("passed", say("run.succeeded", job=job.name))
    if reason := next((each for each in _FAILURES if each in reasons), None):
        return CheckResult("failed", why=say("run.failed_and_gone", job=job.name, reason=reason))
    return CheckResult("stuck", why=say("run.deleted", job=job.name))


def _read(cluster: Cluster, job: ObjectRef) -> KubeObject | None:
    return cluster.get(job.kind, job.namespace, job.name)


def _events_of(cluster: Cluster, job: ObjectRef) -> list[KubeObject]:
    return cluster.find("Event", job.namespace, fields=f"involvedObject.kind=Job,involvedObject.name={job.name}")

"""Checks that a workload has really come to where it should be, and finds out why not."""

from bot.execution.fields import POD_SPEC, moved
from bot.execution.run import CheckResult, Run, read, thinned
from bot.model.card import Phase, Sample
from bot.model.checks import Converged, Fact, ReadsBack, Renewed, Replaced
from bot.model.errors import suppress_permanent
from bot.model.kinds import WORKLOAD_KINDS
from bot.model.kube import REVISION_LABEL, TEMPLATE, KubeObject, dig, epoch, last_seen
from bot.model.phrase import Phrase, say, verbatim
from bot.model.plan import field_changes
from bot.model.ports import Cluster
from bot.model.workload import Pod, PodProblem, Workload, version_of

# Shorter than the time for which a task may be stuck, so that one restart at the start fails no rollout.
RESTART_COUNTS_FOR_S = 15


def first_moved(cluster: Cluster, facts: tuple[Fact, ...], *known: KubeObject) -> Phrase | None:
    """How the first of these facts has stopped being true, if any has."""
    objects: dict[str, KubeObject | None] = {seen.uid: seen for seen in known}
    for fact in facts:
        if fact.target.uid not in objects:
            objects[fact.target.uid] = read(cluster, fact.target)
        live = objects[fact.target.uid]
        if live is None or live.terminating:
            return say("gone", name=fact.target.name)
        if live[fact.path] != fact.value:
            return moved(fact.path, fact.value, live[fact.path])
    return None


def reads_back(run: Run, check: ReadsBack) -> CheckResult:
    if (difference := first_moved(run.cluster, (check.fact,))) is None:
        if check.unmeasured:
            return CheckResult("over", why=check.unmeasured, outcome=say("outcome.only_written"))
        return CheckResult("passed")
    if check.awaited:
        return CheckResult("stuck", why=check.awaited)
    return CheckResult("failed", why=say("failed.undone", how=difference))


def converged(run: Run, check: Converged) -> CheckResult:
    if (found := run.read(run.plan.workload)) is None:
        return _gone(run)
    workload = Workload.of(found)
    is_back = version_of(workload.template) == check.left_behind
    if difference := say("moved.template") if is_back else first_moved(run.cluster, check.facts, workload):
        return CheckResult(
            "failed", say("reading.ready", readiness=workload.readiness), say("failed.undone", how=difference)
        )
    return _judge(run, check, workload, run.pods_of(workload))


def replaced(run: Run, check: Replaced) -> CheckResult:
    if (found := run.read(run.plan.workload)) is None:
        return _gone(run)
    workload = Workload.of(found)
    pods = run.pods_of(workload)
    reading = _judge(run, Converged(), workload, pods)
    evicted = {pod.uid for pod in check.pods}
    whole = reading.status == "passed" and not any(pod.uid in evicted for pod in pods)

    seconds, ready = run.now - run.progress.started_at, sum(pod.ready for pod in pods)
    samples = run.progress.samples or [Sample(phase="before", seconds=0, value=check.ready_before)]
    phase: Phase = "after" if whole else "during"
    samples = thinned([*samples, Sample(phase=phase, seconds=round(seconds, 1), value=ready)])
    lowest = int(min(sample.value for sample in samples))
    figures = say(
        "reading.replacing", before=check.ready_before, lowest=lowest, readiness=f"{ready}/{workload.desired}"
    )
    if whole:
        return CheckResult(
            "passed", say("reading.replaced", figures=figures, seconds=round(seconds, 1)), samples=samples
        )
    status = "pending" if reading.status == "passed" else reading.status
    return CheckResult(status, figures, reading.why, reading.score, samples)


def renewed(run: Run, check: Renewed) -> CheckResult:
    if (found := run.read(run.plan.workload)) is None:
        return _gone(run)
    workload = Workload.of(found)
    pods = run.pods_of(workload)
    old = next((pod for pod in pods if pod.uid == check.pod.uid), None)
    since_the_tap = [pod for pod in pods if pod.created_at >= int(run.progress.started_at)]
    new = [pod for pod in since_the_tap if pod.uid not in check.earlier and not pod.terminating]
    ready = sum(pod.ready for pod in pods)
    readiness = f"{ready}/{workload.desired}"
    figures = say("reading.ready", readiness=readiness)
    if old and not old.terminating:
        return CheckResult("pending", figures)
    if successor := next((pod for pod in new if pod.ready), None):
        return _steadiness(run, check, [successor], say("reading.renewed", pod=successor.name, readiness=readiness))
    if ready >= workload.desired:  # it has been scaled down meanwhile
        return CheckResult("passed", figures)
    if old and not new and old.is_overdue(run.now):
        return CheckResult("stuck", figures, say("pod.never_stops", pod=old.name, namespace=old.namespace))
    if problem := _problem(run, workload, new, rollout=False):
        return CheckResult("pending" if problem.may_pass else "stuck", figures, verbatim(str(problem)))
    return CheckResult("pending", figures)


def shortfall(run: Run) -> Phrase | None:
    """Say if the workload lacks ready pods after a change whose own checks do not count them."""
    is_counted = any(isinstance(check, Converged) for check in run.plan.checks)
    if is_counted or run.plan.workload.kind not in WORKLOAD_KINDS or (found := run.read(run.plan.workload)) is None:
        return None
    workload = Workload.of(found)
    ready = sum(pod.ready for pod in run.pods_of(workload))
    if ready >= workload.desired:
        return None
    return say("follow_up.short", service=workload.name, readiness=f"{ready}/{workload.desired}")


def _gone(run: Run) -> CheckResult:
    gone = say("gone", name=run.plan.workload.name)
    return CheckResult("over" if run.task.state == "undoing" else "failed", why=gone, remark="gone")


def _judge(run: Run, check: Converged, workload: Workload, pods: list[Pod]) -> CheckResult:
    desired = workload.desired
    # The status can lag behind the pods, and the pods behind the spec, so all three have to agree.
    counts = [sum(pod.ready for pod in pods), workload.ready, workload.available, workload.present]
    counts += [workload.updated] if check.rollout else []
    in_bounds = check.at_least <= desired and (check.at_most is None or desired <= check.at_most)
    figures = say("reading.ready", readiness=f"{counts[0]}/{desired}")
    if workload.observed and in_bounds and all(count == desired for count in counts):
        if check.rollout and not desired and not run.task.is_drill:
            return CheckResult("over", why=say("rollout.no_pods"))
        return (
            _steadiness(run, check, pods, figures)
            if check.rollout and not run.task.is_drill
            else CheckResult("passed", figures)
        )
    if not workload.observed:
        return CheckResult("pending", figures, score=-(2**31))
    if check.rollout:
        figures = say("reading.rolling", readiness=f"{counts[0]}/{desired}", updated=workload.updated)
    elif not in_bounds:
        figures = say("reading.autoscaler", readiness=f"{counts[0]}/{desired}")
    # How far the counts are from their goal.
    score = -sum(abs(count - desired) for count in counts) - (0 if in_bounds else 1000)
    if check.rollout and (pod := next(iter(_holding_up(workload, pods)), None)):
        why = say("rollout.held_up", pod=pod.name, namespace=pod.namespace, problem=str(pod.problem or "NotReady"))
        return CheckResult("stuck" if pod.problem else "pending", figures, why, score)
    problem = _problem(run, workload, pods, check.rollout)
    if problem is None:
        return CheckResult("pending", figures, score=score)
    return CheckResult("pending" if problem.may_pass else "stuck", figures, verbatim(str(problem)), score)


def _steadiness(run: Run, check: Converged | Renewed, pods: list[Pod], figures: Phrase) -> CheckResult:
    """Judge the new pods, which are all ready. One that crashes in a loop is ready too, between its crashes."""
    new = [pod for pod in pods if pod.ready and pod.created_at >= int(run.progress.started_at)]
    for pod in new:
        if (end := pod.last_exit).get("finishedAt") and run.now - epoch(end["finishedAt"]) < RESTART_COUNTS_FOR_S:
            why = say("rollout.restarted", pod=pod.name, reason=end.get("reason", "Error"), code=end["exitCode"])
            return CheckResult("stuck", figures, why)
    starts = [dig(status, "state", "running", "startedAt") for pod in new for status in pod.statuses]
    if check.steady_s and any(run.now - epoch(start) < check.steady_s for start in starts if start):
        return CheckResult("pending", say("reading.steadying", figures=figures, steady=check.steady_s))
    return CheckResult("passed", figures)


def clear_way_back(run: Run) -> None:
    """Evict the unready pods that an undone change has left, which their StatefulSet would wait for without end."""
    changes = [change for _, change in field_changes(run.plan.steps) if change.path[: len(POD_SPEC)] == POD_SPEC]
    if run.task.is_drill or not changes or (found := run.read(run.plan.workload)) is None:
        return
    workload = Workload.of(found)
    # Evicted sooner, the pod would be made again from the template that it has.
    for pod in _holding_up(workload, run.pods_of(workload)) if workload.observed else ():
        if any(pod[change.path[len(TEMPLATE) :]] == change.after for change in changes):
            run.fence()
            with suppress_permanent():  # the check then says which pod to delete
                run.cluster.evict(pod)


def _holding_up(workload: Workload, pods: list[Pod]) -> list[Pod]:
    """The unready pods of earlier templates, which their StatefulSet waits for and never replaces."""
    earlier = [pod for pod in pods if pod.labels.get(REVISION_LABEL) != workload["status", "updateRevision"]]
    return [pod for pod in earlier if workload.waits_for_each_pod and not (pod.ready or pod.terminating)]


def _problem(run: Run, workload: Workload, pods: list[Pod], rollout: bool) -> PodProblem | None:
    if (refused := workload.condition("ReplicaFailure")).get("status") == "True":
        # The message begins with a new pod's name each time.
        return PodProblem(refused["reason"], refused["message"].rpartition("forbidden: ")[2])
    # A pod that was evicted last week stays until someone deletes it, and says nothing about today.
    ours = [
        pod
        for pod in pods
        if not pod.finished or epoch(pod["metadata", "creationTimestamp"]) >= run.progress.started_at
    ]
    troubled = [pod for pod in ours if pod.problem]
    if troubled and rollout:
        # Old pods that crash are the reason for a rollback, and not its result.
        troubled = _of_latest_template(run, workload, troubled)
    if troubled:
        return troubled[0].problem
    if rollout and (late := workload.condition("Progressing")).get("reason") == "ProgressDeadlineExceeded":
        return PodProblem(late["reason"], late["message"])
    if not workload.traits.replica_sets and workload.present < workload.desired:
        return _refused_creation(run, workload)
    return None


def _of_latest_template(run: Run, workload: Workload, pods: list[Pod]) -> list[Pod]:
    if workload.traits.ordered:
        # It replaces no further pod while any is unready, so an old one holds it up too.
        return pods
    if keys := workload.traits.generation:
        return [pod for pod in pods if pod.labels.get(keys.pod_label) == workload.annotations.get(keys.annotation)]
    revisions = run.cluster.find(workload.traits.revision_kind, workload.namespace, labels=workload.selector)
    latest = max(workload.own_revisions(revisions), key=workload.revision_number, default=None)
    return [pod for pod in pods if latest and latest.uid in pod.owners]


def _refused_creation(run: Run, workload: Workload) -> PodProblem | None:
    """A StatefulSet or DaemonSet tells of a full quota only in an Event, which may be left from an earlier try."""
    fields = f"involvedObject.uid={workload.uid},reason=FailedCreate"
    for event in run.cluster.find("Event", workload.namespace, fields=fields):
        if last_seen(event) >= int(run.progress.started_at):
            return PodProblem("FailedCreate", event.body["message"].rpartition("forbidden: ")[2])
    return None

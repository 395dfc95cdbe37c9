"""The steps that break pods and nodes: an eviction, and a fault container."""

from bot.execution import fault_container
from bot.execution.fault_container import STOP, Fault, container_name, end_by, host_pod, named, start_by
from bot.execution.run import Run, StepFailed, StillInForce
from bot.model.phrase import say
from bot.model.plan import Evict, RunFault
from bot.model.workload import Pod
from bot.store.jobs import LEASE_S

CLOCK_SKEW_S = 5
SAMPLES_FOR_BASELINE = 3


def evict(run: Run, step: Evict) -> None:
    live = run.read(step.target)
    if live and not run.task.is_drill and Pod.of(live).ready:
        return  # it has recovered since the card, so the rollout replaces it in its turn
    if live and not live.terminating:
        if run.obstacle:
            # Muster may not patch a pod, so it cannot shut out a try that timed out, or whose worker is frozen.
            tried = run.progress.attempts > 0 or run.now >= run.progress.moved_at + LEASE_S
            raise StepFailed(run.obstacle, in_doubt=tried)
        with run.applying():
            run.cluster.evict(live)
    run.leave_event(step.target, "Evict", "evicted in a drill" if run.task.is_drill else "evicted to let a rollout on")


def start(run: Run, step: RunFault) -> None:
    mark, started_at = run.task.mark, run.progress.started_at
    host = run.read(step.target)
    if host is None or host.terminating:
        raise StepFailed(say("gone", name=step.target.name))
    on_node = step.target.kind == "Node"
    if not (host_pod(run, step.target) if on_node else named(host["spec", "ephemeralContainers"], mark)):
        if run.obstacle:
            raise StepFailed(run.obstacle, in_doubt=True)
        with run.applying():
            if on_node:
                run.cluster.create("Pod", run.plan.place.namespace, fault_container.node_pod(step, mark, started_at))
            else:
                body = fault_container.with_container(step, host, mark, started_at)
                run.cluster.write(host, body, subresource="ephemeralcontainers")
    run.leave_event(step.target, "Fault", f"running a fault container for {step.seconds} s")


def has_baseline(run: Run, step: RunFault) -> bool:
    """Whether an engine may inject now. Raise `StepFailed` if the container will never get that far."""
    fault = Fault.observe(run, step.target)
    if fault.ended or run.obstacle:
        cause = fault.error or fault.cannot_start or "it did not start"
        raise StepFailed(say("failed.fault_crashed", pod=fault.name, cause=cause))
    return len(fault.series.values("before")) >= SAMPLES_FOR_BASELINE


def stop(run: Run, step: RunFault, known_applied: bool) -> bool:
    """Return whether the fault is over, and can never begin."""
    fault, on_node = Fault.observe(run, step.target), step.target.kind == "Node"
    harmless_at = start_by(step, run.progress.started_at) + CLOCK_SKEW_S
    if fault.gone and (known_applied or not on_node):
        run.progress.remark(say("gone", name=step.target.name if not on_node else container_name(run.task.mark)))
        return True
    if fault.running and fault.pod:
        if not fault.series.values("after"):
            run.fence()
            run.cluster.run(fault.pod, container_name(run.task.mark), STOP)
        return False
    expires_at = end_by(step, run.progress.started_at) + CLOCK_SKEW_S
    if step.changes_network and fault.was_killed and run.now <= expires_at:
        raise StillInForce(say("trouble.rules_left", pod=fault.name, at=expires_at))
    # A pod of its own that has not started can simply be deleted.
    if not (fault.ended and not fault.gone) and not (on_node and fault.pod) and run.now <= harmless_at:
        run.progress.readings = [say("reading.cannot_start_after", at=harmless_at)]
        return False
    if fault.pod and not fault.ended and not on_node:
        run.require_current(fault.pod, "ephemeralcontainers")
    if fault.pod:
        fault.keep(run, step.target)
        run.leave_event(step.target, "Undo", "the fault has ended")
        if on_node:
            return False  # its measurements are stored first, and its pod goes at the next turn
    return _remove_pod(run, step) if on_node else True


def _remove_pod(run: Run, step: RunFault) -> bool:
    pod = host_pod(run, step.target)
    if pod and not pod.terminating:
        run.fence()
        run.cluster.delete(pod)
    return pod is None

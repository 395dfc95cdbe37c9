"""The pod from which a probe calls: its manifest, its dry run, and its removal."""

from importlib.resources import files

from bot.execution.faults import NAME_PREFIX, NOBODY
from bot.execution.objects import LATE_CREATE_S
from bot.execution.run import Run, cluster_of
from bot.model.base import Json
from bot.model.errors import ClusterError, Conflict
from bot.model.phrase import say
from bot.model.plan import TASK_LABEL, Plan
from bot.model.ports import Cluster
from bot.model.probe import PROBE_KEY, REQUESTS_PER_S, Probe, Unprobed
from bot.model.workload import Pod

RUNNER = files("bot.execution").joinpath("probe_runner.sh").read_text(encoding="utf-8")
CONTAINER = "probe"
START_WITHIN_S = 30
# How long it goes on after a fault should have ended, and in all for a fault that happens once.
LINGERS_S = 100
ONCE_S = 300
RETRY_S = 15
GIVE_UP_REMOVING_AFTER_S = 86400
LEAST_MIB = 32
# Each request that hangs keeps a few processes until its timeout.
MIB_PER_S_OF_TIMEOUT = 8


def pod_name(mark: str, index: int) -> str:
    return f"{NAME_PREFIX}{mark}-probe-{index}"


def manifest(probe: Probe, plan: Plan, mark: str, index: int) -> Json:
    """A pod that passes the restricted Pod Security level, holds no credentials, and ends by itself."""
    lifetime_s = ONCE_S if plan.hold_s is None else plan.hold_s + LINGERS_S
    host = f"{probe.service}.{probe.place.namespace}"
    arguments = (probe.address, probe.port, host, probe.path, 1 / REQUESTS_PER_S, probe.timeout_s, lifetime_s)
    memory = f"{max(LEAST_MIB, MIB_PER_S_OF_TIMEOUT * probe.timeout_s)}Mi"
    container = {
        "name": CONTAINER,
        "image": probe.image,
        # Kubernetes expands $(NAME) in a command.
        "command": [str(word).replace("$", "$$") for word in ("sh", "-c", RUNNER, "muster-probe", *arguments)],
        "resources": {"requests": {"cpu": "50m", "memory": memory}, "limits": {"cpu": "200m", "memory": memory}},
        "securityContext": {
            "runAsNonRoot": True,
            "runAsUser": NOBODY,
            "readOnlyRootFilesystem": True,
            "allowPrivilegeEscalation": False,
            "capabilities": {"drop": ["ALL"]},
            "seccompProfile": {"type": "RuntimeDefault"},
        },
    }
    spec = {
        "containers": [container],
        "restartPolicy": "Never",
        "activeDeadlineSeconds": lifetime_s + START_WITHIN_S,
        "terminationGracePeriodSeconds": 0,
        "automountServiceAccountToken": False,
        "enableServiceLinks": False,
        # It is never ready, so no Service sends to it and no disruption budget counts it as healthy.
        "readinessGates": [{"conditionType": "muster/never-ready"}],
    }
    metadata = {"name": pod_name(mark, index), "labels": {TASK_LABEL: mark, PROBE_KEY: "true"}}
    return {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec | probe.placement}


def with_admitted_probes(plan: Plan, cluster: Cluster) -> Plan:
    """Try each probe's pod as a dry run. A drill goes on without one that cannot run, and says why."""
    if not (plan.watch and plan.watch.probes):
        return plan
    admitted, refused = [], []
    for probe in plan.watch.probes:
        why = None if probe.image else say("unprobed.no_image")
        try:
            if probe.image:
                cluster.create("Pod", probe.place.namespace, manifest(probe, plan, "dry-run", 0), dry_run=True)
        except ClusterError as error:
            if not error.permanent:
                raise
            why = say("unprobed.refused", why=str(error))
        if why:
            refused.append(Unprobed(workload=probe.workload, why=why, was_wanted=probe.is_real))
        else:
            admitted.append(probe)
    return plan.but(watch=plan.watch.but(probes=tuple(admitted), unprobed=(*refused, *plan.watch.unprobed)))


def find(run: Run, probe: Probe, index: int) -> Pod | None:
    found = cluster_of(probe.place, run.clusters).get("Pod", probe.place.namespace, pod_name(run.task.mark, index))
    return Pod.of(found) if found and found.labels.get(TASK_LABEL) == run.task.mark else None


def create(run: Run, probe: Probe, index: int) -> None:
    run.fence()
    body = manifest(probe, run.plan, run.task.mark, index)
    cluster_of(probe.place, run.clusters).create("Pod", probe.place.namespace, body)


def remove(run: Run) -> float | None:
    """Delete the pods of a drill that has ended. Return when to look again, if one may be left or may yet arrive."""
    try:
        for index, probe in enumerate(run.probes):
            if (pod := find(run, probe, index)) and not pod.terminating:
                run.fence()
                cluster_of(probe.place, run.clusters).delete(pod)
    except ClusterError as error:
        if not error.permanent and run.now < run.progress.started_at + GIVE_UP_REMOVING_AFTER_S:
            return run.now + (1 if isinstance(error, Conflict) else RETRY_S)
        run.progress.remark(say("remark.probe_left", why=str(error)))
        return None
    last_arrival = run.progress.started_at + LATE_CREATE_S
    return last_arrival if run.now < last_arrival else None

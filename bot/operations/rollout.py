"""What the operations that replace every pod have in common."""

from contextlib import suppress

from bot.fleet.lookup import Target
from bot.fleet.revisions import Revision
from bot.fleet.surroundings import autoscaler_of, most_unavailable
from bot.model.base import Json
from bot.model.checks import Fact
from bot.model.errors import ClusterError, Conflict, Refusal
from bot.model.kube import REPLICAS, REVISION_LABEL, TEMPLATE, dig
from bot.model.phrase import Phrase, say
from bot.model.plan import Evict
from bot.model.workload import Pod, Workload


def require_rolling(target: Target) -> Workload:
    """The workload, if a new template would reach all its pods."""
    workload = target.workload
    if workload["spec", "paused"]:
        raise Refusal(say("refuse.paused", service=workload.name))
    if workload.strategy.get("type") == "OnDelete" or dig(workload.strategy, "rollingUpdate", "partition"):
        raise Refusal(say("refuse.not_rolling", service=workload.name))
    return workload


def unblocking(target: Target, wanted: Revision | None = None) -> tuple[list[Evict], list[Phrase]]:
    """Evict the unready pods that a StatefulSet would wait for without end, or say that a person has to."""
    workload = target.workload
    settled, latest = workload["status", "currentRevision"], workload["status", "updateRevision"]
    # A pod that no unfinished rollout has reached still has the last template that is known to work.
    spared = ({settled} - {latest}) | ({wanted.name} if wanted else set())
    evictions, warnings = [], []
    for pod in target.pods() if workload.waits_for_each_pod else ():
        if pod.ready or pod.terminating or pod.labels.get(REVISION_LABEL) in spared:
            continue
        if _may_evict(target, pod):
            evictions.append(Evict(target=pod.ref))
            warnings.append(say("warn.evicts", pod=pod.name))
        else:
            warnings.append(say("warn.delete_pod", pod=pod.name, namespace=pod.namespace))
    return evictions, warnings


def _may_evict(target: Target, pod: Pod) -> bool:
    try:
        with suppress(Conflict):  # the pod has just changed, which is no objection
            target.cluster.evict(pod, dry_run=True)
    except ClusterError as error:
        if not error.permanent:
            raise
        return False
    return True


def rollout_premises(target: Target) -> tuple[Fact, ...]:
    # Under an autoscaler the count moves all the time, and is not what the person decides on.
    paths = [TEMPLATE] if autoscaler_of(target) else [TEMPLATE, REPLICAS]
    return tuple(Fact.of(target.workload, path) for path in paths)


def image_facts(workload: Workload, template: Json) -> tuple[Fact, ...]:
    return tuple(
        Fact(target=workload.ref, path=(*TEMPLATE, "spec", "containers", index, "image"), value=container["image"])
        for index, container in enumerate(template["spec"]["containers"])
    )


def pace(workload: Workload) -> tuple[tuple[Phrase, ...], tuple[Phrase, ...]]:
    """Context and warnings: how many pods the rollout may take down at once."""
    down = most_unavailable(workload)
    if 0 < workload.desired <= down:
        return (), (say("warn.all_down", readiness=workload.readiness),)
    if down == 0:
        return (say("detail.pace_surge", readiness=workload.readiness),), ()
    return (say("detail.pace", readiness=workload.readiness, down=down),), ()

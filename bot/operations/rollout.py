"""Builds the plan of any operation that changes the pod template, and so replaces every pod."""

from collections.abc import Sequence
from contextlib import suppress

from bot.fleet.lookup import Target
from bot.fleet.revisions import Revision
from bot.fleet.surroundings import autoscaler_of, most_unavailable
from bot.model.base import Json
from bot.model.checks import Converged, Fact
from bot.model.errors import Conflict, Refusal, suppress_permanent
from bot.model.kube import REPLICAS, REVISION_LABEL, TEMPLATE, dig, epoch
from bot.model.phrase import Phrase, say
from bot.model.plan import Evict, FieldChange, Plan, SetFields
from bot.model.workload import Pod, Workload, version_of

SHORTEST_STEADY_S = 5
LONGEST_LIFE_TO_OUTLAST_S = 60


def plan_rollout(
    action: str,
    target: Target,
    change: FieldChange,
    *,
    facts: Sequence[Fact],
    headline: Phrase,
    undo: Phrase,
    kubectl: str,
    details: Sequence[Phrase] = (),
    warnings: Sequence[Phrase] = (),
    back_to: Revision | None = None,
    takes_over: str | None = None,
) -> Plan:
    """Plan one change to the template, and the wait until every pod has it. Call `require_rolling` first.

    `facts` have to stay true until then, or someone has undone the change. `kubectl` is the equivalent command, after
    its namespace. `takes_over` is the mark of a task whose undo ends with this change.
    """
    workload = target.workload
    context, about_pace = _pace(workload)
    pods = target.pods()
    evictions, about_evictions = _blocking_pods(target, pods, back_to)
    left_behind = version_of(workload.template) if back_to else None
    return Plan(
        action=action,
        place=target.place,
        workload=workload.ref,
        steps=(SetFields(target=workload.ref, changes=(change,), takes_over=takes_over), *evictions),
        checks=(Converged(facts=tuple(facts), rollout=True, left_behind=left_behind, steady_s=steady_time(pods)),),
        premises=_premises(target),
        revision=back_to.number if back_to else None,
        headline=headline,
        undo=undo,
        details=tuple(details),
        context=context,
        warnings=(*about_pace, *warnings, *about_evictions),
        kubectl=(f"kubectl -n {workload.namespace} {kubectl}",),
    )


def require_rolling(target: Target) -> Workload:
    """Return the workload, or refuse if a new template would not reach all its pods."""
    workload = target.workload
    if workload["spec", "paused"]:
        raise Refusal(say("refuse.paused", service=workload.name))
    if workload.strategy.get("type") == "OnDelete" or dig(workload.strategy, "rollingUpdate", "partition"):
        raise Refusal(say("refuse.not_rolling", service=workload.name))
    return workload


def image_facts(workload: Workload, template: Json) -> tuple[Fact, ...]:
    """The facts that each container runs the image that it has in `template`."""
    return tuple(
        Fact(
            target=workload.ref,
            path=(*TEMPLATE, "spec", "containers", container["name"], "image"),
            value=container["image"],
        )
        for container in template["spec"]["containers"]
    )


def steady_time(pods: Sequence[Pod]) -> int:
    """How long new containers have to run. If the old ones crash soon after they start, ready proves little."""
    exits = [pod.last_exit for pod in pods if pod.problem or pod.restarts > 1]
    lives = [
        epoch(end["finishedAt"]) - epoch(end["startedAt"])
        for end in exits
        if end.get("startedAt") and end.get("finishedAt")
    ]
    return max((round(2 * life) + SHORTEST_STEADY_S for life in lives if life <= LONGEST_LIFE_TO_OUTLAST_S), default=0)


def _blocking_pods(target: Target, pods: Sequence[Pod], wanted: Revision | None) -> tuple[list[Evict], list[Phrase]]:
    """Evictions and warnings for the unready pods that a StatefulSet would wait for without end."""
    workload = target.workload
    current, latest = workload["status", "currentRevision"], workload["status", "updateRevision"]
    # A pod that no unfinished rollout has reached still has the last template that is known to work.
    spared = ({current} - {latest}) | ({wanted.name} if wanted else set())
    evictions, warnings = [], []
    for pod in pods if workload.waits_for_each_pod else ():
        if pod.ready or pod.terminating or pod.labels.get(REVISION_LABEL) in spared:
            continue
        if _may_evict(target, pod):
            evictions.append(Evict(target=pod.ref))
            warnings.append(say("warn.evicts", pod=pod.name))
        else:
            warnings.append(say("warn.delete_pod", pod=pod.name, namespace=pod.namespace))
    return evictions, warnings


def _may_evict(target: Target, pod: Pod) -> bool:
    with suppress_permanent():
        with suppress(Conflict):  # the pod has just changed, which is no objection
            target.cluster.evict(pod, dry_run=True)
        return True
    return False


def _premises(target: Target) -> tuple[Fact, ...]:
    # Under an autoscaler the count moves all the time, and is not what the person decides on.
    paths = [TEMPLATE] if autoscaler_of(target) else [TEMPLATE, REPLICAS]
    return tuple(Fact.of(target.workload, path) for path in paths)


def _pace(workload: Workload) -> tuple[tuple[Phrase, ...], tuple[Phrase, ...]]:
    """Context and warnings: how many pods the rollout may take down at once."""
    down = most_unavailable(workload)
    if 0 < workload.desired <= down:
        return (), (say("warn.all_down", readiness=workload.readiness),)
    if down == 0:
        return (say("detail.pace_surge", readiness=workload.readiness),), ()
    return (say("detail.pace", readiness=workload.readiness, down=down),), ()

"""Cordons a node, and moves the pods of the listed namespaces off it."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from bot.fleet.lookup import Fleet, Target
from bot.fleet.surroundings import Budget, selects
from bot.model.base import Place
from bot.model.checks import Emptied
from bot.model.errors import ClusterError, Conflict, OverBudget, Refusal, suppress_permanent, unreachable
from bot.model.intent import Intent
from bot.model.kube import ObjectRef
from bot.model.phrase import Phrase, say
from bot.model.plan import Move, MovePods, Plan, Radius, Reach
from bot.model.ports import Cluster
from bot.model.workload import Node, Pod, controller_of, pods_to_drain
from bot.operations.cordon import NODE_CHANGE, plan_cordon
from bot.operations.operation import Operation, Planning, Remedy

MOST_NAMED = 8


class Drain(Operation):
    name = "drain"
    takes = NODE_CHANGE
    also_needs = ("inject-node", "cordon", "restart")
    remedies = {name: Remedy("drain(?:ed)?|排空(?:节点)?", has_button=False)}

    def plan_on_node(self, node: Node, places: list[Place], planning: Planning) -> Plan:
        evacuation = Evacuation.of(planning.fleet, node, places)
        step = evacuation.step
        if not step.moves and node.cordoned:
            raise Refusal(say("refuse.drained", node=node.name))
        headline, undo = say("drain", node=node.name, count=step.total), say("undo.drain", node=node.name)
        cordon = plan_cordon(self.name, node, places[0], planning, cordoned=True, headline=headline, undo=undo)
        return cordon.but(
            steps=(*cordon.steps, step),
            checks=(*cordon.checks, Emptied()),
            reach=evacuation.reach,
            neighbours=tuple(move.owner.name for move in step.moves),
            details=evacuation.details,
            warnings=(*cordon.warnings, *evacuation.warnings),
            kubectl=(step.kubectl,),
        )

    def way_back(self, plan: Plan) -> Intent:
        return Intent(action="uncordon")


@dataclass(frozen=True)
class Evacuation:
    """The step that moves a node's pods, and what its card says. The repair and the drill share it."""

    step: MovePods
    reach: tuple[Reach, ...]
    pinned: list[str]
    """The workloads whose pods would come back."""
    details: tuple[Phrase, ...]
    warnings: tuple[Phrase, ...]

    @classmethod
    def of(cls, fleet: Fleet, node: Node, places: list[Place]) -> "Evacuation":
        listed = tuple(by_namespace(places).values())
        found = [tenant for place in listed for tenant in _tenants(fleet, node, place)]
        tenants, barred = [each for each in found if not each.refusal], [each for each in found if each.refusal]
        if not tenants and barred:
            raise Refusal(say("refuse.dry_run", why=barred[0].refusal))
        spared = [pod for tenant in barred for pod in tenant.pods]
        unlisted = unlisted_pods(fleet.clusters[node.cluster], node, places)
        step = MovePods(
            target=node.ref,
            places=listed,
            moves=tuple(tenant.move() for tenant in tenants),
            spared=tuple(pod.controller_uid for pod in spared),
            staying=len(spared) + len(unlisted or ()),
        )
        return cls(
            step,
            reach=tuple(tenant.reach() for tenant in tenants),
            pinned=_pinned(tenants),
            details=(*_moving(tenants), *_staying(spared, unlisted)),
            warnings=tuple(_warnings(node, tenants)),
        )


def by_namespace(places: list[Place]) -> dict[str, Place]:
    """Of two entries that list one namespace, the stricter one comes first, and counts."""
    return {place.namespace: place for place in reversed(places)}


@dataclass(frozen=True)
class _Tenant:
    """The pods that one workload, or one other owner, has on the node."""

    place: Place
    owner: ObjectRef
    pods: list[Pod]
    target: Target | None = None
    """If the owner is a workload, whose ready pods can be counted."""
    ready: int = 0
    budget: Budget | None = None
    refusal: str = ""
    """Why Muster may never evict them."""

    @property
    def ready_here(self) -> int:
        return sum(pod.ready for pod in self.pods)

    def move(self) -> Move:
        return Move(
            owner=self.owner,
            controllers=tuple(sorted({pod.controller_uid for pod in self.pods})),
            pods=len(self.pods),
            ready_before=self.ready,
            ready_after=self.ready - self.ready_here + len(self.pods) if self.target else 0,
            budget=self.budget.name if self.budget else "",
        )

    def reach(self) -> Reach:
        return Reach(workload=self.owner, place=self.place, radius=Radius(hit=self.ready_here, ready=self.ready))


def _tenants(fleet: Fleet, node: Node, place: Place) -> Iterator[_Tenant]:
    cluster = fleet.clusters[place.cluster]
    if not (pods := pods_to_drain(cluster.find("Pod", place.namespace, fields=node.pod_selector))):
        return
    survey = fleet.survey([place], afresh=True)
    if survey.unknown:
        raise unreachable(place.cluster, survey.unknown[place])
    targets = {target.workload.ref: target for target in survey.found}
    owners = {pod.uid: ref for ref, target in targets.items() for pod in target.workload.own_pods(pods)}
    by_owner = defaultdict[ObjectRef, list[Pod]](list)
    for pod in pods:
        by_owner[owners.get(pod.uid) or other_owner(cluster, pod)].append(pod)
    budgets = [Budget.of(each) for each in cluster.find("PodDisruptionBudget", place.namespace)]
    for owner, own in by_owner.items():
        budget = next((each for each in budgets if selects(each["spec", "selector"], own[0].labels)), None)
        tenant = _Tenant(place, owner, own, budget=budget, refusal=_refusal(cluster, own[0]))
        if target := targets.get(owner):
            tenant = replace(tenant, target=target, ready=sum(pod.ready for pod in target.pods()))
        yield tenant


def other_owner(cluster: Cluster, pod: Pod) -> ObjectRef:
    """What rules and freezes know a pod by that no workload owns: its CronJob, its controller, or the pod itself."""
    controller = controller_of(pod)
    if controller and controller.kind == "Job":
        with suppress_permanent():
            if job := cluster.get("Job", pod.namespace, controller.name):
                return controller_of(job) or controller
    return controller or pod.ref


def _refusal(cluster: Cluster, pod: Pod) -> str:
    """Try an eviction as a dry run. A budget only makes it wait."""
    try:
        with suppress(Conflict, OverBudget):
            cluster.evict(pod, dry_run=True)
    except ClusterError as error:
        if not error.permanent:
            raise
        return str(error) if cluster.get("Pod", pod.namespace, pod.name) else ""
    return ""


def _moving(tenants: list[_Tenant]) -> Iterator[Phrase]:
    """Name every owner, over as many lines as that takes, since the tap confirms each."""
    names = [f"{tenant.place.namespace}/{tenant.owner.name} ({len(tenant.pods)})" for tenant in tenants]
    for start in range(0, len(names), MOST_NAMED // 2):
        yield say("detail.moves", owners=", ".join(names[start : start + MOST_NAMED // 2]))


def unlisted_pods(cluster: Cluster, node: Node, places: list[Place]) -> list[str] | None:
    """The node's pods in other namespaces, or None if Muster may not list pods across the cluster."""
    listed = {place.namespace for place in places}
    with suppress_permanent():
        everywhere = pods_to_drain(cluster.find("Pod", "", fields=node.pod_selector))
        return [f"{pod.namespace}/{pod.name}" for pod in everywhere if pod.namespace not in listed]
    return None


def _staying(spared: list[Pod], unlisted: list[str] | None) -> Iterator[Phrase]:
    yield say("detail.drain_scope")
    if spared:
        yield say("detail.may_not_evict", pods=some_of([pod.name for pod in spared]))
    if unlisted is None:
        yield say("detail.unseen_pods")
    elif unlisted:
        yield say("detail.unlisted_pods", count=len(unlisted), pods=some_of(unlisted))


def _pinned(tenants: list[_Tenant]) -> list[str]:
    return [each.owner.name for each in tenants if each.target and each.target.workload.is_pinned]


def _warnings(node: Node, tenants: list[_Tenant]) -> Iterator[Phrase]:
    pods = [pod for tenant in tenants for pod in tenant.pods]
    named = {
        "warn.no_controller": [pod.name for pod in pods if not controller_of(pod)],
        "warn.empty_dirs": [pod.name for pod in pods if pod.has_empty_dir],
        "warn.goes_down": [each.owner.name for each in tenants if each.ready == each.ready_here == 1],
        "warn.pinned": _pinned(tenants),
        "warn.no_budget_left": [each.budget.name for each in tenants if each.budget and not each.budget.allows],
    }
    yield from (say(key, names=some_of(names)) for key, names in named.items() if names)
    if "NotReady" in node.ailments:
        yield say("warn.silent_node", node=node.name)


def some_of(names: list[str]) -> str:
    return ", ".join(names[:MOST_NAMED] + ["…"] * (len(names) > MOST_NAMED))

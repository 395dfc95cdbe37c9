"""Finds what else controls or constrains a workload: autoscalers, Services, budgets and quotas."""

import math
from collections.abc import Callable
from decimal import Decimal

from bot.fleet.lookup import Target
from bot.model.base import Json
from bot.model.kube import KubeObject, dig
from bot.model.workload import Workload

_CONFIG_MAP_KEYS = ("configMap", "configMapRef", "configMapKeyRef")
POD_COUNTS = ("pods", "count/pods")


def autoscaler_of(target: Target) -> KubeObject | None:
    for autoscaler in target.nearby("HorizontalPodAutoscaler"):
        if scales(autoscaler, target.workload):
            # A plan rests on its bounds and its managers.
            return (
                target.cluster.get(autoscaler.kind, autoscaler.namespace, autoscaler.name)
                if target.cached
                else autoscaler
            )
    return None


def scales(autoscaler: KubeObject, workload: Workload) -> bool:
    named = autoscaler["spec", "scaleTargetRef"] or {}
    return (named.get("kind"), named.get("name")) == (workload.kind, workload.name)


def service_of(target: Target) -> KubeObject | None:
    """The Service in front of the workload: the only one, or the one of its name."""
    services = [each for each in target.nearby("Service") if chooses(each["spec", "selector"], target.workload)]
    if len(services) == 1:
        return services[0]
    return next((service for service in services if service.name == target.workload.name), None)


def chooses(selector: Json | None, workload: Workload) -> bool:
    """Whether a Service with this selector sends to the workload's pods."""
    return bool(selector and selector.items() <= workload.pod_labels.items())


def config_maps_of(node: object) -> set[str]:
    """The ConfigMaps that a pod template names, in its variables or its volumes."""
    if isinstance(node, list):
        return {name for item in node for name in config_maps_of(item)}
    if not isinstance(node, dict):
        return set()
    named = {name for key in _CONFIG_MAP_KEYS if (name := dig(node, key, "name"))}
    return named | config_maps_of(list(node.values()))


def most_unavailable(workload: Workload) -> int:
    """How many pods its rollout strategy may take down at once."""
    if workload.strategy.get("type") == "Recreate":
        return workload.desired
    surges = workload.traits.surges
    rolling = workload.strategy.get("rollingUpdate") or {}
    setting = str(rolling.get("maxUnavailable", 0 if surges else 1))
    share = (math.floor if surges else math.ceil)(workload.desired * int(setting.removesuffix("%")) / 100)
    # With no room to surge either, the controller takes one.
    return max(share if setting.endswith("%") else int(setting), str(rolling.get("maxSurge", 0)) in ("0", "0%"))


class Budget(KubeObject):
    """A PodDisruptionBudget."""

    ALLOWS = ("status", "disruptionsAllowed")

    @property
    def allows(self) -> int:
        return int(self[self.ALLOWS] or 0)


def tightest_budget(target: Target) -> Budget | None:
    labels = target.workload.pod_labels
    found = [budget for budget in target.nearby("PodDisruptionBudget") if selects(budget["spec", "selector"], labels)]
    return min(map(Budget.of, found), key=lambda budget: budget.allows, default=None)


def selects(selector: Json | None, labels: dict[str, str]) -> bool:
    def holds(rule: Json) -> bool:
        listed = labels.get(rule["key"]) in (rule.get("values") or ())
        present = rule["key"] in labels
        return {"In": listed, "NotIn": not listed, "Exists": present}.get(rule["operator"], not present)

    if selector is None:
        return False
    matches = (selector.get("matchLabels") or {}).items() <= labels.items()
    return matches and all(map(holds, selector.get("matchExpressions") or ()))


def quota_headroom(target: Target) -> tuple[str, int] | None:
    """The quota that runs out first, and how many more pods of this workload fit under it."""
    bounds = [
        (quota, resource, hard)
        for quota in target.nearby("ResourceQuota")
        if not (quota["spec", "scopes"] or quota["spec", "scopeSelector"])
        for resource, hard in (quota["status", "hard"] or {}).items()
    ]
    spec = _admitted_spec(target) if any(resource not in POD_COUNTS for _, resource, _ in bounds) else {}
    room = []
    for quota, resource, hard in bounds:
        if per_pod := use_per_pod(spec, resource):
            left = quantity(hard) - quantity(quota["status", "used", resource] or 0)
            room.append((f"{quota.name} ({resource})", max(0, int(left // per_pod))))
    return min(room, key=lambda entry: entry[1], default=None)


def _admitted_spec(target: Target) -> Json:
    """The newest pod's spec. The template lacks injected sidecars, a LimitRange's defaults and a runtime's overhead."""
    newest = max(target.pods(), key=lambda pod: pod["metadata", "creationTimestamp"], default=None)
    return dict(newest.body["spec"] if newest else target.workload.template["spec"])


def use_per_pod(spec: Json, resource: str) -> Decimal:
    """What a quota charges for one pod: the most that it needs at any one time, plus its overhead."""
    if resource in POD_COUNTS:
        return Decimal(1)
    side, _, name = (
        resource.partition(".") if resource.startswith(("requests.", "limits.")) else ("requests", "", resource)
    )

    def amount(holder: Json) -> Decimal:
        # A request that is left out equals the limit.
        return quantity(dig(holder, "resources", side, name) or dig(holder, "resources", "limits", name) or 0)

    use = quantity(dig(spec, "resources", side, name) or 0) or peak_of_containers(spec, amount) or amount(spec)
    return use + quantity(dig(spec, "overhead", name) or 0) if use or side == "requests" else use


def peak_of_containers(spec: Json, amount: Callable[[Json], Decimal | int]) -> Decimal:
    """The largest sum of `amount` over the containers that run at the same time, during the pod's start or after it."""
    sidecars = while_starting = Decimal(0)
    for container in spec.get("initContainers") or ():
        while_starting = max(while_starting, sidecars + amount(container))
        if is_native_sidecar(container):
            sidecars += amount(container)
    return max(while_starting, sidecars + sum(map(amount, spec["containers"])))


def is_native_sidecar(init_container: Json) -> bool:
    return init_container.get("restartPolicy") == "Always"


def quantity(text: str | int) -> Decimal:
    """The number behind `200m`, `1.5` or `128Mi`."""
    # Importing the client takes 0.15 s, which a command that only lists the operations should not wait for.
    from kubernetes.utils import parse_quantity

    return Decimal(parse_quantity(text))

"""Adds up the CPU, memory and storage of pods, and finds how many more fit under a namespace's quotas."""

from collections.abc import Callable
from decimal import Decimal

from bot.fleet.lookup import Target
from bot.model.base import Json
from bot.model.kube import dig

POD_COUNTS = ("pods", "count/pods")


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

"""How many more pods of a workload its namespace's quotas have room for."""

from decimal import Decimal

from bot.fleet.lookup import Target
from bot.model.base import Json
from bot.model.kube import dig
from bot.model.workload import quantity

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
    """The newest pod's: injected sidecars, a LimitRange's defaults and a runtime's overhead are not in the template."""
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

    sidecars = while_starting = Decimal(0)
    for container in spec.get("initContainers") or ():
        while_starting = max(while_starting, sidecars + amount(container))
        if container.get("restartPolicy") == "Always":
            sidecars += amount(container)
    of_containers = max(while_starting, sidecars + sum(map(amount, spec["containers"])))
    use = quantity(dig(spec, "resources", side, name) or 0) or of_containers or amount(spec)
    return use + quantity(dig(spec, "overhead", name) or 0) if use or side == "requests" else use

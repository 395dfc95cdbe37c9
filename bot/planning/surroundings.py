"""What else has a say in a workload: autoscalers, GitOps, disruption budgets and quotas."""

import math
from decimal import Decimal

from bot.model.base import Json
from bot.model.kube import KubeObject, dig
from bot.model.phrase import Phrase, say
from bot.model.workload import Workload, quantity
from bot.planning.fleet import Target

_MANAGER_MARKS = {
    "argocd.argoproj.io/tracking-id": "Argo CD",
    "argocd.argoproj.io/instance": "Argo CD",
    "kustomize.toolkit.fluxcd.io/name": "Flux",
    "helm.toolkit.fluxcd.io/name": "Flux",
}


def manager_warnings(changed: KubeObject) -> tuple[Phrase, ...]:
    marks = changed.labels | changed.annotations
    managers = [f"{tool} ({marks[key].partition(':')[0]})" for key, tool in _MANAGER_MARKS.items() if key in marks]
    owners = changed["metadata", "ownerReferences"] or ()
    managers += [f"{owner['kind']} {owner['name']}" for owner in owners if owner.get("controller")]
    return tuple(say("warn.managed", manager=manager) for manager in managers[:1])


def autoscaler_of(target: Target) -> KubeObject | None:
    wanted = (target.workload.kind, target.workload.name)
    for autoscaler in target.nearby("HorizontalPodAutoscaler"):
        if (autoscaler["spec", "scaleTargetRef", "kind"], autoscaler["spec", "scaleTargetRef", "name"]) == wanted:
            return autoscaler
    return None


def service_of(target: Target) -> KubeObject | None:
    """The Service in front of the workload: the only one, or the one of its name."""
    labels = target.workload.pod_labels
    services = [
        service
        for service in target.nearby("Service")
        if (chosen := service["spec", "selector"]) and chosen.items() <= labels.items()
    ]
    if len(services) == 1:
        return services[0]
    return next((service for service in services if service.name == target.workload.name), None)


def most_unavailable(workload: Workload) -> int:
    """How many pods its rollout strategy may take down at once."""
    if workload.strategy.get("type") == "Recreate":
        return workload.desired
    is_deployment = workload.kind == "Deployment"
    rolling = workload.strategy.get("rollingUpdate") or {}
    setting = str(rolling.get("maxUnavailable", 0 if is_deployment else 1))
    share = (math.floor if is_deployment else math.ceil)(workload.desired * int(setting.removesuffix("%")) / 100)
    # With no room to surge either, the controller takes one.
    return max(share if setting.endswith("%") else int(setting), str(rolling.get("maxSurge", 0)) in ("0", "0%"))


def scaled_object_of(autoscaler: KubeObject) -> str | None:
    """The KEDA object that writes this autoscaler's bounds."""
    owners = autoscaler["metadata", "ownerReferences"] or ()
    names = [owner["name"] for owner in owners if owner["kind"] == "ScaledObject"]
    return names[0] if names else autoscaler.labels.get("scaledobject.keda.sh/name")


class Budget(KubeObject):
    ALLOWS = ("status", "disruptionsAllowed")

    @property
    def allows(self) -> int:
        return int(self[self.ALLOWS] or 0)


def tightest_budget(target: Target) -> Budget | None:
    labels = target.workload.pod_labels
    found = [budget for budget in target.nearby("PodDisruptionBudget") if _selects(budget["spec", "selector"], labels)]
    return min(map(Budget.of, found), key=lambda budget: budget.allows, default=None)


def _selects(selector: Json | None, labels: dict[str, str]) -> bool:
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
    room = []
    for quota in target.nearby("ResourceQuota"):
        if quota["spec", "scopes"] or quota["spec", "scopeSelector"]:
            continue
        for resource, hard in (quota["status", "hard"] or {}).items():
            if per_pod := _use_per_pod(target.workload, resource):
                left = quantity(hard) - quantity(quota["status", "used", resource] or 0)
                room.append((f"{quota.name} ({resource})", max(0, int(left // per_pod))))
    return min(room, key=lambda entry: entry[1], default=None)


def _use_per_pod(workload: Workload, resource: str) -> Decimal:
    if resource in ("pods", "count/pods"):
        return Decimal(1)
    side, _, name = (
        resource.partition(".") if resource.startswith(("requests.", "limits.")) else ("requests", "", resource)
    )
    # A request that is left out equals the limit.
    amounts = [
        dig(container, "resources", side, name) or dig(container, "resources", "limits", name) or 0
        for container in workload.template["spec"]["containers"]
    ]
    return sum(map(quantity, amounts), Decimal(0))

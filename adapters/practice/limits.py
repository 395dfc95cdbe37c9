"""What holds a pod count within bounds: quotas, autoscalers and disruption budgets."""

import math

from adapters.practice.deployments import share
from adapters.practice.errors import ApiError
from adapters.practice.namespace import Namespace, created_at, is_ready, is_terminating, name_of, owners_of
from adapters.practice.selectors import matches_labels
from bot.model.base import Json

AUTOSCALER_PERIOD_S = 15


def sync_limits(namespace: Namespace) -> None:
    for quota in namespace.all("ResourceQuota"):
        hard = {resource: str(amount) for resource, amount in quota["spec"]["hard"].items()}
        used = {"pods": str(len(namespace.all("Pod")))} if "pods" in hard else {}
        namespace.update(quota, status={"hard": hard, "used": used})
    for autoscaler in namespace.all("HorizontalPodAutoscaler"):
        _enforce_bounds(namespace, autoscaler)
    for budget in namespace.all("PodDisruptionBudget"):
        namespace.update(budget, status=_budget_status(namespace, budget))


def quota_objection(namespace: Namespace) -> str | None:
    """Why there is no room for one more pod. Terminating pods still count."""
    used = len(namespace.all("Pod"))
    for quota in namespace.all("ResourceQuota"):
        if (hard := quota["spec"]["hard"].get("pods")) is not None and used >= int(hard):
            return f"exceeded quota: {name_of(quota)}, requested: pods=1, used: pods={used}, limited: pods={hard}"
    return None


def check_eviction(namespace: Namespace, pod: Json) -> None:
    if is_terminating(pod) or pod["status"]["phase"] == "Pending":
        return
    budgets = [budget for budget in namespace.all("PodDisruptionBudget") if _covers(budget, pod)]
    if len(budgets) > 1:
        message = "This pod has more than one PodDisruptionBudget, which the eviction subresource does not support."
        raise ApiError(500, "", message)
    for budget in budgets:
        status = budget["status"]
        harmless = not is_ready(pod) and 0 < status["desiredHealthy"] <= status["currentHealthy"]
        if not status["disruptionsAllowed"] and not harmless:
            message = "Cannot evict pod as it would violate the pod's disruption budget."
            raise ApiError(429, "TooManyRequests", message, {"causes": [{"reason": "DisruptionBudget"}]})


def _enforce_bounds(namespace: Namespace, autoscaler: Json) -> None:
    """There are no metrics here, so the bounds are all that moves the count. A count of zero is left alone."""
    spec = autoscaler["spec"]
    target = namespace.find(spec["scaleTargetRef"]["kind"], spec["scaleTargetRef"]["name"])
    if target is None:
        return
    current = target["spec"]["replicas"]
    desired = current and min(max(current, spec["minReplicas"]), spec["maxReplicas"])
    periods = max(1, math.ceil((namespace.now - created_at(autoscaler)) / AUTOSCALER_PERIOD_S))
    if desired != current:
        if not namespace.reached(created_at(autoscaler) + periods * AUTOSCALER_PERIOD_S):
            return
        namespace.resize(target, desired)
        bound = "below Spec.MinReplicas" if desired > current else "above Spec.MaxReplicas"
        message = f"New size: {desired}; reason: Current number of replicas {bound}"
        namespace.record(autoscaler, "Normal", "SuccessfulRescale", message)
    namespace.update(autoscaler, status={"currentReplicas": current, "desiredReplicas": desired})


def _covers(budget: Json, pod: Json) -> bool:
    return "selector" in budget["spec"] and matches_labels(budget["spec"]["selector"], pod)


def _budget_status(namespace: Namespace, budget: Json) -> Json:
    spec = budget["spec"]
    pods = [pod for pod in namespace.all("Pod") if _covers(budget, pod)]
    expected = len(pods) if isinstance(spec.get("minAvailable"), int) else _wanted_by_owners(namespace, pods)
    if "maxUnavailable" in spec:
        desired = max(0, expected - share(spec["maxUnavailable"], expected, math.ceil))
    else:
        desired = share(spec.get("minAvailable", 0), expected, math.ceil)
    healthy = sum(map(is_ready, pods))
    return {
        "observedGeneration": budget["metadata"]["generation"],
        "expectedPods": expected,
        "desiredHealthy": desired,
        "currentHealthy": healthy,
        "disruptionsAllowed": max(0, healthy - desired),
    }


def _wanted_by_owners(namespace: Namespace, pods: list[Json]) -> int:
    owners = {uid for pod in pods for uid in owners_of(pod)}
    return sum(
        deployment["spec"]["replicas"]
        for deployment in namespace.all("Deployment")
        if any(owned["metadata"]["uid"] in owners for owned in namespace.owned_by(deployment, "ReplicaSet"))
    )

"""The bounds of a HorizontalPodAutoscaler and of KEDA's ScaledObject, and which ScaledObject sizes a workload."""

from pydantic import JsonValue

from bot.fleet.lookup import Target
from bot.model.errors import Refusal, suppress_permanent
from bot.model.kinds import DEFAULT_KIND
from bot.model.kube import FieldPath, KubeObject
from bot.model.phrase import say

MINIMUM: FieldPath = ("spec", "minReplicas")
MAXIMUM: FieldPath = ("spec", "maxReplicas")
_HOLDS_AT = "autoscaling.keda.sh/paused-replicas"
_PAUSED = "autoscaling.keda.sh/paused"


class Autoscaler(KubeObject):
    PATHS = (MINIMUM, MAXIMUM)
    DEFAULTS = (1, 1)
    """What each bound is when it is left out. The first is also the lowest minimum."""

    @classmethod
    def bound(cls, path: FieldPath, written: JsonValue) -> int:
        return written if isinstance(written, int) else cls.DEFAULTS[cls.PATHS.index(path)]

    @property
    def bounds(self) -> list[int]:
        return [self.bound(path, self[path]) for path in self.PATHS]


class ScaledObject(Autoscaler):
    """It owns a HorizontalPodAutoscaler and writes that one's bounds. While it is paused, it has none."""

    PATHS = (("spec", "minReplicaCount"), ("spec", "maxReplicaCount"))
    DEFAULTS = (0, 100)

    @property
    def is_paused(self) -> bool:
        return self.annotations.get(_PAUSED, "false").lower() != "false"


def keda_of(target: Target, autoscaler: KubeObject | None) -> ScaledObject | None:
    """The ScaledObject that sizes the workload. Refuse if it pins a count, or if only its `autoscaler` can be read."""
    service, owner = target.workload.name, autoscaler and _scaled_object_of(autoscaler)
    if autoscaler and not owner:
        return None
    found = _scaled_object_for(target)
    if owner and not found:
        raise Refusal(say("refuse.keda", service=service, scaled_object=owner))
    if found and (replicas := found.annotations.get(_HOLDS_AT)):
        raise Refusal(say("refuse.keda_holds", service=service, replicas=replicas, scaled_object=found.name))
    return found


def _scaled_object_for(target: Target) -> ScaledObject | None:
    found = []
    with suppress_permanent():  # there is no KEDA, or no right to list its objects
        found = target.nearby("ScaledObject")
    wanted = (target.workload.kind, target.workload.name)
    for scaled_object in found:
        named = scaled_object["spec", "scaleTargetRef"] or {}
        if (named.get("kind") or DEFAULT_KIND, named.get("name")) == wanted:
            return ScaledObject.of(scaled_object)
    return None


def _scaled_object_of(autoscaler: KubeObject) -> str | None:
    """The KEDA object that writes this autoscaler's bounds."""
    owners = autoscaler["metadata", "ownerReferences"] or ()
    names = [owner["name"] for owner in owners if owner["kind"] == "ScaledObject"]
    return names[0] if names else autoscaler.labels.get("scaledobject.keda.sh/name")

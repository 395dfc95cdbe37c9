"""What a plan measures: the checks of its effect and of its recovery, and what a drill watches meanwhile."""

import math
from typing import Annotated, Literal, Self

from pydantic import Field, JsonValue, model_validator

from bot.model.base import Frozen, Json, Place
from bot.model.kube import FieldPath, KubeObject, ObjectRef
from bot.model.phrase import Bilingual, Phrase
from bot.model.probe import Probe, Unprobed

GaugeSource = Literal[
    "ready_pods", "failing_pods", "restarts", "endpoints", "pending_claims", "schedulable", "ready_nodes"
]


class Bound(Frozen):
    """A PromQL query whose every result has to stay within bounds during a drill."""

    name: str
    query: str
    min: float | None = None
    max: float | None = None

    @model_validator(mode="after")
    def _can_be_broken(self) -> Self:
        if self.min is None and self.max is None:
            raise ValueError("give min, max or both")
        return self

    @property
    def allowed(self) -> str:
        return ", ".join(f"{sign} {limit:g}" for sign, limit in (("≥", self.min), ("≤", self.max)) if limit is not None)

    def excess(self, value: float) -> float:
        """Positive if the value is out of bounds."""
        return max(
            -math.inf if self.min is None else self.min - value, -math.inf if self.max is None else value - self.max
        )


class Fact(Frozen):
    """One field of one object, and the value that it is taken to have."""

    target: ObjectRef
    path: FieldPath
    value: JsonValue

    @classmethod
    def of(cls, seen: KubeObject, path: FieldPath) -> "Fact":
        return cls(target=seen.ref, path=path, value=seen[path])


class Converged(Frozen):
    """The workload has as many ready pods as it wants, and its `facts` still hold."""

    check: Literal["converged"] = "converged"
    facts: tuple[Fact, ...] = ()
    rollout: bool = False
    """Every pod has to be of the latest template."""
    left_behind: Json | None = None
    """The version that was rolled away from, and must not be back."""
    at_least: int = 0
    at_most: int | None = None
    steady_s: int = 0
    """How long each new container has to have run."""


class Replaced(Frozen):
    """The evicted pods are gone, and others are ready in their place."""

    check: Literal["replaced"] = "replaced"
    pods: tuple[ObjectRef, ...]
    ready_before: int


class Renewed(Frozen):
    """A new pod is ready in the place of one that was evicted, however the others are."""

    check: Literal["renewed"] = "renewed"
    pod: ObjectRef
    earlier: tuple[str, ...]
    """The UIDs of the pods that there were before."""
    steady_s: int = 0
    """How long the new pod's containers have to have run."""


class Cordoned(Frozen):
    check: Literal["cordoned"] = "cordoned"
    wanted: bool


class Emptied(Frozen):
    """The pods that the plan moves have left their node, and others are ready in their place."""

    check: Literal["emptied"] = "emptied"


class Cutting(Frozen):
    """No pod that is to cut a node off has failed."""

    check: Literal["cutting"] = "cutting"


class Whole(Frozen):
    """Each workload that the plan reaches has its ready pods back."""

    check: Literal["whole"] = "whole"


class Metric(Frozen):
    """What the fault containers on `hosts` measure, which the fault should raise by `rise`, up to `ceiling`."""

    hosts: tuple[ObjectRef, ...]
    label: Bilingual
    unit: str
    rise: float
    ceiling: float | None
    tolerance: float
    """The share of `rise` that may be missing, since the application's own load comes and goes."""


class Risen(Frozen):
    check: Literal["risen"] = "risen"
    metric: Metric


class Subsided(Frozen):
    check: Literal["subsided"] = "subsided"
    metric: Metric


class Gauge(Frozen):
    """A count that Muster reads from the cluster itself."""

    source: GaugeSource
    target: ObjectRef
    reasons: tuple[str, ...] = ()
    """For `failing_pods`: which problems count."""
    container: str = ""
    """For `restarts`: whose count. Without it, those of every container."""


class Reaches(Frozen):
    check: Literal["reaches"] = "reaches"
    gauge: Gauge
    rises_by: float | None = None
    at_most: float | None = None
    within_s: int


class Returns(Frozen):
    """The gauge is back at its baseline."""

    check: Literal["returns"] = "returns"
    gauge: Gauge


class Injected(Frozen):
    """The engine says that its fault runs."""

    check: Literal["injected"] = "injected"
    engine: str
    target: ObjectRef


class ReadsBack(Frozen):
    """A field has its value."""

    check: Literal["reads_back"] = "reads_back"
    fact: Fact
    awaited: Phrase | None = None
    """If a controller has to write it, what to say until it has."""
    unmeasured: Phrase | None = None
    """If the value alone does not show that the change works, what is left unchecked."""


class Served(Frozen):
    """A Service sends to each ready pod that it selects, on each of its ports, and there is such a pod."""

    check: Literal["served"] = "served"
    service: ObjectRef


class Completed(Frozen):
    """A Job has ended, and succeeded."""

    check: Literal["completed"] = "completed"
    job: ObjectRef


Check = Annotated[
    Converged
    | Replaced
    | Renewed
    | Cordoned
    | Emptied
    | Cutting
    | Whole
    | Risen
    | Subsided
    | Reaches
    | Returns
    | Injected
    | ReadsBack
    | Served
    | Completed,
    Field(discriminator="check"),
]


class Watch(Frozen):
    """What halts a drill, and what is reported beside it."""

    hit: tuple[str, ...] = ()
    """The UIDs of the pods that are expected to suffer."""
    spared: int = 0
    """How many other pods have to stay ready."""
    bounds: tuple[Bound, ...] = ()
    unbounded: tuple[str, ...] = ()
    """For a fault on a node, the workloads there that have no bound."""
    gauges: tuple[Gauge, ...] = ()
    callers: tuple[tuple[Place, str], ...] = ()
    """The workloads in other namespaces that call what it hits."""
    probes: tuple[Probe, ...] = ()
    unprobed: tuple[Unprobed, ...] = ()
    unreached: tuple[str, ...] = ()
    """The workloads that are hit, and that the probe which was said is not known to reach."""

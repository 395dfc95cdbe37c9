"""What has to be measured for a plan to count as done, and what is watched while a drill runs."""

import math
from typing import Annotated, Literal, Self

from pydantic import Field, JsonValue, model_validator

from bot.model.base import Frozen, Json
from bot.model.kube import FieldPath, KubeObject, ObjectRef
from bot.model.phrase import Bilingual

GaugeSource = Literal["ready_pods", "failing_pods", "restarts", "endpoints", "pending_claims", "schedulable"]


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


class Replaced(Frozen):
    """The evicted pods are gone, and others are ready in their place."""

    check: Literal["replaced"] = "replaced"
    pods: tuple[ObjectRef, ...]
    ready_before: int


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


Check = Annotated[Converged | Replaced | Risen | Subsided | Reaches | Returns | Injected, Field(discriminator="check")]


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

"""A plan is data: the exact objects, the steps and their undo, the checks, and the blast radius."""

from typing import Annotated, Literal

from pydantic import Field, JsonValue

from bot.model.base import Frozen, Json
from bot.model.intent import Change
from bot.model.kube import FieldPath, KubeObject, ObjectRef
from bot.model.phrase import Bilingual, Phrase
from bot.model.site import Place

UNDO_ANNOTATION_PREFIX = "muster/undo-"


def undo_annotation(mark: str) -> str:
    """Where a temporary change leaves its undo on the object, for the day that the database is gone."""
    return f"{UNDO_ANNOTATION_PREFIX}{mark}"


class FieldChange(Frozen):
    path: FieldPath
    before: JsonValue
    after: JsonValue
    restore: JsonValue = None
    """What the undo puts back. It differs from `before` when the field was taken over from another task."""
    autoscaled: bool = False
    """An autoscaler moves the field from here on, so a later value is not someone's decision."""

    def holds(self, value: JsonValue) -> bool:
        """Whether the field is still as this change left it. An autoscaler never goes to zero, so that was a person."""
        return value == self.after or (self.autoscaled and value != 0)


class SetFields(Frozen):
    do: Literal["set_fields"] = "set_fields"
    target: ObjectRef
    changes: tuple[FieldChange, ...]
    takes_over: str | None = None
    """The mark of the task whose undo on this object ends with this step."""


class Evict(Frozen):
    do: Literal["evict"] = "evict"
    target: ObjectRef


class RunFault(Frozen):
    do: Literal["run_fault"] = "run_fault"
    target: ObjectRef
    container: str
    image: str
    command: tuple[str, ...]
    measure_script: str


Step = Annotated[SetFields | Evict | RunFault, Field(discriminator="do")]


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
    """What the fault containers of `pods` measure, which the fault should raise by `rise`, up to `ceiling`."""

    pods: tuple[ObjectRef, ...]
    label: Bilingual
    unit: str
    rise: float
    ceiling: float | None


class Risen(Frozen):
    check: Literal["risen"] = "risen"
    metric: Metric


class Subsided(Frozen):
    check: Literal["subsided"] = "subsided"
    metric: Metric


Check = Annotated[Converged | Replaced | Risen | Subsided, Field(discriminator="check")]


class Resize(Frozen):
    before: int
    after: int
    usual: int
    """The size from before any temporary change that this one replaces."""


class Radius(Frozen):
    hit: int
    ready: int
    budget: str | None = None
    budget_allows: int | None = None


class Plan(Frozen):
    action: Change
    place: Place
    workload: ObjectRef
    steps: tuple[Step, ...]
    checks: tuple[Check, ...]
    premises: tuple[Fact, ...]
    """What the card showed. A tap is void once any of them has moved."""
    hold_s: int | None = None
    """If set, the steps are undone this long after the first write."""
    recovery_checks: tuple[Check, ...] = ()
    resize: Resize | None = None
    radius: Radius | None = None
    takes_over: int | None = None
    """The number of the task that the steps take over from."""
    managed: bool = False
    """A controller keeps the workload in step with something else, and may undo the change."""

    headline: Phrase
    undo: Phrase
    details: tuple[Phrase, ...] = ()
    context: tuple[Phrase, ...] = ()
    """How things stand, which matters for the decision and is stale after it."""
    warnings: tuple[Phrase, ...] = ()
    kubectl: tuple[str, ...] = ()

    @property
    def is_drill(self) -> bool:
        return self.action == "inject"

"""What the journal holds: the fields that changed while Muster watched, and the releases that pipelines told of."""

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import JsonValue

from bot.model.base import Frozen, Json, Place
from bot.model.kube import KubeObject


class Difference(Frozen):
    """One field that differs. Its values are masked and cut, so they can be equal."""

    field: str
    """As people write it: `replicas`, `selector`, `data.POOL_SIZE`, `containers[cart].resources.limits.memory`.

    Empty for the object itself, whose value is "" while it exists.
    """
    before: str | None
    """None if the field was absent. Of a value with several lines, only those that differ."""
    after: str | None
    exact: tuple[JsonValue, JsonValue] | None = None
    """Both values whole, by which a Service's selector or ports, or a ConfigMap's value, can be put back.

    None for any other field, and if anything in them is masked or too long to keep.
    """


class Change(Difference):
    """One entry of the journal."""

    place: Place
    kind: str
    name: str
    at: float
    manager: str = ""
    """The field manager that wrote it, such as `helm` or `kubectl-edit`, if the object tells."""
    versions: tuple[int, int] = (0, 0)
    """It happened after the first of these resource versions, and no later than the second."""


@dataclass(frozen=True)
class Edit:
    """An object that a watch has seen created, changed or deleted."""

    before: KubeObject | None
    after: KubeObject | None
    versions: tuple[int, int]
    writers: Sequence[Json]
    """Its `managedFields` afterwards, without the entries for its status."""
    last_written: str
    """The latest time in those entries before the edit."""

    @property
    def subject(self) -> KubeObject:
        subject = self.after or self.before
        assert subject
        return subject


class Release(Frozen):
    place: Place
    kind: str
    name: str
    title: str
    commit: str
    files: tuple[str, ...]
    at: float
    staff: str
    """The id of whoever told of it."""

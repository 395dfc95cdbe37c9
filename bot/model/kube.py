"""Kubernetes objects as the API sends them, and the few things that Muster reads from them."""

import hashlib
from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Self

from pydantic import JsonValue

from bot.model.base import Frozen, Json

FieldPath = tuple[str | int, ...]
"""In a list, a text stands for the item of that name, wherever a release has moved it."""
REPLICAS: FieldPath = ("spec", "replicas")
TEMPLATE: FieldPath = ("spec", "template")
RESTARTED_AT = "kubectl.kubernetes.io/restartedAt"
REVISION_LABEL = "controller-revision-hash"
FIELD_MANAGER = "muster"
LONGEST_NAME_STEM = 58
"""Kubernetes cuts the start of a generated name to this, and adds five characters."""
LONGEST_KEPT_VALUE = 8192
CUT_MARK = "\n…sha256:"


def dig(node: Any, *path: str | int) -> Any:
    """The value at `path`, or None where the path ends early."""
    for key in path:
        try:
            node = node[position_in(node, key) if isinstance(node, list) else key]
        except (LookupError, TypeError):
            return None
    return node


def position_in(items: list[Any], key: str | int) -> int:
    """The index that a key of a path stands for. Of two variables with one name, the last one counts."""
    if isinstance(key, int):
        return key
    return [index for index, item in enumerate(items) if item["name"] == key][-1]


def with_fields(body: Json, values: Mapping[FieldPath, JsonValue]) -> Json:
    """A copy with those fields set, or removed where the value is None."""
    body = dict(body)
    for path, value in values.items():
        _put(body, path, value)
    return body


def _put(node: Any, path: FieldPath, value: JsonValue) -> None:
    """Set or remove one field. A map that is left empty goes too, since setting the field may have made it."""
    key, rest = position_in(node, path[0]) if isinstance(node, list) else path[0], path[1:]
    if rest:
        node[key] = copy(node[key] if isinstance(key, int) else node.get(key, {}))
        _put(node[key], rest, value)
    else:
        node[key] = value
    if value is None and not node[key]:
        del node[key]


def cut_value(value: str) -> str:
    """Cut a ConfigMap's long value after a whole line. A digest of all of it follows, so that any change shows."""
    if len(value) <= LONGEST_KEPT_VALUE:
        return value
    digest = hashlib.sha256(value.encode(errors="replace")).hexdigest()[:16]
    return value[:LONGEST_KEPT_VALUE].rpartition("\n")[0] + CUT_MARK + digest


class ObjectRef(Frozen):
    cluster: str
    kind: str
    namespace: str
    name: str
    uid: str
    """Tells this object from a later one of the same name."""


@dataclass(frozen=True)
class KubeObject:
    cluster: str
    kind: str
    body: Json

    @classmethod
    def of(cls, found: "KubeObject") -> Self:
        return cls(found.cluster, found.kind, found.body)

    def __getitem__(self, path: FieldPath) -> Any:
        return dig(self.body, *path)

    @property
    def name(self) -> str:
        return str(self["metadata", "name"])

    @property
    def namespace(self) -> str:
        return str(self["metadata", "namespace"] or "")

    @property
    def uid(self) -> str:
        return str(self["metadata", "uid"])

    @property
    def ref(self) -> ObjectRef:
        return ObjectRef(cluster=self.cluster, kind=self.kind, namespace=self.namespace, name=self.name, uid=self.uid)

    @property
    def labels(self) -> dict[str, str]:
        return self["metadata", "labels"] or {}

    @property
    def annotations(self) -> dict[str, str]:
        return self["metadata", "annotations"] or {}

    @property
    def created_at(self) -> float:
        return epoch(self["metadata", "creationTimestamp"])

    @property
    def terminating(self) -> bool:
        return self["metadata", "deletionTimestamp"] is not None

    @property
    def owners(self) -> set[str]:
        return {owner["uid"] for owner in self["metadata", "ownerReferences"] or ()}

    @property
    def owner(self) -> str:
        """The name of the object that controls it, or ""."""
        owners = self["metadata", "ownerReferences"] or ()
        return str(next((owner["name"] for owner in owners if owner.get("controller")), ""))

    @property
    def is_a_run(self) -> bool:
        """Whether it is one of a CronJob's Jobs, which people know by the CronJob's name."""
        return self.kind == "Job" and bool(self.owner)

    def managers_of(self, *path: str) -> set[str]:
        """Who owns that field, or part of it, by `metadata.managedFields`."""
        keys = ("fieldsV1", *(f"f:{key}" for key in path))
        return {entry["manager"] for entry in self["metadata", "managedFields"] or () if dig(entry, *keys) is not None}

    def condition(self, name: str) -> Json:
        return next((entry for entry in self["status", "conditions"] or () if entry["type"] == name), {})


def epoch(timestamp: str) -> float:
    return datetime.fromisoformat(timestamp).timestamp()


def last_seen(event: KubeObject) -> float:
    """When an event last happened. Each generation of the Event API has its own field for this."""
    paths = [("series", "lastObservedTime"), ("lastTimestamp",), ("eventTime",), ("metadata", "creationTimestamp")]
    return epoch(next(filter(None, (event[path] for path in paths))))

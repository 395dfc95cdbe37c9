"""Writes fields, and then leaves them with the managers that had them.

Kubernetes gives each changed field to whoever changed it. Left with Muster, it would make the next server-side apply
conflict. Left with nobody, it would survive a release that drops it. No write can both change a field and give it away,
so the first notes the earlier owners on the object, and the second returns the fields to them.
"""

import logging
from collections.abc import Iterator

from pydantic import ValidationError

from bot.execution.run import read
from bot.model.base import Frozen, Json
from bot.model.errors import ClusterError, Conflict
from bot.model.kube import FIELD_MANAGER, TEMPLATE, KubeObject, dig
from bot.model.ports import Cluster

log = logging.getLogger(__name__)

OWNERS = "muster/owners"
GIVEN_UP = "muster/given-up"
"""Written only to move an object's resourceVersion."""
# The first write wakes a controller, whose status updates race with the second.
TRIES = 5

Field = tuple[str, ...]
"""A path in the notation of `fieldsV1`, such as ("f:spec", "f:replicas")."""
Manager = tuple[tuple[str, str], ...]
"""The keys of a `managedFields` entry that tell it from the others."""
Owners = dict[Manager, set[Field]]

_IDENTITY = ("manager", "operation", "apiVersion", "subresource")
_IN_TEMPLATE = tuple(f"f:{key}" for key in TEMPLATE)


class Borrowed(Frozen):
    """The value of the annotation `OWNERS`."""

    mark: str
    entries: list[Json]


def write(cluster: Cluster, live: KubeObject, body: Json, mark: str, *, adopt_template: bool = False) -> KubeObject:
    """Write `body` with a record of who loses fields by it. Follow it with `give_back`.

    With `adopt_template`, what the write adds to the pod template goes to whoever applies that template.
    """
    before = _rightful_owners(live)
    if before:
        after = _owners_after(cluster, live, body, before)
        lost = {manager: fields - after.get(manager, set()) for manager, fields in before.items()}
        if adopt_template and (heir := _applier_of_template(before)):
            ours = {field for manager, fields in after.items() if _is_muster(manager) for field in fields}
            lost[heir] |= _in_template(ours).difference(*before.values())
        if entries := [_entry(manager, fields) for manager, fields in lost.items() if fields]:
            record = Borrowed(mark=mark, entries=entries).model_dump_json()
            annotations = (body["metadata"].get("annotations") or {}) | {OWNERS: record}
            body = body | {"metadata": body["metadata"] | {"annotations": annotations}}
    return cluster.write(live, body)


def _owners_after(cluster: Cluster, live: KubeObject, body: Json, before: Owners) -> Owners:
    """Who would own what after the write. Only the API server knows how the lists of a pod template merge."""
    if live[TEMPLATE] != dig(body, *TEMPLATE):
        return _owners(_entries(cluster.write(live, body, dry_run=True)))

    def stays(field: Field) -> bool:
        path = [key.removeprefix("f:") for key in field]
        old, new = dig(live.body, *path), dig(body, *path)
        return old == new or isinstance(new, dict)

    return {manager: set(filter(stays, fields)) for manager, fields in before.items()}


def give_back(cluster: Cluster, seen: KubeObject) -> None:
    """Take Muster off the object's managers. It changes no spec, so any task may do it at any time."""
    live: KubeObject | None = seen
    for tries_left in reversed(range(TRIES)):
        if live is None or not any(entry["manager"] == FIELD_MANAGER for entry in _entries(live)):
            return
        try:
            cluster.write(live, _without_muster(live))
            return
        except Conflict:
            if not tries_left:
                raise
        except ClusterError as error:
            if not error.permanent:
                raise
            log.warning("%s %s: Muster stays the manager of what it changed: %s", seen.kind, seen.name, error)
            return
        live = read(cluster, seen.ref)


def borrowed_on(live: KubeObject) -> Borrowed | None:
    """The record of a write whose fields have not been given back, and never a copy from `kubectl rollout undo`."""
    if FIELD_MANAGER not in live.managers_of("metadata", "annotations", OWNERS):
        return None
    try:
        return Borrowed.model_validate_json(live.annotations.get(OWNERS, ""))
    except ValidationError:
        return None


def _without_muster(live: KubeObject) -> Json:
    times = {_manager(entry): {"time": entry["time"]} for entry in _entries(live) if "time" in entry}
    entries = [_entry(manager, fields) | times.get(manager, {}) for manager, fields in _rightful_owners(live).items()]
    annotations = {key: text for key, text in live.annotations.items() if key not in (OWNERS, GIVEN_UP)}
    # To the API server, an empty list means "no change", and this means "none".
    metadata = {"managedFields": entries or [{}], "annotations": annotations}
    return live.body | {"metadata": live.body["metadata"] | metadata}


def _rightful_owners(live: KubeObject) -> Owners:
    borrowed = borrowed_on(live)
    owners = _owners([*_entries(live), *(borrowed.entries if borrowed else ())])
    return {manager: fields for manager, fields in owners.items() if not _is_muster(manager)}


def _applier_of_template(owners: Owners) -> Manager | None:
    shares = {each: len(_in_template(fields)) for each, fields in owners.items() if ("operation", "Apply") in each}
    return max((manager for manager in shares if shares[manager]), key=shares.__getitem__, default=None)


def _in_template(fields: set[Field]) -> set[Field]:
    return {field for field in fields if field[: len(_IN_TEMPLATE)] == _IN_TEMPLATE}


def _is_muster(manager: Manager) -> bool:
    return ("manager", FIELD_MANAGER) in manager


def _entries(live: KubeObject) -> list[Json]:
    return live["metadata", "managedFields"] or []


def _manager(entry: Json) -> Manager:
    return tuple((key, entry[key]) for key in _IDENTITY if key in entry)


def _owners(entries: list[Json]) -> Owners:
    owners: Owners = {}
    for entry in entries:
        owners.setdefault(_manager(entry), set()).update(_fields(entry.get("fieldsV1") or {}))
    return owners


def _fields(tree: Json, above: Field = ()) -> Iterator[Field]:
    """List the owned fields of a `fieldsV1` tree: each leaf, and the parent of each key "."."""
    for key, below in tree.items():
        if below:
            yield from _fields(below, (*above, key))
        else:
            yield above if key == "." else (*above, key)


def _entry(manager: Manager, fields: set[Field]) -> Json:
    tree: Json = {}
    # Children first, so that a parent finds out whether it has any.
    for field in sorted(fields, reverse=True):
        node = tree
        for key in field:
            node = node.setdefault(key, {})
        if node:
            node["."] = {}
    return dict(manager) | {"fieldsType": "FieldsV1", "fieldsV1": tree}

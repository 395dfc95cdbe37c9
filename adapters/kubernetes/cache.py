"""Trimmed copies of a cluster's objects, which answer only while the watch behind them can be trusted."""

import threading
import time
import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pydantic_core import from_json, to_json

from bot.model.base import Json
from bot.model.change import Edit
from bot.model.kinds import CACHED_KINDS
from bot.model.kube import KubeObject, ObjectRef, cut_value, dig
from bot.model.ports import Clock
from bot.model.workload import NameLabels, name_labels

ALWAYS_DROPPED = (
    ("metadata", "managedFields"),
    ("metadata", "annotations", "kubectl.kubernetes.io/last-applied-configuration"),
    ("metadata", "resourceVersion"),
    ("apiVersion",),
    ("kind",),
)
# A watch that has not brought a version this long after a direct read saw it has stalled.
LONGEST_LAG_S = 3


class Copy(NamedTuple):
    """One object. It is kept packed, which takes a tenth of the memory, and no reader can change it."""

    namespace: str
    name: str
    version: int
    owner: str
    name_labels: NameLabels | None
    """None for a kind that is not named in sentences, and for an object that is being deleted."""
    packed: bytes
    settings: int
    """For a journaled kind, a hash of what people set. Most events leave it as it is."""
    last_written: str
    """For a journaled kind, the latest time in its `managedFields`."""

    @classmethod
    def of(cls, found: KubeObject) -> "Copy":
        """Trim the object in place, and pack it."""
        row, version = CACHED_KINDS[found.kind], int(found["metadata", "resourceVersion"])
        writers = _writers(found) if row.journaled or row.has_data else []
        for path in (*ALWAYS_DROPPED, *row.dropped):
            _drop(found.body, path)
        if row.has_data:
            found.body["metadata"]["managedFields"] = list(map(_of_data, writers))
            found.body["data"] = {key: cut_value(value) for key, value in (found["data",] or {}).items()}
        labels = name_labels(found) if row.named and not (found.terminating or found.is_a_run) else None
        packed = zlib.compress(to_json(found.body), 1)
        settings = hash(to_json([found["spec",], found["data",], found.annotations])) if row.journaled else 0
        last_written = max((entry.get("time", "") for entry in writers), default="")
        return cls(found.namespace, found.name, version, found.owner, labels, packed, settings, last_written)

    def unpacked(self) -> Json:
        body: Json = from_json(zlib.decompress(self.packed))
        body["metadata"]["resourceVersion"] = str(self.version)
        return body


def _writers(found: KubeObject) -> list[Json]:
    return [entry for entry in found["metadata", "managedFields"] or () if entry.get("subresource") != "status"]


def _of_data(entry: Json) -> Json:
    """An entry of `managedFields`, with only its manager, its time and its keys of `data`."""
    fields = {"f:data": keys} if (keys := dig(entry, "fieldsV1", "f:data")) else {}
    return {key: entry[key] for key in ("manager", "time") if key in entry} | {"fieldsV1": fields}


def _drop(node: Any, path: Sequence[str]) -> None:
    """Remove a field. A list on the way stands for each of its items."""
    if isinstance(node, list):
        for item in node:
            _drop(item, path)
    elif isinstance(node, dict) and path[0] in node:
        if len(path) == 1:
            del node[path[0]]
        else:
            _drop(node[path[0]], path[1:])


@dataclass
class Mirror:
    """The copies of one kind that one watch keeps, and how far that watch has come."""

    kind: str
    copies: dict[str, dict[str, Copy]]
    """By namespace and name. An object of any other namespace is not kept."""
    version: int = 0
    was_listed: bool = False
    trusted: tuple[float, float] = (0, 0)
    """From when and until when."""
    awaited: dict[tuple[str, int], float] = field(default_factory=dict)
    """The namespaces and versions that a direct call has seen and the watch has yet to bring, and since when."""


class WatchCache:
    """The `Cache` port. Watches write to it from one thread, and any thread reads."""

    def __init__(self, cluster: str) -> None:
        self._cluster, self._lock = cluster, threading.Lock()
        self._mirrors: dict[tuple[str, str], Mirror] = {}
        self.now: Clock = time.time
        self.answered: tuple[float, float] = (0, 0)
        """From when and until when the API server counts as answering. If it hangs, its watches just fall silent."""
        self.names_version = 0
        self.on_change: Callable[[], None] = lambda: None
        self.on_edit: Callable[[Edit], None] = lambda edit: None

    def find(
        self, kind: str, namespace: str, *, name: str = "", owner: str = "", fields: str = ""
    ) -> list[KubeObject] | None:
        with self._lock:
            here = self._current(kind, namespace)
            if here is None or fields != CACHED_KINDS[kind].fields:
                return None
            copies = [here[name]] if name in here else [] if name else list(here.values())
        owned = sorted(copy for copy in copies if copy.owner.startswith(owner))
        return [KubeObject(self._cluster, kind, copy.unpacked()) for copy in owned]

    def has(self, kind: str, namespace: str) -> bool:
        with self._lock:
            return self._watched(kind, namespace) is not None

    def names(self, kind: str, namespace: str) -> Mapping[str, NameLabels]:
        with self._lock:
            copies = self._mirrors[kind, namespace].copies[namespace].values()
            return {copy.name: copy.name_labels for copy in copies if copy.name_labels is not None}

    def fingerprint(self, ref: ObjectRef) -> bytes | None:
        with self._lock:
            if (mirror := self._watched(ref.kind, ref.namespace)) is None:
                return None
            return copy.packed if (copy := mirror.copies[ref.namespace].get(ref.name)) else b""

    @property
    def cluster_answers(self) -> bool:
        return self.answered[0] <= self.now() < self.answered[1]

    def _watched(self, kind: str, namespace: str) -> Mirror | None:
        mirror, now = self._mirrors.get((kind, namespace)), self.now()
        if not (mirror and mirror.trusted[0] <= now < mirror.trusted[1] and self.cluster_answers):
            return None
        return None if any(now > since + LONGEST_LAG_S for since in mirror.awaited.values()) else mirror

    def _current(self, kind: str, namespace: str) -> dict[str, Copy] | None:
        mirror = self._watched(kind, namespace)
        is_current = mirror and all(behind != namespace for behind, _ in mirror.awaited)
        return mirror.copies[namespace] if mirror and is_current else None

    def saw(self, seen: KubeObject, *, ahead: int = 0) -> None:
        """Note what a direct call returned, so that the cache answers with nothing older."""
        mirror, version = self._mirrors.get((seen.kind, seen.namespace)), str(seen["metadata", "resourceVersion"])
        if mirror and version.isdecimal() and not CACHED_KINDS[seen.kind].fields:
            with self._lock:
                if int(version) + ahead > mirror.version and (now := self.now()) < mirror.trusted[1]:
                    mirror.awaited.setdefault((seen.namespace, int(version) + ahead), now)

    def mirror(self, kind: str, namespaces: Iterable[str]) -> Mirror:
        """Start an empty mirror, which is not trusted yet."""
        mirror = Mirror(kind, {namespace: {} for namespace in namespaces})
        with self._lock:
            self._mirrors |= {(kind, namespace): mirror for namespace in mirror.copies}
        return mirror

    def copy_of(self, mirror: Mirror, found: KubeObject) -> Copy:
        """Copy an object for the mirror, and report it if it has been edited since the mirror's own copy."""
        writers, old = _writers(found), mirror.copies[found.namespace].get(found.name)
        new = Copy.of(found)
        if old is None or old.settings != new.settings:
            self._report(mirror, old, found, new.version, writers)
        return new

    def _report(
        self, mirror: Mirror, old: Copy | None, new: KubeObject | None, version: int, writers: Sequence[Json] = ()
    ) -> None:
        if mirror.was_listed and CACHED_KINDS[mirror.kind].journaled:
            before = KubeObject(self._cluster, mirror.kind, old.unpacked()) if old else None
            self.on_edit(Edit(before, new, (mirror.version, version), writers, old.last_written if old else ""))

    def replace(self, mirror: Mirror, copies: Iterable[Copy], version: int) -> None:
        listed: dict[str, dict[str, Copy]] = {namespace: {} for namespace in mirror.copies}
        for copy in copies:
            listed[copy.namespace][copy.name] = copy
        for namespace, earlier in mirror.copies.items():
            for name in earlier.keys() - listed[namespace].keys():
                self._report(mirror, earlier[name], None, version)
        with self._lock:
            mirror.copies, mirror.version, mirror.awaited, mirror.was_listed = listed, version, {}, True
            self.names_version += CACHED_KINDS[mirror.kind].named

    def apply(self, mirror: Mirror, event: str, body: Json) -> None:
        """Take one event of a watch. A bookmark only moves the version."""
        found, version = KubeObject(self._cluster, mirror.kind, body), int(dig(body, "metadata", "resourceVersion"))
        here = None if event == "BOOKMARK" else mirror.copies.get(found.namespace)
        new = self.copy_of(mirror, found) if here is not None and event != "DELETED" else None
        if here and event == "DELETED" and found.name in here:
            self._report(mirror, here[found.name], None, version)
        with self._lock:
            mirror.version = version
            mirror.awaited = {key: since for key, since in mirror.awaited.items() if key[1] > version}
            if here is None:
                return
            old = here.pop(found.name, None)
            if new:
                here[new.name] = new
            self.names_version += (old and old.name_labels) != (new and new.name_labels)
        self.on_change()

"""Stores the objects of one namespace, and the moment that its simulation has reached."""

import hashlib
import json
import math
import uuid
from collections import Counter, defaultdict, deque
from datetime import UTC, datetime
from typing import Any

from bot.model.base import Json
from bot.model.kinds import CACHED_KINDS
from bot.model.kube import epoch

STORED_KINDS = {
    "ConfigMap": "v1",
    "CronJob": "batch/v1",
    "EndpointSlice": "discovery.k8s.io/v1",
    "Ingress": "networking.k8s.io/v1",
    "Job": "batch/v1",
    "LimitRange": "v1",
    "NetworkPolicy": "networking.k8s.io/v1",
    "PersistentVolumeClaim": "v1",
    "Service": "v1",
}
"""These are kept as they are written, status and all. A Service also gets an EndpointSlice of its own."""
KINDS = {
    **STORED_KINDS,
    "ControllerRevision": "apps/v1",
    "DaemonSet": "apps/v1",
    "Deployment": "apps/v1",
    "Event": "v1",
    "HorizontalPodAutoscaler": "autoscaling/v2",
    "Pod": "v1",
    "PodDisruptionBudget": "policy/v1",
    "ReplicaSet": "apps/v1",
    "ResourceQuota": "v1",
    "StatefulSet": "apps/v1",
}
API_VERSIONS = KINDS | {"Node": "v1"}
CHANGES_KEPT = 500
NAME_ALPHABET = "bcdfghjklmnpqrstvwxz2456789"


class ApiError(Exception):
    """A request that the API server turns down, with the `Status` that it answers."""

    def __init__(self, code: int, reason: str, message: str, details: Json | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.status: Json = {
            "apiVersion": "v1",
            "kind": "Status",
            "status": "Failure",
            "code": code,
            "reason": reason,
            "message": message,
            "details": details or {},
        }


def bad_request(message: str) -> ApiError:
    return ApiError(400, "BadRequest", message)


def stamp(moment: float) -> str:
    return datetime.fromtimestamp(int(moment), UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def moment_of(timestamp: str) -> int:
    return int(epoch(timestamp))


def digest(value: object, length: int) -> str:
    """A stable stand-in for the random and hashed parts of Kubernetes names."""
    hashed = hashlib.sha256(json.dumps(value, sort_keys=True).encode()).digest()
    return "".join(NAME_ALPHABET[byte % len(NAME_ALPHABET)] for byte in hashed[:length])


def address_of(name: str, network: str) -> str:
    """A stable address within a network of two octets."""
    third, fourth, *_ = hashlib.sha256(name.encode()).digest()
    return f"{network}.{third}.{fourth or 1}"


def plural(kind: str) -> str:
    return CACHED_KINDS[kind].plural if kind in CACHED_KINDS else f"{kind.lower()}s"


def name_of(body: Json) -> str:
    return str(body["metadata"]["name"])


def created_at(body: Json) -> int:
    return moment_of(body["metadata"]["creationTimestamp"])


def is_terminating(body: Json) -> bool:
    return "deletionTimestamp" in body["metadata"]


def condition_of(body: Json, name: str) -> Json:
    return next((entry for entry in body["status"].get("conditions", ()) if entry["type"] == name), {})


def is_ready(pod: Json) -> bool:
    return condition_of(pod, "Ready").get("status") == "True" and not is_terminating(pod)


def without_empty(**fields: Any) -> Json:
    """Leave out empty fields, as the API does with a count of zero, so that readers have to cope with that."""
    return {key: value for key, value in fields.items() if value}


def reference(body: Json) -> Json:
    return {
        "apiVersion": body["apiVersion"],
        "kind": body["kind"],
        "name": name_of(body),
        "uid": body["metadata"]["uid"],
    }


class Namespace:
    def __init__(self, name: str) -> None:
        self.name = name
        self.now = 0.0
        self.next_wake = math.inf
        self.version = 0
        self._objects: defaultdict[str, dict[str, Json]] = defaultdict(dict)
        self._serials: Counter[str] = Counter()
        self._changes: deque[Json] = deque(maxlen=CHANGES_KEPT)

    def reached(self, moment: float) -> bool:
        """Whether that moment has come. If not, the controllers are run again when it does."""
        if moment > self.now:
            self.next_wake = min(self.next_wake, moment)
        return moment <= self.now

    def serial(self, series: str) -> int:
        self._serials[series] += 1
        return self._serials[series]

    def all(self, kind: str) -> list[Json]:
        """The objects of a kind, oldest first."""
        return list(self._objects[kind].values())

    def owned_by(self, owner: Json, kind: str) -> list[Json]:
        uid = owner["metadata"]["uid"]
        return [body for body in self.all(kind) if uid in owners_of(body)]

    def find(self, kind: str, name: str) -> Json | None:
        return self._objects[kind].get(name)

    def get(self, kind: str, name: str) -> Json:
        if (body := self.find(kind, name)) is None:
            raise ApiError(404, "NotFound", f'{plural(kind)} "{name}" not found', {"kind": plural(kind), "name": name})
        return body

    def add(self, kind: str, body: Json, owner: Json | None = None) -> Json:
        name = name_of(body)
        identity = f"{self.name}/{kind}/{name}"
        metadata = body["metadata"] | {
            "namespace": self.name,
            "uid": str(uuid.uuid5(uuid.NAMESPACE_URL, f"{identity}/{stamp(self.now)}/{self.serial(identity)}")),
            "creationTimestamp": stamp(self.now),
            "generation": 1,
        }
        if owner:
            metadata["ownerReferences"] = [reference(owner) | {"controller": True}]
        status = body.get("status", {}) if kind in STORED_KINDS else {}
        stored = self._objects[kind][name] = {"apiVersion": API_VERSIONS[kind], "kind": kind, "status": status}
        self.update(stored, **body | stored | {"metadata": metadata})
        return stored

    def update(self, body: Json, **sections: Any) -> None:
        """Replace top-level sections. The resource version moves only if something differs.

        Sections are replaced and never changed in place, so objects may share their parts.
        """
        if any(body.get(key) != value for key, value in sections.items()):
            change = "MODIFIED" if "metadata" in body else "ADDED"
            body.update(sections)
            self._next_version(change, body)

    def _next_version(self, change: str, body: Json) -> None:
        self.version += 1
        body["metadata"] = body["metadata"] | {"resourceVersion": str(self.version)}
        self._changes.append({"type": change, "object": dict(body)})

    def changes_since(self, version: int) -> list[Json]:
        """The events of a watch, of every kind."""
        if not 0 <= (missed := self.version - version) <= len(self._changes):
            raise ApiError(410, "Expired", f"too old resource version: {version}")
        return [self._changes[index] for index in range(-missed, 0)]

    def annotate(self, body: Json, annotations: dict[str, str]) -> None:
        metadata = body["metadata"]
        self.update(body, metadata=metadata | {"annotations": metadata.get("annotations", {}) | annotations})

    def resize(self, body: Json, replicas: int) -> None:
        if replicas != body["spec"]["replicas"]:
            metadata = body["metadata"] | {"generation": body["metadata"]["generation"] + 1}
            self.update(body, metadata=metadata, spec=body["spec"] | {"replicas": replicas})

    def remove(self, body: Json) -> None:
        self._next_version("DELETED", body)
        del self._objects[body["kind"]][name_of(body)]

    def delete(self, body: Json) -> None:
        """Remove an object, or start a pod's grace period."""
        if body["kind"] != "Pod":
            self.remove(body)
        elif not is_terminating(body):
            grace = body["spec"]["terminationGracePeriodSeconds"]
            deletion = {"deletionTimestamp": stamp(self.now + grace), "deletionGracePeriodSeconds": grace}
            self.update(body, metadata=body["metadata"] | deletion)
            self.record(body, "Normal", "Killing", f"Stopping container {body['spec']['containers'][0]['name']}")

    def record(self, about: Json, severity: str, reason: str, message: str, count: int = 0) -> None:
        """Record an event, or count one more of the same."""
        name = f"{name_of(about)}.{digest([about['metadata']['uid'], reason, message], 16)}"
        event = self.find("Event", name) or self.add("Event", {"metadata": {"name": name}, "count": 0})
        self.update(
            event,
            involvedObject=reference(about) | {"namespace": self.name},
            type=severity,
            reason=reason,
            message=message,
            count=count or event["count"] + 1,
            firstTimestamp=event["metadata"]["creationTimestamp"],
            lastTimestamp=stamp(self.now),
        )

    def condition(self, body: Json, name: str, status: bool | str, reason: str = "", message: str = "") -> Json:
        """A condition for the next status of `body`, which keeps its transition time while its status stays."""
        old = condition_of(body, name)
        since = old["lastTransitionTime"] if old.get("status") == str(status) else stamp(self.now)
        return without_empty(type=name, status=str(status), reason=reason, message=message, lastTransitionTime=since)


def owners_of(body: Json) -> list[str]:
    return [owner["uid"] for owner in body["metadata"].get("ownerReferences", ())]

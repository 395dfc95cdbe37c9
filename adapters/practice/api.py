"""The verbs of the Kubernetes API, on the simulated namespaces."""

import re
import threading
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import partial

from adapters.practice import selectors
from adapters.practice.admission import admit, invalid, merge
from adapters.practice.controllers import Simulation, check_eviction, quota_objection
from adapters.practice.kubelet import START_S
from adapters.practice.namespace import (
    API_VERSIONS,
    KINDS,
    STORED_KINDS,
    ApiError,
    Namespace,
    bad_request,
    name_of,
    plural,
    stamp,
)
from adapters.practice.nodes import Nodes, Outage, cuts_off_until
from bot.model.base import Json
from bot.model.kube import dig

PATH = re.compile(r"/apis?/(?P<version>.+?)/namespaces/([^/]+)/(?P<plural>[^/]+)(?:/([^/]+))?(?:/([^/]+))?")
NODE_PATH = re.compile(r"/api/v1/nodes(?:/([^/]+))?")
KIND_AT = {(version, plural(kind)): kind for kind, version in KINDS.items()}
SUCCESS = {"apiVersion": "v1", "kind": "Status", "status": "Success"}
REVIEW_PATH = "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews"


@dataclass(frozen=True)
class Call:
    method: str
    kind: str
    namespace: str
    name: str = ""
    subresource: str = ""
    query: dict[str, list[str]] = field(default_factory=dict)
    body: Json = field(default_factory=dict)

    @classmethod
    def at(cls, method: str, path: str, query: dict[str, list[str]], body: Json) -> "Call":
        if node := NODE_PATH.fullmatch(path):
            return cls(method, "Node", "", node[1] or "", "", query, body)
        if path == "/api/v1/pods":
            raise ApiError(403, "Forbidden", "pods is forbidden: cannot list them at the cluster scope")
        found = PATH.fullmatch(path)
        if not found or (found["version"], found["plural"]) not in KIND_AT:
            raise ApiError(404, "NotFound", "the server could not find the requested resource")
        version, namespace, resource, name, subresource = found.groups(default="")
        return cls(method, KIND_AT[version, resource], namespace, name, subresource, query, body)

    def option(self, name: str) -> str:
        return self.query.get(name, [""])[0]

    @property
    def delete_options(self) -> Json:
        return self.body.get("deleteOptions", {}) if self.subresource == "eviction" else self.body

    @property
    def dry_run(self) -> bool:
        return bool(self.option("dryRun") or self.delete_options.get("dryRun"))


class Api:
    # On the class, so that an instance can be pickled.
    _lock = threading.RLock()
    _changed = defaultdict[str, threading.Condition](partial(threading.Condition, _lock))
    """By namespace."""

    def __init__(self, images: Collection[str]) -> None:
        """Only `images` can be pulled."""
        self._images = images
        self.nodes = Nodes()
        self._simulations: dict[str, Simulation] = {}

    def answer(self, call: Call, now: float) -> Json | str:
        with self._lock:
            simulation = self._simulation(call.namespace)
            version = simulation.namespace.version
            if self.nodes.zones:
                self._simulation("").advance(now)
            simulation.advance(now)
            try:
                if self.nodes.zones and call.method != "GET" and call.kind in ("Node", "Pod") and not call.dry_run:
                    return self._affect_nodes(simulation, call, now)
                return _route(simulation, call)
            finally:
                if simulation.namespace.version != version:
                    self._changed[call.namespace].notify_all()

    def watch(self, call: Call, version: int, now: float, wait_s: float = 0) -> tuple[list[Json], int]:
        """The events after `version`, and the version that they lead to. With none, wait a little for a change."""
        with self._lock:
            simulation = self._simulation(call.namespace)
            if simulation.has_work(now):
                simulation.advance(now)
            namespace = simulation.namespace
            if namespace.version == version and wait_s:
                self._changed[call.namespace].wait(min(wait_s, namespace.next_wake - now))
            events = [event for event in namespace.changes_since(version) if event["object"]["kind"] == call.kind]
            fields = selectors.parse_fields(call.kind, call.option("fieldSelector")) if events else []
            return [event for event in events if selectors.matches_fields(fields, event["object"])], namespace.version

    def _affect_nodes(self, simulation: Simulation, call: Call, now: float) -> Json | str:
        """Make a write that other namespaces may feel: to a node, or to a pod that cuts one off."""
        for each in self._simulations.values():
            each.advance(now)
        answer, outages = _route(simulation, call), self.nodes.outages
        pod = simulation.namespace.find("Pod", call.name or name_of(call.body))
        if pod and (end := cuts_off_until(pod)):
            uid = pod["metadata"]["uid"]
            if not call.name and pod["spec"]["containers"][0]["image"] in self._images:
                outages[uid] = Outage(pod["spec"]["nodeName"], int(now) + START_S, end)
            elif call.method == "DELETE" and uid in outages and now < outages[uid].start:
                del outages[uid]
        for each in self._simulations.values():
            each.wake()
        return answer

    def _simulation(self, namespace: str) -> Simulation:
        if not (namespace or self.nodes.zones):
            raise ApiError(404, "NotFound", "the server could not find the requested resource")
        if namespace not in self._simulations:
            self._simulations[namespace] = Simulation(namespace, self._images, self.nodes)
        return self._simulations[namespace]


def discovery(path: str, has_nodes: bool) -> Json | None:
    """The list of API groups, or of one version's resources, if `path` asks for one."""
    if path == "/apis":
        versions = sorted({version for version in KINDS.values() if "/" in version})
        return {"kind": "APIGroupList", "groups": [{"versions": [{"groupVersion": each}]} for each in versions]}
    resources = [{"name": name} for version, name in KIND_AT if path in (f"/api/{version}", f"/apis/{version}")]
    resources += [{"name": "nodes"}] if has_nodes and path == "/api/v1" else []
    return {"kind": "APIResourceList", "resources": resources} if resources else None


def _route(simulation: Simulation, call: Call) -> Json | str:
    namespace = simulation.namespace
    match call.method, call.kind, call.subresource:
        case "GET", _, "":
            return dict(namespace.get(call.kind, call.name)) if call.name else _list(namespace, call)
        case "POST", _, "" if not call.name:
            return _create(namespace, call)
        case ("PATCH", _, "") | ("PATCH", "Pod", "ephemeralcontainers"):
            return _patch(namespace, call)
        case ("DELETE", _, "") | ("POST", "Pod", "eviction"):
            return _delete(namespace, call)
        case "GET", "Pod", "log":
            return _log(simulation, call)
        case "GET", "Pod", "exec":
            return _execute(simulation, call)
    raise ApiError(405, "MethodNotAllowed", "the practice cluster does not offer this")


def _list(namespace: Namespace, call: Call) -> Json:
    labels = selectors.parse_labels(call.option("labelSelector"))
    fields = selectors.parse_fields(call.kind, call.option("fieldSelector"))
    items = [
        {key: value for key, value in body.items() if key not in ("apiVersion", "kind")}
        for body in sorted(namespace.all(call.kind), key=name_of)
        if selectors.matches_labels(labels, body) and selectors.matches_fields(fields, body)
    ]
    metadata = {"resourceVersion": str(namespace.version)}
    items = [item for item in items if name_of(item) > call.option("continue")]
    if 0 < (limit := int(call.option("limit") or 0)) < len(items):
        items = items[:limit]
        metadata["continue"] = name_of(items[-1])
    return {"apiVersion": API_VERSIONS[call.kind], "kind": f"{call.kind}List", "metadata": metadata, "items": items}


def _create(namespace: Namespace, call: Call) -> Json:
    body = call.body if call.kind == "Event" else admit(call.kind, call.body)
    subject = f'{plural(call.kind)} "{name_of(body)}"'
    if call.kind == "Pod" and (objection := quota_objection(namespace)):
        raise ApiError(403, "Forbidden", f"{subject} is forbidden: {objection}")
    if namespace.find(call.kind, name_of(body)):
        raise ApiError(409, "AlreadyExists", f"{subject} already exists")
    return body if call.dry_run else dict(namespace.add(call.kind, body))


def _patch(namespace: Namespace, call: Call) -> Json:
    old = namespace.get(call.kind, call.name)
    _check_preconditions(old, call.body.get("metadata", {}))
    new = admit(call.kind, merge(old, _writable_part(call)), old)
    if call.kind == "Pod" and not call.subresource and new["spec"] != old["spec"]:
        raise invalid("Pod", old, "spec: Forbidden: pod updates may not change these fields")
    reannotated = new["metadata"].get("annotations") != old["metadata"].get("annotations")
    if new.get("spec") != old.get("spec") or (call.kind == "Deployment" and reannotated):
        new["metadata"] = new["metadata"] | {"generation": old["metadata"]["generation"] + 1}
    if call.dry_run:
        return new
    namespace.update(old, **new)
    return dict(old)


def _writable_part(call: Call) -> Json:
    spec, metadata = call.body.get("spec", {}), call.body.get("metadata", {})
    if call.subresource:
        return {"spec": {key: spec[key] for key in spec.keys() & {"ephemeralContainers"}}}
    sections = call.body if call.kind in STORED_KINDS else {"spec": spec}
    return sections | {"metadata": {key: metadata[key] for key in metadata.keys() & {"labels", "annotations"}}}


def _delete(namespace: Namespace, call: Call) -> Json:
    body = namespace.get(call.kind, call.name)
    if call.subresource == "eviction":
        check_eviction(namespace, body)
    _check_preconditions(body, call.delete_options.get("preconditions", {}))
    if not call.dry_run:
        namespace.delete(body)
    return SUCCESS


def _check_preconditions(body: Json, expected: Json) -> None:
    if any(expected.get(key) not in (None, dig(body, "metadata", key)) for key in ("uid", "resourceVersion")):
        subject = f'{plural(body["kind"])} "{name_of(body)}"'
        raise ApiError(409, "Conflict", f"Operation cannot be fulfilled on {subject}: the object has been modified")


def _log(simulation: Simulation, call: Call) -> str:
    pod = simulation.namespace.get("Pod", call.name)
    previous, since = call.option("previous").lower() == "true", call.option("sinceSeconds")
    if since and not since.isdecimal():
        raise bad_request("sinceSeconds must be a whole number")
    after = simulation.namespace.now - int(since) if since else 0
    timed = simulation.kubelet.log(pod, call.option("container"), previous=previous, after=after)
    stamped = call.option("timestamps").lower() == "true"
    lines = [f"{stamp(moment)} {line}" if stamped else line for moment, line in timed]
    tail = call.option("tailLines") or str(len(lines))
    if not tail.isdecimal():
        raise bad_request("tailLines must be a whole number")
    return "".join(f"{line}\n" for line in lines[max(0, len(lines) - int(tail)) :])


def _execute(simulation: Simulation, call: Call) -> Json:
    pod = simulation.namespace.get("Pod", call.name)
    code = simulation.kubelet.execute(pod, call.option("container"), call.query.get("command", []))
    message = f"command terminated with non-zero exit code: exit code {code}"
    return ApiError(500, "NonZeroExitCode", message).status if code else SUCCESS


Right = tuple[str, str, str]
"""A namespace, a verb, and a resource as a Role writes it."""


def review_access(review: Json, withheld: Collection[Right], has_nodes: bool) -> Json:
    """Answer an access review. The one user has every right in each namespace, and beyond them only on nodes.

    A `withheld` right is reported as missing, and no call but a watch is refused for it.
    """
    namespace, verb, *resource = (
        str(dig(review, "spec", "resourceAttributes", key) or "")
        for key in ("namespace", "verb", "resource", "subresource")
    )
    right = (namespace, verb, "/".join(filter(None, resource)))
    is_granted = bool(namespace) or (has_nodes and right[2] == "nodes")
    return review | {"status": {"allowed": is_granted and right not in withheld}}

"""The `Cluster` port on the official client. Objects stay plain JSON, so fields that it does not know survive."""

import json
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

import urllib3
import websocket
import yaml
from kubernetes import client, config
from kubernetes.stream import ws_client

from bot.model.base import Json
from bot.model.errors import ClusterError, Conflict, SetupError
from bot.model.kube import KubeObject, dig

# Together well under a lease, so that a hung API server cannot keep a task from its next worker.
CONNECT_TIMEOUT_S = 2
READ_TIMEOUT_S = 5
MAX_LOG_BYTES = 1_000_000
UNREADABLE = "the API server's answer could not be read"

RESOURCES = {
    "ControllerRevision": ("apis/apps/v1", "controllerrevisions"),
    "DaemonSet": ("apis/apps/v1", "daemonsets"),
    "Deployment": ("apis/apps/v1", "deployments"),
    "EndpointSlice": ("apis/discovery.k8s.io/v1", "endpointslices"),
    "Event": ("api/v1", "events"),
    "HorizontalPodAutoscaler": ("apis/autoscaling/v2", "horizontalpodautoscalers"),
    "Namespace": ("api/v1", "namespaces"),
    "Node": ("api/v1", "nodes"),
    "PersistentVolumeClaim": ("api/v1", "persistentvolumeclaims"),
    "Pod": ("api/v1", "pods"),
    "PodDisruptionBudget": ("apis/policy/v1", "poddisruptionbudgets"),
    "ReplicaSet": ("apis/apps/v1", "replicasets"),
    "ResourceQuota": ("api/v1", "resourcequotas"),
    "Service": ("api/v1", "services"),
    "StatefulSet": ("apis/apps/v1", "statefulsets"),
    "ChaosBlade": ("apis/chaosblade.io/v1alpha1", "chaosblades"),
    "DNSChaos": ("apis/chaos-mesh.org/v1alpha1", "dnschaos"),
    "NetworkChaos": ("apis/chaos-mesh.org/v1alpha1", "networkchaos"),
    "StressChaos": ("apis/chaos-mesh.org/v1alpha1", "stresschaos"),
}

# The client opens its WebSockets with no timeout of their own.
websocket.setdefaulttimeout(READ_TIMEOUT_S)

Transport = Callable[[str, str, Mapping[str, object], Json | None], tuple[int, bytes]]
"""From a method, path, query and body to a status and a reply. It fails as urllib3 does."""


class NotFound(ClusterError):
    pass


class KubernetesCluster:
    def __init__(
        self, name: str, kubeconfig: Path | None, context: str | None, transport: Transport | None = None
    ) -> None:
        """Without a kubeconfig, use the pod's service account. A `transport` stands in for the network."""
        self._name, self._transport = name, transport
        if transport:
            return
        settings = client.Configuration()
        try:
            if kubeconfig is None:
                config.load_incluster_config(client_configuration=settings)
            else:
                config.load_kube_config(
                    str(kubeconfig), _context_in(kubeconfig, context), settings, persist_config=False
                )
        except (
            config.ConfigException,
            yaml.YAMLError,
            OSError,
            AttributeError,
            KeyError,
            TypeError,
            ValueError,
        ) as error:
            source = kubeconfig or "no kubeconfig is set, and the in-cluster credentials"
            # A YAML error quotes the file, which holds credentials.
            cause = "it is not valid YAML" if isinstance(error, yaml.YAMLError) else error
            raise SetupError(f"{source} cannot be loaded: {cause}") from error
        # A retry belongs to the caller, who reads the object again first.
        settings.retries = False
        settings.client_go_retries = False
        settings.connection_pool_maxsize = 16
        self._api = client.ApiClient(settings)

    def get(self, kind: str, namespace: str, name: str) -> KubeObject | None:
        try:
            return self._object(kind, _parsed(self._call("GET", _path(kind, namespace, name))))
        except NotFound:
            return None

    def find(self, kind: str, namespace: str, *, labels: str = "", fields: str = "") -> list[KubeObject]:
        listed = _parsed(self._call("GET", _path(kind, namespace), {"labelSelector": labels, "fieldSelector": fields}))
        # An answer with no list in it must not pass for an empty one.
        if "items" not in listed or not isinstance(listed["items"] or [], list):
            raise ClusterError(UNREADABLE)
        return [self._object(kind, body) for body in listed["items"] or ()]

    def write(self, seen: KubeObject, wanted: Json, *, subresource: str = "", dry_run: bool = False) -> KubeObject:
        patch = _merge_patch(seen.body, wanted)
        patch.setdefault("metadata", {})["resourceVersion"] = seen["metadata", "resourceVersion"]
        path = _path(seen.kind, seen.namespace, seen.name, subresource)
        query = {"fieldManager": "muster", "dryRun": "All" if dry_run else ""}
        written = self._call("PATCH", path, query, patch, "application/merge-patch+json")
        return self._object(seen.kind, _parsed(written))

    def create(self, kind: str, namespace: str, body: Json, *, dry_run: bool = False) -> None:
        # Otherwise a mistyped field of a skill is dropped, and another fault runs than the one that it describes.
        query = {"fieldManager": "muster", "fieldValidation": "Strict", "dryRun": "All" if dry_run else ""}
        self._call("POST", _path(kind, namespace), query, body)

    def delete(self, seen: KubeObject, *, dry_run: bool = False) -> None:
        options = {"preconditions": {"uid": seen.uid}, "propagationPolicy": "Background"}
        # With a body, the API server reads dryRun only there.
        dry = {"dryRun": ["All"]} if dry_run else {}
        with suppress(NotFound):
            self._call("DELETE", _path(seen.kind, seen.namespace, seen.name), body=options | dry)

    def evict(self, seen: KubeObject, *, dry_run: bool = False) -> None:
        eviction = {
            "apiVersion": "policy/v1",
            "kind": "Eviction",
            "metadata": {"name": seen.name, "namespace": seen.namespace},
            "deleteOptions": {
                "preconditions": {"uid": seen.uid, "resourceVersion": seen["metadata", "resourceVersion"]},
                "dryRun": ["All"] if dry_run else [],
            },
        }
        self._call("POST", _path("Pod", seen.namespace, seen.name, "eviction"), body=eviction)

    def logs(self, pod: KubeObject, container: str, *, lines: int | None = None, previous: bool = False) -> str:
        query = {"container": container, "tailLines": lines, "previous": previous, "limitBytes": MAX_LOG_BYTES}
        return self._call("GET", _path("Pod", pod.namespace, pod.name, "log"), query).decode(errors="replace")

    def run(self, pod: KubeObject, container: str, command: Sequence[str]) -> None:
        query = {"container": container, "command": list(command), "stdout": True, "stderr": True}
        path = _path("Pod", pod.namespace, pod.name, "exec")
        status = _parsed(self._call("GET", path, query) if self._transport else self._exec(pod, path, query))
        if status.get("status") != "Success":
            raise ClusterError(f"exec in {pod.name} failed: {status.get('message', 'no answer in time')}")

    def user(self) -> str:
        try:
            review = self._review("authentication.k8s.io", "SelfSubjectReview", {})
        except ClusterError as error:
            if not error.permanent:
                raise
            return ""  # before Kubernetes 1.28, or behind a proxy that does not pass it on
        return str(dig(review, "status", "userInfo", "username") or "")

    def allows(self, verb: str, group: str, resource: str, namespace: str) -> bool:
        plural, _, subresource = resource.partition("/")
        asked = {"verb": verb, "group": group, "resource": plural, "subresource": subresource, "namespace": namespace}
        review = self._review(
            "authorization.k8s.io", "SelfSubjectAccessReview", {"spec": {"resourceAttributes": asked}}
        )
        if not isinstance(allowed := dig(review, "status", "allowed"), bool):
            raise ClusterError(UNREADABLE)
        return allowed

    def serves(self, group: str, resource: str) -> bool:
        (api,) = (api for api, plural in RESOURCES.values() if plural == resource and group in api)
        try:
            listed = _parsed(self._call("GET", f"/{api}"))
        except NotFound:
            return False
        return any(dig(offered, "name") == resource for offered in listed.get("resources") or ())

    def _review(self, group: str, kind: str, fields: Json) -> Json:
        body = {"apiVersion": f"{group}/v1", "kind": kind, **fields}
        return _parsed(self._call("POST", f"/apis/{group}/v1/{kind.lower()}s", body=body))

    def _object(self, kind: str, body: Any) -> KubeObject:
        if not isinstance(dig(body, "metadata", "name"), str):
            raise ClusterError(UNREADABLE)
        return KubeObject(self._name, kind, body)

    def _exec(self, pod: KubeObject, path: str, query: Mapping[str, object]) -> bytes:
        _, url, headers, _, _ = self._request("GET", path, query)
        # `kubernetes.stream.stream` would swap the shared client's transport under the other threads.
        try:
            session = ws_client.websocket_call(
                self._api.configuration, "GET", url, headers=headers, _preload_content=False
            )
            try:
                session.run_forever(timeout=READ_TIMEOUT_S)
                status: str | bytes = session.read_channel(ws_client.ERROR_CHANNEL) or "{}"
            finally:
                session.close()
        except client.ApiException as error:
            raise ClusterError(f"exec in {pod.name} failed: {str(error.reason).split(' -+-+- ')[0]}") from error
        except (websocket.WebSocketException, OSError) as error:
            raise ClusterError(f"exec in {pod.name} failed: {error}") from error
        return status.encode() if isinstance(status, str) else status

    def _request(
        self, method: str, path: str, query: Mapping[str, object], body: Json | None = None, content_type: str = ""
    ) -> Any:
        return self._api.param_serialize(
            method,
            path,
            query_params=[(key, value) for key, value in query.items() if value],
            header_params={"Content-Type": content_type} if body else {},
            body=body,
            auth_settings=["BearerToken"],
            collection_formats={"command": "multi"},
        )

    def _call(
        self,
        method: str,
        path: str,
        query: Mapping[str, object] | None = None,
        body: Json | None = None,
        content_type: str = "application/json",
    ) -> bytes:
        try:
            if self._transport:
                code, data = self._transport(method, path, query or {}, body)
            else:
                _, url, headers, sent, _ = self._request(method, path, query or {}, body, content_type)
                timeout = (CONNECT_TIMEOUT_S, READ_TIMEOUT_S)
                response = self._api.call_api(method, url, headers, sent, _request_timeout=timeout)
                code, data = response.status, response.read()
        except urllib3.exceptions.NewConnectionError as error:
            raise ClusterError("no connection to the API server") from error
        except urllib3.exceptions.TimeoutError as error:
            raise ClusterError("the API server did not answer in time") from error
        except urllib3.exceptions.HTTPError as error:
            raise ClusterError(f"the connection to the API server broke ({type(error).__name__})") from error
        except client.ApiException as error:
            raise ClusterError(" ".join(str(error.reason).split())) from error
        if code >= 300:
            raise _error(code, data)
        return data


def _context_in(kubeconfig: Path, context: str | None) -> str:
    """Never the current context: that is whatever someone last switched to, and could make "staging" mean prod."""
    names = [entry["name"] for entry in dig(yaml.safe_load(kubeconfig.read_bytes()), "contexts") or ()]
    if not names:
        raise ValueError("it has no context")
    if context is None and len(names) == 1:
        return str(names[0])
    if context not in names:
        raise SetupError(f"set `context` to one of those in {kubeconfig}: {', '.join(names)}")
    return str(context)


def _path(kind: str, namespace: str, *rest: str) -> str:
    group, plural = RESOURCES[kind]
    parts = (*(("namespaces", namespace) if namespace else ()), plural, *filter(None, rest))
    return f"/{group}/" + "/".join(quote(part, safe="") for part in parts)


def _merge_patch(old: Json, new: Json) -> Json:
    """The RFC 7386 patch from `old` to `new`."""
    patch: Json = dict.fromkeys(old.keys() - new.keys())
    for key, value in new.items():
        if value != old.get(key):
            both_objects = isinstance(value, dict) and isinstance(old.get(key), dict)
            patch[key] = _merge_patch(old[key], value) if both_objects else value
    return patch


def _parsed(data: bytes) -> Json:
    """A proxy may cut an answer short, or give a page of its own with the status 200."""
    try:
        answer = json.loads(data)
    except ValueError:
        answer = None
    if not isinstance(answer, dict):
        raise ClusterError(UNREADABLE)
    return answer


def _error(code: int, data: bytes) -> ClusterError:
    try:
        status = json.loads(data)
    except ValueError:  # a proxy in front of the API server answers in HTML
        status = None
    message = dig(status, "message") or f"HTTP {code}"
    if code == 404:
        return NotFound(message, permanent=True)
    if code == 409:
        return Conflict(message)
    # An eviction that a budget forbids comes as a 429 too, and must not go through later by surprise.
    by_budget = dig(status, "details", "causes", 0, "reason") == "DisruptionBudget"
    return ClusterError(message, permanent=by_budget or code in (400, 403, 405, 413, 415, 422))

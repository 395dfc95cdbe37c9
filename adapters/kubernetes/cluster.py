"""The `Cluster` port on the Kubernetes API. Objects stay plain JSON, so fields that no client knows survive."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AsyncExitStack, aclosing, suppress
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

import urllib3

from adapters.kubernetes.cache import WatchCache
from adapters.kubernetes.connection import Connection
from adapters.kubernetes.replies import UNREADABLE, NotFound, Reply, Unexplained404, json_in, parsed, refusal
from adapters.kubernetes.streams import HttpStreams
from adapters.kubernetes.watching import Watcher
from bot.model.base import Json
from bot.model.errors import ClusterError
from bot.model.kinds import CACHED_KINDS, WORKLOAD_KINDS
from bot.model.kube import FIELD_MANAGER, KubeObject, dig
from bot.model.ports import Streams

PAGE_SIZE = 500
# A read waits out a Retry-After up to this, once. After a longer one, and for a write, the caller comes back.
LONGEST_PAUSE_S = 3

RESOURCES = {
    **{
        name: (f"{'apis' if kind.group else 'api'}/{kind.api_version}", kind.plural)
        for name, kind in CACHED_KINDS.items()
    },
    "ControllerRevision": ("apis/apps/v1", "controllerrevisions"),
    "LimitRange": ("api/v1", "limitranges"),
    "Namespace": ("api/v1", "namespaces"),
    "IngressClass": ("apis/networking.k8s.io/v1", "ingressclasses"),
    "PersistentVolume": ("api/v1", "persistentvolumes"),
    "StorageClass": ("apis/storage.k8s.io/v1", "storageclasses"),
    "PodMetrics": ("apis/metrics.k8s.io/v1beta1", "pods"),
    "ReplicaSet": ("apis/apps/v1", "replicasets"),
    "SelfSubjectAccessReview": ("apis/authorization.k8s.io/v1", "selfsubjectaccessreviews"),
    "SelfSubjectReview": ("apis/authentication.k8s.io/v1", "selfsubjectreviews"),
    "ChaosBlade": ("apis/chaosblade.io/v1alpha1", "chaosblades"),
    "DNSChaos": ("apis/chaos-mesh.org/v1alpha1", "dnschaos"),
    "NetworkChaos": ("apis/chaos-mesh.org/v1alpha1", "networkchaos"),
    "StressChaos": ("apis/chaos-mesh.org/v1alpha1", "stresschaos"),
}

Transport = Callable[[str, str, Mapping[str, object], Json | None], Reply | tuple[int, bytes]]
"""From a method, path, query and body to a status and a reply. It fails as urllib3 does."""


class _Address(NamedTuple):
    kind: str
    namespace: str = ""
    name: str = ""
    subresource: str = ""

    @classmethod
    def of(cls, seen: KubeObject, subresource: str = "") -> "_Address":
        return cls(seen.kind, seen.namespace, seen.name, subresource)

    @property
    def path(self) -> str:
        api, plural = RESOURCES[self.kind]
        parts = (*(("namespaces", self.namespace) if self.namespace else ()), plural, self.name, self.subresource)
        return f"/{api}/" + "/".join(quote(part, safe="") for part in parts if part)


class KubernetesCluster:
    def __init__(
        self, name: str, kubeconfig: Path | None, context: str | None, transport: Transport | None = None
    ) -> None:
        """Without a kubeconfig, use the pod's service account. A `transport` stands in for the network."""
        self._name = name
        self._transport: Transport = transport or Connection(kubeconfig, context)
        self.cache = WatchCache(name)

    def get(self, kind: str, namespace: str, name: str) -> KubeObject | None:
        try:
            return self._object(kind, parsed(self._call("GET", _Address(kind, namespace, name))))
        except NotFound:
            return None

    def find(self, kind: str, namespace: str, *, labels: str = "", fields: str = "") -> list[KubeObject]:
        try:
            pages = self.pages(kind, namespace, {"labelSelector": labels, "fieldSelector": fields})
            return [found for page, _ in pages for found in page]
        except NotFound:
            if kind in WORKLOAD_KINDS and WORKLOAD_KINDS[kind].add_on:
                return []  # a cluster without the add-on has no such workloads
            raise

    def pages(self, kind: str, namespace: str, query: Json) -> Iterator[tuple[list[KubeObject], str]]:
        """Each page of a list, with the list's version."""
        query = {"limit": PAGE_SIZE} | query
        while True:
            page = parsed(self._call("GET", _Address(kind, namespace), query))
            # An answer with no list in it must not pass for an empty one.
            if "items" not in page or not isinstance(page["items"] or [], list):
                raise ClusterError(UNREADABLE)
            yield [self._object(kind, body) for body in page["items"] or ()], dig(page, "metadata", "resourceVersion")
            if not (rest := dig(page, "metadata", "continue")):
                return
            if rest == query.get("continue"):  # a gateway has dropped the query
                raise ClusterError(UNREADABLE)
            query = query | {"continue": rest}

    def path(self, kind: str, namespace: str) -> str:
        return _Address(kind, namespace).path

    async def watch(self, namespaces: Sequence[str], streams: Streams | None = None) -> None:
        async with AsyncExitStack() as stack:
            if streams is None:
                assert isinstance(self._transport, Connection)
                streams = await stack.enter_async_context(aclosing(HttpStreams(self._transport)))
            await Watcher(self._name, self, self.cache, streams, namespaces).run()

    def write(self, seen: KubeObject, wanted: Json, *, subresource: str = "", dry_run: bool = False) -> KubeObject:
        patch = _merge_patch(seen.body, wanted)
        patch.setdefault("metadata", {})["resourceVersion"] = seen["metadata", "resourceVersion"]
        query = {"fieldManager": FIELD_MANAGER, "dryRun": "All" if dry_run else ""}
        return self._object(seen.kind, parsed(self._call("PATCH", _Address.of(seen, subresource), query, patch)))

    def create(self, kind: str, namespace: str, body: Json, *, dry_run: bool = False) -> None:
        # Otherwise a mistyped field of a skill is dropped, and another fault runs than the one that it describes.
        query = {"fieldManager": FIELD_MANAGER, "fieldValidation": "Strict", "dryRun": "All" if dry_run else ""}
        self._object(kind, parsed(self._call("POST", _Address(kind, namespace), query, body)))

    def delete(self, seen: KubeObject, *, dry_run: bool = False) -> None:
        options = {"preconditions": {"uid": seen.uid}, "propagationPolicy": "Background"}
        # With a body, the API server reads dryRun only there.
        dry = {"dryRun": ["All"]} if dry_run else {}
        with suppress(NotFound):
            parsed(self._call("DELETE", _Address.of(seen), body=options | dry))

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
        parsed(self._call("POST", _Address.of(seen, "eviction"), body=eviction))
        self.cache.saw(seen, ahead=not (dry_run or seen.terminating))

    def logs(
        self,
        pod: KubeObject,
        container: str,
        *,
        lines: int | None = None,
        previous: bool = False,
        since_s: int | None = None,
        timestamps: bool = False,
    ) -> str:
        query = {"container": container, "tailLines": lines, "previous": previous, "sinceSeconds": since_s}
        query["timestamps"] = timestamps
        return self._call("GET", _Address.of(pod, "log"), query).decode(errors="replace")

    def run(self, pod: KubeObject, container: str, command: Sequence[str]) -> None:
        query = {"container": container, "command": list(command), "stdout": True, "stderr": True}
        try:
            status = json_in(self._call("GET", _Address.of(pod, "exec"), query))
        except ClusterError as error:
            raise ClusterError(f"exec in {pod.name} failed: {error}", retry_after=error.retry_after) from error
        if dig(status, "status") != "Success":
            raise ClusterError(f"exec in {pod.name} failed: {dig(status, 'message') or UNREADABLE}")

    def user(self) -> str:
        try:
            review = self._review("SelfSubjectReview", {})
        except ClusterError as error:
            if not (error.permanent or isinstance(error, Unexplained404)):
                raise
            return ""  # before Kubernetes 1.28, or behind a proxy that does not pass it on
        return str(dig(review, "status", "userInfo", "username") or "")

    def allows(self, verb: str, group: str, resource: str, namespace: str) -> bool:
        plural, _, subresource = resource.partition("/")
        asked = {"verb": verb, "group": group, "resource": plural, "subresource": subresource, "namespace": namespace}
        review = self._review("SelfSubjectAccessReview", {"spec": {"resourceAttributes": asked}})
        if not isinstance(allowed := dig(review, "status", "allowed"), bool):
            raise ClusterError(UNREADABLE)
        return allowed

    def serves(self, group: str, resource: str) -> bool:
        start = f"apis/{group}/" if group else "api/"
        (api,) = (api for api, plural in RESOURCES.values() if plural == resource and api.startswith(start))
        return self._is_served(api, resource)

    def _is_served(self, api: str, resource: str) -> bool:
        """Ask discovery whether a resource exists. For an unknown group, the API server too answers a bare 404."""
        if api.startswith("apis/"):
            groups = self._discovered("/apis", "groups")
            versions = [dig(version, "groupVersion") for group in groups for version in dig(group, "versions") or ()]
            if api.removeprefix("apis/") not in versions:
                return False
        return any(dig(offered, "name") == resource for offered in self._discovered(f"/{api}", "resources"))

    def _discovered(self, path: str, key: str) -> list[object]:
        listed = parsed(self._send("GET", path, {}, None, {})).get(key)
        if not isinstance(listed, list):
            raise ClusterError(UNREADABLE)
        return listed

    def _review(self, kind: str, fields: Json) -> Json:
        body = {"apiVersion": RESOURCES[kind][0].removeprefix("apis/"), "kind": kind, **fields}
        return parsed(self._call("POST", _Address(kind), body=body))

    def _object(self, kind: str, body: Any) -> KubeObject:
        if not isinstance(dig(body, "metadata", "name"), str):
            raise ClusterError(UNREADABLE)
        self.cache.saw(found := KubeObject(self._name, kind, body))
        return found

    def _call(
        self, method: str, at: _Address, query: Mapping[str, object] | None = None, body: Json | None = None
    ) -> bytes:
        api, plural = RESOURCES[at.kind]
        try:
            return self._send(method, at.path, query or {}, body, {"namespaces": at.namespace, plural: at.name})
        except Unexplained404:
            if self._is_served(api, plural):
                raise
            raise NotFound(f"the cluster has no resource {plural} in {api.partition('/')[2]}", permanent=True) from None

    def _send(
        self, method: str, path: str, query: Mapping[str, object], body: Json | None, subjects: Mapping[str, str]
    ) -> bytes:
        reply = self._exchange(method, path, query, body)
        only_reads = method == "GET" or query.get("dryRun") or dig(body, "deleteOptions", "dryRun")
        if reply.code >= 300 and only_reads and 0 < (pause := refusal(reply, subjects).retry_after) <= LONGEST_PAUSE_S:
            time.sleep(pause)
            reply = self._exchange(method, path, query, body)
        if reply.code >= 300:
            raise refusal(reply, subjects)
        if reply.headers.get("Content-Type", "").startswith("text/html"):
            raise ClusterError(f"{UNREADABLE}: it is a web page")
        return reply.data

    def _exchange(self, method: str, path: str, query: Mapping[str, object], body: Json | None) -> Reply:
        try:
            return Reply(*self._transport(method, path, query, body))
        except urllib3.exceptions.NewConnectionError as error:
            raise ClusterError("no connection to the API server") from error
        except urllib3.exceptions.TimeoutError as error:
            raise ClusterError("the API server did not answer in time") from error
        except urllib3.exceptions.ProxyError as error:
            raise ClusterError(f"the proxy did not connect to the API server: {error.original_error}") from error
        except urllib3.exceptions.SSLError as error:
            raise ClusterError(f"TLS with the API server failed: {error}") from error
        except urllib3.exceptions.HTTPError as error:
            raise ClusterError(f"the connection to the API server broke ({type(error).__name__})") from error


def _merge_patch(old: Json, new: Json) -> Json:
    """The RFC 7386 patch from `old` to `new`."""
    patch: Json = dict.fromkeys(old.keys() - new.keys())
    for key, value in new.items():
        if value != old.get(key):
            both_objects = isinstance(value, dict) and isinstance(old.get(key), dict)
            patch[key] = _merge_patch(old[key], value) if both_objects else value
    return patch

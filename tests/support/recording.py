"""Objects and logs as a real cluster had them at one moment, and an API server on loopback that serves them again."""

import gzip
import json
import re
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import yaml

from adapters.kubernetes.cluster import RESOURCES
from adapters.practice import selectors
from bot.diagnosis.inventory import OF_THE_CLUSTER
from bot.model.errors import ClusterError
from bot.model.kinds import CACHED_KINDS
from bot.model.kube import dig, epoch
from bot.model.workload import Pod
from tests.support.gateway import status

KINDS = sorted({*CACHED_KINDS, *OF_THE_CLUSTER, "ReplicaSet", "ControllerRevision"} - {"ScaledObject"})
KIND_OF = {RESOURCES[kind][1]: kind for kind in (*KINDS, "ScaledObject")}
PATH = re.compile(r"/(?:api/v1|apis/[^/]+/[^/]+)(?:/namespaces/([^/]+))?/([^/]+)(?:/([^/]+))?(/log)?")


class Recording:
    """A test may change its objects and logs, to show what the cluster that it was taken from cannot."""

    def __init__(self, at, objects, logs):
        self.at, self.objects, self.logs = at, objects, logs
        self.forbidden = set()
        """The resources that are refused, as a Role writes them."""
        self.gone = set()
        """The pods that are still listed, and have gone when they are asked for."""
        self.requests = []

    @classmethod
    def take(cls, cluster, namespaces):
        at, objects, logs = time.time(), [], {}
        for kind in KINDS:
            for namespace in [""] if kind in OF_THE_CLUSTER else namespaces:
                objects += [found.body | {"kind": kind} for found in cluster.find(kind, namespace)]
        for body in objects:
            if body["kind"] != "ConfigMap":
                body["metadata"].pop("managedFields", None)
            body["metadata"].get("annotations", {}).pop("kubectl.kubernetes.io/last-applied-configuration", None)
            body.get("status", {}).pop("nodeInfo", None)
        for pod in (Pod("", "Pod", body) for body in objects if body["kind"] == "Pod"):
            for name, previous in ((each["name"], previous) for each in pod.statuses for previous in (False, True)):
                with suppress(ClusterError):  # it has not run, or not twice
                    text = cluster.logs(pod, name, lines=300, previous=previous, timestamps=True)
                    logs[_log_key(pod.namespace, pod.name, name, previous)] = text
        return cls(at, objects, logs)

    @classmethod
    def load(cls, file):
        return cls(**json.loads(gzip.decompress(file.read_bytes())))

    def save(self, file):
        file.write_bytes(
            gzip.compress(json.dumps({"at": self.at, "objects": self.objects, "logs": self.logs}).encode())
        )

    @property
    def namespaces(self):
        return sorted({dig(body, "metadata", "namespace") for body in self.objects} - {None})

    def all(self, kind, prefix=""):
        return [body for body in self.objects if body["kind"] == kind and body["metadata"]["name"].startswith(prefix)]

    def one(self, kind, name):
        (found,) = (body for body in self.all(kind, name) if body["metadata"]["name"] == name)
        return found

    def pods(self, workload):
        """Those of a Deployment or a StatefulSet."""
        return [pod for pod in self.all("Pod") if re.fullmatch(rf"{workload}(-\w{{6,10}})?", Pod("", "Pod", pod).owner)]

    def write_log(self, pod, lines, every_s=5, until_s_ago=1):
        """Replace the log of a pod's first container."""
        times = [self.at - until_s_ago - every_s * back for back in reversed(range(len(lines)))]
        key = _log_key(
            pod["metadata"]["namespace"], pod["metadata"]["name"], pod["spec"]["containers"][0]["name"], False
        )
        self.logs[key] = "".join(f"{stamp(at)} {line}\n" for at, line in zip(times, lines, strict=True))

    def answer(self, path, query):
        self.requests.append(path)
        found = PATH.fullmatch(path)
        namespace, plural, name, log = found.groups(default="") if found else ("",) * 4
        if plural not in KIND_OF or plural + log in self.forbidden:
            return 403, status(403, "Forbidden", f"{plural}{log} is forbidden")
        if log:
            return self._log(namespace, name, query)
        kind, labels = KIND_OF[plural], selectors.parse_labels(query.get("labelSelector", ""))
        fields = selectors.parse_fields(kind, query.get("fieldSelector", ""))
        items = [
            body
            for body in self.all(kind)
            if namespace in ("", body["metadata"].get("namespace")) and name in ("", body["metadata"]["name"])
            if selectors.matches_labels(labels, body) and selectors.matches_fields(fields, body)
        ]
        if name:
            return (
                (200, items[0])
                if items and name not in self.gone
                else (404, status(404, "NotFound", kind=plural, name=name))
            )
        return 200, {"kind": f"{kind}List", "metadata": {"resourceVersion": "1"}, "items": items}

    def _log(self, namespace, pod, query):
        text = self.logs.get(_log_key(namespace, pod, query["container"], query.get("previous", "").lower() == "true"))
        if pod in self.gone:
            return 404, status(404, "NotFound", kind="pods", name=pod)
        if text is None:
            return 400, status(400, "BadRequest", "the container has not run")
        since = self.at - int(query.get("sinceSeconds", self.at))
        return 200, "".join(
            line for line in re.findall(r".*\n|.+", text) if line[:2] != "20" or epoch(line.split()[0]) >= since
        )


def _log_key(namespace, pod, container, previous):
    return f"{namespace}/{pod}/{container}{'/previous' if previous else ''}"


def stamp(moment):
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(moment))


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        url = urlsplit(self.path)
        code, answer = self.server.recording.answer(url.path, dict(parse_qsl(url.query)))
        data = (answer if isinstance(answer, str) else json.dumps(answer)).encode()
        self.send_response(code)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


@contextmanager
def replayed(recording, folder):
    """As much of a sandbox as a pipeline needs, with its clock stopped at the recording's moment."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.recording, kubeconfig = recording, folder / "recording.kubeconfig"
        document = {
            "current-context": "recording",
            "contexts": [{"name": "recording", "context": {"cluster": "recording", "user": "recording"}}],
            "clusters": [{"name": "recording", "cluster": {"server": f"http://127.0.0.1:{server.server_port}"}}],
            "users": [{"name": "recording", "user": {"token": "made-up-token"}}],
        }
        kubeconfig.write_text(yaml.safe_dump(document))
        threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        yield SimpleNamespace(
            kubeconfig=kubeconfig,
            namespace=recording.namespaces[0],
            another_namespace=lambda: "empty",
            now=lambda: recording.at,
            sleep=lambda _seconds: None,
        )
        server.shutdown()

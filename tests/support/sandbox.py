"""Fresh namespaces to test in: on the practice cluster, on a real one, or on each in turn."""

import itertools
import os
import secrets
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from kubernetes import client, config

from adapters.kubernetes.cluster import RESOURCES, KubernetesCluster
from adapters.practice.api import Api
from adapters.practice.nodes import Outage
from adapters.practice.server import serve
from bot.model.kube import dig

IMAGE = "localhost/workload:v1"
NEXT_IMAGE = "localhost/workload:v2"
MISSING_IMAGE = "localhost/workload:missing"
CONTAINER = "app"
REAL = pytest.param("real", marks=pytest.mark.cluster)


class VirtualClock:
    def __init__(self, start=1_800_000_000.0):
        self._now = start

    def __call__(self):
        return self._now

    def sleep(self, seconds):
        self._now += seconds


def escape(text):
    """Keep Kubernetes from expanding `$(NAME)` and `$$` in a command or a variable."""
    return text.replace("$", "$$")


def deployment(name, replicas=2, image=IMAGE, cpu_limit="200m", prints=None, exit_code=None):
    """A small web server, or with `exit_code` a container that crashes in a loop."""
    script = "exec httpd -f -p 8080" if exit_code is None else f"exit {exit_code}"
    container = {
        "name": CONTAINER,
        "image": image,
        "command": ["sh", "-c", f'printf "%s\\n" "$PRINTS"; {script}'],
        "env": [{"name": "PRINTS", "value": escape(prints or f"{name} is listening")}],
        "resources": {"requests": {"cpu": "10m"}, "limits": {"cpu": cpu_limit} if cpu_limit else {}},
        "readinessProbe": {"tcpSocket": {"port": 8080}, "periodSeconds": 1},
    }
    labels = {"app": name}
    pod = {"metadata": {"labels": labels}, "spec": {"containers": [container], "terminationGracePeriodSeconds": 1}}
    return {
        "apiVersion": "apps/v1",
        "kind": "Deployment",
        "metadata": {"name": name, "labels": labels},
        "spec": {"replicas": replicas, "selector": {"matchLabels": labels}, "template": pod},
    }


class Sandbox:
    """Objects are plain dicts. Each method works in `.namespace`, unless it is given another."""

    poll_s = 0.2

    def __init__(self, kubeconfig, now, sleep):
        self.kubeconfig = kubeconfig
        self.now = now
        self.sleep = sleep
        self.cluster = KubernetesCluster("sandbox", kubeconfig, None)
        self._api = config.new_client_from_config(str(kubeconfig), persist_config=False)
        self.namespace = self.another_namespace()

    def another_namespace(self):
        raise NotImplementedError

    def until(self, probe, seconds=60):
        """The first truthy value of `probe()`."""
        deadline = self.now() + seconds
        while not (found := probe()):
            assert self.now() < deadline, f"still {found!r} after {seconds} s"
            self.sleep(self.poll_s)
        return found

    def deploy(
        self, name, replicas=2, image=IMAGE, cpu_limit="200m", prints=None, namespace=None, wait=True, exit_code=None
    ):
        """With `exit_code` the pods crash in a loop, and waiting is for their first restart."""
        self.create(deployment(name, replicas, image, cpu_limit, prints, exit_code), namespace)
        if wait and exit_code is None:
            self.settle(name, namespace)
        elif wait:
            restarts = ("status", "containerStatuses", 0, "restartCount")
            self.until(lambda: sum(bool(dig(pod, *restarts)) for pod in self.pods(name, namespace)) == replicas)
        return self.get("Deployment", name, namespace)

    def create(self, manifest, namespace=None):
        namespace = namespace or manifest["metadata"].get("namespace") or self.namespace
        self.cluster.create(manifest["kind"], namespace, manifest)

    def get(self, kind, name, namespace=None):
        found = self.cluster.get(kind, namespace or self.namespace, name)
        return found and found.body

    def patch(self, kind, name, merge_patch, namespace=None):
        """Write as someone else would: with no regard for what has changed meanwhile."""
        self._send("PATCH", kind, name, namespace, merge_patch, "application/merge-patch+json")

    def delete(self, kind, name, namespace=None):
        self._send("DELETE", kind, name, namespace, {"propagationPolicy": "Background"}, "application/json")

    def pods(self, name, namespace=None):
        """The pods of a workload, without those that are terminating."""
        found = self.cluster.find("Pod", namespace or self.namespace, labels=f"app={name}")
        return [pod.body for pod in found if not pod.terminating]

    def settle(self, name, namespace=None):
        """Wait until a Deployment has all its pods, up to date and available, and no others."""

        def settled():
            body = self.get("Deployment", name, namespace)
            status, counts = body["status"], ("replicas", "updatedReplicas", "availableReplicas")
            observed = status.get("observedGeneration") == body["metadata"]["generation"]
            return observed and all(status.get(count, 0) == body["spec"]["replicas"] for count in counts) and body

        return self.until(settled)

    def _send(self, method, kind, name, namespace, body, content_type):
        group, plural = RESOURCES[kind]
        path = f"/{group}/namespaces/{namespace or self.namespace}/{plural}/{name}"
        request = self._api.param_serialize(
            method, path, header_params={"Content-Type": content_type}, body=body, auth_settings=["BearerToken"]
        )
        response = self._api.call_api(*request, _request_timeout=10)
        answer = response.read()
        assert response.status < 300, answer


class PracticeSandbox(Sandbox):
    def __init__(self, server, kubeconfig, sleep):
        self._server = server
        self._numbers = itertools.count(1)
        super().__init__(kubeconfig, server.clock, sleep)

    def another_namespace(self):
        return f"sandbox-{next(self._numbers)}"

    def add_nodes(self, zones):
        """Before any pod is made."""
        self._server.api.nodes.zones.update(zones)

    def fail_node(self, name, seconds):
        self._server.api.nodes.outages[name] = Outage(name, self.now() + 1, self.now() + seconds)

    @contextmanager
    def outage(self):
        """The API server answers 503 to everything. Pods and faults carry on."""
        self._server.available = False
        try:
            yield
        finally:
            self._server.available = True


class RealSandbox(Sandbox):
    def __init__(self, kubeconfig):
        self._namespaces = []
        super().__init__(kubeconfig, time.time, time.sleep)

    def another_namespace(self):
        core, name = client.CoreV1Api(self._api), f"muster-test-{secrets.token_hex(4)}"
        core.create_namespace({"metadata": {"name": name}})
        self._namespaces.append(name)
        # No pod is admitted until the namespace has its service account.
        self.until(lambda: core.list_namespaced_service_account(name).items)
        return name

    def close(self):
        for name in self._namespaces:
            client.CoreV1Api(self._api).delete_namespace(name)


@contextmanager
def open_practice_sandbox(folder, *, wall_clock=False):
    virtual = VirtualClock()
    now, sleep = (time.time, time.sleep) if wall_clock else (virtual, virtual.sleep)
    kubeconfig = folder / "practice.kubeconfig"
    with serve(Api({IMAGE, NEXT_IMAGE}), now, kubeconfig) as server:
        sandbox = PracticeSandbox(server, kubeconfig, sleep)
        if not wall_clock:
            sandbox.poll_s = 1
        yield sandbox


@contextmanager
def open_real_sandbox():
    kubeconfig = Path(os.environ.get("KUBECONFIG", ""))
    if not kubeconfig.is_file():
        pytest.fail("KUBECONFIG has to name the kubeconfig of a disposable cluster", pytrace=False)
    context = config.list_kube_config_contexts(str(kubeconfig))[1]["name"]
    if context not in ("testbed", os.environ.get("MUSTER_TEST_CONTEXT")):
        pytest.fail(f"These tests break things. To allow that, set MUSTER_TEST_CONTEXT={context}", pytrace=False)
    sandbox = RealSandbox(kubeconfig)
    try:
        yield sandbox
    finally:
        sandbox.close()


@pytest.fixture(params=["practice", REAL])
def sandbox(request, tmp_path):
    with open_practice_sandbox(tmp_path) if request.param == "practice" else open_real_sandbox() as opened:
        yield opened


@pytest.fixture
def practice_sandbox(tmp_path):
    with open_practice_sandbox(tmp_path) as opened:
        yield opened


@pytest.fixture
def wall_clock_sandbox(tmp_path):
    """The practice cluster in real time, for a bot that runs in a process of its own."""
    with open_practice_sandbox(tmp_path, wall_clock=True) as opened:
        yield opened


@pytest.fixture(params=[REAL])
def real_sandbox():
    with open_real_sandbox() as opened:
        yield opened

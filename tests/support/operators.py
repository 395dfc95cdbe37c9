"""Stand-ins for the controllers of ChaosBlade and Chaos Mesh, behind their real CRDs on a real API server.

Each keeps finalizers and statuses as its original does, and burns real CPU in the pods. Neither keeps a timer.
"""

import os
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

import pytest
import yaml
from kubernetes import client, config

from bot.model.kube import dig

BURN = 'stress-ng -q --cpu "$1" --cpu-load "$2" --cpu-method int64 -t "$3" >/dev/null 2>&1 & echo $! >/tmp/burn.pid'
END_BURN = 'kill "$(cat /tmp/burn.pid)"; rm /tmp/burn.pid'
CANNOT_INJECT = "cgroup not found"
CANNOT_RECOVER = "the daemon is unreachable"
POLL_S = 0.5


def api_of(sandbox):
    return config.new_client_from_config(str(sandbox.kubeconfig), persist_config=False)


def install_crds(sandbox, pattern="*.yaml"):
    """They stay installed, since a test that runs beside this one may be using them."""
    folder = os.environ.get("MUSTER_TEST_CRDS")
    if not (files := sorted(Path(folder).glob(pattern)) if folder else []):
        pytest.fail("MUSTER_TEST_CRDS has to name a folder with the add-ons' CRDs: see docs/engines.md", False)
    api = client.ApiextensionsV1Api(api_of(sandbox))
    for file in files:
        _install(sandbox, api, yaml.safe_load(file.read_bytes()))


def _install(sandbox, api, crd):
    def established():
        conditions = api.read_custom_resource_definition(crd["metadata"]["name"]).status.conditions or ()
        return any((each.type, each.status) == ("Established", "True") for each in conditions)

    try:
        api.create_custom_resource_definition(crd)
    except client.ApiException as error:
        if error.status != 409:
            raise
    sandbox.until(established)


class Operator:
    """It sees only the objects that aim at its namespace, so that several can run at once."""

    def __init__(self, sandbox, namespace):
        self.sandbox, self.namespace = sandbox, namespace
        self.is_up = self.has_effect = self.can_recover = True
        self.broken_pods, self.burning = set(), set()
        self.logs_at_first_sight = {}
        """What the fault container of each pod had printed when the object was first seen."""
        self._api = client.CustomObjectsApi(api_of(sandbox))
        self._stopping = threading.Event()

    def objects(self):
        return [each for each in self.sandbox.cluster.find(self.kind, self.scope) if self.pods_of(each)]

    @contextmanager
    def running(self):
        with ThreadPoolExecutor(1) as pool:
            loop = pool.submit(self._loop)
            try:
                yield self
            finally:
                self._stopping.set()
                self._clear_up(loop)

    def _clear_up(self, loop):
        crash = loop.exception()
        for live in self.objects():
            self._set_finalizers(live, [])
            self.sandbox.cluster.delete(live)
        if crash:
            raise crash

    def _loop(self):
        while not self._stopping.wait(POLL_S):
            for live in self.objects() if self.is_up else ():
                if live.terminating:
                    self.finalize(live)
                elif not live["metadata", "finalizers"]:
                    self._note_logs(live)
                    self._set_finalizers(live, [self.finalizer])
                else:
                    self.reconcile(live)

    def _note_logs(self, live):
        for name in self.pods_of(live):
            pod = self.sandbox.cluster.get("Pod", self.namespace, name)
            container = pod["spec", "ephemeralContainers", -1, "name"]
            self.logs_at_first_sight[name] = self.sandbox.cluster.logs(pod, container)

    def _set_finalizers(self, live, finalizers):
        self.patch(live, {"metadata": {"finalizers": finalizers}})

    def _exec(self, pod, container, script, *arguments):
        cluster = self.sandbox.cluster
        cluster.run(cluster.get("Pod", self.namespace, pod), container, ["sh", "-c", script, "-", *map(str, arguments)])

    def _inject(self, pod, container, workers, load, seconds):
        """Return the error, if there is one."""
        if pod in self.broken_pods:
            return CANNOT_INJECT
        if self.has_effect:
            self._exec(pod, container, BURN, workers, load, seconds)
            self.burning.add((pod, container))
        return ""

    def _recover(self):
        while self.can_recover and self.burning:
            self._exec(*self.burning.pop(), END_BURN)
        return self.can_recover


class BladeOperator(Operator):
    kind, title, finalizer, scope = "ChaosBlade", "ChaosBlade", "finalizer.chaosblade.io", ""
    _resource = ("chaosblade.io", "v1alpha1", "chaosblades")

    def pods_of(self, live):
        flags = self._flags(live)
        return flags["names"] if flags.get("namespace") == [self.namespace] else []

    def seconds_of(self, live):
        return int(*self._flags(live)["timeout"])

    def patch(self, live, body):
        self._api.patch_cluster_custom_object(*self._resource, live.name, body)

    def reconcile(self, live):
        if not live["status", "phase"]:
            self._report(live, "Initialized", [])
        elif live["status", "phase"] == "Initialized":
            flags = self._flags(live)
            burn = (*flags["container-names"], *flags["cpu-count"], *flags["cpu-percent"], self.seconds_of(live))
            errors = {pod: self._inject(pod, *burn) for pod in self.pods_of(live)}
            self._report(live, "Error" if any(errors.values()) else "Running", [self._experiment(errors, "Success")])

    def finalize(self, live):
        """A destroy is tried once, and never again."""
        if live["status", "phase"] == "Destroyed":
            self._set_finalizers(live, [])
        elif live["status", "phase"] != "Destroying":
            error = "" if self._recover() else CANNOT_RECOVER
            experiment = self._experiment(dict.fromkeys(self.pods_of(live), error), "Destroyed")
            self._report(live, "Destroying" if error else "Destroyed", [experiment])

    def _flags(self, live):
        return {each["name"]: each["value"] for each in live["spec", "experiments", 0, "matchers"]}

    def _experiment(self, errors, state):
        def outcome(error):
            return {"state": "Error" if error else state, "success": not error, "error": error}

        resources = [
            {"kind": "container", "identifier": f"{self.namespace}/node/{pod}/app/0a1b/containerd"} | outcome(error)
            for pod, error in errors.items()
        ]
        what = {"scope": "container", "target": "cpu", "action": "fullload", "resStatuses": resources}
        return what | outcome("see resStatuses for the error details" if any(errors.values()) else "")

    def _report(self, live, phase, experiments):
        status = {"phase": phase, "expStatuses": experiments}
        self._api.patch_cluster_custom_object_status(*self._resource, live.name, {"status": status})


class MeshOperator(Operator):
    kind, title, finalizer = "StressChaos", "Chaos Mesh", "chaos-mesh/records"

    @property
    def scope(self):
        return self.namespace

    def pods_of(self, live):
        return live["spec", "selector", "pods", self.namespace]

    def seconds_of(self, live):
        return int(live["spec", "duration"].removesuffix("s"))

    def patch(self, live, body):
        resource = ("chaos-mesh.org", "v1alpha1", self.namespace, "stresschaos")
        self._api.patch_namespaced_custom_object(*resource, live.name, body)

    def reconcile(self, live):
        """What has failed is tried again."""
        records, cpu = self._records(live), live["spec", "stressors", "cpu"]
        for record in records:
            if record["phase"] == "Not Injected":
                _, pod, container = record["id"].split("/")
                error = self._inject(pod, container, cpu["workers"], cpu["load"], self.seconds_of(live))
                _attempted(record, "Apply", error)
        self._report(live, "Run", records)

    def finalize(self, live):
        injected = [record for record in self._records(live) if record["phase"] == "Injected"]
        if not injected:
            self._set_finalizers(live, [])
            return
        error = "" if self._recover() else CANNOT_RECOVER
        for record in injected:
            _attempted(record, "Recover", error)
        self._report(live, "Stop", self._records(live))

    def _records(self, live):
        fresh = {"selectorKey": ".", "phase": "Not Injected", "injectedCount": 0, "recoveredCount": 0}
        (container,) = live["spec", "containerNames"]
        return live["status", "experiment", "containerRecords"] or [
            fresh | {"id": f"{self.namespace}/{pod}/{container}"} for pod in self.pods_of(live)
        ]

    def _report(self, live, desired, records):
        phases = {record["phase"] for record in records}
        holds = {"Selected": True, "AllInjected": phases == {"Injected"}, "AllRecovered": phases == {"Not Injected"}}
        conditions = [{"type": name, "status": str(value)} for name, value in holds.items()]
        experiment = {"desiredPhase": desired, "containerRecords": records}
        self.patch(live, {"status": {"conditions": conditions, "experiment": experiment}})


def _attempted(record, operation, error):
    at = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    event = {"type": "Failed" if error else "Succeeded", "operation": operation, "message": error, "timestamp": at}
    record["events"] = [*(dig(record, "events") or ())[-3:], event]
    if not error:
        record["phase"] = "Injected" if operation == "Apply" else "Not Injected"
        record["injectedCount" if operation == "Apply" else "recoveredCount"] += 1


OPERATORS = {"chaosblade": BladeOperator, "chaosmesh": MeshOperator}

"""Reads `seed.yaml`, and replays its releases into a cluster so that it starts with a history."""

from importlib.resources import files
from pathlib import Path
from typing import Literal

import yaml

from adapters.practice.api import Api, Call
from bot.model.base import Env, Frozen, Json
from bot.model.probe import PROBE_KEY

PORT = 8080


class Release(Frozen):
    image: str
    minutes_ago: int
    pushed: bool = True
    """False if the image never reached the registry."""


class SeededWorkload(Frozen):
    replicas: int
    cpu_limit: str
    memory_limit: str | None = None
    liveness: Literal["patient", "like_readiness"] | None = None
    has_budget: bool = False
    releases: tuple[Release, ...]
    """Oldest first."""
    crashes_with: str | None = None
    """What it prints before it exits."""
    autoscales_to: int | None = None
    recreates: bool = False
    """A rollout stops the old pods first."""
    calls: tuple[str, ...] = ()
    variables: dict[str, str] = {}
    reads: str | None = None
    """A ConfigMap."""
    probe: str | None = None
    """The path of a request that stands for its callers."""

    def manifest(self, name: str, image: str) -> Json:
        limits = {"cpu": self.cpu_limit} | ({"memory": self.memory_limit} if self.memory_limit else {})
        container: Json = {"name": name, "image": image, "resources": {"limits": limits}}
        container["readinessProbe"] = {"httpGet": {"path": "/healthz", "port": PORT}}
        if self.liveness:
            patience = {"failureThreshold": 30} if self.liveness == "patient" else {}
            container["livenessProbe"] = container["readinessProbe"] | patience
        if variables := self.variables | {f"{each.upper()}_URL": f"http://{each}:{PORT}" for each in self.calls}:
            container["env"] = [{"name": key, "value": value} for key, value in variables.items()]
        if self.reads:
            container["envFrom"] = [{"configMapRef": {"name": self.reads}}]
        if self.crashes_with:
            container["env"] = [{"name": "PRINTS", "value": self.crashes_with}]
            container["command"] = ["sh", "-c", 'echo "$PRINTS"; exit 1']
        labels = {"app": name}
        pod = {"metadata": {"labels": labels}, "spec": {"containers": [container], "terminationGracePeriodSeconds": 2}}
        spec = {"replicas": self.replicas, "selector": {"matchLabels": labels}, "template": pod}
        strategy = {"strategy": {"type": "Recreate"}} if self.recreates else {}
        annotations = {"annotations": {PROBE_KEY: self.probe}} if self.probe else {}
        return {"metadata": {"name": name, "labels": labels} | annotations, "spec": spec | strategy}

    def autoscaler(self, name: str) -> Json:
        target = {"apiVersion": "apps/v1", "kind": "Deployment", "name": name}
        spec = {"scaleTargetRef": target, "minReplicas": self.replicas, "maxReplicas": self.autoscales_to}
        return {"metadata": {"name": name}, "spec": spec}

    def budget(self, name: str) -> Json:
        return {
            "metadata": {"name": name},
            "spec": {"selector": {"matchLabels": {"app": name}}, "maxUnavailable": "50%"},
        }


class SeededCluster(Frozen):
    env: Env
    aliases: tuple[str, ...] = ()
    namespace: str
    nodes: dict[str, str] = {}
    """Each node's zone."""
    cordoned: tuple[str, ...] = ()
    workloads: dict[str, SeededWorkload]
    objects: tuple[Json, ...] = ()
    """Manifests of other kinds."""

    def populate(self, api: Api, now: float) -> None:
        api.nodes.zones.update(self.nodes)
        history = [(now, Call("POST", each["kind"], self.namespace, body=each)) for each in self.objects]
        for name, workload in self.workloads.items():
            for index, release in enumerate(workload.releases):
                method, target = ("PATCH", name) if index else ("POST", "")
                call = Call(method, "Deployment", self.namespace, target, body=workload.manifest(name, release.image))
                history.append((now - 60 * release.minutes_ago, call))
            if workload.autoscales_to:
                autoscaler = Call("POST", "HorizontalPodAutoscaler", self.namespace, body=workload.autoscaler(name))
                history.append((now - 60 * workload.releases[0].minutes_ago, autoscaler))
            if workload.has_budget:
                history.append((now, Call("POST", "PodDisruptionBudget", self.namespace, body=workload.budget(name))))
        called = {callee for workload in self.workloads.values() for callee in workload.calls}
        for name in (name for name, workload in self.workloads.items() if workload.probe or name in called):
            service = {"metadata": {"name": name}, "spec": {"selector": {"app": name}, "ports": [{"port": PORT}]}}
            first = now - 60 * self.workloads[name].releases[0].minutes_ago
            history.append((first, Call("POST", "Service", self.namespace, body=service)))
        history += [
            (now, Call("PATCH", "Node", "", name, body={"spec": {"unschedulable": True}})) for name in self.cordoned
        ]
        for moment, call in sorted(history, key=lambda entry: entry[0]):
            api.answer(call, moment)

    def settings(self, kubeconfig: Path) -> Json:
        place = {"kubeconfig": str(kubeconfig), "namespaces": [self.namespace]}
        return {"env": self.env, "aliases": list(self.aliases)} | place


class Seed(Frozen):
    clusters: dict[str, SeededCluster]
    services: dict[str, Json]
    fault_image: str

    @classmethod
    def load(cls, name: str = "seed.yaml") -> "Seed":
        return cls.model_validate(yaml.safe_load(files(__package__).joinpath(name).read_bytes()))

    @property
    def images(self) -> set[str]:
        workloads = [workload for cluster in self.clusters.values() for workload in cluster.workloads.values()]
        return {self.fault_image} | {
            release.image for workload in workloads for release in workload.releases if release.pushed
        }

"""Faults as Chaos Mesh objects."""

from typing import Literal

from bot.model.base import Frozen, Json
from bot.model.engine import Aim, EngineStatus
from bot.model.kube import KubeObject, dig


class Chaos(Frozen):
    kind: Literal["StressChaos", "NetworkChaos", "DNSChaos"]
    spec: Json


class ChaosMesh:
    title = "Chaos Mesh"

    def manifest(self, name: str, fault: Json, aim: Aim) -> Json:
        chaos = Chaos.model_validate(fault)
        if not aim.pods:  # an empty selector would mean every pod of the namespace
            raise ValueError("Chaos Mesh has no faults for a node")
        where: Json = {
            "mode": "all",
            "selector": {"pods": {aim.namespace: list(aim.pods)}},
            "duration": f"{aim.seconds}s",
        }
        where |= {} if chaos.kind == "NetworkChaos" else {"containerNames": [aim.container]}
        if selecting := chaos.spec.keys() & {*where, "value", "target"}:
            raise ValueError(f"Muster sets {', '.join(sorted(selecting))} itself")
        metadata = {"name": name, "namespace": aim.namespace}
        return {
            "apiVersion": "chaos-mesh.org/v1alpha1",
            "kind": chaos.kind,
            "metadata": metadata,
            "spec": chaos.spec | where,
        }

    def status(self, live: KubeObject) -> EngineStatus:
        records = live["status", "experiment", "containerRecords"] or []
        latest = [event for record in records if (event := dig(record, "events", -1))]
        errors = "; ".join(dict.fromkeys(event.get("message", "") for event in latest if event["type"] == "Failed"))
        if live.terminating:
            # A record that is still waiting to be injected blocks the recovery too.
            return EngineStatus(phase="stuck" if errors else "recovering", detail=errors)
        if live["status", "experiment", "desiredPhase"] == "Stop":
            return EngineStatus(phase="failed", detail="it was paused or ended early")
        wanted = sum(map(len, live["spec", "selector", "pods"].values()))
        injected = sum(record["phase"] == "Injected" for record in records)
        if live.condition("AllInjected").get("status") == "True" and injected >= wanted:
            return EngineStatus(phase="injected")
        # It retries what fails, and says nothing when it finds no pod.
        return EngineStatus(phase="starting", detail=errors or f"{injected} of {wanted} pods")

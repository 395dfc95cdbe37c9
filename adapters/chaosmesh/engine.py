"""Faults as Chaos Mesh objects."""

from typing import Literal

from bot.model.base import Frozen, Json
from bot.model.kube import KubeObject, dig
from bot.model.ports import Aim, EngineStatus

# Each would change what is hit, or for how long, from what the card said.
RESERVED = frozenset(["selector", "mode", "value", "target", "containerNames", "remoteCluster", "duration"])


class Chaos(Frozen):
    kind: Literal["StressChaos", "NetworkChaos", "DNSChaos"]
    """Never PodChaos, which ignores disruption budgets, or IOChaos, which may damage data."""
    spec: Json


class ChaosMesh:
    title = "Chaos Mesh"

    def manifest(self, name: str, fault: Json, aim: Aim) -> Json:
        chaos = Chaos.model_validate(fault)
        if not aim.pods:  # an empty selector would mean every pod of the namespace
            raise ValueError("Chaos Mesh has no faults for a node")
        if reserved := chaos.spec.keys() & RESERVED:
            raise ValueError(f"Muster sets {', '.join(sorted(reserved))} itself")
        where: Json = {"mode": "all", "selector": {"pods": {aim.namespace: list(aim.pods)}}}
        if chaos.kind != "NetworkChaos":
            where["containerNames"] = [aim.container]
        return {
            "apiVersion": "chaos-mesh.org/v1alpha1",
            "kind": chaos.kind,
            "metadata": {"name": name, "namespace": aim.namespace},
            "spec": chaos.spec | where | {"duration": f"{aim.seconds}s"},
        }

    def status(self, live: KubeObject) -> EngineStatus:
        records = live["status", "experiment", "containerRecords"] or []
        if live.terminating:
            # The finalizer waits for every other phase, even for an injection that keeps failing.
            errors = _errors([record for record in records if record["phase"] != "Not Injected"])
            return EngineStatus(phase="stuck" if errors else "recovering", detail=errors)
        if live["status", "experiment", "desiredPhase"] == "Stop":
            return EngineStatus(phase="failed", detail="it was paused or ended early")
        if not (records or live.condition("Selected")):
            return EngineStatus(phase="starting", detail="no controller has answered")
        # The conditions speak only of the pods that it found, and it says nothing of the others.
        hit = {record["id"].split("/")[1] for record in records if record["phase"] == "Injected"}
        missed = [pod for pod in live["spec", "selector", "pods", live.namespace] if pod not in hit]
        if not missed:
            return EngineStatus(phase="injected")
        # It retries what fails, so only the caller's patience ends this.
        return EngineStatus(phase="starting", detail=_errors(records) or f"it is not in force on {', '.join(missed)}")


def _errors(records: list[Json]) -> str:
    """The failures in these records. Only each one's last event counts: an earlier failure may have been retried."""
    failures = [event for record in records if (event := dig(record, "events", -1)) and event["type"] == "Failed"]
    return "; ".join(dict.fromkeys(event.get("message") or f"{event['operation']} failed" for event in failures))

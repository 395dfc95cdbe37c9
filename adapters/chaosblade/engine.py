"""Faults as ChaosBlade objects."""

from pydantic import JsonValue

from bot.model.base import Frozen, Json
from bot.model.engine import Aim, EngineStatus
from bot.model.kube import KubeObject


class Experiment(Frozen):
    target: str
    action: str
    flags: dict[str, JsonValue] = {}


class ChaosBlade:
    title = "ChaosBlade"

    def manifest(self, name: str, fault: Json, aim: Aim) -> Json:
        experiment = Experiment.model_validate(fault)
        # The pod scope would hit the first running container, which may be a sidecar.
        where: dict[str, list[str]] = (
            {"names": [aim.node]}
            if aim.node
            else {"namespace": [aim.namespace], "names": list(aim.pods), "container-names": [aim.container]}
        )
        flags = {
            key: [str(value).lower() if isinstance(value, bool) else str(value)]
            for key, value in experiment.flags.items()
        }
        if selecting := flags.keys() & {*where, "labels", "timeout"}:
            raise ValueError(f"Muster sets {', '.join(sorted(selecting))} itself")
        matchers = [
            {"name": key, "value": value} for key, value in (where | flags | {"timeout": [str(aim.seconds)]}).items()
        ]
        # One experiment, since `Running` says only that at least one of them is.
        only = {"scope": "node" if aim.node else "container", "target": experiment.target, "action": experiment.action}
        spec = {"experiments": [only | {"matchers": matchers}]}
        return {"apiVersion": "chaosblade.io/v1alpha1", "kind": "ChaosBlade", "metadata": {"name": name}, "spec": spec}

    def status(self, live: KubeObject) -> EngineStatus:
        phase = live["status", "phase"]
        experiments = live["status", "expStatuses"] or []
        resources = [resource for experiment in experiments for resource in experiment.get("resStatuses") or ()]
        errors = "; ".join(dict.fromkeys(each["error"] for each in (*resources, *experiments) if each.get("error")))
        if live.terminating:
            # `Destroying` does not mean that it is under way, but that it has failed.
            return EngineStatus(phase="stuck" if phase == "Destroying" else "recovering", detail=errors)
        if phase in (None, "", "Initialized", "Updating"):
            return EngineStatus(phase="starting", detail=phase or "")
        # A name that it does not know is skipped in silence, so count what it hit.
        (names,) = (one["value"] for one in live["spec", "experiments", 0, "matchers"] if one["name"] == "names")
        hit = sum(bool(resource.get("success")) for resource in resources)
        if phase == "Running" and hit == len(resources) >= len(names):
            return EngineStatus(phase="injected")
        return EngineStatus(phase="failed", detail=errors or f"{phase}, on {hit} of {len(names)} targets")

"""Faults as ChaosBlade objects."""

from typing import Literal

from bot.model.base import Frozen, Json
from bot.model.kube import KubeObject
from bot.model.ports import Aim, EngineStatus

Flag = bool | int | str
# Each would change what is hit, or for how long, from what the card said.
RESERVED = frozenset([
    "namespace", "names", "labels", "evict-count", "evict-percent", "evict-group",
    "container-names", "container-ids", "container-index", "timeout",
])  # fmt: skip


class Experiment(Frozen):
    target: Literal["cpu", "mem", "disk", "network", "process"]
    """Never `pod`: the operator ignores its timeout, and deletes pods with no regard for disruption budgets."""
    action: str
    flags: dict[str, Flag | list[Flag]] = {}


class ChaosBlade:
    title = "ChaosBlade"

    def manifest(self, name: str, fault: Json, aim: Aim) -> Json:
        experiment = Experiment.model_validate(fault)
        if reserved := experiment.flags.keys() & RESERVED:
            raise ValueError(f"Muster sets {', '.join(sorted(reserved))} itself")
        flags = _where(aim) | experiment.flags | {"timeout": aim.seconds}
        # One experiment, since `Running` says only that at least one of them is.
        only = {
            # The pod scope would hit the first running container, which may be a sidecar.
            "scope": "node" if aim.node else "container",
            "target": experiment.target,
            "action": experiment.action,
            "matchers": [{"name": key, "value": _strings(value)} for key, value in flags.items()],
        }
        spec = {"experiments": [only]}
        return {"apiVersion": "chaosblade.io/v1alpha1", "kind": "ChaosBlade", "metadata": {"name": name}, "spec": spec}

    def status(self, live: KubeObject) -> EngineStatus:
        phase = live["status", "phase"]
        experiments = live["status", "expStatuses"] or []
        resources = [resource for experiment in experiments for resource in experiment.get("resStatuses") or ()]
        errors = "; ".join(dict.fromkeys(each["error"] for each in (*resources, *experiments) if each.get("error")))
        if live.terminating:
            # `Destroying` does not mean that it is under way, but that it has failed.
            return EngineStatus(phase="stuck" if phase == "Destroying" else "recovering", detail=errors)
        if not phase or phase == "Initialized":
            return EngineStatus(phase="starting", detail=phase or "no operator has answered")
        if phase == "Updating":
            return EngineStatus(phase="failed", detail="someone has edited the experiment")
        if phase != "Running":
            return EngineStatus(phase="failed", detail=errors or f"its phase is {phase}")
        if missed := _missed(live, resources):
            return EngineStatus(phase="failed", detail=errors or f"it is not in force on {', '.join(missed)}")
        return EngineStatus(phase="injected")


def _where(aim: Aim) -> Json:
    if aim.node:
        return {"names": aim.node}
    if not aim.pods:
        raise ValueError("ChaosBlade needs the names of pods, or of a node")
    return {"namespace": aim.namespace, "names": list(aim.pods), "container-names": aim.container}


def _strings(value: Flag | list[Flag]) -> list[str]:
    values = value if isinstance(value, list) else [value]
    return [str(each).lower() if isinstance(each, bool) else str(each) for each in values]


def _missed(live: KubeObject, resources: list[Json]) -> list[str]:
    """The pods or nodes that the fault did not reach. The operator silently skips a name that it does not know."""
    matchers = live["spec", "experiments", 0, "matchers"] or ()
    names = [name for matcher in matchers if matcher["name"] == "names" for name in matcher["value"]]
    # `success` is also true of one that has been destroyed.
    hit = {_name_in(resource.get("identifier", "")) for resource in resources if resource["state"] == "Success"}
    return [name for name in names if name not in hit]


def _name_in(identifier: str) -> str:
    """The pod or node in an identifier, which is `namespace/node/pod/container/…` or `/node/`."""
    _, node, pod, *_ = f"{identifier}//".split("/")
    return pod or node

"""Lays what was just said over an earlier request."""

from bot.model.base import Json
from bot.model.intent import Catalogue
from bot.model.peer import DEPENDENCY_FAULTS
from bot.nlu.sentence import NAMES, TARGETS

SIZES = frozenset({"replicas", "replicas_delta", "replicas_factor"})
STRENGTHS = {"percent", "latency_ms", "bandwidth_kbps"}
SAID_ONCE = {"unread", "corrected", "inexact", "read_by"}
"""These tell how one message was read, and do not carry over to the next."""

_RADIUS = {"pods", "pods_percent", "pod"}
_AMOUNTS = {"amount", "factor"}
_ABOUT_THE_TARGET = NAMES | {"kind", "reason", "dry_run"}


def carried_over(previous: Json | None, action: str, stated: Json) -> Json:
    """What is kept of the request before. "Restart it instead" keeps the target, and nothing else."""
    if previous and previous["action"] == action:
        return previous
    kept = _ABOUT_THE_TARGET if stated.keys().isdisjoint(TARGETS) else {"dry_run"}
    return {"action": action} | {slot: value for slot, value in (previous or {}).items() if slot in kept}


def amended(base: Json, stated: Json, catalogue: Catalogue) -> Json:
    """`base` with the stated slots, and without those that they make stale."""
    if len(base) == 1:
        return base | stated
    changed = {slot for slot, value in stated.items() if base.get(slot) != value}
    stale = _stale_place(base, stated, changed, catalogue)
    if changed & TARGETS:
        stale |= {"zone"}
    if "node" in changed:
        stale |= {"service", "kind", "namespace"} | _RADIUS
    elif "service" in changed and not base.keys().isdisjoint(TARGETS):
        stale |= {"node", "pod", "kind", "revision", "container", "config_map"}
    if stated.keys() & _RADIUS:
        stale |= _RADIUS
    if stated.keys() & SIZES:
        # "Lower it to 3" is about the number on the card, and says nothing of the way that the workload goes.
        stale |= SIZES | {"to_or_by"} | ({"direction"} if base.keys() & SIZES else set())
    if stated.keys() & _AMOUNTS or ("resource" in changed and "resource" in base):
        stale |= _AMOUNTS - (set() if stated.keys() & _AMOUNTS else {"factor"})
    if changed & base.keys() & {"variable", "part"}:
        stale |= {"value", "config_map", "item"}
    if "fault" in changed and "fault" in base and stated["fault"] in catalogue.faults:
        stale |= STRENGTHS - set(catalogue.faults[stated["fault"]].parameters)
        stale |= set() if stated["fault"] in (*DEPENDENCY_FAULTS, *DEPENDENCY_FAULTS.values()) else {"dependency"}
    slots = {slot: value for slot, value in base.items() if slot not in stale} | stated
    return slots | _fault_for_the_target(slots, catalogue) if "fault" not in stated else slots


def _stale_place(base: Json, stated: Json, changed: set[str], catalogue: Catalogue) -> set[str]:
    cluster = catalogue.clusters.get(stated.get("cluster") or base.get("cluster", ""))
    env = stated.get("env", base.get("env"))
    if cluster and env and cluster.env != env:
        return {"env", "cluster", "namespace", "pod"}
    if changed & base.keys() & {"env", "cluster"}:
        return {"namespace", "pod"}
    return {"pod"} if "namespace" in changed & base.keys() else set()


def _fault_for_the_target(slots: Json, catalogue: Catalogue) -> Json:
    """Faults that share a word stand in for each other, so "use node-2 instead" turns pod-cpu into node-cpu."""
    fault, target = catalogue.faults.get(slots.get("fault", "")), "node" if "node" in slots else "pod"
    if fault is None or fault.target == target or slots.keys().isdisjoint(TARGETS):
        return {}
    others = catalogue.faults.items()
    return next(
        ({"fault": name} for name, each in others if each.target == target and {*each.words} & {*fault.words}), {}
    )

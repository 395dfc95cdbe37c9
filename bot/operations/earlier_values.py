"""Finds what a workload's Services and ConfigMaps held before their last change: by the journal, or as last applied."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from bot.fleet.lookup import Target
from bot.fleet.surroundings import chooses, config_maps_of
from bot.model.base import Json
from bot.model.change import Change, Difference
from bot.model.differences import object_differences
from bot.model.kube import FIELD_MANAGER, FieldPath, KubeObject, dig
from bot.model.phrase import Phrase, say
from bot.model.plan import notes_on
from bot.model.workload import Workload
from bot.operations.history import changes_to
from bot.store.database import Store

Part = Literal["selector", "ports", "config"]
LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"
SAME_WRITE_S = 10


@dataclass(frozen=True)
class Earlier:
    """One part of one object, and how it differs from what it was."""

    live: KubeObject
    part: Part
    differences: Sequence[Difference]
    seen: Change | None
    """The journal's entry. Without one, the earlier values are those that kubectl last applied."""
    obstacle: Phrase | None = None
    """Why it cannot be put back."""

    @property
    def at(self) -> float:
        return self.seen.at if self.seen else 0

    @property
    def is_own(self) -> bool:
        """Whether the last change was Muster's, so that putting it back would undo a repair."""
        if self.seen and self.seen.manager:
            return self.seen.manager == FIELD_MANAGER
        # Muster gives its fields back at once, so the journal may have seen no manager.
        return any(0 <= self.at - int(note.written_at) <= SAME_WRITE_S for note in notes_on(self.live).values())

    @property
    def values(self) -> dict[FieldPath, Any]:
        return {path_of(each): each.exact[0] for each in self.differences if each.exact}

    @property
    def selectors(self) -> list[Json | None]:
        """Of a Service: the one that it has, and the one that it would get."""
        now = self.live["spec", "selector"]
        return [now, self.values.get(("spec", "selector"), now)]


def path_of(difference: Difference) -> FieldPath:
    section, _, key = difference.field.partition(".")
    return (section, key) if key else ("spec", section)


def of_services(target: Target, store: Store, workloads: Sequence[Workload]) -> Iterator[Earlier]:
    """For each Service that selects the workload, or did so before. `workloads` are all those of its namespace."""
    services = target.nearby("Service")
    journal = changes_to(services, target, store)
    for service in services:
        own = [change for change in journal if change.name == service.name]
        selectors = [change for change in own if change.field == "selector"]
        selector = _earlier(service, "selector", selectors, "selector")
        ports = _earlier(service, "ports", own, "ports")
        for found in filter(None, (selector and _that_selects(selector, selectors, workloads), ports)):
            if any(chooses(each, target.workload) for each in found.selectors):
                yield found


def of_config_maps(target: Target, store: Store, item: str | None) -> Iterator[Earlier]:
    """For each ConfigMap that the workload names. With `item`, only that key counts."""
    names = sorted(config_maps_of(target.workload.template))
    config_maps = [live for name in names if (live := target.cluster.get("ConfigMap", target.place.namespace, name))]
    journal = changes_to(config_maps, target, store)
    for live in config_maps:
        own = [change for change in journal if change.name == live.name]
        if found := _earlier(live, "config", own, f"data.{item}" if item else "data"):
            yield found


def _earlier(live: KubeObject, part: Part, journal: Sequence[Change], field: str) -> Earlier | None:
    """The last write to a field, or to any key of `data`, if the object still holds what it wrote."""

    def is_meant(difference: Difference) -> bool:
        return field in (difference.field, difference.field.partition(".")[0])

    changes = list(filter(is_meant, journal))
    write = [change for change in changes if change.versions == changes[0].versions]
    is_outdated = any(each.exact and each.exact[1] != live[path_of(each)] for each in write)
    if write and not is_outdated:
        found = Earlier(live, part, write[::-1], write[0])
    elif applied := list(filter(is_meant, _since_applied(live))):
        found = Earlier(live, part, applied, None)
    elif write:
        return Earlier(live, part, write, write[0], say("refuse.changed_again", kind=live.kind, name=live.name))
    else:
        return None
    if hidden := [str(path_of(each)[-1]) for each in found.differences if not each.exact]:
        return replace(found, obstacle=say("refuse.not_kept", fields=", ".join(hidden), kind=live.kind, name=live.name))
    return found


def _that_selects(found: Earlier, journal: Sequence[Change], workloads: Sequence[Workload]) -> Earlier:
    """Go back to the latest selector that selects a workload, since a slip may have been followed by another."""
    if found.obstacle:
        return found
    now = found.live["spec", "selector"]
    for each in journal if found.seen else found.differences:
        old = each.exact and each.exact[0]
        if isinstance(old, dict) and old != now and any(chooses(old, workload) for workload in workloads):
            return replace(found, differences=[found.differences[0].but(before=each.before, exact=(old, now))])
    selector = found.differences[0].before or "–"
    return replace(found, obstacle=say("refuse.selects_nothing", name=found.live.name, selector=selector))


def _since_applied(live: KubeObject) -> list[Difference]:
    """How the fields that `kubectl apply` last set differ now. Anyone who may edit the object may have edited that."""
    try:
        applied = json.loads(live.annotations.get(LAST_APPLIED, "{}"))
        ports = [_with_defaults(port, live) for port in dig(applied, "spec", "ports") or ()]
        spec = {"selector": dig(applied, "spec", "selector"), "ports": ports or None}
        then = KubeObject(live.cluster, live.kind, {"spec": spec, "data": dig(applied, "data")})
        return [each for _, each in object_differences(then, live) if each.before is not None]
    except (ValueError, TypeError, AttributeError, LookupError):
        return []


def _with_defaults(port: Json, service: KubeObject) -> Json:
    """A port as the API server would fill it in."""
    live: Json = next((each for each in service["spec", "ports"] or () if each.get("name") == port.get("name")), {})
    kept = {"nodePort": live["nodePort"]} if "nodePort" in live else {}
    return {"protocol": "TCP", "targetPort": port["port"]} | kept | port

"""Which Services stand in front of which workloads, and which were meant to."""

import re
from collections.abc import Iterable, Mapping
from difflib import SequenceMatcher

from bot.model.base import Json
from bot.model.kube import KubeObject
from bot.model.workload import Workload, name_labels

ALIKE = 0.8
_SUFFIX = re.compile(r"-(?:svc|service|http|grpc|headless|internal|ingress)$")


class Service(KubeObject):
    @property
    def selector(self) -> dict[str, str]:
        return self["spec", "selector"] or {}

    @property
    def ports(self) -> list[Json]:
        return self["spec", "ports"] or []

    @property
    def port_list(self) -> str:
        return ", ".join(
            f"{port['port']} ({port['name']})" if "name" in port else str(port["port"]) for port in self.ports
        )

    @property
    def is_headless(self) -> bool:
        return bool(self["spec", "clusterIP"] == "None")

    @property
    def stem(self) -> str:
        return stem_of(self.name)

    def selects(self, labels: Mapping[str, str]) -> bool:
        return bool(self.selector) and self.selector.items() <= labels.items()

    def has_port(self, port: int | str) -> bool:
        return any(port in (each["port"], each.get("name")) for each in self.ports)

    def target_of(self, port: int | None) -> list[int | str]:
        """Where calls to that port are sent, or with None calls to any."""
        if port and self.is_headless:
            return [port]
        return [each.get("targetPort") or each["port"] for each in self.ports if port in (None, each["port"])]

    def backends(self, workloads: Iterable[Workload]) -> list[Workload]:
        return [workload for workload in workloads if self.selects(workload.pod_labels)]

    def meant_for(self, workloads: Iterable[Workload]) -> Workload | None:
        """The workload that it was evidently made for, whatever it selects now."""
        scores = [(self._likeness(workload), workload) for workload in workloads]
        best = max((score for score, _ in scores), default=0)
        fitting = [workload for score, workload in scores if score == best >= ALIKE]
        return fitting[0] if len(fitting) == 1 else None

    def _likeness(self, workload: Workload) -> float:
        if workload.name == self.name:
            return 4
        if workload.name == self.stem or workload["spec", "serviceName"] == self.name:
            return 3
        if (labels := name_labels(self)) and set(labels) <= set(name_labels(workload)):
            return 2
        if not self.selector:
            return 0
        # A slip in one value, or the right value under another key.
        own = workload.pod_labels.values()
        return min(max((likeness(wanted, value) for value in own), default=0) for wanted in self.selector.values())


def stem_of(name: str) -> str:
    return _SUFFIX.sub("", name)


def likeness(one: str, other: str) -> float:
    """From 0 to 1. Names that differ only by a word at the end, as `cart` and `cart-v2` do, count as alike."""
    if one.startswith(f"{other}-") or other.startswith(f"{one}-"):
        return ALIKE
    return SequenceMatcher(None, one, other).ratio()


def written(labels: Mapping[str, str]) -> str:
    return ", ".join(f"{key}={value}" for key, value in labels.items())

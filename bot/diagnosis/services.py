"""Services, the Ingresses' routes to them, and which workload a Service was meant for."""

import re
from collections.abc import Iterable, Iterator, Mapping
from difflib import SequenceMatcher
from functools import cached_property, lru_cache
from typing import NamedTuple

from bot.model.base import Json
from bot.model.kube import KubeObject, dig
from bot.model.workload import Workload, name_labels

ALIKE = 0.8
_SUFFIX = re.compile(r"-(?:svc|service|http|grpc|headless|internal|ingress)$")


class Service(KubeObject):
    @cached_property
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

    @cached_property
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

    def meant_for(self, workloads: Iterable[Workload]) -> Workload | None:
        """The one of these that fits it best, if that is clear."""
        scores = [(self.fit(workload), workload) for workload in workloads]
        best = max((score for score, _ in scores), default=0)
        fitting = [workload for score, workload in scores if score == best >= ALIKE]
        return fitting[0] if len(fitting) == 1 else None

    def fit(self, workload: Workload) -> float:
        """How surely it was made for this workload: by their names, by their labels, or else by its selector."""
        if workload.name == self.name:
            return 4
        if workload.name == self.stem or workload["spec", "serviceName"] == self.name:
            return 3
        if self._name_labels and self._name_labels <= set(name_labels(workload)):
            return 2
        if not self.selector:
            return 0
        # A slip in one value, or the right value under another key.
        own = workload.pod_labels.values()
        return min(max((likeness(wanted, value) for value in own), default=0) for wanted in self.selector.values())

    @cached_property
    def _name_labels(self) -> set[tuple[str, str]]:
        return set(name_labels(self))


class Route(NamedTuple):
    ingress: KubeObject
    service: str
    port: int | str


def routes_of(ingress: KubeObject) -> Iterator[Route]:
    paths = [path for rule in ingress["spec", "rules"] or () for path in dig(rule, "http", "paths") or ()]
    for backend in (ingress["spec", "defaultBackend"], *(path.get("backend") for path in paths)):
        port = dig(backend, "service", "port", "number") or dig(backend, "service", "port", "name")
        if port and port != "use-annotation":  # AWS's name for an action
            yield Route(ingress, backend["service"]["name"], port)


def stem_of(name: str) -> str:
    return _SUFFIX.sub("", name)


@lru_cache(maxsize=16384)
def likeness(one: str, other: str) -> float:
    """From `ALIKE` to 1, or else 0. Names that differ only by a word at the end, as `cart` and `cart-v2`, are alike."""
    if one.startswith(f"{other}-") or other.startswith(f"{one}-"):
        return ALIKE
    # Each letter that only one of them has is a mismatch, which rules out most pairs cheaply.
    if len(set(one) ^ set(other)) > round((1 - ALIKE) * (len(one) + len(other))):
        return 0
    ratio = SequenceMatcher(None, one, other).ratio()
    return ratio if ratio >= ALIKE else 0


def written(labels: Mapping[str, str]) -> str:
    return ", ".join(f"{key}={value}" for key, value in labels.items())

"""What a workload calls, and what calls it: the hosts that it names, followed to their Services and workloads."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from bot.diagnosis.addresses import Address, Setting, addresses_in, settings_of, unresolved_in
from bot.diagnosis.inventory import Inventory
from bot.diagnosis.log_patterns import Pattern
from bot.diagnosis.services import Service
from bot.model.phrase import Phrase, say
from bot.model.workload import Workload

DEPENDS_ON = "muster/depends-on"
API_SERVER = "kubernetes.default"
Inventories = Callable[[str], Inventory | None]
"""Gives another namespace of the same cluster, if it is listed."""


@dataclass
class Dependency:
    address: Address
    home: Inventory | None
    """Where its Service is, or would be. None for a host outside the listed namespaces."""
    name: str
    """The Service's name, or else the host."""
    setting: Setting | None = None
    """What names it. None if only the log does."""
    failures: list[Pattern] = field(default_factory=list)
    """The caller's error lines that name it."""

    @cached_property
    def service(self) -> Service | None:
        found = self.home and self.home.objects("Service").get(self.name)
        return Service.of(found) if found else None

    @cached_property
    def backends(self) -> list[Workload]:
        """The workloads that its Service selects, or else the one that it was meant for."""
        if not (self.home and self.service):
            return []
        selected = self.service.backends(self.home.workloads)
        meant = None if selected or not self.service.selector else self.service.meant_for(self.home.workloads)
        return [meant] if meant else sorted(selected, key=lambda backend: backend.name != self.name)

    @property
    def is_missing(self) -> bool:
        return self.home is not None and self.service is None and "Service" not in self.home.unread

    @property
    def is_dead(self) -> bool:
        """Whether its Service is absent, or has a selector and no ready pod."""
        has_selector = self.service is not None and bool(self.service.selector)
        return self.is_missing or (has_selector and not any(backend.ready for backend in self.backends))

    def is_mentioned_in(self, text: str) -> bool:
        """Whether the text has its name or its Service's address as a word, and not as part of a path."""
        cluster_ip = self.service and not self.service.is_headless and self.service["spec", "clusterIP"]
        forms = "|".join(re.escape(form) for form in (self.name, cluster_ip) if form)
        return bool(re.search(rf"(?<![\w-])(?<![^/]/)(?:{forms})(?![\w-])", text))

    @property
    def failed_calls(self) -> int:
        # One failed call often leaves several lines, so only the commonest pattern of each log is counted.
        logs = {id(pattern.log) for pattern in self.failures}
        return sum(max(len(each.times) for each in self.failures if id(each.log) == log) for log in logs)

    @property
    def origin(self) -> Phrase:
        if self.setting is None:
            return say("origin.log")
        if self.setting.key == DEPENDS_ON:
            return say("origin.declared")
        if self.setting.config_map:
            return say("origin.config_map", item=self.setting.key, name=self.setting.config_map)
        return say("origin.variable", name=self.setting.key) if self.setting.key else say("origin.command")


@dataclass(frozen=True)
class Resolver:
    """Follows hosts as the cluster's DNS would for a pod of one namespace."""

    here: Inventory
    elsewhere: Inventories
    declared: Callable[[str], Sequence[str]]
    """The configured dependencies of a service."""

    def settings(self, workload: Workload) -> list[Setting]:
        declared = [*self.declared(workload.name), *re.findall(r"[^\s,]+", workload.annotations.get(DEPENDS_ON, ""))]
        given = settings_of(workload.template["spec"], self.here.objects("ConfigMap"))
        return [*(Setting(DEPENDS_ON, f"tcp://{host}") for host in declared), *given]

    def dependencies(self, workload: Workload, errors: Sequence[Pattern] = ()) -> list[Dependency]:
        """What its settings name, and what its error lines do. A workload does not depend on itself."""
        found: dict[tuple[int, str], Dependency] = {}
        for setting in sorted(self.settings(workload), key=lambda setting: not setting.by_name):
            for address in setting.addresses:
                named = self.resolve(address, setting)
                known = found.setdefault((id(named.home), named.name), named)
                known.address = known.address if known.address.port else address
        configured = list(found.values())
        for pattern in errors:
            for named in self._named_in(pattern.line, configured):
                known = found.setdefault((id(named.home), named.name), named)
                known.failures += [] if pattern in known.failures else [pattern]
        return [each for each in found.values() if not (each.home is self.here and _is_own(each, workload))]

    def _named_in(self, line: str, configured: Iterable[Dependency]) -> Iterator[Dependency]:
        if unresolved := unresolved_in(line):
            yield self.resolve(unresolved)
            return
        # Without a resolver's word for it, `code:503` is no Service that does not exist.
        named = [each for each in map(self.resolve, addresses_in(line)) if not each.is_missing]
        is_inside = any(each.home for each in named)
        mentioned = [] if is_inside else [each for each in configured if each.is_mentioned_in(line)]
        yield from mentioned or named

    def resolve(self, address: Address, setting: Setting | None = None) -> Dependency:
        home, name = self._locate(address.host)
        found = Dependency(address, home, name, setting)
        is_an_alias = found.service and found.service["spec", "type"] == "ExternalName"
        return Dependency(address, None, address.host, setting) if is_an_alias else found

    def _locate(self, host: str) -> tuple[Inventory | None, str]:
        services = self.here.objects("Service")
        if host[0].isdigit():
            named = [name for name, service in services.items() if service["spec", "clusterIP"] == host]
            return (self.here, named[0]) if named else (None, host)
        short, is_qualified, _ = f"{host}.".partition(".svc.")
        *_, name, namespace = "", *short.rstrip(".").split(".")
        if not name:
            return self.here, namespace
        if (home := self.elsewhere(namespace)) and (is_qualified or host.count(".") <= 2):
            return home, name
        is_a_pod = not is_qualified and host.count(".") == 1 and namespace in services  # `db-0.db`
        return (self.here, namespace) if is_a_pod else (None, host)

    def callers(self, callee: Workload) -> list[tuple[Workload, Dependency]]:
        """The workloads of this namespace whose settings name one of the callee's Services."""
        return [
            (caller, dependency)
            for caller in self.here.workloads
            for dependency in self.dependencies(caller)
            if any(backend.uid == callee.uid for backend in dependency.backends)
        ]


def _is_own(dependency: Dependency, workload: Workload) -> bool:
    if dependency.service is None:
        return dependency.name == workload.name
    return dependency.service.selects(workload.pod_labels) or dependency.service.stem == workload.name

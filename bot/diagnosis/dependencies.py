"""What a workload calls, and what calls it: the hosts that it names, followed to their Services and workloads."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from bot.diagnosis.addresses import Address, Setting, called_in, settings_of, unresolved_in
from bot.diagnosis.error_lines import NO_CONNECTION, SERVER_ERROR
from bot.diagnosis.inventory import Inventory
from bot.diagnosis.log_patterns import FAILING_GRAVE_SHARE, FAILING_SHARE, LEAST_ERRORS, Pattern
from bot.diagnosis.services import Service
from bot.model.cause import Suspect
from bot.model.kube import ObjectRef
from bot.model.phrase import Phrase, say
from bot.model.workload import Workload

DEPENDS_ON = "muster/depends-on"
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
        return self.home.services.get(self.name) if self.home else None

    @cached_property
    def backends(self) -> list[Workload]:
        """The workloads that its Service selects, or else the one that it was meant for."""
        if not (self.home and self.service):
            return []
        selected = sorted(self.home.backends(self.service), key=lambda backend: backend.name != self.name)
        if any(backend.desired for backend in selected):
            return selected
        meant = None if selected or not self.service.selector else self.home.meant_for(self.service)
        found = [meant] if meant else selected
        # Ready endpoints that none of these can account for are the pods of a Rollout, or of an operator.
        is_of_another = not any(each.ready for each in found) and self.home.has_endpoints(self.service)
        return [] if is_of_another else found

    @property
    def suspects(self) -> tuple[Suspect, ...]:
        """What is behind it. With no workload there, its own name stands in for one."""
        if self.home is None:
            return ()
        names = [(backend.name, backend.kind) for backend in self.backends] or [(self.name, "Service")]
        return tuple(Suspect(place=self.home.place, name=name, kind=kind) for name, kind in names)

    @property
    def is_given_by_name(self) -> bool:
        """Whether a setting of this very workload names it, and not only a whole ConfigMap or the log."""
        return self.setting is not None and self.setting.by_name

    @property
    def is_missing(self) -> bool:
        return self.home is not None and self.service is None and "Service" not in self.home.unread

    @property
    def is_dead(self) -> bool:
        """Whether its Service is absent, or has a selector and no ready pod."""
        if not (self.home and self.service and self.service.selector):
            return self.is_missing
        return not (any(backend.ready for backend in self.backends) or self.home.has_endpoints(self.service))

    def is_mentioned_in(self, text: str) -> bool:
        """Whether the text has its name or its Service's address as a word, and not as part of a path."""
        cluster_ip = self.service and not self.service.is_headless and self.service["spec", "clusterIP"]
        forms = "|".join(re.escape(form) for form in (self.name, cluster_ip) if form)
        return bool(re.search(rf"(?<![\w-])(?<![^/]/)(?:{forms})(?![\w-])", text))

    @property
    def failed_calls(self) -> int:
        return sum(len(pattern.times) for pattern in self._commonest_failures)

    @property
    def keeps_failing(self) -> bool:
        """Whether calls to it fail more often than the odd one that fails on any day."""
        failed = [each for each in self.failures if each.shows(*NO_CONNECTION, SERVER_ERROR)]
        return any(len(each.times) >= LEAST_ERRORS or _weighs(each, FAILING_SHARE) for each in failed)

    @property
    def fails_often(self) -> bool:
        return any(_weighs(pattern, FAILING_GRAVE_SHARE) for pattern in self._commonest_failures)

    @property
    def _commonest_failures(self) -> list[Pattern]:
        """One pattern of each log, since one failed call often leaves several lines."""
        rarest_first = sorted(self.failures, key=lambda pattern: len(pattern.times))
        return list({pattern.log: pattern for pattern in rarest_first}.values())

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
        found: dict[tuple[Inventory | None, str], Dependency] = {}
        for setting in sorted(self.settings(workload), key=lambda setting: not setting.by_name):
            for address in setting.addresses:
                named = self.resolve(address, setting)
                known = found.setdefault((named.home, named.name), named)
                known.address = known.address if known.address.port else address
        configured = list(found.values())
        for pattern in errors:
            for named in self._named_in(pattern, configured):
                known = found.setdefault((named.home, named.name), named)
                if pattern not in known.failures:
                    known.failures.append(pattern)
        return [each for each in found.values() if not (each.home is self.here and _is_own(each, workload))]

    def _named_in(self, pattern: Pattern, configured: Iterable[Dependency]) -> list[Dependency]:
        if unresolved := unresolved_in(pattern.line):
            return [self.resolve(unresolved)]
        # Without a resolver's word for it, `code:503` is no Service that does not exist.
        named = [each for each in map(self.resolve, called_in(pattern.line)) if not each.is_missing]
        if any(each.home for each in named):
            return named
        # An error may also link to a manual.
        outside = named if pattern.shows(*NO_CONNECTION, SERVER_ERROR) else []
        return [each for each in configured if each.is_mentioned_in(pattern.line)] or outside

    def resolve(self, address: Address, setting: Setting | None = None) -> Dependency:
        found = Dependency(address, *self._locate(address), setting)
        if not (found.service and (alias := found.service["spec", "externalName"])):
            return found
        # An ExternalName is a full name, so only one with `.svc.` is of this cluster.
        home, name = self._locate(Address(alias)) if ".svc." in alias else (None, "")
        return Dependency(address, home, name if home else address.host, setting)

    def _locate(self, address: Address) -> tuple[Inventory | None, str]:
        """The namespace and the name of the Service that a host means, or else None and the host."""
        host, services = address.host, self.here.services
        if address.is_numeric:
            named = [name for name, service in services.items() if service["spec", "clusterIP"] == host]
            return (self.here, named[0]) if named else (None, host)
        short, is_qualified, _ = f"{host}.".partition(".svc.")
        parts = short.rstrip(".").split(".")
        if len(parts) == 1:
            return self.here, parts[0]
        *pod, name, namespace = parts
        # `api.example.dev` is not of the namespace `dev`, unless that has a Service `example`.
        if (home := self.elsewhere(namespace)) and (is_qualified or not pod or name in home.services):
            return home, name
        is_a_pod = not (is_qualified or pod) and namespace in services  # `db-0.db`
        return (self.here, namespace) if is_a_pod else (None, host)

    def callers(self, callee: Workload | ObjectRef) -> list[tuple[Workload, Dependency]]:
        """The workloads of this namespace whose settings name one of the callee's Services."""
        return self._calls[callee.uid]

    @cached_property
    def _calls(self) -> dict[str, list[tuple[Workload, Dependency]]]:
        calls = defaultdict(list)
        for caller in self.here.workloads:
            for dependency in self.dependencies(caller):
                for backend in dependency.backends:
                    calls[backend.uid].append((caller, dependency))
        return calls


def _weighs(pattern: Pattern, share: float) -> bool:
    """Whether it is from a pod in trouble, or is at least this much of its log."""
    log = pattern.log
    return bool(log.end) or not log.pod.ready or log.share_of([pattern]) >= share


def _is_own(dependency: Dependency, workload: Workload) -> bool:
    if dependency.service is None:
        return dependency.name == workload.name
    return dependency.service.selects(workload.pod_labels) or dependency.service.stem == workload.name

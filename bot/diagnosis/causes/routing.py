"""Causes for which requests do not reach pods that may be perfectly ready: Services, Ingresses and their policies."""

import re
from collections.abc import Iterator

from bot.diagnosis import network_policies
from bot.diagnosis.addresses import PROBES, containers_of, ports_of, probed_port
from bot.diagnosis.causes.evidence import listed
from bot.diagnosis.services import ALIKE, Route, Service, likeness, stem_of, written
from bot.diagnosis.snapshot import Snapshot
from bot.model.base import Json
from bot.model.cause import Cause
from bot.model.kube import KubeObject
from bot.model.phrase import Phrase, say
from bot.model.workload import Workload

_VARIANT = re.compile(r"canary|blue|green|stable|preview|-v\d+$")


def _since(snapshot: Snapshot, service: Service, field: str) -> float | None:
    return next(
        (change.at for change in snapshot.journal("Service", service.name) if change.field.startswith(field)), None
    )


def wrong_selector(snapshot: Snapshot) -> Iterator[Cause]:
    """A Service that was made for the workload does not select its pods."""
    workload, labels, here = snapshot.workload, snapshot.workload.pod_labels, snapshot.needing("Service")
    # Beside a Service that works, one of another name is more likely a leftover.
    for service in (*here.namesakes[workload.name], *(() if snapshot.services else here.orphans)):
        if not service.selector or service.selects(labels) or service.fit(workload) < ALIKE:
            continue
        others = here.backends(service)
        if _is_on_purpose(snapshot, service, others) or not _is_same(here.meant_for(service), workload):
            continue
        differing = {key: value for key, value in service.selector.items() if labels.get(key) != value}
        instead = {key: labels[key] for key in differing if key in labels} or labels
        effect = (
            say("service.selects", workloads=listed(snapshot.names_seen(others))) if others else say("service.empty")
        )
        yield Cause(
            code="service",
            what=say("cause.selector", service=service.name, selector=written(differing), labels=written(instead)),
            evidence=(effect,),
            mentions=snapshot.mentions(others),
            since=_since(snapshot, service, "selector"),
        )


def _is_on_purpose(snapshot: Snapshot, service: Service, others: list[Workload]) -> bool:
    """Whether it has been switched to another colour, or goes by a label of pods, such as a role or a hash."""
    if others:
        return any(other.name.startswith(f"{service.stem}-") and serves(other, service) for other in others)
    if any(service.selects(pod.labels) for pod in snapshot.pods):
        # With no such label, these are pods of an earlier template, and the next rollout leaves it none.
        return bool(service.selector.keys() - snapshot.workload.pod_labels.keys())
    return snapshot.here.has_endpoints(service)  # the pods of a Rollout, or of an operator


def _is_same(found: Workload | None, workload: Workload) -> bool:
    return found is not None and found.uid == workload.uid


def serves(workload: Workload, service: Service) -> bool:
    ports = _known_ports(workload)
    return any(target in ports for target in service.target_of(None))


def too_wide_selector(snapshot: Snapshot) -> Iterator[Cause]:
    """Its Service also sends requests to the pods of an unrelated workload."""
    workload = snapshot.workload
    for service in snapshot.services:
        if service.is_headless or service.fit(workload) < ALIKE:
            continue
        backends = snapshot.here.backends(service)
        if len(backends) < 2 or not _is_same(service.meant_for(backends), workload):
            continue
        # A named port sends nothing to a pod that lacks it.
        is_by_name = all(isinstance(target, str) for target in service.target_of(None))
        strangers = [
            other
            for other in backends
            if other.uid != workload.uid and other.desired and not _is_a_variant(other, workload, service)
            if serves(other, service) or not is_by_name
        ]
        if strangers:
            what = say(
                "cause.wide_selector",
                service=service.name,
                selector=written(service.selector),
                others=listed(snapshot.names_seen(strangers)),
            )
            since = _since(snapshot, service, "selector")
            yield Cause(code="service", what=what, since=since, mentions=snapshot.mentions(strangers))


def _is_a_variant(other: Workload, workload: Workload, service: Service) -> bool:
    """Whether it is a canary or another colour: of a related name, and listening on the same port."""
    is_related = any(
        other.name.startswith(f"{name}-") or other.name.endswith(f"-{name}") for name in (workload.name, service.stem)
    )
    is_marked = _VARIANT.search(other.name) and _container_names(other) == _container_names(workload)
    return bool(is_related or is_marked) and (serves(other, service) or _known_ports(other) == _known_ports(workload))


def _container_names(workload: Workload) -> list[str]:
    return [container["name"] for container in workload.containers]


def wrong_port(snapshot: Snapshot) -> Iterator[Cause]:
    """Its Service sends requests to a port on which nothing is known to listen."""
    for service in snapshot.services:
        if service.is_headless or not snapshot.workload.desired:
            continue
        targets = service.target_of(None)
        wrong = [target for target in targets if _is_closed(snapshot, target)]
        # Charts often list a spare port after the one that matters.
        if wrong and wrong[0] == targets[0] and _is_its_own(snapshot, service):
            ports = listed(_known_ports(snapshot.workload, with_probes=False) or _known_ports(snapshot.workload))
            what = say("cause.target_port", service=service.name, target=wrong[0], ports=ports)
            yield Cause(code="service", what=what, since=_since(snapshot, service, "ports"))


def _is_its_own(snapshot: Snapshot, service: Service) -> bool:
    backends = snapshot.here.backends(service)
    return len(backends) <= 1 or not any(serves(backend, service) for backend in backends)


def _is_closed(snapshot: Snapshot, target: int | str) -> bool:
    if target in _known_ports(snapshot.workload) or target in _ports_in([each.spec for each in snapshot.containers]):
        return False
    if isinstance(target, str):
        return True
    # Declaring a port is optional, so a number that its settings or its log have may well be open.
    texts = [
        *(setting.value for setting in snapshot.settings),
        *(entry.head for log in snapshot.logs for entry in log.lines if "listen" in entry.head.lower()),
    ]
    is_mentioned = any(
        re.search(rf"(?<![\w.])(?<![a-z0-9]:){target}\b|(?:\.\d|localhost):{target}\b", text) for text in texts
    )
    return not is_mentioned and bool(_ports_in([snapshot.workload.main_container.spec]))


def _known_ports(workload: Workload, *, with_probes: bool = True) -> list[int | str]:
    return _ports_in(containers_of(workload.template["spec"]), with_probes=with_probes)


def _ports_in(containers: list[Json], *, with_probes: bool = True) -> list[int | str]:
    numbers = [port for each in containers for port in ports_of(each)]
    names = [port["name"] for each in containers for port in each.get("ports") or () if "name" in port]
    probed = [probed_port(each.get(probe)) for each in containers for probe in PROBES if with_probes]
    return list(dict.fromkeys([*numbers, *names, *(port for port in probed if isinstance(port, int))]))


def ingress(snapshot: Snapshot) -> Iterator[Cause]:
    here = snapshot.needing("Ingress")
    for service in snapshot.services:
        for route in here.routes[service.name]:
            if what := _absent_port(route, service) or _absent_class(snapshot, route.ingress):
                yield Cause(code="ingress", what=what)
    for route in here.dead_routes:
        if snapshot.lacks("Service", route.service) and _was_meant(snapshot, route):
            own = listed(service.name for service in snapshot.services)
            what = say("cause.ingress_backend", ingress=route.ingress.name, service=route.service, services=own)
            yield Cause(code="ingress", what=what)


def _absent_port(route: Route, service: Service) -> Phrase | None:
    if service.has_port(route.port):
        return None
    name, ports = route.ingress.name, service.port_list
    return say("cause.ingress_port", ingress=name, service=service.name, port=route.port, ports=ports)


def _absent_class(snapshot: Snapshot, route: KubeObject) -> Phrase | None:
    # An address shows that a controller has taken it.
    name = None if route["status", "loadBalancer", "ingress"] else route["spec", "ingressClassName"]
    if name and snapshot.lacks("IngressClass", name):
        return say(
            "cause.ingress_class", ingress=route.name, name=name, classes=listed(snapshot.objects("IngressClass"))
        )
    return None


def _was_meant(snapshot: Snapshot, route: Route) -> bool:
    """Whether an absent backend was meant to be this workload: by its name, or else by the Ingress's."""

    def fit(name: str, workload: Workload) -> float:
        return max(likeness(name, own) for own in (workload.name, *workload.short_names))

    names = (stem_of(route.service), stem_of(route.ingress.name))
    if not any(fit(name, snapshot.workload) for name in names):
        return False
    for name in names:
        if best := max((fit(name, workload) for workload in snapshot.here.workloads), default=0):
            return fit(name, snapshot.workload) == best
    return False


def shut_in(snapshot: Snapshot) -> Iterator[Cause]:
    """NetworkPolicies let nobody, or none of its known callers, reach its Service's ports."""
    workload, ports = snapshot.workload, [port for service in snapshot.services for port in service.target_of(None)]
    if not (snapshot.policies and ports):
        return

    def blocking(caller: Workload | None) -> list[KubeObject]:
        return network_policies.blocking(snapshot.policies, workload, "ingress", caller, ports)

    if policies := blocking(None):
        key, callers = "cause.shut_in", []
    else:
        callers = [caller for caller, call in snapshot.resolver.callers(workload) if call.is_given_by_name]
        if not (callers and all(map(blocking, callers))):
            return
        key, policies = "cause.shut_to_callers", blocking(callers[0])
    what = say(
        key,
        policy=listed(policy.name for policy in policies),
        callers=listed(snapshot.names_seen(callers)),
        ports=listed(network_policies.as_numbers(ports, workload)),
    )
    allowed = network_policies.allowed_by(policies, "ingress")
    yield Cause(code="network-policy", what=what, evidence=(allowed,), mentions=snapshot.mentions(callers))

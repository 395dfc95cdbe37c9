"""Causes for which requests do not reach pods that may be perfectly ready: Services, Ingresses and their policies."""

import re
from collections.abc import Iterator

from bot.diagnosis import network_policies
from bot.diagnosis.addresses import PROBES, containers_of, ports_of, probed_port
from bot.diagnosis.causes.evidence import listed
from bot.diagnosis.services import ALIKE, Service, likeness, stem_of, written
from bot.diagnosis.snapshot import Snapshot
from bot.model.base import Json
from bot.model.cause import Cause
from bot.model.kube import KubeObject, dig
from bot.model.phrase import Phrase, say
from bot.model.workload import Workload


def _since(snapshot: Snapshot, service: Service, field: str) -> float | None:
    return next(
        (change.at for change in snapshot.journal("Service", service.name) if change.field.startswith(field)), None
    )


def wrong_selector(snapshot: Snapshot) -> Iterator[Cause]:
    """A Service that was made for the workload does not select its pods."""
    workload, labels = snapshot.workload, snapshot.workload.pod_labels
    for service in snapshot.all_services:
        is_namesake = service.stem == workload.name or service.name == workload.name
        # Beside a Service that works, one of another name is more likely a leftover.
        if not service.selector or service.selects(labels) or (snapshot.services and not is_namesake):
            continue
        if (
            any(service.selects(pod.labels) for pod in snapshot.pods if pod.ready)
            and "statefulset.kubernetes.io/pod-name" in service.selector
        ):
            continue
        others = service.backends(snapshot.workloads)
        if others and (
            not is_namesake
            or any(other.name.startswith(f"{service.stem}-") and serves(other, service) for other in others)
        ):
            continue  # it belongs to another workload, or has been switched to another colour of this one
        if (
            (meant := service.meant_for(snapshot.workloads))
            and meant.uid == workload.uid
            and not _selects_pods(snapshot, service, others)
        ):
            differing = {key: value for key, value in service.selector.items() if labels.get(key) != value}
            instead = {key: labels[key] for key in differing if key in labels} or labels
            yield Cause(
                code="service",
                what=say("cause.selector", service=service.name, selector=written(differing), labels=written(instead)),
                evidence=(
                    say("service.selects", workloads=listed(each.name for each in others))
                    if others
                    else say("service.empty"),
                ),
                since=_since(snapshot, service, "selector"),
            )


def _selects_pods(snapshot: Snapshot, service: Service, others: list[Workload]) -> bool:
    """Whether it goes by a label that a controller gives to pods, such as a role or a revision's hash."""
    added = service.selector.keys() - snapshot.workload.pod_labels.keys()
    return bool(added) and not others and any(service.selects(pod.labels) for pod in snapshot.pods)


def serves(workload: Workload, service: Service) -> bool:
    ports = _known_ports(workload)
    return any(target in ports for target in service.target_of(None))


def too_wide_selector(snapshot: Snapshot) -> Iterator[Cause]:
    """Its Service also sends requests to the pods of an unrelated workload."""
    workload = snapshot.workload
    for service in snapshot.services:
        backends = [] if service.is_headless else service.backends(snapshot.workloads)
        if len(backends) < 2 or (meant := service.meant_for(backends)) is None or meant.uid != workload.uid:
            continue
        # A named port sends nothing to a pod that lacks it.
        is_by_name = all(isinstance(target, str) for target in service.target_of(None))
        strangers = [
            other.name
            for other in backends
            if other.uid != workload.uid and other.desired and not _is_a_variant(other, workload, service)
            if serves(other, service) or not is_by_name
        ]
        if strangers:
            what = say(
                "cause.wide_selector",
                service=service.name,
                selector=written(service.selector),
                others=listed(strangers),
            )
            yield Cause(code="service", what=what, since=_since(snapshot, service, "selector"))


def _is_a_variant(other: Workload, workload: Workload, service: Service) -> bool:
    """Whether it is a canary or another colour: of a related name, and listening on the same port."""
    is_related = any(
        other.name.startswith(f"{name}-") or other.name.endswith(f"-{name}") for name in (workload.name, service.stem)
    )
    is_marked = re.search(r"canary|blue|green|stable|preview|-v\d+$", other.name) and _container_names(
        other
    ) == _container_names(workload)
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
    backends = service.backends(snapshot.workloads)
    return len(backends) <= 1 or not any(serves(backend, service) for backend in backends)


def _is_closed(snapshot: Snapshot, target: int | str) -> bool:
    injected = [each for pod in snapshot.pods for each in pod["spec", "containers"]]
    if target in (*_known_ports(snapshot.workload), *_ports_in(injected)):
        return False
    if isinstance(target, str):
        return True
    # Declaring a port is optional, so a number that its settings or its log have may well be open.
    texts = [
        *(setting.value for setting in snapshot.settings),
        *(line for log in snapshot.logs for _, line in log.lines if "listen" in line.lower()),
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
    own = {service.name: service for service in snapshot.services}
    for route in snapshot.objects("Ingress").values():
        for name, port in _backends(route):
            what = None
            if name in own and not own[name].has_port(port):
                what = say("cause.ingress_port", ingress=route.name, service=name, port=port, ports=own[name].port_list)
            elif name in own:
                what = _absent_class(snapshot, route)
            elif snapshot.lacks("Service", name) and _was_meant(snapshot, route, name):
                what = say("cause.ingress_backend", ingress=route.name, service=name, services=listed(own))
            if what:
                yield Cause(code="ingress", what=what)


def _backends(route: KubeObject) -> list[tuple[str, int | str]]:
    paths = [path for rule in route["spec", "rules"] or () for path in dig(rule, "http", "paths") or ()]
    backends = filter(
        None, [route["spec", "defaultBackend", "service"], *(dig(path, "backend", "service") for path in paths)]
    )
    found = [(each["name"], each["port"].get("number") or each["port"].get("name")) for each in backends]
    return [(name, port) for name, port in found if port != "use-annotation"]  # AWS's name for an action


def _absent_class(snapshot: Snapshot, route: KubeObject) -> Phrase | None:
    # An address shows that a controller has taken it.
    name = None if route["status", "loadBalancer", "ingress"] else route["spec", "ingressClassName"]
    if name and snapshot.lacks("IngressClass", name):
        return say(
            "cause.ingress_class", ingress=route.name, name=name, classes=listed(snapshot.objects("IngressClass"))
        )
    return None


def _was_meant(snapshot: Snapshot, route: KubeObject, absent: str) -> bool:
    """Whether an absent backend was meant to be this workload: by its name, or else by the Ingress's."""
    for wanted in (stem_of(absent), stem_of(route.name)):
        scores = {
            workload.uid: max(likeness(wanted, name) for name in (workload.name, *workload.short_names))
            for workload in snapshot.workloads
        }
        if (best := max(scores.values(), default=0)) >= ALIKE:
            return scores.get(snapshot.workload.uid) == best
    return False


def shut_in(snapshot: Snapshot) -> Iterator[Cause]:
    """NetworkPolicies let nobody, or none of its known callers, reach its Service's ports."""
    policies, workload = snapshot.objects("NetworkPolicy").values(), snapshot.workload
    ports = [target for service in snapshot.services for target in service.target_of(None)]
    if not (ports and network_policies.isolating(policies, workload, "ingress")):
        return
    blocking = network_policies.blocking(policies, workload, "ingress", None, ports)
    callers = (
        []
        if blocking
        else [caller for caller, call in snapshot.resolver.callers(workload) if call.setting and call.setting.by_name]
    )
    for_each = [network_policies.blocking(policies, workload, "ingress", caller, ports) for caller in callers]
    if blocking := blocking or (for_each[0] if for_each and all(for_each) else []):
        names, allowed = listed(policy.name for policy in blocking), network_policies.allowed_by(blocking, "ingress")
        yield Cause(
            code="network-policy",
            what=say(
                "cause.shut_to_callers" if callers else "cause.shut_in",
                policy=names,
                callers=listed(each.name for each in callers),
                ports=listed(network_policies.as_numbers(ports, workload)),
            ),
            evidence=(say("policy.allows", rules=allowed) if allowed else say("policy.allows_nothing"),),
        )

"""Works out the addresses and ports of the one dependency that a drill is aimed at."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from bot.fleet.lookup import Target
from bot.fleet.surroundings import service_of
from bot.model.base import Json, Place
from bot.model.checks import Fact
from bot.model.errors import Refusal, unmet
from bot.model.kube import KubeObject, ObjectRef, dig
from bot.model.peer import Peer
from bot.model.phrase import Phrase, say, verbatim
from bot.model.task import MOST_CHOICES, Choice, Unclear
from bot.model.workload import Workload
from bot.operations.inject.subject import Subject
from bot.operations.operation import Planning

DNS_PORT = 53
USUAL_PORT = 443
EVERY_PORT = "1-65535"
MOST_SHOWN = 6
MOST_PODS_REREAD = 20
_MESH_PROXIES = frozenset({"istio-proxy", "linkerd-proxy", "consul-dataplane", "envoy-sidecar", "kuma-sidecar"})


class Route(NamedTuple):
    """Addresses of one family, or one name. None stands for any address, and no port for every port."""

    hosts: tuple[str, ...]
    ports: tuple[int, ...]

    def __str__(self) -> str:
        """As `includes/dependency.sh` reads it."""
        return f"{','.join(self.hosts) or 'any'} {','.join(map(str, self.ports)) or EVERY_PORT}"

    @property
    def shown(self) -> Phrase:
        hosts = ", ".join([*self.hosts[:MOST_SHOWN], *(["…"] if self.hosts[MOST_SHOWN:] else [])])
        where = hosts or say("dependency.any_host")
        if not self.ports:
            return say("dependency.every_port", hosts=where)
        return say("dependency.on_ports", hosts=where, ports=", ".join(map(str, self.ports)))


@dataclass
class Aim:
    probe: Peer
    """Where a TCP handshake is answered."""
    routes: list[Route] = field(default_factory=list)
    name: Route | None = None
    """What the fault container looks up while it runs."""
    details: list[Phrase] = field(default_factory=list)
    premises: list[Fact] = field(default_factory=list)


def aimed_at(dependency: str | None, subject: Subject, planning: Planning) -> Subject:
    """The subject with the facts of its dependency. Ask for one if none is named, or if the name means nothing."""
    caller = Target(subject.place, Workload.of(subject.main), planning.fleet.clusters[subject.place.cluster])
    calls = list(planning.calls(caller))
    if dependency is None:
        raise _which(say("ask.dependency", service=caller.workload.name), calls, planning)
    try:
        peer = Peer.parse(dependency)
    except ValueError:
        raise Refusal(say("refuse.dependency", dependency=dependency)) from None
    aim = _aim(peer, caller, calls, planning)
    if aim.probe.port == DNS_PORT:
        raise Refusal(say("refuse.dependency_dns"))
    facts = {
        "dependency": str(peer),
        "dependency_routes": "\n".join(map(str, aim.routes)),
        "dependency_name": str(aim.name or ""),
        "dependency_probe": f"{aim.probe.host} {aim.probe.port}",
        "meshed": any(map(_is_meshed, subject.hosts)),
    }
    is_called = not peer.host or any(_is_like(call, peer) for call in calls)
    doubt = [] if is_called else [say("dependency.not_named", service=caller.workload.name, dependency=peer.host)]
    return replace(
        subject,
        facts=subject.facts | facts,
        premises=[*subject.premises, *aim.premises],
        details=[*subject.details, *aim.details],
        warnings=[*subject.warnings, *doubt],
    )


def _aim(peer: Peer, caller: Target, calls: list[Peer], planning: Planning) -> Aim:
    if not peer.host:
        return _at_port(peer, caller, calls)
    if service := _service(peer, caller, planning):
        return _at_service(service, peer, caller)
    if peer.is_address or "." in peer.host:
        return _at_host(peer, next((call.port for call in calls if call.host == peer.host), None))
    alike = [Peer(each.name, peer.port) for each in caller.nearby("Service") if peer.host in each.name]
    offers = [*(call for call in calls if peer.host in call.host), *alike, *calls]
    raise _which(say("ask.dependency_unknown", name=peer.host, namespace=caller.place.namespace), offers, planning)


def _which(prompt: Phrase, offers: Iterable[Peer], planning: Planning) -> Unclear:
    names = list({peer.host: str(peer) for peer in offers}.values())[:MOST_CHOICES]
    return Unclear(
        prompt, *(Choice(label=verbatim(name), intent=planning.intent.but(dependency=name)) for name in names)
    )


def _service(peer: Peer, caller: Target, planning: Planning) -> KubeObject | None:
    """The Service of that name in a listed namespace, or else the one in front of the workload of that name."""
    name, _, namespace = f"{peer.host}.".partition(".svc.")[0].rstrip(".").partition(".")
    place: Place = caller.place.but(namespace=namespace or caller.place.namespace)
    if peer.is_address or not any(
        (each.cluster, each.namespace) == (place.cluster, place.namespace) for each in planning.site.places
    ):
        return None
    if service := caller.cluster.get("Service", place.namespace, name):
        return service
    return next(filter(None, map(service_of, planning.fleet.survey([place], name, afresh=True).found)), None)


def _at_port(peer: Peer, caller: Target, calls: list[Peer]) -> Aim:
    serving = [
        Peer(service.name, peer.port)
        for service in caller.nearby("Service")
        if any(port["port"] == peer.port for port in service["spec", "ports"] or ())
    ]
    probe = next((each for each in (*calls, *serving) if each.port == peer.port), None)
    if probe is None or peer.port is None:
        raise unmet(say("refuse.dependency_port", port=peer.port or 0))
    route = Route((), (peer.port,))
    return Aim(probe, [route], details=[say("dependency.address", route=route.shown)])


def _at_host(peer: Peer, usual_port: int | None) -> Aim:
    route = Route((peer.host,), (peer.port,) if peer.port else ())
    probe = Peer(peer.host, peer.port or usual_port or USUAL_PORT)
    if peer.is_address:
        return Aim(probe, [route], details=[say("dependency.address", route=route.shown)])
    return Aim(probe, name=route, details=[say("dependency.host", route=route.shown)])


def _at_service(service: KubeObject, peer: Peer, caller: Target) -> Aim:
    declared: list[Json] = service["spec", "ports"] or []
    if alias := service["spec", "externalName"]:
        aim = _at_host(Peer(Peer.parse(alias.rstrip(".")).host, peer.port), dig(declared, 0, "port"))
        return replace(aim, premises=[Fact.of(service, ("spec", "externalName"))])
    ports = [port for port in declared if peer.port in (None, port["port"])]
    tcp = [port for port in ports if port.get("protocol", "TCP") == "TCP"]
    if not tcp:
        listed = ", ".join(f"{port['port']}/{port.get('protocol', 'TCP')}" for port in declared) or "–"
        raise unmet(say("refuse.dependency_ports", dependency=str(peer), ports=listed))
    slices = caller.cluster.find(
        "EndpointSlice", service.namespace, labels=f"kubernetes.io/service-name={service.name}"
    )
    behind = list(_endpoints(slices, ports))
    name = f"{service.name}.{service.namespace}.svc"
    own = [
        each for each in service["spec", "clusterIPs"] or [service["spec", "clusterIP"]] if each not in (None, "None")
    ]
    if not behind and (slices or not own):
        raise unmet(say("refuse.dependency_down", dependency=str(peer)))
    if own:
        front = [Route((address,), tuple(sorted({port["port"] for port in ports}))) for address in own]
        aim = Aim(Peer(own[0], tcp[0]["port"]), [*front, *behind])
        aim.details = [say("dependency.service", name=name, route=route.shown) for route in front]
    else:
        # Callers of a headless Service go straight to its pods, on the pods' own ports.
        followed = Route((name,), tuple(sorted({port for route in behind for port in route.ports})))
        aim = Aim(Peer(name, next(_endpoints(slices, tcp), followed).ports[0]), behind, followed)
        aim.details = [say("dependency.host", route=followed.shown)]
    aim.details += [say("dependency.endpoints", route=route.shown) for route in behind]
    aim.premises = [Fact.of(service, ("spec", "ports")), *list(_pods_behind(slices))[:MOST_PODS_REREAD]]
    return aim


def _endpoints(slices: list[KubeObject], ports: list[Json]) -> Iterator[Route]:
    """Ready or not, since an open connection outlasts readiness."""
    names = {port.get("name", "") for port in ports}
    for each in slices:
        addresses = [address for endpoint in each["endpoints",] or () for address in endpoint["addresses"]]
        numbers = sorted({port["port"] for port in each["ports",] or () if port.get("name", "") in names})
        if addresses and numbers and each["addressType",] != "FQDN":
            yield Route(tuple(sorted(addresses)), tuple(numbers))


def _pods_behind(slices: list[KubeObject]) -> Iterator[Fact]:
    """That each pod is still there. By the time of the tap, another's pod might have its address."""
    for each in slices:
        for endpoint in each["endpoints",] or ():
            pod = endpoint.get("targetRef") or {}
            if pod.get("kind") == "Pod" and not dig(endpoint, "conditions", "terminating"):
                ref = ObjectRef(
                    cluster=each.ref.cluster, kind="Pod", namespace=each.namespace, name=pod["name"], uid=pod["uid"]
                )
                yield Fact(target=ref, path=("metadata", "uid"), value=pod["uid"])


def _is_meshed(pod: KubeObject) -> bool:
    containers = (*pod["spec", "containers"], *(pod["spec", "initContainers"] or ()))
    is_ambient = pod.annotations.get("ambient.istio.io/redirection") == "enabled"
    return is_ambient or any(container["name"] in _MESH_PROXIES for container in containers)


def _is_like(call: Peer, peer: Peer) -> bool:
    """Whether they are one host, with or without a namespace."""
    return f"{call.host}.".startswith(f"{peer.host}.") or f"{peer.host}.".startswith(f"{call.host}.")

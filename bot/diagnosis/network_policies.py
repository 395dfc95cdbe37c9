"""Works out whether NetworkPolicies let one workload call another. Where that cannot be told, the call is allowed."""

from collections.abc import Iterable, Sequence
from typing import Literal

from bot.diagnosis.addresses import containers_of
from bot.fleet.surroundings import selects
from bot.model.base import Json
from bot.model.kube import KubeObject
from bot.model.phrase import Phrase, say
from bot.model.workload import Workload

Direction = Literal["ingress", "egress"]
NAMESPACE_NAME = "kubernetes.io/metadata.name"
DNS_PORT = 53
_PEERS = {"ingress": "from", "egress": "to"}


def blocking(
    policies: Iterable[KubeObject],
    own: Workload,
    direction: Direction,
    peer: Workload | None,
    ports: Sequence[int | str],
) -> list[KubeObject]:
    """Of the policies on `own`, those that shut out this peer on all of these ports, or with no peer everyone."""
    applying = [each for each in policies if direction.capitalize() in (each["spec", "policyTypes"] or ["Ingress"])]
    if not applying:
        return []
    numbers = _in_both_forms(ports, own if direction == "ingress" else peer)
    allowed = any(
        _has_port(rule, numbers) and (peer is None or _has_peer(rule.get(_PEERS[direction]), own, peer))
        for policy in applying
        for rule in policy["spec", direction] or ()
    )
    return [] if allowed else applying


def allowed_by(policies: Iterable[KubeObject], direction: Direction) -> Phrase:
    """What their rules let through, in the policies' own terms."""
    rules = [rule for policy in policies for rule in policy["spec", direction] or ()]
    allowed = "; ".join(_written(rule.get(_PEERS[direction]) or (), rule.get("ports") or ()) for rule in rules)
    return say("policy.allows", rules=allowed) if allowed else say("policy.allows_nothing")


def _written(peers: Iterable[Json], ports: Iterable[Json]) -> str:
    selectors = [peer[key] for peer in peers for key in ("namespaceSelector", "podSelector") if key in peer]
    labels = [f"{key}={value}" for each in selectors for key, value in (each.get("matchLabels") or {}).items()]
    return " ".join([", ".join(labels) or "*", *(f":{port['port']}" for port in ports if "port" in port)])


def as_numbers(ports: Sequence[int | str], callee: Workload | None) -> list[int | str]:
    return [port for port in _in_both_forms(ports, callee) if isinstance(port, int)] or list(ports)


def _in_both_forms(ports: Sequence[int | str], callee: Workload | None) -> set[int | str]:
    """A policy may give a port by its number or by its name."""
    containers = containers_of(callee.template["spec"]) if callee else []
    declared = [(port["containerPort"], port.get("name")) for each in containers for port in each.get("ports") or ()]
    return {*ports, *(form for forms in declared if set(forms) & set(ports) for form in forms if form)}


def _has_port(rule: Json, ports: set[int | str]) -> bool:
    def covers(allowed: Json) -> bool:
        if (first := allowed.get("port")) is None or first in ports:
            return True
        return any(
            isinstance(port, int) and first <= port <= allowed["endPort"] for port in ports if "endPort" in allowed
        )

    return not ports or not rule.get("ports") or any(map(covers, rule["ports"]))


def _has_peer(peers: list[Json] | None, own: Workload, other: Workload) -> bool:
    def covers(peer: Json) -> bool:
        if "ipBlock" in peer:
            return True
        if (namespaces := peer.get("namespaceSelector")) is None:
            is_there = other.namespace == own.namespace
        else:
            # Muster reads no Namespace, so its name is the only label that is known.
            keys = {
                *(namespaces.get("matchLabels") or ()),
                *(rule["key"] for rule in namespaces.get("matchExpressions") or ()),
            }
            is_there = keys != {NAMESPACE_NAME} or selects(namespaces, {NAMESPACE_NAME: other.namespace})
        return is_there and selects(peer.get("podSelector") or {}, other.pod_labels)

    return not peers or any(map(covers, peers))

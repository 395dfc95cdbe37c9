"""Finds the workloads that the labels of alerts may mean, in the listed namespaces and without guessing."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from bot.model.alert import OWNER_LABELS, Hint
from bot.model.errors import ClusterError
from bot.model.phrase import Phrase, say
from bot.model.site import Place, Site
from bot.planning.fleet import Fleet, Survey, Target

# Kubernetes makes these from an alphabet with no vowels, which tells `cart-canary-x7k2p` from a pod of `cart`.
_RANDOM = "[bcdfghjklmnpqrstvwxz2456789]"
_SUFFIXES = {"Deployment": f"{_RANDOM}{{6,10}}-{_RANDOM}{{5}}", "StatefulSet": "[0-9]+", "DaemonSet": f"{_RANDOM}{{5}}"}
MOST_NAMED = 4


@dataclass(frozen=True)
class Search:
    found: list[Target]
    doubts: list[Phrase]
    """Why none of them is known to be the one."""
    is_partial: bool
    """A place could not be read, so another look may find more."""


def search(site: Site, fleet: Fleet, hints: Sequence[Hint]) -> Search:
    scopes = [(hint, _places(site, hint)) for hint in hints]
    survey = fleet.survey({place for _, places in scopes if isinstance(places, list) for place in places})
    found: dict[tuple[Place, str], Target] = {}
    misses = []
    for hint, places in scopes:
        meant = _meant(hint, places, survey) if isinstance(places, list) else []
        found |= {(target.place, target.workload.uid): target for target in meant}
        if not meant:
            misses.append(places if isinstance(places, Phrase) else say("where.not_found", name=_first_name(hint)))
    silent = sorted({(place.cluster, why) for place, why in survey.unknown.items()})
    doubts = [say("unknown.cluster", cluster=cluster, why=why) for cluster, why in silent[:MOST_NAMED]]
    if len(found) > 1 or (found and doubts):
        names = [f"{target.place.cluster}/{target.place.namespace}/{target.workload.name}" for target in found.values()]
        listed = ", ".join([*sorted(names)[:MOST_NAMED], *(["…"] if len(names) > MOST_NAMED else [])])
        doubts.append(say("where.several", workloads=listed))
    return Search(list(found.values()), doubts or ([] if found else misses[:1]), bool(silent))


def service_named(hints: Sequence[Hint]) -> str:
    """What the labels alone call the workload, if they agree."""
    names = {
        re.sub(f"-(?:{'|'.join(_SUFFIXES.values())})$", "", _first_name(hint))
        if "pod" in hint.names
        else _first_name(hint)
        for hint in hints
    }
    return names.pop().lower() if len(names) == 1 else ""


def _first_name(hint: Hint) -> str:
    return next(iter(hint.names.values()), "")


def _places(site: Site, hint: Hint) -> list[Place] | Phrase:
    """Where to look, or why nowhere."""
    if not hint.names:
        return say("where.no_labels")
    clusters = [name for name, cluster in site.clusters.items() if hint.cluster in ("", name, *cluster.aliases)]
    if not clusters:
        return say("where.no_cluster", cluster=hint.cluster)
    places = [place for place in site.places if place.cluster in clusters and hint.namespace in ("", place.namespace)]
    return places or say("where.unlisted", namespace=hint.namespace)


def _meant(hint: Hint, places: list[Place], survey: Survey) -> list[Target]:
    """By the first label that any workload answers to."""
    for label, name in hint.names.items():
        meant = []
        for place in places:
            try:
                meant += _labelled(label, name, [target for target in survey.found if target.place == place])
            except ClusterError as error:
                survey.unknown[place] = str(error)
        if meant:
            return meant
    return []


def _labelled(label: str, name: str, here: list[Target]) -> list[Target]:
    named = [target for target in here if target.workload.name == name]
    if label in OWNER_LABELS:
        return [target for target in named if target.workload.kind == OWNER_LABELS[label]]
    # It goes into a request, so it has to be a name and nothing more.
    if not (here and re.fullmatch(r"[a-z0-9][-a-z0-9.]{0,252}", name)):
        return []
    if label == "pod":
        return _owners(name, here)
    return named or _selected(label, name, here)


def _owners(pod: str, here: list[Target]) -> list[Target]:
    """A pod that has gone is known by its name alone."""
    if live := here[0].cluster.get("Pod", here[0].place.namespace, pod):
        return [target for target in here if target.workload.own_pods([live])]
    return [
        target
        for target in here
        if re.fullmatch(f"{re.escape(target.workload.name)}-{_SUFFIXES[target.workload.kind]}", pod)
    ]


def _selected(label: str, name: str, here: list[Target]) -> list[Target]:
    if label == "service":
        service = here[0].cluster.get("Service", here[0].place.namespace, name)
        selectors = [service["spec", "selector"]] if service and service["spec", "selector"] else []
    else:
        selectors = [{"app": name}, {"app.kubernetes.io/name": name}]
    return [
        target
        for target in here
        if any(selector.items() <= target.workload.pod_labels.items() for selector in selectors)
    ]

"""Reads from an alert's labels what it is about, and finds that workload in the listed namespaces without guessing."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from bot.config.site import Site
from bot.fleet.jobs import survey_jobs
from bot.fleet.lookup import Fleet, Survey, Target
from bot.model.base import Place
from bot.model.cause import Suspect
from bot.model.errors import ClusterError
from bot.model.incident import Hint
from bot.model.kinds import GENERATED, POD_SUFFIX, REPLICA_SET_SUFFIX, WORKLOAD_KINDS
from bot.model.kube import TEMPLATE, dig
from bot.model.phrase import Phrase, say
from bot.model.redaction import one_line
from bot.model.workload import Workload

# A longer pod name is cut before its last five characters.
LONGEST_POD_NAME = 63
MOST_NAMED = 4
OWNER_LABELS = {kind.lower(): kind for kind in WORKLOAD_KINDS}
# The most specific first. Beside one of these, `pod` and `service` are those of the exporter that was scraped.
OBJECT_LABELS = OWNER_LABELS | {
    "replicaset": "ReplicaSet",
    "horizontalpodautoscaler": "HorizontalPodAutoscaler",
    "hpa": "HorizontalPodAutoscaler",
    "cronjob": "CronJob",
    "job_name": "Job",
    "persistentvolumeclaim": "PersistentVolumeClaim",
    "persistentvolume": "PersistentVolume",
    "poddisruptionbudget": "PodDisruptionBudget",
    "resourcequota": "ResourceQuota",
}
JOB_LABELS = {"cronjob", "job_name"}
_TARGET_LABELS = ("pod", "service", "app")
_ON_EACH_NODE = ("node-exporter", "kubelet", "cadvisor")
# By name, since a workload called `report-exporter` may be anyone's own service.
_EXPORTER = re.compile(
    rf"{'|'.join(_ON_EACH_NODE)}|kube-state-metrics|pushgateway"
    r"|(?:blackbox|dcgm|snmp|cloudwatch|event|redis|mysqld?|postgres|mongodb|kafka|elasticsearch)-exporter"
)
_ABOUT_A_POD = re.compile(r"^(?:Kube(?:rnetes)?)?(?:Pod|Container)|CPUThrottling")
_ABOUT_AN_EXPORTER = re.compile(r"Target(?:Down|Missing)|Exporter|KubeStateMetrics|Scrape")
_SUFFIX_BY_LABEL = {
    "pod": "|".join(traits.pod_suffix for traits in WORKLOAD_KINDS.values()),
    "replicaset": REPLICA_SET_SUFFIX,
    "job_name": "[0-9]{8}",
}


def hint_of(labels: Mapping[str, str]) -> Hint:
    names = {key: one_line(name) for key, name in _names(labels).items()}
    # Beside a node or a volume, which are in no namespace, this label is the exporter's.
    namespace = "" if names.keys() & {"node", "persistentvolume"} else _original(labels, "namespace")
    return Hint(cluster=one_line(labels.get("cluster", "")), namespace=one_line(namespace), names=names)


def _original(labels: Mapping[str, str], key: str) -> str:
    """The metric's own label. Prometheus renames it to `exported_…` when the scraped target has one of that name."""
    return labels.get(f"exported_{key}") or labels.get(key, "")


def _names(labels: Mapping[str, str]) -> dict[str, str]:
    for key in OBJECT_LABELS:
        if subject := _original(labels, key):
            return {key: subject}
    if exported := {key: name for key in _TARGET_LABELS if (name := labels.get(f"exported_{key}"))}:
        return exported
    is_from_elsewhere = _original(labels, "namespace") != labels.get("namespace", "")
    target = {} if is_from_elsewhere else {key: name for key in _TARGET_LABELS if (name := labels.get(key))}
    exporter = next(filter(None, (_exporter_in(labels.get(key, "")) for key in ("job", "service", "app", "pod"))), "")
    if own := {key: name for key, name in target.items() if not exporter or _exporter_in(name) != exporter}:
        return own
    alert = labels.get("alertname", "")
    if target and (_ABOUT_AN_EXPORTER.search(alert) or ("pod" in target and _ABOUT_A_POD.search(alert))):
        return target
    host = re.sub(r":[0-9]+$", "", labels.get("instance", "")) if exporter in _ON_EACH_NODE else ""
    return {"node": node} if (node := _original(labels, "node") or labels.get("nodename") or host) else {}


def _exporter_in(name: str) -> str:
    return found[0] if (found := _EXPORTER.search(name.replace("_", "-"))) else ""


@dataclass(frozen=True)
class Search:
    found: list[Target]
    doubts: list[Phrase]
    """Why none of them is known to be the one."""
    is_partial: bool
    """A place could not be read, so another look may find more."""
    places: frozenset[Place] = frozenset()
    """Those that the labels leave open."""
    callees: Sequence[Suspect] = ()
    """What the diagnosed workload calls. A drill on one of them may be behind the alert."""


def search(site: Site, fleet: Fleet, hints: Sequence[Hint]) -> Search:
    scopes = [(hint, _places(site, hint)) for hint in hints]
    everywhere = frozenset(place for _, places in scopes if isinstance(places, list) for place in places)
    survey = fleet.survey(everywhere if any(hint.names.keys() & _FINDERS.keys() for hint in hints) else ())
    if any(hint.names.keys() & JOB_LABELS for hint in hints):
        survey.found.extend(survey_jobs(fleet, everywhere - survey.unknown.keys()).found)
    found: dict[tuple[Place, str], Target] = {}
    misses = []
    for hint, places in scopes:
        meant = _meant(hint, places, survey) if isinstance(places, list) else []
        found |= {(target.place, target.workload.uid): target for target in meant}
        if not meant:
            misses.append(places if isinstance(places, Phrase) else _not_found(hint))
    silent = sorted({(place.cluster, why) for place, why in survey.unknown.items()})
    doubts = [say("unknown.cluster", cluster=cluster, why=why) for cluster, why in silent[:MOST_NAMED]]
    if len(found) > 1 or (found and doubts):
        names = [f"{target.place.cluster}/{target.place.namespace}/{target.workload.name}" for target in found.values()]
        listed = ", ".join([*sorted(names)[:MOST_NAMED], *(["…"] if len(names) > MOST_NAMED else [])])
        doubts.append(say("where.several", workloads=listed))
    return Search(list(found.values()), doubts or ([] if found else misses[:1]), bool(silent), everywhere)


def service_named(hints: Sequence[Hint]) -> str:
    """What the labels alone call the subject, if they agree."""
    names = {_without_suffix(*next(iter(hint.names.items()), ("", ""))) for hint in hints}
    return names.pop().lower() if len(names) == 1 else ""


def _without_suffix(label: str, name: str) -> str:
    """The part of a name that the next pod, ReplicaSet or run of a CronJob will have too."""
    if label == "pod" and len(name) == LONGEST_POD_NAME:
        return re.sub(f"(?:-{GENERATED}{{0,10}}-?)?{POD_SUFFIX}$", "", name)
    suffix = _SUFFIX_BY_LABEL.get(label)
    return re.sub(f"-(?:{suffix})$", "", name) if suffix else name


def _not_found(hint: Hint) -> Phrase:
    label, name = next(iter(hint.names.items()))
    if label == "node":
        return say("where.node", name=name)
    if label in OBJECT_LABELS and label not in OWNER_LABELS:
        return say("where.no_workload", kind=OBJECT_LABELS[label], name=name)
    return say("where.not_found", name=name)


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
    # It goes into a request, so it has to be a name and nothing more.
    if not (here and label in _FINDERS and re.fullmatch(r"[a-z0-9][-a-z0-9.]{0,252}", name)):
        return []
    return _FINDERS[label](label, name, here)


def _named(kind: str | None, name: str | None, here: list[Target]) -> list[Target]:
    return [target for target in here if target.workload.name == name and kind in (None, target.workload.kind)]


def _by_owner(label: str, name: str, here: list[Target]) -> list[Target]:
    return _named(OWNER_LABELS[label], name, here)


def _by_replica_set(label: str, name: str, here: list[Target]) -> list[Target]:
    return [
        target for target in _named(None, _without_suffix(label, name), here) if target.workload.traits.replica_sets
    ]


def _by_autoscaler(label: str, name: str, here: list[Target]) -> list[Target]:
    found = here[0].cluster.get(OBJECT_LABELS[label], here[0].place.namespace, name)
    scaled = found["spec", "scaleTargetRef"] if found else {}
    return _named(scaled.get("kind"), scaled.get("name"), here)


def _by_job(label: str, name: str, here: list[Target]) -> list[Target]:
    return _named(OBJECT_LABELS[label], name, here) or _named("CronJob", _without_suffix(label, name), here)


def _by_claim(_label: str, name: str, here: list[Target]) -> list[Target]:
    return [target for target in here if _mounts(target.workload, name)]


def _mounts(workload: Workload, claim: str) -> bool:
    volumes = workload[*TEMPLATE, "spec", "volumes"] or ()
    templates = workload["spec", "volumeClaimTemplates"] or ()
    stem, _, ordinal = claim.rpartition("-")
    return any(dig(volume, "persistentVolumeClaim", "claimName") == claim for volume in volumes) or (
        ordinal.isdecimal() and any(f"{dig(each, 'metadata', 'name')}-{workload.name}" == stem for each in templates)
    )


def _by_pod(_label: str, name: str, here: list[Target]) -> list[Target]:
    """A pod that has gone is known by its name alone."""
    if live := here[0].cluster.get("Pod", here[0].place.namespace, name):
        return [target for target in here if target.workload.own_pods([live])]
    return [target for target in here if _names_a_pod_of(target.workload, name)]


def _names_a_pod_of(workload: Workload, pod: str) -> bool:
    if len(pod) < LONGEST_POD_NAME:
        return bool(re.fullmatch(f"{re.escape(workload.name)}-{workload.traits.pod_suffix}", pod))
    stem = f"{workload.name}-"[: LONGEST_POD_NAME - 5]
    return bool(re.fullmatch(f"{re.escape(stem)}{GENERATED}{{0,10}}-?{POD_SUFFIX}", pod))


def _by_service(_label: str, name: str, here: list[Target]) -> list[Target]:
    if named := _named(None, name, here):
        return named
    service = here[0].cluster.get("Service", here[0].place.namespace, name)
    selector = service and service["spec", "selector"]
    return [target for target in here if selector and selector.items() <= target.workload.pod_labels.items()]


def _by_app(_label: str, name: str, here: list[Target]) -> list[Target]:
    keys = ("app", "app.kubernetes.io/name")
    return _named(None, name, here) or [target for target in here if name in map(target.workload.pod_labels.get, keys)]


_FINDERS: dict[str, Callable[[str, str, list[Target]], list[Target]]] = {
    **dict.fromkeys(OWNER_LABELS, _by_owner),
    **dict.fromkeys(JOB_LABELS, _by_job),
    "replicaset": _by_replica_set,
    "horizontalpodautoscaler": _by_autoscaler,
    "hpa": _by_autoscaler,
    "persistentvolumeclaim": _by_claim,
    "pod": _by_pod,
    "service": _by_service,
    "app": _by_app,
}

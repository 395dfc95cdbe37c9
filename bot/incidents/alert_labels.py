"""Reads from an alert's labels what it is about, as opposed to the exporter that reported it."""

import re
from collections.abc import Mapping

from bot.model.incident import Hint
from bot.model.kinds import WORKLOAD_KINDS
from bot.model.redaction import one_line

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
_TARGET_LABELS = ("pod", "service", "app")

_ON_EACH_NODE = ("node-exporter", "kubelet", "cadvisor")
# By name, since a workload called `report-exporter` may be anyone's own service.
_EXPORTER = re.compile(
    rf"{'|'.join(_ON_EACH_NODE)}|kube-state-metrics|pushgateway"
    r"|(?:blackbox|dcgm|snmp|cloudwatch|event|redis|mysqld?|postgres|mongodb|kafka|elasticsearch)-exporter"
)
_ABOUT_A_POD = re.compile(r"^(?:Kube(?:rnetes)?)?(?:Pod|Container)|CPUThrottling")
_ABOUT_AN_EXPORTER = re.compile(r"Target(?:Down|Missing)|Exporter|KubeStateMetrics|Scrape")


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

"""Decides which container of a workload is the service itself. Logs, drills and cards all use this one rule."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from bot.model.base import Json
from bot.model.kube import dig
from bot.model.phrase import Phrase, say

DEFAULT_CONTAINER = "kubectl.kubernetes.io/default-container"
_NAME_LABELS = ("app.kubernetes.io/name", "app.kubernetes.io/component", "app", "k8s-app")

# Both are matched against whole words of a container's name and of its image's name.
_SIDECAR = re.compile(
    r"sidecar|exporter|reloader|(?:istio|linkerd2?|sql|cloudsql|gce|auth|oauth2?|rbac|queue)-proxy|proxyv2|daprd"
    r"|consul-dataplane|(?:vault|jaeger|datadog|grafana|cloudwatch)-agent|otel|opentelemetry|otc-container|xray"
    r"|fluent-?bit|fluentd|filebeat|promtail|i?logtail|logrotate|log-(?:shipper|agent|collector|forwarder)"
    r"|git-sync|configmap-reload|shutdown-manager"
)
_OFTEN_A_SIDECAR = re.compile(
    r"proxy|envoy|nginx|openresty|haproxy|caddy|pgbouncer|proxysql|redis|memcached|vector|agent|metrics|logs?|logger"
)
_USUAL_NAMES = ("app", "application", "main", "server", "service")


@dataclass(frozen=True)
class MainContainer:
    spec: Json
    alternatives: tuple[str, ...] = ()
    """The containers that could as well be the service. Empty when the choice is sure."""

    @property
    def name(self) -> str:
        return str(self.spec["name"])

    @property
    def doubt(self) -> Phrase | None:
        """The warning for a card, if the choice is not sure."""
        others = ", ".join(self.alternatives)
        return say("container.unsure", name=self.name, others=others, annotation=DEFAULT_CONTAINER) if others else None


def main_container(workload_name: str, template: Json) -> MainContainer:
    """Narrow a pod template's containers down: first by sure signs, then by hints."""
    annotated = dig(template, "metadata", "annotations", DEFAULT_CONTAINER)
    labelled = {dig(template, "metadata", "labels", key) for key in _NAME_LABELS}
    candidates = _narrowed(
        template["spec"]["containers"],
        lambda container: container["name"] == annotated,
        lambda container: container["name"] == workload_name,
        # Helm calls a workload RELEASE-CHART, and its container CHART.
        lambda container: workload_name.endswith(f"-{container['name']}"),
        lambda container: container["name"] in labelled,
        lambda container: not _is_called(container, _SIDECAR),
        lambda container: any(f"-{name}-" in f"-{workload_name}-" for name in _names(container)),
        lambda container: f"-{workload_name}-" in f"-{container['name']}-",
        lambda container: container["name"] in _USUAL_NAMES,
    )
    chosen, *_ = _narrowed(
        candidates,
        lambda container: not _is_called(container, _OFTEN_A_SIDECAR),
        lambda container: "readinessProbe" in container,
        lambda container: "ports" in container,
    )
    return MainContainer(chosen, tuple(other["name"] for other in candidates if other is not chosen))


def _narrowed(containers: list[Json], *tests: Callable[[Json], bool]) -> list[Json]:
    """Filter by each test in order, and skip a test that no container passes."""
    for test in tests:
        containers = list(filter(test, containers)) or containers
    return containers


def _names(container: Json) -> Iterable[str]:
    """The container's own name, and its image's without the registry and the tag."""
    return container["name"], re.split("[:@]", container["image"].rpartition("/")[2])[0].replace("_", "-")


def _is_called(container: Json, words: re.Pattern[str]) -> bool:
    return any(re.search(rf"\b(?:{words.pattern})\b", name) for name in _names(container))

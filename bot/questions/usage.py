"""Shows the CPU and memory that containers use, against their limits."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from bot.cards.amounts import amount
from bot.cards.locale import Styled, title_of, unknown_lines
from bot.fleet.surroundings import is_native_sidecar, quantity
from bot.model.action import WORKLOAD
from bot.model.base import Place
from bot.model.card import Card
from bot.model.errors import ClusterError, MetricsError, unreachable
from bot.model.kube import KubeObject, dig
from bot.model.phrase import Phrase, say
from bot.model.ports import Cluster, Metrics
from bot.model.workload import Pod
from bot.questions.question import MOST_LISTED, Asked, Question

NEAR_THE_LIMIT = 0.9
RESOURCES = ("cpu", "memory")
# The kubelet's own series. `max` counts one that is scraped twice only once.
PROMQL = {
    "cpu": "max by (pod, container) (rate(container_cpu_usage_seconds_total{%s}[3m]))",
    "memory": "max by (pod, container) (container_memory_working_set_bytes{%s})",
}

_Figures = Mapping[str, Mapping[tuple[str, ...], float]]
"""For each resource, its use in cores or bytes, by pod and container."""


class _Use(NamedTuple):
    used: float
    limit: float
    """0 if there is none."""

    @property
    def share(self) -> float:
        return self.used / self.limit if self.limit else 0


class _Container(NamedTuple):
    pod: Pod
    name: str
    uses: dict[str, _Use]

    @property
    def share(self) -> float:
        return max(use.share for use in self.uses.values())


class _Subject(NamedTuple):
    """The pods that the question is about."""

    title: str
    pods: Mapping[Place, Sequence[KubeObject]]
    unknown: Mapping[Place, str]
    selector: str = ""
    withheld: bool = False

    def running(self, name: str | None) -> Iterator[tuple[Place, list[Pod]]]:
        for place, here in self.pods.items():
            if pods := [
                Pod.of(pod) for pod in here if pod["status", "phase"] == "Running" and name in (None, pod.name)
            ]:
                yield place, pods


class _Unmeasured(Exception):
    """No source has figures. The argument is a `Phrase` that says why."""


class Usage(Question):
    name = "usage"
    rank = 21
    takes = WORKLOAD | {"pod"}
    examples = ("example.usage",)
    refines = "status"
    words = (
        r"\b(?:how much )?(?:cpu|memory|mem|ram|usage|utili[sz]ation|top pods?|its limits?)\b|^top(?= §)",
        r"内存|资源(?:用量|使用|占用|消耗|水位)",
    )

    def answer(self, asked: Asked) -> Card:
        locale, subject = asked.locale, _subject(asked)
        containers, sources, gaps = list[_Container](), list[Phrase](), list[Phrase]()
        for place, here in subject.running(asked.intent.pod):
            try:
                source, found = _measure(asked, place, here, subject.selector)
            except _Unmeasured as unmeasured:
                gaps.append(unmeasured.args[0])
                continue
            containers += found
            sources.append(source)
            if missing := len(here) - len({each.pod.uid for each in found}):
                gaps.append(say("usage.missing", count=missing))

        containers.sort(key=lambda each: (-each.share, -each.uses["cpu"].used, each.pod.name))
        rows: list[Styled] = [(_lead(containers) if containers or not (gaps or subject.unknown) else None, "lead")]
        rows += [
            (_row(each), "warning" if each.share >= NEAR_THE_LIMIT else "plain") for each in containers[:MOST_LISTED]
        ]
        notes: list[Styled] = [(gap, "warning") for gap in gaps[:MOST_LISTED]]
        notes += [(note, "muted") for note in (*sources, say("answer.withheld") if subject.withheld else None)]
        return Card(
            title=subject.title,
            tone="warning" if any(each.share >= NEAR_THE_LIMIT for each in containers) else "neutral",
            lines=(
                *locale.lines(rows),
                *locale.and_more(len(containers), MOST_LISTED),
                *unknown_lines(subject.unknown, locale),
                *dict.fromkeys(locale.lines(notes)),
            ),
        )


def _subject(asked: Asked) -> _Subject:
    unknown: dict[Place, str] = {}
    if not asked.intent.service:
        pods, withheld = asked.visible("Pod", unknown)
        return _Subject(asked.locale(say("usage.title")), pods, unknown, withheld=withheld)
    target = asked.target(Usage.right)
    try:
        own = target.pods()
    except ClusterError as error:
        raise unreachable(target.place.cluster, str(error)) from error
    return _Subject(
        title_of(target.place, target.workload.name), {target.place: own}, unknown, target.workload.selector
    )


def _measure(asked: Asked, place: Place, pods: Sequence[Pod], selector: str) -> tuple[Phrase, list[_Container]]:
    """Ask the metrics API, and then Prometheus. Return the first source that has figures, and its figures."""
    sources: list[tuple[str, Callable[[], _Figures]]] = [
        ("metrics.k8s.io", lambda: _from_the_api(asked.fleet.clusters[place.cluster], place.namespace, selector))
    ]
    if prometheus := asked.metrics.get(place.cluster):
        sources.append(("Prometheus", lambda: _from_prometheus(prometheus, place.namespace, pods)))
    reasons: list[Phrase | str] = []
    for name, read in sources:
        try:
            if found := list(_containers(pods, read())):
                return say("usage.source", source=name), found
            reasons.append(say("usage.no_series"))
        except (ClusterError, MetricsError) as error:
            reasons.append(str(error))
    api, other, *_ = *reasons, say("usage.no_prometheus")
    raise _Unmeasured(say("usage.no_source", cluster=place.cluster, api=api, prometheus=other))


def _from_the_api(cluster: Cluster, namespace: str, selector: str) -> _Figures:
    pods = cluster.find("PodMetrics", namespace, labels=selector)
    usages = {(pod.name, each["name"]): each["usage"] for pod in pods for each in pod.body.get("containers") or ()}
    return {
        resource: {key: float(quantity(usage[resource])) for key, usage in usages.items() if resource in usage}
        for resource in RESOURCES
    }


def _from_prometheus(prometheus: Metrics, namespace: str, pods: Sequence[Pod]) -> _Figures:
    matchers = f'namespace="{namespace}", pod=~"{"|".join(pod.name for pod in pods)}", container!=""'
    return {resource: prometheus.query_by(PROMQL[resource] % matchers, "pod", "container") for resource in RESOURCES}


def _containers(pods: Sequence[Pod], figures: _Figures) -> Iterator[_Container]:
    """Each container that has figures. Limits are a container's, so a pod's sum would hide a sidecar at its limit."""
    for pod in pods:
        for spec in (*pod["spec", "containers"], *filter(is_native_sidecar, pod["spec", "initContainers"] or ())):
            key = (pod.name, spec["name"])
            if all(key in figures[resource] for resource in RESOURCES):
                limits = {each: float(quantity(dig(spec, "resources", "limits", each) or 0)) for each in RESOURCES}
                yield _Container(
                    pod, spec["name"], {each: _Use(figures[each][key], limits[each]) for each in RESOURCES}
                )


def _lead(containers: Sequence[_Container]) -> Phrase:
    if not containers:
        return say("usage.no_pods")
    cpu, memory = (
        _worded(resource, max((each.uses[resource] for each in containers), key=lambda use: (use.share, use.used)))
        for resource in RESOURCES
    )
    return say("usage.highest", cpu=cpu, memory=memory)


def _row(container: _Container) -> Phrase:
    pod = container.pod
    is_alone = [spec["name"] for spec in pod["spec", "containers"]] == [container.name]
    cpu, memory = (_worded(resource, container.uses[resource]) for resource in RESOURCES)
    return say("usage.row", name=pod.name if is_alone else f"{pod.name}/{container.name}", cpu=cpu, memory=memory)


def _worded(resource: str, use: _Use) -> Phrase:
    used = amount(resource, use.used)
    if not use.limit:
        return say("usage.unlimited", used=used)
    return say("usage.limited", used=used, limit=amount(resource, use.limit), share=use.share)

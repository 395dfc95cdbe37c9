"""Lists a service's pods, and marks those that stand out."""

from collections.abc import Iterator, Mapping, Sequence
from statistics import median_low

from bot.cards.locale import Styled, title_of
from bot.diagnosis.health import restarts_of
from bot.diagnosis.snapshot import CRASH_COUNTS_FOR_S
from bot.fleet.lookup import Target
from bot.fleet.revisions import revisions_of
from bot.fleet.room import nodes_of
from bot.model.action import WORKLOAD
from bot.model.card import Card
from bot.model.errors import ClusterError, Refusal, unreachable
from bot.model.kube import REVISION_LABEL, epoch
from bot.model.phrase import Phrase, say, verbatim
from bot.model.redaction import one_line
from bot.model.workload import Node, Pod
from bot.questions.question import MOST_LISTED, Asked, Question

LONGEST_PROBLEM = 80


class Pods(Question):
    name = "pods"
    rank = 25
    takes = WORKLOAD
    examples = ("example.pods",)
    refines = "status"
    words = (
        r"\b(?:list|show|get|see|display|print|give|which|what|where)\b(?:(?!how many)[^,]){0,30}\bpods?\b",
        r"(?:^|,)(?:pods\b|(?:the )?§ pods(?: please)?(?:[,?]|$))|\bpod (?:list|names)\b",
        r"(?:pods?|实例|容器组|副本)(?:列表|清单|明细|分布|都?跑?在哪|都?列)|哪(?:些|个|几个)(?:pod|实例)",
        r"列(?:出|一?下)[^,]{0,12}(?:pod|实例)|§的? ?pods?[吧呢呗]?(?:[,?]|$)",
    )
    needs_service = True

    def answer(self, asked: Asked) -> Card:
        if not asked.intent.service:
            raise Refusal(say("ask.target"))
        target, locale = asked.target(self.right), asked.locale
        try:
            pods = target.pods()
            outdated = _outdated(target, pods)
        except ClusterError as error:
            raise unreachable(target.place.cluster, str(error)) from error
        nodes, unread = _nodes(target)
        usual_restarts = median_low([pod.restarts for pod in pods] or [0])
        marks = {
            pod.name: [
                *_state(pod),
                *_restarts(pod, usual_restarts, asked.now),
                *outdated.get(pod.name, ()),
                *_node_trouble(pod, nodes),
            ]
            for pod in pods
        }
        pods.sort(key=lambda pod: (pod.ready or pod.terminating, not marks[pod.name], pod.name))
        odd = sum(map(bool, marks.values()))
        ready = say("reading.ready", readiness=f"{sum(pod.ready for pod in pods)}/{target.workload.desired}")
        lines: list[Styled] = [(say("pods.some_odd", ready=ready, count=odd) if odd else ready, "lead")]
        for pod in pods[:MOST_LISTED]:
            row = _row(pod, " · ".join(map(locale, marks[pod.name])))
            lines.append((row, "warning" if marks[pod.name] else "plain"))
        if (absent := target.workload.desired - len(pods)) > 0:
            lines.insert(1, (say("pods.absent", count=absent, service=target.workload.name), "warning"))
        return Card(
            title=title_of(target.place, target.workload.name),
            tone="warning" if odd or absent > 0 else "neutral",
            lines=(*locale.lines(lines), *locale.and_more(len(pods), MOST_LISTED), *locale.lines([(unread, "muted")])),
        )


def _row(pod: Pod, marks: str) -> Phrase:
    created = epoch(pod["metadata", "creationTimestamp"])
    row = say("pods.row", pod=pod.name, node=pod["spec", "nodeName"] or "–", at=created)
    return say("pods.marked", row=row, marks=marks) if marks else row


def _state(pod: Pod) -> Iterator[Phrase]:
    if not pod.ready:
        yield verbatim("Terminating" if pod.terminating else one_line(str(pod.problem or "NotReady"), LONGEST_PROBLEM))


def _restarts(pod: Pod, usual: int, now: float) -> Iterator[Phrase]:
    """Old restarts that all pods share, as after a node's reboot, set none apart."""
    ended = pod.last_exit.get("finishedAt")
    if pod.restarts > usual or (pod.restarts and ended and epoch(ended) > now - CRASH_COUNTS_FOR_S):
        yield say("status.restarts", count=pod.restarts) if pod.problem else restarts_of([pod])


def _outdated(target: Target, pods: Sequence[Pod]) -> dict[str, list[Phrase]]:
    """A mark for each pod that is of an earlier revision, by its name."""
    workload, keys = target.workload, target.workload.traits.replica_sets
    hashes = {pod.name: pod.labels.get(keys.hash_label if keys else REVISION_LABEL, "") for pod in pods}
    if len(set(hashes.values())) <= 1 and workload.updated >= workload.present:
        return {}
    revisions = revisions_of(target)
    return {
        name: [say("pods.outdated", revision=revision.number, latest=revisions[0].number)]
        for revision in revisions[1:]
        for name, ending in hashes.items()
        if ending and revision.name.endswith(ending)
    }


def _nodes(target: Target) -> tuple[dict[str, Node], Phrase | None]:
    """The nodes by name, or else why they could not be read."""
    try:
        return {node.name: node for node in nodes_of(target.cluster)}, None
    except ClusterError as error:
        if error.permanent:
            return {}, say("health.no_nodes")
        return {}, say("pods.no_nodes", why=one_line(str(error), LONGEST_PROBLEM))


def _node_trouble(pod: Pod, nodes: Mapping[str, Node]) -> Iterator[Phrase]:
    if (node := nodes.get(pod["spec", "nodeName"])) and node.ailments:
        yield say("pods.sick_node", state=", ".join(node.ailments))

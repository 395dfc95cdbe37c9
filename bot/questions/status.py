"""Reports the health of a service, a node or everything, with Muster's own incidents and drills."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from bot.cards.locale import MOST_ROWS, Locale, title_of, unknown_lines
from bot.diagnosis.health import Concern, Health, HealthReader, Severity, incident_concern, restarts_of, worst
from bot.fleet.lookup import Survey, locate_node
from bot.model.action import WORKLOAD, Frame
from bot.model.base import Place
from bot.model.card import Card, Line
from bot.model.incident import Incident
from bot.model.phrase import say
from bot.model.workload import Node, Pod, pods_by_workload
from bot.questions.question import Asked, Question

MOST_IN_A_ROW = 2


class Status(Question):
    name = "status"
    rank = 1
    takes = WORKLOAD | {"node", "pod"}
    examples = ("example.status",)
    frames = (
        Frame("status", "status cart"),
        Frame("look|whether|mark|which", "cart 起来了吗"),
    )

    def answer(self, asked: Asked) -> Card:
        intent, locale = asked.intent, asked.locale
        if not intent.service:
            return _everything(asked)
        survey = asked.survey()
        found = survey.each(asked.health().of)
        return _status_card(intent.service, found, intent.pod, survey.unknown, locale)

    def answer_on_node(self, asked: Asked) -> Card:
        asked.places()  # refuses a person who may see nothing
        node, places = locate_node(asked.fleet, asked.intent)
        survey = asked.fleet.survey(places)
        survey.found[:] = [
            target
            for target in survey.found
            if asked.intent.service in (None, target.workload.name) and asked.may("status", target)
        ]
        return _node_card(asked, node, places, survey)


def _everything(asked: Asked) -> Card:
    places, reader, overview = asked.places(), asked.health(), _Overview(asked.intent.kind)
    for batch in asked.fleet.in_batches(places):
        _look_over(asked, batch, reader, overview)
    listed = {incident.number for health in overview.workloads for incident in health.incidents}
    overview.incidents = [
        incident
        for incident in reader.incidents
        if incident.number not in listed and _is_shown(asked, incident, places)
    ]
    return _overview_card(overview, asked.locale)


def _look_over(asked: Asked, places: Sequence[Place], reader: HealthReader, overview: "_Overview") -> None:
    """Add what is amiss in these places to the overview."""
    survey, pods_of = asked.fleet.survey(places, kind=overview.kind), dict[tuple[Place, str], list[Pod]]()
    pods = asked.fleet.objects(places, "Pod", survey.unknown)
    for place, here in pods.items():
        shared_out = pods_by_workload((target.workload for target in survey.found if target.place == place), here)
        pods_of |= {(place, uid): own for uid, own in shared_out.items()}
        owned = {pod.uid for own in shared_out.values() for pod in own}
        unowned = [] if overview.kind else [Pod.of(pod) for pod in here if pod.uid not in owned]
        seen = [pod for pod in unowned if asked.guard.sees_object(asked.person, place, pod.name, survey)]
        (overview.read if shared_out or here else overview.empty).append(place)
        overview.strays += [pod for pod in seen if pod.problem]
        overview.withheld |= len(seen) < len(unowned)
    readable = [target for target in survey.found if target.place in pods]
    survey.found[:] = [each for each in readable if asked.may("status", each)]
    overview.withheld |= len(survey.found) < len(readable)
    healths = survey.each(lambda target: reader.of(target, pods_of[target.place, target.workload.uid]))
    overview.workloads += [health for health in healths if health.verdict != "good"]
    overview.unknown |= survey.unknown


def _is_shown(asked: Asked, incident: Incident, places: Sequence[Place]) -> bool:
    may_be_here = any(place in places for place in asked.guard.places_of(incident))
    return may_be_here and asked.guard.sees_incident(asked.person, incident)


@dataclass
class _Overview:
    """What a survey of whole namespaces found."""

    kind: str | None
    """The one kind of workload that was asked about, if any."""
    unknown: dict[Place, str] = field(default_factory=dict)
    read: list[Place] = field(default_factory=list)
    empty: list[Place] = field(default_factory=list)
    workloads: list[Health] = field(default_factory=list)
    """Those that are not well."""
    strays: list[Pod] = field(default_factory=list)
    """Pods in trouble that no workload owns."""
    incidents: list[Incident] = field(default_factory=list)
    """The open incidents that are about none of the workloads."""
    withheld: bool = False
    """The asker's rights left something out."""


def _status_card(
    name: str, found: Sequence[Health], pod: str | None, unknown: Mapping[Place, str], locale: Locale
) -> Card:
    alone = len(found) == 1 and not unknown
    lines = [line for health in found[:MOST_ROWS] for line in _status_lines(health, alone, locale)]
    asked = [_pod_concern(pod, found)] if pod else []
    lines = [*_concern_lines(asked, locale), *lines, *locale.and_more(len(found), MOST_ROWS)]
    verdicts = [*(health.verdict for health in found), *(concern.verdict for concern in asked)]
    verdict = worst(*verdicts, "warning" if unknown else "good")
    return _card(title_of(found[0].place, name) if alone else name, verdict, lines, unknown, locale)


def _status_lines(health: Health, alone: bool, locale: Locale) -> Iterator[Line]:
    workload, main = health.workload, health.workload.main_container
    ready = say("reading.ready", readiness=workload.readiness)
    lead = ready if alone else say("status.at", place=title_of(health.place, workload.name), ready=ready)
    yield locale.line(lead, "lead")
    yield from _concern_lines(health.concerns, locale)
    yield locale.line(say("status.image", images=main.spec["image"]))
    others = [f"{spec['name']} ({spec['image']})" for spec in workload.containers if spec["name"] != main.name]
    if others:
        yield locale.line(say("status.beside", name=main.name, images=", ".join(others)), "muted")
    yield locale.line(restarts_of(health.pods))


def _pod_concern(name: str, found: Sequence[Health]) -> Concern:
    pod = next((pod for health in found for pod in health.pods if pod.name == name), None)
    if pod is None:
        return Concern("warning", say("status.no_such_pod", pod=name))
    state = "Ready" if pod.ready else "Terminating" if pod.terminating else str(pod.problem or "NotReady")
    what = say("status.pod", pod=name, state=state, node=pod["spec", "nodeName"] or "–", restarts=restarts_of([pod]))
    return Concern("good" if pod.ready else "warning", what)


def _node_card(asked: Asked, node: Node, places: Sequence[Place], survey: Survey) -> Card:
    reader, locale, place, unknown = asked.health(), asked.locale, places[0], survey.unknown
    nearby = survey.each(reader.of)
    incidents = [each for each in reader.incidents if node.name in each.nodes and _is_shown(asked, each, places)]
    withheld = not all(asked.guard.sees_everything(asked.person, at) for at in places)
    state = ", ".join(
        [*(node.ailments or ["Ready"]), *(["SchedulingDisabled"] if node["spec", "unschedulable"] else ())]
    )
    hosted = [(health, [pod for pod in health.pods if pod["spec", "nodeName"] == node.name]) for health in nearby]
    hosted = [(health, pods) for health, pods in hosted if pods]
    listed = ", ".join(
        f"{health.workload.name} {sum(pod.ready for pod in pods)}/{len(pods)}" for health, pods in hosted
    )
    concerns = list(map(incident_concern, incidents))
    # A workload's trouble need not be the node's.
    concerns += [Concern("warning", _row(health, locale).what) for health, _ in hosted if health.verdict != "good"]
    lines = [
        Line(text=state, style="lead"),
        locale.line(say("status.on_node", workloads=listed) if listed else say("detail.empty_node")),
        *_concern_lines(concerns, locale),
        *_withheld_lines(withheld, locale),
    ]
    own: Severity = "bad" if state != "Ready" else "warning" if unknown or withheld else "good"
    verdict = worst(own, *(concern.verdict for concern in concerns))
    return _card(f"{place.env.upper()} · {place.cluster} · {node.name}", verdict, lines, unknown, locale)


def _overview_card(overview: _Overview, locale: Locale) -> Card:
    rows = [_row(health, locale) for health in overview.workloads]
    rows += map(incident_concern, overview.incidents)
    rows += [
        Concern(
            "bad", say("unhealthy.pod", where=f"{pod.cluster}/{pod.namespace} · {pod.name}", problem=str(pod.problem))
        )
        for pod in overview.strays
    ]
    rows.sort(key=lambda row: row.verdict != "bad")
    lines = [*_summary(overview, rows, locale), *_concern_lines(rows, locale)]
    if overview.empty:
        lines.append(locale.line(say("unhealthy.empty", places=_named(overview.empty)), "warning"))
    if overview.kind:
        lines.append(locale.line(say("unhealthy.one_kind", kind=overview.kind), "muted"))
    lines += _withheld_lines(overview.withheld, locale)
    is_complete = overview.read and not (overview.unknown or overview.withheld)
    verdict = worst(*(row.verdict for row in rows), "good" if is_complete else "warning")
    return _card(locale(say("unhealthy.title")), verdict, lines, overview.unknown, locale)


def _summary(overview: _Overview, rows: Sequence[Concern], locale: Locale) -> list[Line]:
    places = _named(overview.read)
    if unhealthy := sum(row.verdict == "bad" for row in rows):
        summary = say("unhealthy.some", count=unhealthy, places=places)
    elif rows:
        summary = say("unhealthy.doubtful", count=len(rows), places=places)
    elif overview.unknown:
        summary = say("unhealthy.partly_read", places=places)
    else:
        summary = say("unhealthy.none_seen" if overview.withheld else "unhealthy.none", places=places)
    return [locale.line(summary, "lead")] if places else []


def _row(health: Health, locale: Locale) -> Concern:
    """A workload on one line, with the gravest of its concerns first."""
    concerns = sorted(health.concerns, key=lambda concern: concern.verdict != "bad")
    where = f"{health.place.cluster}/{health.place.namespace} · {health.workload.name}"
    problems = " · ".join(locale(concern.brief or concern.what) for concern in concerns[:MOST_IN_A_ROW])
    return Concern(
        health.verdict, say("unhealthy.workload", where=where, readiness=health.workload.readiness, problems=problems)
    )


def _concern_lines(concerns: Sequence[Concern], locale: Locale) -> list[Line]:
    lines = [
        locale.line(concern.what, "plain" if concern.verdict == "good" else "warning")
        for concern in concerns[:MOST_ROWS]
    ]
    return lines + locale.and_more(len(concerns), MOST_ROWS)


def _withheld_lines(withheld: bool, locale: Locale) -> list[Line]:
    return [locale.line(say("answer.withheld"), "muted")] if withheld else []


def _named(places: Iterable[Place]) -> str:
    return ", ".join(f"{place.cluster}/{place.namespace}" for place in places)


def _card(title: str, verdict: Severity, lines: Iterable[Line], unknown: Mapping[Place, str], locale: Locale) -> Card:
    not_checked = locale.line(say("health.not_checked"), "muted")
    return Card(title=title, tone=verdict, lines=(*lines, *unknown_lines(unknown, locale), not_checked))

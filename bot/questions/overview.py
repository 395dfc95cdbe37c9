"""Looks over whole namespaces for `status`, and lists what is wrong there by its cause."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.cards.locale import MOST_ROWS, Locale, Styled, unknown_lines
from bot.diagnosis.examiner import Examiner
from bot.diagnosis.health import Concern, Health, incident_concern, unchecked_in
from bot.fleet.jobs import survey_jobs
from bot.fleet.lookup import Survey
from bot.model.base import Place
from bot.model.card import Card, Line
from bot.model.cause import worst
from bot.model.incident import Incident
from bot.model.kube import KubeObject
from bot.model.phrase import Phrase, say
from bot.model.workload import Node, Pod, pods_by_workload
from bot.questions.question import Asked

MOST_IN_A_ROW = 2
MOST_WITH_LOGS = 40
"""Workloads. With more, the answer comes from the cache alone."""
MOST_AFFECTED = 6
OLD_FAILURE_S = 86400
# The reasons that kubelets have given to the pods of a node that shuts down.
SHUT_DOWN = ("Terminated", "Shutdown", "NodeShutdown", "NodeAffinity")


class _Row(NamedTuple):
    """One unwell workload. Those with the same `root` share a line."""

    name: str
    root: Hashable
    own: Concern
    shared: Phrase | None
    """The root cause, if it lies in another workload or in a node."""


@dataclass
class _Overview:
    unknown: dict[Place, str] = field(default_factory=dict)
    read: list[Place] = field(default_factory=list)
    empty: list[Place] = field(default_factory=list)
    rows: list[_Row] = field(default_factory=list)
    strays: list[Pod] = field(default_factory=list)
    """Pods in trouble that no workload or job owns."""
    incidents: set[int] = field(default_factory=set)
    """Those that are about one of the workloads."""
    unchecked: dict[str, str] = field(default_factory=dict)
    withheld: bool = False
    """The asker's rights left something out."""


def overview_card(asked: Asked) -> Card:
    places, overview, locale = asked.places(), _Overview(), asked.locale
    with_logs = sum(len(asked.names.get(place, ())) for place in places) <= MOST_WITH_LOGS
    examiner = asked.examiner(with_logs=with_logs)
    for batch in asked.fleet.in_batches(places):
        _look_over(asked, batch, examiner, overview)
        examiner.forget()
    incidents = [each for each in examiner.incidents if each.number not in overview.incidents]
    others = [
        *(incident_concern(incident) for incident in incidents if is_shown(asked, incident, places)),
        *map(_stray_concern, overview.strays),
        *(() if asked.intent.kind else _sick_nodes(examiner, overview)),
    ]
    rows = sorted([*_by_cause(overview.rows), *others], key=lambda row: row.verdict != "bad")
    verdicts = [*(row.own.verdict for row in overview.rows), *(row.verdict for row in others)]
    notes: list[Styled] = [
        (say("unhealthy.empty", places=_named(overview.empty)) if overview.empty else None, "warning"),
        (unchecked_in(overview.unchecked), "warning"),
        (say("unhealthy.one_kind", kind=asked.intent.kind) if asked.intent.kind else None, "muted"),
        (None if with_logs else say("unhealthy.no_logs", most=MOST_WITH_LOGS), "muted"),
        (say("answer.withheld") if overview.withheld else None, "muted"),
    ]
    is_complete = overview.read and not (overview.unknown or overview.withheld or overview.unchecked)
    verdict = worst(*verdicts, "good" if is_complete else "warning")
    return Card(
        title=locale(say("unhealthy.title")),
        tone="neutral" if verdict == "good" and not with_logs else verdict,
        lines=(
            *_summary(overview, verdicts, locale),
            *concern_lines(rows, locale),
            *locale.lines(notes),
            *unknown_lines(overview.unknown, locale),
            locale.line(say("health.not_checked"), "muted"),
        ),
    )


def _look_over(asked: Asked, places: Sequence[Place], examiner: Examiner, overview: _Overview) -> None:
    """Add what is amiss in these places to the overview."""
    kind = asked.intent.kind
    survey = asked.fleet.survey(places, kind=kind)
    pods = asked.fleet.objects(places, "Pod", survey.unknown)
    jobs = Survey([], {}) if kind else survey_jobs(asked.fleet, pods)
    for place, here in pods.items():
        workloads = [target.workload for target in survey.found if target.place == place]
        batches = [job.workload for job in jobs.found if job.place == place]
        shared_out = pods_by_workload([*workloads, *batches], here)
        examiner.know(place, shared_out, None if kind or place in survey.unknown else workloads)
        (overview.read if shared_out or here else overview.empty).append(place)
        if not kind:
            owned = {pod.uid for own in shared_out.values() for pod in own}
            # The Jobs speak for their pods, unless they could not be read.
            unowned = [pod for pod in here if pod.uid not in owned and (place in jobs.unknown or not _is_of_a_job(pod))]
            seen = [Pod.of(pod) for pod in unowned if asked.guard.sees_object(asked.person, place, pod.name, survey)]
            overview.strays += [pod for pod in seen if pod.problem and not _is_over(pod, asked.now)]
            overview.withheld |= len(seen) < len(unowned)
    readable = [target for target in (*survey.found, *jobs.found) if target.place in pods]
    survey.found[:] = [each for each in readable if asked.may("status", each)]
    overview.withheld |= len(survey.found) < len(readable)
    for health in survey.each(examiner.of):
        overview.unchecked |= health.snapshot.unchecked
        overview.incidents |= {incident.number for incident in health.incidents}
        if health.finds_trouble and not _is_history(health):
            overview.rows.append(_row(health, asked.locale))
    if jobs.unknown:
        overview.unchecked["Job"] = next(iter(jobs.unknown.values()))
    overview.unknown |= survey.unknown


def _sick_nodes(examiner: Examiner, overview: _Overview) -> Iterator[Concern]:
    """The unwell nodes that no workload's line names. Without the right to read nodes there are none."""
    one_place_each = {place.cluster: place for place in overview.read}.values()
    nodes = {
        node.uid: Node.of(node)
        for place in one_place_each
        for node in examiner.resolver(place).here.objects("Node").values()
    }
    named = {row.root for row in overview.rows}
    for node in nodes.values():
        if node.ailments and (node.cluster, node.name) not in named:
            what = say("cause.node", node=node.name, ailments=", ".join(node.ailments))
            yield Concern("warning", say("cause.behind", callee=node.cluster, what=what))


def _is_of_a_job(pod: KubeObject) -> bool:
    return any(owner["kind"] == "Job" for owner in pod["metadata", "ownerReferences"] or ())


def _is_over(pod: Pod, now: float) -> bool:
    """Whether a pod is only what a node's shutdown, or a failure of long ago, has left behind."""
    return pod.finished and (pod["status", "reason"] in SHUT_DOWN or pod.unready_since < now - OLD_FAILURE_S)


def _stray_concern(pod: Pod) -> Concern:
    where = f"{pod.cluster}/{pod.namespace} · {pod.name}"
    return Concern("bad", say("unhealthy.pod", where=where, problem=str(pod.problem)))


def _is_history(health: Health) -> bool:
    """Whether it is a Job that ran once and failed long ago."""
    failed_at = health.causes[0].since if health.workload.kind == "Job" and health.code == "job" else None
    return failed_at is not None and failed_at < health.snapshot.at - OLD_FAILURE_S


def is_shown(asked: Asked, incident: Incident, places: Sequence[Place]) -> bool:
    may_be_here = any(place in places for place in asked.guard.places_of(incident))
    return may_be_here and asked.guard.sees_incident(asked.person, incident)


def _row(health: Health, locale: Locale) -> _Row:
    name, own = health.workload.name, one_line_on(health, locale)
    cause = health.causes[0] if health.causes else None
    if cause and cause.root.node:
        return _Row(name, (health.place.cluster, cause.root.node), own, cause.root.what)
    if cause and (callee := cause.root_callee):
        what = say("cause.behind", callee=_where(callee.place, callee.name), what=cause.root.what)
        return _Row(name, (callee.place, callee.name), own, what)
    return _Row(name, (health.place, name), own, None)


def one_line_on(health: Health, locale: Locale) -> Concern:
    """A workload on one line: its first cause, and the gravest of its other concerns."""
    concerns = sorted(health.concerns, key=lambda concern: concern.verdict != "bad")
    said = [*(cause.what for cause in health.causes[:1]), *(concern.brief or concern.what for concern in concerns)]
    where, problems = _where(health.place, health.workload.name), " · ".join(map(locale, said[:MOST_IN_A_ROW]))
    return Concern(health.verdict, say("unhealthy.row", where=where, ready=health.readiness, problems=problems))


def _by_cause(rows: Iterable[_Row]) -> list[Concern]:
    """One line for each root cause, those that touch the most workloads first."""
    groups = defaultdict[Hashable, list[_Row]](list)
    for row in rows:
        groups[row.root].append(row)
    lines = []
    for group in sorted(groups.values(), key=len, reverse=True):
        what = next((row.own.what for row in group if row.shared is None), group[0].shared)
        assert what is not None
        names = [row.name for row in group if row.shared]
        affected = ", ".join(names[:MOST_AFFECTED])
        if len(names) > MOST_AFFECTED:
            affected += f", +{len(names) - MOST_AFFECTED}"
        verdict = worst(*(row.own.verdict for row in group))
        lines.append(Concern(verdict, say("unhealthy.group", what=what, workloads=affected) if names else what))
    return lines


def _summary(overview: _Overview, verdicts: Sequence[str], locale: Locale) -> list[Line]:
    places = _named(overview.read)
    if unhealthy := verdicts.count("bad"):
        summary = say("unhealthy.some", count=unhealthy, places=places)
    elif verdicts:
        summary = say("unhealthy.doubtful", count=len(verdicts), places=places)
    elif overview.unknown:
        summary = say("unhealthy.partly_read", places=places)
    elif overview.unchecked:
        summary = say("cause.unsure")
    else:
        summary = say("unhealthy.none_seen" if overview.withheld else "unhealthy.none", places=places)
    return [locale.line(summary, "lead")] if places else []


def concern_lines(concerns: Sequence[Concern], locale: Locale) -> list[Line]:
    lines = [
        locale.line(concern.what, "plain" if concern.verdict == "good" else "warning")
        for concern in concerns[:MOST_ROWS]
    ]
    return lines + locale.and_more(len(concerns), MOST_ROWS)


def _where(place: Place, name: str) -> str:
    return f"{place.cluster}/{place.namespace} · {name}"


def _named(places: Iterable[Place]) -> str:
    return ", ".join(f"{place.cluster}/{place.namespace}" for place in places)

"""Reports the health of a service, a node or everything, with Muster's own incidents and drills."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from bot.cards.diagnosis import cause_lines
from bot.cards.locale import MOST_ROWS, Locale, title_of, unknown_lines
from bot.diagnosis.health import Concern, Health, incident_concern, restarts_of, unchecked_in
from bot.diagnosis.summary import diagnose
from bot.fleet.jobs import Batch
from bot.fleet.lookup import Survey, locate_node
from bot.model.action import WORKLOAD, Frame
from bot.model.base import Place
from bot.model.card import Card, Line
from bot.model.cause import Severity, worst
from bot.model.phrase import say
from bot.model.workload import Node
from bot.questions.offers import offer_fix
from bot.questions.overview import MOST_WITH_LOGS, concern_lines, is_shown, one_line_on, overview_card
from bot.questions.question import Asked, Question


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
            return overview_card(asked)
        survey = asked.survey(or_jobs=True)
        examiner = asked.examiner()
        found = survey.each(examiner.of)
        card = _status_card(intent.service, found, intent.pod, survey.unknown, locale)
        if len(found) == 1 and not survey.unknown and found[0].causes:
            return card.but(buttons=tuple(offer_fix(asked, found[0], diagnose(examiner, found[0], with_log=False))))
        return card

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


def _status_card(
    name: str, found: Sequence[Health], pod: str | None, unknown: Mapping[Place, str], locale: Locale
) -> Card:
    alone = len(found) == 1 and not unknown
    lines = [line for health in found[:MOST_ROWS] for line in _status_lines(health, alone, locale)]
    asked = [_pod_concern(pod, found)] if pod else []
    lines = [*concern_lines(asked, locale), *lines, *locale.and_more(len(found), MOST_ROWS)]
    verdicts = [*(health.verdict for health in found), *(concern.verdict for concern in asked)]
    verdict = worst(*verdicts, "warning" if unknown else "good")
    card = _card(title_of(found[0].place, name) if alone else name, verdict, lines, unknown, locale)
    return card.but(cause=found[0].code) if alone else card


def _status_lines(health: Health, alone: bool, locale: Locale) -> Iterator[Line]:
    workload, ready = health.workload, health.readiness
    lead = ready if alone else say("status.at", place=title_of(health.place, workload.name), ready=ready)
    yield locale.line(lead, "lead")
    yield from locale.lines(cause_lines(health.causes, "warning"))
    yield from concern_lines(health.concerns, locale)
    yield from locale.lines([(unchecked_in(health.snapshot.unchecked), "warning")])
    if isinstance(workload, Batch):
        return
    main = workload.main_container
    yield locale.line(say("status.image", images=main.spec["image"]))
    others = [f"{spec['name']} ({spec['image']})" for spec in workload.containers if spec["name"] != main.name]
    if others:
        yield locale.line(say("status.beside", name=main.name, images=", ".join(others)), "muted")
    yield locale.line(restarts_of(health.pods))


def _pod_concern(name: str, found: Sequence[Health]) -> Concern:
    pod = next((pod for health in found for pod in health.snapshot.all_pods if pod.name == name), None)
    if pod is None:
        return Concern("warning", say("status.no_such_pod", pod=name))
    state = "Ready" if pod.ready else "Terminating" if pod.terminating else str(pod.problem or "NotReady")
    what = say("status.pod", pod=name, state=state, node=pod["spec", "nodeName"] or "–", restarts=restarts_of([pod]))
    return Concern("good" if pod.ready else "warning", what)


def _node_card(asked: Asked, node: Node, places: Sequence[Place], survey: Survey) -> Card:
    examiner = asked.examiner(with_logs=len(survey.found) <= MOST_WITH_LOGS)
    locale, place, unknown = asked.locale, places[0], survey.unknown
    nearby = survey.each(examiner.of)
    incidents = [each for each in examiner.incidents if node.name in each.nodes and is_shown(asked, each, places)]
    withheld = not all(asked.guard.sees_everything(asked.person, at) for at in places)
    state = ", ".join(
        [*(node.ailments or ["Ready"]), *(["SchedulingDisabled"] if node["spec", "unschedulable"] else ())]
    )
    hosted = [
        (health, [pod for pod in health.snapshot.all_pods if pod["spec", "nodeName"] == node.name]) for health in nearby
    ]
    hosted = [(health, pods) for health, pods in hosted if pods]
    listed = ", ".join(
        f"{health.workload.name} {sum(pod.ready for pod in pods)}/{len(pods)}" for health, pods in hosted
    )
    concerns = list(map(incident_concern, incidents))
    # A workload's trouble need not be the node's.
    concerns += [Concern("warning", one_line_on(health, locale).what) for health, _ in hosted if health.finds_trouble]
    unchecked = unchecked_in({kind: why for health, _ in hosted for kind, why in health.snapshot.unchecked.items()})
    lines = [
        Line(text=state, style="lead"),
        locale.line(say("status.on_node", workloads=listed) if listed else say("detail.empty_node")),
        *concern_lines(concerns, locale),
        *locale.lines([(unchecked, "warning"), (say("answer.withheld") if withheld else None, "muted")]),
    ]
    own: Severity = "bad" if state != "Ready" else "warning" if unknown or withheld or unchecked else "good"
    verdict = worst(own, *(concern.verdict for concern in concerns))
    return _card(f"{place.env.upper()} · {place.cluster} · {node.name}", verdict, lines, unknown, locale)


def _card(title: str, verdict: Severity, lines: Iterable[Line], unknown: Mapping[Place, str], locale: Locale) -> Card:
    not_checked = locale.line(say("health.not_checked"), "muted")
    return Card(title=title, tone=verdict, lines=(*lines, *unknown_lines(unknown, locale), not_checked))

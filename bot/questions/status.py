"""Reports the health of a service, a node or everything, with Muster's own incidents and drills."""

from collections.abc import Sequence

from bot.fleet.lookup import locate_node
from bot.guard import visibility
from bot.model.action import WORKLOAD
from bot.model.base import Place
from bot.model.card import Card
from bot.model.incident import Incident
from bot.model.workload import Pod
from bot.questions import status_cards
from bot.questions.question import Asked, Question


class Status(Question):
    name = "status"
    rank = 1
    takes = WORKLOAD | {"node", "pod"}
    examples = ("example.status",)

    def answer(self, asked: Asked) -> Card:
        intent, locale = asked.intent, asked.locale
        if not intent.service:
            return _everything(asked)
        survey = asked.survey()
        found = survey.each(asked.health().of)
        return status_cards.status_card(intent.service, found, intent.pod, survey.unknown, locale)

    def answer_on_node(self, asked: Asked) -> Card:
        intent, person, locale = asked.intent, asked.person, asked.locale
        asked.places()  # refuses a person who may see nothing
        node, places = locate_node(asked.fleet, intent)
        survey, reader = asked.fleet.survey(places), asked.health()
        survey.found[:] = [
            target
            for target in survey.found
            if intent.service in (None, target.workload.name) and asked.may("status", target)
        ]
        incidents = [
            incident
            for incident in reader.incidents
            if node.name in incident.nodes and _is_shown(asked, incident, places)
        ]
        withheld = not all(visibility.sees_everything(asked.guard, person, place) for place in places)
        nearby = survey.each(reader.of)
        return status_cards.node_card(places[0], node, nearby, incidents, survey.unknown, locale, withheld=withheld)


def _everything(asked: Asked) -> Card:
    intent, person, locale = asked.intent, asked.person, asked.locale
    places = asked.places()
    survey, reader = asked.fleet.survey(places, kind=intent.kind), asked.health()
    pods = asked.fleet.objects(places, "Pod", survey.unknown)
    overview = status_cards.Overview(survey.unknown, intent.kind)
    for place, here in pods.items():
        workloads = [target.workload for target in survey.found if target.place == place]
        owned = {pod.uid for workload in workloads for pod in workload.own_pods(here)}
        unowned = [] if intent.kind else [Pod.of(pod) for pod in here if pod.uid not in owned]
        seen = [pod for pod in unowned if visibility.sees_object(asked.guard, person, place, pod.name, survey)]
        (overview.read if workloads or here else overview.empty).append(place)
        overview.strays += [pod for pod in seen if pod.problem]
        overview.withheld |= len(seen) < len(unowned)
    readable = [target for target in survey.found if target.place in pods]
    survey.found[:] = [each for each in readable if asked.may("status", each)]
    overview.withheld |= len(survey.found) < len(readable)
    overview.workloads = survey.each(lambda target: reader.of(target, target.workload.own_pods(pods[target.place])))
    listed = {incident.number for health in overview.workloads for incident in health.incidents}
    overview.incidents = [
        incident
        for incident in reader.incidents
        if incident.number not in listed and _is_shown(asked, incident, places)
    ]
    return status_cards.overview_card(overview, locale)


def _is_shown(asked: Asked, incident: Incident, places: Sequence[Place]) -> bool:
    may_be_here = any(place in places for place in visibility.places_of(asked.guard, incident))
    return may_be_here and visibility.sees_incident(asked.guard, asked.person, incident)

"""Answers how a service, a node or everything is, from the cluster and from Muster's own incidents and drills."""

from collections.abc import Sequence

from bot.app import visibility
from bot.app.context import App
from bot.cards import health as cards
from bot.cards.voice import Voice
from bot.model.card import Card
from bot.model.errors import Refusal
from bot.model.health import Health
from bot.model.incident import Incident
from bot.model.intent import Intent
from bot.model.kube import last_seen
from bot.model.phrase import say
from bot.model.site import Place
from bot.model.staff import Person
from bot.model.task import ACTIVE, Task
from bot.model.workload import Pod
from bot.planning.fleet import Target
from bot.planning.nodes import locate_node


class HealthReader:
    """Reads the open incidents and the tasks in force once, for any number of workloads."""

    def __init__(self, app: App, *, without_incident: int = 0) -> None:
        self._now = app.now()
        with app.store.read() as tx:
            self.incidents = [incident for incident in tx.incidents.open() if incident.number != without_incident]
            self._drills = [task for task in tx.tasks.in_states(ACTIVE) if task.is_drill]

    def of(self, target: Target, pods: Sequence[Pod] | None = None) -> Health:
        place, name = target.place, target.workload.name
        return Health(
            place=place,
            workload=target.workload,
            pods=target.pods() if pods is None else pods,
            at=self._now,
            refusal=_refusal(target),
            incidents=[incident for incident in self.incidents if incident.may_be_about(place, name)],
            drills=[drill.id for drill in self._drills if has_hit(drill, place, name)],
        )


def has_hit(task: Task, place: Place, name: str) -> bool:
    """Whether the task has written to this workload, or to a node that runs it."""
    if task.plan is None or task.progress is None or not task.progress.applied:
        return False
    if task.plan.on_node:
        return task.plan.place.cluster == place.cluster and name in task.plan.neighbours
    return (task.plan.place, task.plan.workload.name) == (place, name)


def _refusal(target: Target) -> str:
    """A Deployment has a condition for pods that cannot be created. The other kinds have only events."""
    workload = target.workload
    if (refused := workload.condition("ReplicaFailure")).get("status") == "True":
        return str(refused.get("message", ""))
    if workload.present >= workload.desired:
        return ""
    events = target.cluster.find("Event", workload.namespace, fields=f"involvedObject.uid={workload.uid}")
    latest = max(events, key=last_seen, default=None)
    return str(latest.body.get("message", "")) if latest and latest.body.get("reason") == "FailedCreate" else ""


def of_service(app: App, intent: Intent, person: Person, voice: Voice) -> Card:
    survey = visibility.look_up(app, intent, person)
    found = survey.each(HealthReader(app).of)
    return cards.status_card(intent.service or "", found, intent.pod, survey.unknown, voice)


def of_node(app: App, intent: Intent, person: Person, voice: Voice) -> Card:
    if intent.action not in ("status", "diagnose"):
        raise Refusal(say("refuse.node_question"))
    visibility.readable_places(app, intent, person)
    node, places = locate_node(app.fleet, intent)
    survey, reader = app.fleet.survey(places), HealthReader(app)
    survey.found[:] = [
        target
        for target in survey.found
        if intent.service in (None, target.workload.name)
        and app.guard.allows(person, "status", target.place, target.workload.name)
    ]
    incidents = [
        incident
        for incident in reader.incidents
        if node.name in incident.nodes and _is_shown(app, person, incident, places)
    ]
    withheld = not all(visibility.sees_everything(app, person, place) for place in places)
    nearby = survey.each(reader.of)
    return cards.node_card(places[0], node, nearby, incidents, survey.unknown, voice, withheld=withheld)


def of_everything(app: App, intent: Intent, person: Person, voice: Voice) -> Card:
    places = visibility.readable_places(app, intent, person)
    survey, reader = app.fleet.survey(places, kind=intent.kind), HealthReader(app)
    pods = app.fleet.objects(places, "Pod", survey.unknown)
    overview = cards.Overview(survey.unknown, intent.kind)
    for place, here in pods.items():
        workloads = [target.workload for target in survey.found if target.place == place]
        owned = {pod.uid for workload in workloads for pod in workload.own_pods(here)}
        unowned = [] if intent.kind else [Pod.of(pod) for pod in here if pod.uid not in owned]
        seen = [pod for pod in unowned if visibility.sees_object(app, person, place, pod.name, survey)]
        (overview.read if workloads or here else overview.empty).append(place)
        overview.strays += [pod for pod in seen if pod.problem]
        overview.withheld |= len(seen) < len(unowned)
    readable = [target for target in survey.found if target.place in pods]
    survey.found[:] = [each for each in readable if app.guard.allows(person, "status", each.place, each.workload.name)]
    overview.withheld |= len(survey.found) < len(readable)
    overview.workloads = survey.each(lambda target: reader.of(target, target.workload.own_pods(pods[target.place])))
    listed = {incident.number for health in overview.workloads for incident in health.incidents}
    overview.incidents = [
        incident
        for incident in reader.incidents
        if incident.number not in listed and _is_shown(app, person, incident, places)
    ]
    return cards.overview_card(overview, voice)


def _is_shown(app: App, person: Person, incident: Incident, places: Sequence[Place]) -> bool:
    may_be_here = any(place in places for place in visibility.places_of(app, incident))
    return may_be_here and visibility.sees_incident(app, person, incident)

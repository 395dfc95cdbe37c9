"""Applies a person's `status` right to answers that span several services."""

from bot.app.context import App
from bot.model.incident import Incident
from bot.model.intent import Intent
from bot.model.kube import LONGEST_NAME_STEM
from bot.model.site import Place
from bot.model.staff import Person
from bot.planning.fleet import Survey


def readable_places(app: App, intent: Intent, person: Person) -> list[Place]:
    """Where the person may see the service asked about, or any service if none is named. Refuse if that is nowhere."""
    places, guard, service = app.fleet.places(intent), app.guard, intent.service
    allowed = [
        place
        for place in places
        if (guard.allows(person, "status", place, service) if service else any(guard.sees_each_team(person, place)))
    ]
    if not allowed:
        guard.require(person, "status", places[0], service or "")
    return allowed


def look_up(app: App, intent: Intent, person: Person) -> Survey:
    """The service asked about, wherever the person may see it. Refuse if it is in none of those places."""
    survey = app.fleet.survey(readable_places(app, intent, person), intent.service, intent.kind)
    if not survey.found and not survey.unknown:
        raise app.fleet.not_found(intent)
    return survey


def sees_everything(app: App, person: Person, place: Place) -> bool:
    return all(app.guard.sees_each_team(person, place))


def sees_object(app: App, person: Person, place: Place, name: str, survey: Survey) -> bool:
    """An object counts as part of the workload with the longest name that its own name contains.

    Owners cannot be followed instead, since an event outlives its object.
    """
    if sees_everything(app, person, place):
        return True
    present = (target.workload.name for target in survey.found if target.place == place)
    candidates = [
        workload
        for workload in (*present, *app.site.services)
        if f"-{workload}-"[: 1 + LONGEST_NAME_STEM] in f"-{name}-"
    ]
    longest = max(map(len, candidates), default=0)
    services = [workload for workload in candidates if len(workload) == longest] or [""]
    return all(app.guard.allows(person, "status", place, service) for service in services)


def places_of(app: App, incident: Incident) -> list[Place]:
    """Where an incident was, or while that is not known, where it may have been."""
    places = app.site.places
    there = [at for at in places if incident.cluster in ("", at.cluster) and incident.namespace in ("", at.namespace)]
    return there or places


def sees_incident(app: App, person: Person, incident: Incident) -> bool:
    """Until its workload is known, an incident's card names every candidate."""
    subjects = [(place, incident.service) for place in places_of(app, incident)]
    if incident.alerting and incident.alerting.target is None:
        subjects += [(suspect.place, suspect.name) for suspect in incident.alerting.suspects]
    return all(app.guard.allows(person, "status", place, name) for place, name in subjects)

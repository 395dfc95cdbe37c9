"""Applies a person's `status` right to answers that span several services."""

from collections.abc import Iterable, Mapping
from functools import cache

from bot.fleet.lookup import Survey
from bot.guard.guard import Guard
from bot.model.base import Place
from bot.model.incident import Incident
from bot.model.kube import LONGEST_NAME_STEM
from bot.model.staff import Person


def sees_everything(guard: Guard, person: Person, place: Place) -> bool:
    return all(guard.sees_each_team(person, place))


def sees_object(guard: Guard, person: Person, place: Place, name: str, survey: Survey) -> bool:
    """Whether the person may see a pod or another object, by its name.

    It counts as part of the workload with the longest name that its own name contains. Owners cannot be followed
    instead, since an event outlives its object.
    """
    if sees_everything(guard, person, place):
        return True
    present = (target.workload.name for target in survey.found if target.place == place)
    candidates = [
        workload
        for workload in (*present, *guard.site.services)
        if f"-{workload}-"[: 1 + LONGEST_NAME_STEM] in f"-{name}-"
    ]
    longest = max(map(len, candidates), default=0)
    services = [workload for workload in candidates if len(workload) == longest] or [""]
    return all(guard.allows(person, "status", place, service) for service in services)


def places_of(guard: Guard, incident: Incident) -> list[Place]:
    """Where an incident was, or while that is not known, where it may have been."""
    places = guard.site.places
    there = [at for at in places if incident.cluster in ("", at.cluster) and incident.namespace in ("", at.namespace)]
    return there or places


def sees_incident(guard: Guard, person: Person, incident: Incident) -> bool:
    """Whether the person may see its workload or, until that is known, every candidate that its card names."""
    subjects = [(place, incident.service) for place in places_of(guard, incident)]
    if incident.alerting and incident.alerting.target is None:
        subjects += [(suspect.place, suspect.name) for suspect in incident.alerting.suspects]
    return all(guard.allows(person, "status", place, name) for place, name in subjects)


def workloads_seen(
    guard: Guard, person: Person, names: Mapping[Place, set[str]], places: Iterable[Place]
) -> dict[str, list[Place]]:
    """The workloads whose names this person may learn, each with where among `places` it was last seen."""
    # Rights go by team, and there are far fewer teams than workloads.
    allowed = cache(lambda place, team: "status" in guard.rights_of(person, place, team))
    found: dict[str, list[Place]] = {}
    for place in places:
        for name in names.get(place, ()):
            if allowed(place, guard.site.team_of(name)):
                found.setdefault(name, []).append(place)
    return dict(sorted(found.items()))

"""Ties drills to incidents: the card names those that are open, and an alert during a drill counts as harm."""

from bot.app import publish, records, visibility
from bot.app.context import App
from bot.model.incident import Incident
from bot.model.phrase import Phrase, say
from bot.model.plan import Plan
from bot.model.site import Site
from bot.model.staff import Person
from bot.model.task import ACTIVE
from bot.store.database import Transaction

LONGEST_DRILL_S = 86400
MOST_NAMED = 3


def with_open_incidents(app: App, plan: Plan, person: Person) -> Plan:
    """Warn of each incident on what the drill would hit, and then of the others in that place."""
    with app.store.read() as tx:
        incidents = tx.incidents.open()
    hit = [incident for incident in incidents if _is_on_target(app.site, incident, plan)]
    nearby = [incident for incident in incidents if incident not in hit and _is_nearby(app.site, incident, plan)]

    def names(listed: list[Incident]) -> str:
        named = [
            _name(incident) if visibility.sees_incident(app, person, incident) else incident.id
            for incident in listed[:MOST_NAMED]
        ]
        return ", ".join(named + ["…"] * (len(listed) > MOST_NAMED))

    warnings = [say("drill.incident_on_target", incidents=names(hit))] if hit else []
    warnings += [say("drill.incident_nearby", incidents=names(nearby))] if nearby else []
    return plan.model_copy(
        update={"warnings": (*warnings, *plan.warnings), "incidents": tuple(incident.id for incident in hit)}
    )


def opened_since_planning(app: App, tx: Transaction, plan: Plan) -> Phrase | None:
    """An incident on what a drill would hit, which its card did not show."""
    for incident in tx.incidents.open() if plan.is_drill else ():
        if incident.id not in plan.incidents and _is_on_target(app.site, incident, plan):
            return say("moved.incident", incident=incident.id)
    return None


def count_against_drills(app: App, tx: Transaction, incident: Incident) -> None:
    """Make the verdict `no` of each drill during which it fired, also of one that ended before the alert arrived."""
    assert incident.alerting is not None
    starts = (incident.started_at, incident.alerting.last_start)
    for task in tx.tasks.drills_between(min(starts) - LONGEST_DRILL_S, max(starts) + 1):
        plan, progress = task.plan, task.progress
        if not (plan and progress and progress.applied) or progress.harm:
            continue
        during = any(progress.started_at <= start <= (progress.finished_at or start) for start in starts)
        if during and (_is_on_target(app.site, incident, plan) or _is_nearby(app.site, incident, plan)):
            progress.harm = say("held.alert", incident=incident.id)
            publish.save(app, tx, task, tx.now if task.state in ACTIVE else None)
            if task.outcome:
                records.outcome(app, tx, task)


def _name(incident: Incident) -> str:
    about = ": ".join(filter(None, (incident.service, incident.alert)))
    return f"{incident.id} ({about})" if about else incident.id


def _is_on_target(site: Site, incident: Incident, plan: Plan) -> bool:
    """One whose workload has not been found goes by its labels."""
    assert incident.alerting is not None
    if suspects := incident.alerting.suspects:
        return any(
            (suspect.place, suspect.name) in plan.subjects
            or (suspect.place.cluster == plan.place.cluster and suspect.name in plan.neighbours)
            for suspect in suspects
        )
    names = {plan.workload.name, *plan.neighbours, *plan.nodes}
    return incident.service in names and _is_nearby(site, incident, plan)


def _is_nearby(site: Site, incident: Incident, plan: Plan) -> bool:
    """Whether it is about the drill's namespace or nodes. Any workload in the namespace may be a caller."""
    alerting = incident.alerting
    assert alerting is not None
    places = {place for place, _ in plan.subjects}
    if alerting.suspects:
        return any(suspect.place in places for suspect in alerting.suspects)
    cluster = site.clusters.get(plan.place.cluster)
    return any(
        hint.cluster in ("", plan.place.cluster, *(cluster.aliases if cluster else ()))
        and (hint.namespace in {place.namespace for place in places} or hint.names.get("node") in plan.nodes)
        for hint in alerting.hints
    )

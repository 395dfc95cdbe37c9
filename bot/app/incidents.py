"""Stores an incident together with its card, and ties it to the changes and drills around it."""

import hashlib
from collections.abc import Collection

from bot.app import publish, visibility
from bot.app.context import App
from bot.cards import advice
from bot.cards.incidents import incident_card
from bot.memory.recall import recall, remember, trouble_in
from bot.memory.similarity import trouble_of
from bot.model.incident import Advice, Attempt, Incident, Remedy, Source, number_in
from bot.model.phrase import Phrase, say
from bot.model.plan import Plan
from bot.model.site import Place
from bot.model.staff import Person
from bot.model.task import Task
from bot.store.database import Transaction

# Alertmanager repeats what still fires every 4 hours by default, and kube-prometheus every 12.
LAPSE_AFTER_S = 86400
SETTLES_WITHIN_S = 60


def save(app: App, tx: Transaction, incident: Incident) -> None:
    remember(tx, incident)
    if (alerting := incident.alerting) is None:
        return
    lapses_at = alerting.heard_at + LAPSE_AFTER_S if incident.state == "open" else None
    if looks := [moment for moment in (alerting.diagnose_at, lapses_at) if moment is not None]:
        tx.agenda.schedule("incident", incident.number, min(looks))
    voice = app.voice(alerting.language, alerting.diagnosis.at if alerting.diagnosis else alerting.opened_at)
    card = incident_card(incident, voice)
    # Where each update is a new message, fresher ages and figures are not worth one.
    edits = app.abilities(alerting.conversation).edits
    news = (
        incident.state,
        len(alerting.fingerprints),
        incident.attempts,
        incident.cause,
        alerting.target,
        card.buttons,
        card.tone,
    )
    edition = repr((card.lines, card.excerpt) if edits else news)
    publish.follow(app, tx, incident, card.model_copy(update={"edition": hashlib.sha256(edition.encode()).hexdigest()}))


def open_on(tx: Transaction, place: Place, name: str) -> list[Incident]:
    """Those that are known to be about this workload, oldest first."""
    return [
        incident
        for incident in tx.incidents.open()
        if (target := incident.alerting and incident.alerting.target) and (target.place, target.name) == (place, name)
    ]


def in_the_way(tx: Transaction, plan: Plan) -> Phrase | None:
    """An incident that may be about what a drill would hit. One that is not yet diagnosed goes by its labels."""
    names: Collection[str] = plan.neighbours if plan.on_node else (plan.workload.name,)
    for incident in tx.incidents.open():
        assert incident.alerting is not None
        suspects = incident.alerting.suspects
        there = [
            suspect.name
            for suspect in suspects
            if (suspect.place.cluster == plan.place.cluster if plan.on_node else suspect.place == plan.place)
        ]
        for name in there if incident.alerting.diagnosis else (incident.service,):
            if name in names:
                return say("skip.incident", incident=incident.id, service=name)
    return None


def attach(app: App, tx: Transaction, task: Task) -> None:
    """For when a task has made its first write. It goes to the incident that suggested it, or else to the oldest."""
    assert task.plan is not None
    candidates = open_on(tx, task.plan.place, task.plan.workload.name)
    for incident in sorted(candidates, key=lambda candidate: candidate.id != task.intent.reason):
        if add_attempt(tx, incident, task):
            assert incident.alerting is not None
            incident.alerting.diagnose_at = tx.now + SETTLES_WITHIN_S
            save(app, tx, incident)


def look_again(app: App, tx: Transaction, task: Task) -> None:
    """For when a change has ended: whoever is to judge it should see how things are now."""
    assert task.plan is not None
    for incident in open_on(tx, task.plan.place, task.plan.workload.name):
        assert incident.alerting is not None
        incident.alerting.diagnose_at = tx.now
        save(app, tx, incident)


def add_attempt(tx: Transaction, incident: Incident, task: Task) -> bool:
    """To one incident only: two alerts about one outage must not turn one sample into two."""
    remedy = remedy_of(task.plan) if task.plan else None
    if remedy is None or incident.is_of_a_drill:
        return False
    if any(attempt.task == task.id for other in (incident, *tx.incidents.open()) for attempt in other.attempts):
        return False
    incident.attempts.append(Attempt(action=remedy, task=task.id))
    return True


def remedy_of(plan: Plan) -> Remedy | None:
    if plan.action == "restart" or plan.action == "rollback":
        return plan.action
    if plan.is_drill or plan.resize is None:
        return None
    return "scale-down" if plan.resize.after < plan.resize.before else "scale-up"


def quotable(app: App, tx: Transaction, person: Person, known: Advice) -> Advice:
    """The same counts, without the notes of incidents that this person may not see."""

    def shown(source: Source) -> Source:
        incident = tx.incidents.get(number_in(source.id) or 0)
        seen = incident and visibility.sees_incident(app, person, incident)
        return source if seen else Source(id=source.id, cause="")

    counts = (
        count.model_copy(update={side: tuple(map(shown, getattr(count, side))) for side in ("worked_in", "failed_in")})
        for count in known.counts
    )
    return known.model_copy(update={"counts": tuple(counts)})


def with_warnings(app: App, plan: Plan, reason: str, person: Person) -> Plan:
    """Say so if the action has kept failing: for the open incident, else the stated reason, else the service."""
    if (remedy := remedy_of(plan)) is None:
        return plan
    service = plan.workload.name
    with app.store.read() as tx:
        incident = next(
            (candidate for candidate in open_on(tx, plan.place, service) if not candidate.is_of_a_drill), None
        )
        stated = trouble_of("", reason, service)
        trouble = trouble_in(incident) if incident else stated if stated.symptoms else None
        known = recall(tx, service, trouble, without=incident.number if incident else 0, only=remedy)
        known = quotable(app, tx, person, known)
    warnings = [
        advice.warning(known, count, similar=trouble is not None) for count in known.counts if count.keeps_failing
    ]
    if incident and incident.results.get(remedy) == "failed":
        warnings.append(say("memory.failed_here", action=advice.action_name(remedy), incident=incident.id))
    return plan.model_copy(update={"warnings": (*plan.warnings, *warnings)})

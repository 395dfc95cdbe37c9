"""Finds an incident's workload, diagnoses it, and recalls what helped before."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from bot.diagnosis.changes import RECENT_TASKS
from bot.diagnosis.examiner import Examiner
from bot.diagnosis.summary import diagnose
from bot.fleet.lookup import Target
from bot.incidents import card, follow_up, task_links
from bot.incidents.suspects import Search, search
from bot.memory.clues import advice_on
from bot.model.base import Place
from bot.model.cause import Suspect
from bot.model.errors import ClusterError
from bot.model.incident import Alerting, Diagnosis, Incident
from bot.model.phrase import say
from bot.model.task import Task, task_number
from bot.store.database import Transaction
from bot.store.jobs import Lease
from bot.tasks.context import TaskContext

TRIES = 3
LOOK_AGAIN_AFTER_S = 60
# A scrape and a rule's evaluation lie between a symptom and its alert.
ALERT_LAG_S = 60
# An alert over a range of time may begin, and end, this long after its cause.
DRILL_ECHOES_FOR_S = 300
WATCH_RESOLVED_FOR_S = 900


def investigate(ctx: TaskContext, lease: Lease) -> None:
    """A worker's job on an incident: diagnose it if that is due, or end it if nothing has been heard for too long."""
    with ctx.store.read() as tx:
        seen = tx.incidents.get(lease.subject)
    if seen is None or seen.alerting is None:
        return
    asked_at, looked = seen.alerting.diagnose_at, None
    if asked_at is not None and asked_at <= ctx.now():
        gave_up = Search([], [], False), Diagnosis(at=ctx.now(), problems=(say("internal_error"),))
        looked = _search_and_diagnose(ctx, seen.number, seen.alerting) if lease.failures < TRIES else gave_up
    with ctx.store.write() as tx:
        # Alerts and taps have not waited for the cluster. Nor may the lease have, but a late finding beats none.
        if (incident := tx.incidents.get(lease.subject)) is None or (alerting := incident.alerting) is None:
            return
        if incident.state == "open" and tx.now >= alerting.heard_at + card.LAPSE_AFTER_S:
            incident.state, incident.ended_at = "lapsed", int(tx.now)
            tx.audit.record("incident", "muster", incident=incident.id, state=incident.state)
        if looked:
            _store_findings(tx, incident, alerting, *looked)
            task_links.count_against_drills(ctx, tx, incident)
        if looked and incident.state == "resolved":
            follow_up.on_resolved(tx, incident)
        if looked and alerting.diagnose_at == asked_at:
            alerting.diagnose_at = _next_look(incident, alerting, looked[0], tx.now)
        card.save_incident(ctx, tx, incident)


def _next_look(incident: Incident, alerting: Alerting, found: Search, now: float) -> float | None:
    if incident.ended_at is not None:
        may_yet_recover = alerting.still_amiss and now < incident.ended_at + WATCH_RESOLVED_FOR_S
        return now + LOOK_AGAIN_AFTER_S if may_yet_recover else None
    return now + LOOK_AGAIN_AFTER_S if found.is_partial else now + DRILL_ECHOES_FOR_S if alerting.drill else None


def _search_and_diagnose(ctx: TaskContext, number: int, alerting: Alerting) -> tuple[Search, Diagnosis]:
    """Find the workloads that the alerts mean, and diagnose the first, even if the group has since spread."""
    found = search(ctx.site, ctx.fleet, alerting.hints)
    meant = [target for target in found.found if _suspect(target) == alerting.target or not found.doubts]
    if not meant:
        return found, Diagnosis(at=ctx.now(), problems=tuple(found.doubts))
    try:
        examiner = Examiner(ctx.site, ctx.fleet, ctx.store, ctx.now(), without_incident=number)
        health = examiner.of(meant[0].afresh() or meant[0])
        diagnosis = diagnose(examiner, health, with_log=ctx.site.channel(alerting.conversation).logs)
        # A drill on a dependency does not account for trouble that has a cause of its own.
        may_be_a_drill = (
            not health.causes or health.code in ("drill", "dependency") or health.causes[0].severity != "bad"
        )
        return replace(found, callees=examiner.all_callees(health) if may_be_a_drill else ()), diagnosis
    except ClusterError as error:
        unknown = say("unknown.cluster", cluster=meant[0].place.cluster, why=str(error))
        return replace(found, is_partial=True), Diagnosis(at=ctx.now(), problems=(unknown,))


def _store_findings(
    tx: Transaction, incident: Incident, alerting: Alerting, found: Search, diagnosis: Diagnosis
) -> None:
    is_first_look = alerting.diagnosis is None
    # A cluster that stays silent must not cost the platform's quota an update a minute.
    if diagnosis.readiness or alerting.diagnosis is None or alerting.diagnosis.problems != diagnosis.problems:
        alerting.diagnosis = diagnosis
    if diagnosis.causes and incident.state == "open":
        alerting.explained = diagnosis.without_log()
    suspects = tuple(map(_suspect, found.found))
    alerting.suspects = tuple(dict.fromkeys((*alerting.suspects, *suspects))) if found.is_partial else suspects
    if alerting.target is None and found.found and not found.doubts:
        _pin(tx, incident, alerting, found.found[0], found.callees)
    elif alerting.target is None and is_first_look:
        _place(tx, incident, alerting, found.places)
    if incident.state == "resolved" and alerting.target:
        findings = tuple(
            filter(
                None,
                (
                    diagnosis.readiness,
                    *(cause.what for cause in diagnosis.causes),
                    *diagnosis.problems,
                    diagnosis.unchecked,
                ),
            )
        )
        alerting.still_amiss = () if diagnosis.is_whole else findings
    drill = tx.tasks.get(task_number(alerting.drill)) if alerting.drill else None
    ended_at = drill.progress.finished_at if drill and drill.progress else None
    if ended_at and incident.state == "open" and tx.now > ended_at + 2 * DRILL_ECHOES_FOR_S:
        alerting.drill = ""  # it has outlasted the drill, so it is a real one
    alerting.advice = advice_on(tx, incident)


def _pin(tx: Transaction, incident: Incident, alerting: Alerting, target: Target, callees: Sequence[Suspect]) -> None:
    """Record the incident's workload, and link what Muster has been doing to it."""
    place, name = target.place, target.workload.name
    alerting.target = _suspect(target)
    incident.service, incident.cluster, incident.namespace = name, place.cluster, place.namespace
    _look_for_a_drill(
        tx,
        incident,
        alerting,
        lambda drill: any(drill.has_hit(each.place, each.name) for each in (_suspect(target), *callees)),
    )
    for task in reversed(tx.tasks.begun_on(target.workload.uid, RECENT_TASKS)):
        if task.progress and incident.started_at <= task.progress.started_at <= (incident.ended_at or tx.now):
            task_links.add_attempt(tx, incident, task)


def _place(tx: Transaction, incident: Incident, alerting: Alerting, places: Collection[Place]) -> None:
    """Say where an incident is that has no one workload, as far as its labels tell."""
    clusters = {place.cluster for place in places}
    if len(clusters) == 1:
        (incident.cluster,) = clusters
    if len(namespaces := {hint.namespace for hint in alerting.hints}) == 1 and places:
        (incident.namespace,) = namespaces

    def is_on_its_node(drill: Task) -> bool:
        plan = drill.plan
        return bool(plan and plan.on_node and plan.place.cluster in clusters and plan.workload.name in incident.nodes)

    _look_for_a_drill(tx, incident, alerting, is_on_its_node)


def _look_for_a_drill(tx: Transaction, incident: Incident, alerting: Alerting, hit: Callable[[Task], bool]) -> None:
    """Put the incident down to a drill that was running when it began. One that had ended earlier is only named."""
    # The start of an incident is rounded down to the second.
    for drill in tx.tasks.drills_between(incident.started_at - card.LAPSE_AFTER_S, incident.started_at + 1):
        if not (drill.progress and drill.progress.applied and hit(drill)):
            continue
        later = incident.started_at - (drill.progress.finished_at or tx.now)
        if later <= 0:
            alerting.drill, alerting.after_drill = drill.id, None
            return
        if later <= DRILL_ECHOES_FOR_S:
            alerting.after_drill = say("incident.after_drill", task=drill.id, later=later)
            alerting.drill = drill.id if later <= ALERT_LAG_S else alerting.drill


def _suspect(target: Target) -> Suspect:
    return Suspect(place=target.place, name=target.workload.name, kind=target.workload.kind)

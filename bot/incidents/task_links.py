"""Ties incidents to tasks: a change is an attempt at a remedy, and an alert during a drill is harm."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass

from bot.cards import diagnosis
from bot.cards.posting import ChatContext
from bot.config.site import Site
from bot.diagnosis.examiner import Examiner
from bot.incidents import follow_up
from bot.incidents.card import save_incident
from bot.memory.recall import open_on, quotable, recall, trouble_in, trouble_of
from bot.model.cause import FollowUp
from bot.model.errors import ClusterError
from bot.model.incident import Alerting, Incident, RemedyAttempt
from bot.model.intent import Intent
from bot.model.phrase import Phrase, say
from bot.model.plan import Plan
from bot.model.staff import Person
from bot.model.states import ACTIVE
from bot.model.task import Task
from bot.operations import remedy_of
from bot.store.database import Transaction
from bot.tasks import audit, save
from bot.tasks.context import Extension, TaskContext

LONGEST_DRILL_S = 86400
MOST_NAMED = 3
SETTLES_WITHIN_S = 60


@dataclass
class IncidentLinks(Extension):
    ctx: TaskContext

    def annotate(self, plan: Plan, intent: Intent, person: Person) -> Plan:
        if plan.is_drill:
            return _with_open_incidents(self.ctx, _with_callers(self.ctx, plan), person)
        return _with_warnings(self.ctx, plan, intent.reason, person)

    def on_planned(self, task: Task, person: Person) -> None:
        if task.follow_up is None:
            task.follow_up = follow_up.of_latest_diagnosis(self.ctx, task, person)
        elif task.revision == 1 and not task.follow_up.incident:
            follow_up.require_its_cause(self.ctx, task, task.follow_up)

    def news_since(self, tx: Transaction, plan: Plan) -> Phrase | None:
        """An incident on what a drill would hit, which its card did not show."""
        for incident in tx.incidents.open() if plan.is_drill else ():
            if incident.id not in plan.incidents and _is_on_target(self.ctx.site, incident, plan):
                return say("moved.incident", incident=incident.id)
        return None

    def on_first_write(self, tx: Transaction, task: Task) -> None:
        """Count the task as an attempt in the incident that suggested it, or else in the oldest.

        A diagnosis's fix with no alert behind it gets a record of its own, so that it is remembered too.
        """
        for incident in sorted(_touched_by(tx, task), key=lambda candidate: candidate.id != task.intent.reason):
            if add_attempt(tx, incident, task):
                assert incident.alerting is not None
                incident.alerting.diagnose_at = tx.now + SETTLES_WITHIN_S
                save_incident(self.ctx, tx, incident)
                task.follow_up = follow_up_of(incident, incident.alerting)
        if (fixed := task.follow_up) and not fixed.incident:
            record = _record_of(fixed, tx.now)
            if add_attempt(tx, record, task):
                save_incident(self.ctx, tx, record)
                task.follow_up = fixed.but(incident=record.number)

    def on_hold(self, tx: Transaction, task: Task) -> None:
        follow_up.begin(tx, task)

    def on_end(self, tx: Transaction, task: Task) -> None:
        """Diagnose again, so that whoever judges the change sees how things are now."""
        follow_up.begin(tx, task)
        for incident in _touched_by(tx, task):
            assert incident.alerting is not None
            incident.alerting.diagnose_at = tx.now
            save_incident(self.ctx, tx, incident)


def follow_up_of(incident: Incident, alerting: Alerting) -> FollowUp:
    assert alerting.target is not None
    unexplained = FollowUp(subject=alerting.target, incident=incident.number)
    if explained := alerting.explained:
        return unexplained.but(code=explained.code, callee=explained.causes[0].root_callee)
    return unexplained


def _record_of(fixed: FollowUp, now: float) -> Incident:
    name, place = fixed.subject.name, fixed.subject.place
    return Incident(
        started_at=int(now), service=name, cluster=place.cluster, namespace=place.namespace, alert=fixed.trouble
    )


def _touched_by(tx: Transaction, task: Task) -> list[Incident]:
    """The open incidents that are about the task's workload, or whose cause lies in it."""
    if task.plan is None:  # a parent touches nothing itself
        return []
    place, name = task.plan.place, task.plan.workload.name
    return [
        incident
        for incident in tx.incidents.open()
        if incident.lies_in(place, name) or (incident.id == task.intent.reason and task.follow_up)
    ]


def _with_callers(ctx: TaskContext, plan: Plan) -> Plan:
    """Note the callers in the cluster's other listed namespaces, so that an alert on one counts against the drill."""
    own = {place for place, _ in plan.subjects}
    elsewhere = [place for place in ctx.site.places if place.cluster == plan.place.cluster and place not in own]
    if not (plan.watch and elsewhere):
        return plan
    callers = [(probe.place, probe.workload) for probe in plan.watch.probes if probe.place not in own]
    examiner = Examiner(ctx.site, ctx.fleet, ctx.store, ctx.now())
    hit = [plan.workload, *(reach.workload for reach in plan.reach)]
    for place in elsewhere:
        with suppress(ClusterError):  # a namespace that cannot be read does not hold up a drill in another
            callers += [(place, caller.name) for ref in hit for caller, _ in examiner.resolver(place).callers(ref)]
    return plan.but(watch=plan.watch.but(callers=tuple(dict.fromkeys(callers))))


def _with_open_incidents(ctx: TaskContext, plan: Plan, person: Person) -> Plan:
    """Warn of each incident on what the drill would hit, and then of the others in that place."""
    with ctx.store.read() as tx:
        incidents = tx.incidents.open()
    hit = [incident for incident in incidents if _is_on_target(ctx.site, incident, plan)]
    nearby = [incident for incident in incidents if incident not in hit and _is_nearby(ctx.site, incident, plan)]

    def names(listed: list[Incident]) -> str:
        named = [
            _name(incident) if ctx.guard.sees_incident(person, incident) else incident.id
            for incident in listed[:MOST_NAMED]
        ]
        return ", ".join(named + ["…"] * (len(listed) > MOST_NAMED))

    warnings = [say("drill.incident_on_target", incidents=names(hit))] if hit else []
    warnings += [say("drill.incident_nearby", incidents=names(nearby))] if nearby else []
    return plan.but(warnings=(*warnings, *plan.warnings), incidents=tuple(incident.id for incident in hit))


def count_against_drills(ctx: ChatContext, tx: Transaction, incident: Incident) -> None:
    """Make the verdict `no` of each drill during which it fired, also of one that ended before the alert arrived."""
    assert incident.alerting is not None
    starts = (incident.started_at, incident.alerting.last_start)
    for task in tx.tasks.drills_between(min(starts) - LONGEST_DRILL_S, max(starts) + 1):
        plan, progress = task.plan, task.progress
        if not (plan and progress and progress.applied) or progress.harm:
            continue
        during = any(progress.started_at <= start <= (progress.finished_at or start) for start in starts)
        if during and (_is_on_target(ctx.site, incident, plan) or _is_nearby(ctx.site, incident, plan)):
            progress.harm = say("held.alert", incident=incident.id)
            save.save_task(ctx, tx, task, tx.now if task.state in ACTIVE else None)
            if task.outcome:
                audit.outcome(ctx, tx, task)


def _name(incident: Incident) -> str:
    about = ": ".join(filter(None, (incident.service, incident.alert)))
    return f"{incident.id} ({about})" if about else incident.id


def _is_on_target(site: Site, incident: Incident, plan: Plan) -> bool:
    """Whether it is about what the drill hits. One whose workload has not been found goes by its labels."""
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
    """Whether it is about the drill's namespace, nodes or callers. Any workload in the namespace may be a caller."""
    alerting = incident.alerting
    assert alerting is not None
    places = {place for place, _ in plan.subjects}
    if alerting.suspects:
        callers = plan.watch.callers if plan.watch else ()
        return any(each.place in places or (each.place, each.name) in callers for each in alerting.suspects)
    cluster = site.clusters.get(plan.place.cluster)
    return any(
        hint.cluster in ("", plan.place.cluster, *(cluster.aliases if cluster else ()))
        and (hint.namespace in {place.namespace for place in places} or hint.names.get("node") in plan.nodes)
        for hint in alerting.hints
    )


def in_the_way(tx: Transaction, plan: Plan) -> Phrase | None:
    """Name an incident that may be about what a scheduled drill would hit. An undiagnosed one goes by its labels."""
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


def add_attempt(tx: Transaction, incident: Incident, task: Task) -> bool:
    """Add the task to this incident unless another has it: two alerts about one outage are one sample."""
    remedy = remedy_of(task.plan) if task.plan else None
    if remedy is None or incident.is_of_a_drill:
        return False
    if any(attempt.task == task.id for other in (incident, *tx.incidents.open()) for attempt in other.attempts):
        return False
    incident.attempts.append(RemedyAttempt(action=remedy, task=task.id))
    return True


def _with_warnings(ctx: TaskContext, plan: Plan, reason: str, person: Person) -> Plan:
    """Warn if the remedy has kept failing: for the open incident, else the stated reason, else the service."""
    if (remedy := remedy_of(plan)) is None:
        return plan
    service = plan.workload.name
    with ctx.store.read() as tx:
        incident = next(
            (candidate for candidate in open_on(tx, plan.place, service) if not candidate.is_of_a_drill), None
        )
        stated = trouble_of("", reason, service)
        trouble = trouble_in(incident) if incident else stated if stated.symptoms else None
        known = recall(tx, service, trouble, without=incident.number if incident else 0, only=remedy)
        known = quotable(ctx.guard, tx, person, known)
    warnings = [
        diagnosis.warning(known, count, similar=trouble is not None) for count in known.counts if count.keeps_failing
    ]
    if incident and incident.results.get(remedy) == "failed":
        warnings.append(say("memory.failed_here", action=diagnosis.action_name(remedy), incident=incident.id))
    return plan.but(warnings=(*plan.warnings, *warnings))

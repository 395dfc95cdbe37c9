"""Follows a repair up on its own card: diagnoses again, says whether the cause is gone, and asks whether it helped."""

from functools import partial

from bot.diagnosis.examiner import Examiner
from bot.diagnosis.health import Health, unchecked_in
from bot.fleet.jobs import survey_jobs
from bot.fleet.lookup import Target
from bot.model.cause import FollowUp, Severity, Suspect, diagnosis_key
from bot.model.errors import ClusterError, Refusal
from bot.model.incident import Incident
from bot.model.kinds import JOB_KINDS
from bot.model.phrase import Phrase, say
from bot.model.staff import Person
from bot.model.task import Task, task_number
from bot.operations import command_of, remedy_of
from bot.store.database import Transaction
from bot.store.jobs import Lease
from bot.tasks import save
from bot.tasks.context import TaskContext

# Callers take a moment to recover, and a crash takes a while to come back.
LOOKS_AFTER_S = (2, 15, 30, 60, 120)


def of_latest_diagnosis(ctx: TaskContext, task: Task, person: Person) -> FollowUp | None:
    """What a typed repair is for: the cause that was last named for its workload, if that is still there."""
    if task.plan is None or remedy_of(task.plan) is None:
        return None
    with ctx.store.read() as tx:
        kept = tx.memos.get(diagnosis_key(task.plan.place, task.plan.workload.name))
    if kept is None:
        return None
    follow_up = FollowUp.model_validate_json(kept)
    may_see = ctx.guard.allows(person, "status", follow_up.subject.place, follow_up.subject.name)
    return follow_up if may_see and not _is_gone(ctx, follow_up) else None


def require_its_cause(ctx: TaskContext, task: Task, follow_up: FollowUp) -> None:
    """Refuse a fix whose cause has gone. A second "put it back" would put the fault back."""
    if _is_gone(ctx, follow_up):
        raise Refusal(say("refuse.cause_gone", command=command_of(task.intent)))


def _is_gone(ctx: TaskContext, follow_up: FollowUp) -> bool:
    """Whether the cause is no longer found. While its workload cannot be read, it is taken to be there."""
    examiner = Examiner(ctx.site, ctx.fleet, ctx.store, ctx.now(), lambda _place, _name: True)
    try:
        target = _find(ctx, follow_up.subject)
        return target is None or follow_up.among(examiner.of(target).causes) is None
    except ClusterError:
        return False


def begin(tx: Transaction, task: Task) -> None:
    """Schedule the first look, once the task's change has taken effect or failed."""
    if task.follow_up and task.follow_up.incident:
        tx.jobs.schedule("follow_up", task.number, tx.now + LOOKS_AFTER_S[0], queue="incident")


def on_resolved(tx: Transaction, incident: Incident) -> None:
    """Look once more for each repair that lacked only the end of this alert."""
    for attempt in incident.attempts:
        task = tx.tasks.get(task_number(attempt.task)) if attempt.task else None
        if task and task.follow_up and task.follow_up.awaits_alert:
            tx.jobs.schedule("follow_up", task.number, tx.now, queue="incident")


def look_again(ctx: TaskContext, lease: Lease) -> None:
    """A worker's job on a repaired workload."""
    with ctx.store.read() as tx:
        seen = tx.tasks.get(lease.subject)
    if seen is None or seen.follow_up is None:
        return
    verdict, finding = _finding(ctx, seen, seen.follow_up)
    with ctx.store.write("task", seen.number) as tx:
        task = tx.tasks.get(seen.number)
        assert task and task.follow_up
        since = task.follow_up.looks_since or tx.now - LOOKS_AFTER_S[0]
        incident = tx.incidents.get(task.follow_up.incident)
        awaits_alert = False
        if verdict == "good" and incident and incident.alerting and incident.state != "resolved":
            # The alert sees what callers get, which a diagnosis may miss.
            verdict, awaits_alert = "warning", True
            finding = say("follow_up.firing", service=task.follow_up.subject.name, incident=incident.id)
        task.follow_up = task.follow_up.but(
            verdict=verdict, finding=finding, looks_since=since, awaits_alert=awaits_alert
        )
        save.save_remark(tx, task)
        if later := [since + delay for delay in LOOKS_AFTER_S if since + delay > tx.now + 1]:
            tx.jobs.schedule("follow_up", task.number, later[0], queue="incident")


def _finding(ctx: TaskContext, task: Task, follow_up: FollowUp) -> tuple[Severity, Phrase]:
    subject, asker = follow_up.subject, ctx.guard.staff.get(task.authors[-1].id)
    may_see = partial(ctx.guard.allows, asker, "status") if asker else lambda _place, _name: False
    examiner = Examiner(ctx.site, ctx.fleet, ctx.store, ctx.now(), may_see, without_incident=follow_up.incident)
    try:
        if (target := _find(ctx, subject)) is None:
            return "warning", say("gone", name=subject.name)
        health = examiner.of(target)
    except ClusterError as error:
        return "warning", say("unknown.cluster", cluster=subject.place.cluster, why=str(error))
    return health.verdict, _compared(health, follow_up)


def _find(ctx: TaskContext, subject: Suspect) -> Target | None:
    if subject.kind in JOB_KINDS:
        survey = survey_jobs(ctx.fleet, [subject.place], subject.name)
    else:
        survey = ctx.fleet.search([subject.place], subject.name, subject.kind)
    for why in survey.unknown.values():
        raise ClusterError(why)
    return next(iter(survey.found), None)


def _compared(health: Health, follow_up: FollowUp) -> Phrase:
    name = health.workload.name
    if same := follow_up.among(health.causes):
        return say("follow_up.still", service=name, what=same.what)
    left = [*(cause.what for cause in health.causes), *(concern.what for concern in health.concerns)]
    if what := next(filter(None, [*left, unchecked_in(health.snapshot.unchecked)]), None):
        return say(
            "follow_up.other" if follow_up.code and health.causes else "follow_up.unwell", service=name, what=what
        )
    if health.verdict != "good":
        return say("follow_up.unwell", service=name, what=health.readiness)
    return say("follow_up.gone" if follow_up.code else "follow_up.well", service=name)

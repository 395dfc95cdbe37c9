"""Turns a task's intent into its next card: a plan to confirm, a question, or a refusal."""

from bot.app import asking, drill_incidents, emergency, incidents, skills
from bot.app.context import App
from bot.execution.steps import dry_run
from bot.model.base import Language
from bot.model.errors import ClusterError, Refusal
from bot.model.intent import Intent
from bot.model.message import Conversation
from bot.model.phrase import say
from bot.model.plan import Plan
from bot.model.schedule import GRACE_S
from bot.model.staff import Actor, Person
from bot.model.task import ACTIVE, WAITING, Task, Unclear
from bot.planning.drill import DrillContext, plan_drill
from bot.planning.fleet import Target
from bot.planning.nodes import locate_node, node_subject
from bot.planning.rollout import plan_restart, plan_rollback
from bot.planning.scale import plan_scale
from bot.planning.subject import Subject, workload_subject

CUTS_ADD_UP_S = 3600
MOST_RECENT_TASKS = 200


def new_task(app: App, intent: Intent, person: Person, conversation: Conversation, language: Language) -> Task:
    now = app.now()
    return Task(
        conversation=conversation,
        language=language,
        authors=[Actor.of(person)],
        intent=intent,
        revised_at=now,
        expires_at=now + app.guard.limits.card_lifetime,
    )


def draft(app: App, task: Task, person: Person) -> None:
    """Leave the task `planned`, `asking` or `refused`, or `done` if it is a what-if. Nothing is written anywhere."""
    task.ask = task.amendment = None
    task.revised_at = now = app.now()
    task.expires_at = (
        task.announcement.starts_at + GRACE_S if task.announcement else now + app.guard.limits.card_lifetime
    )
    try:
        if task.intent.cron and task.conversation.direct:
            raise Refusal(say("refuse.schedule_in_private"))
        asking.resolve_doubt(app, task, person)
        _plan_and_judge(app, task, person)
    except Unclear as unclear:
        task.state, task.ask = "asking", unclear.ask
    except Refusal as refusal:
        task.finish("refused", refusal.why, now)
    else:
        task.state = "planned"
        if task.intent.dry_run:
            task.note = None
            task.finish("done", say("outcome.what_if"), now)


def _plan_and_judge(app: App, task: Task, person: Person) -> None:
    with app.store.read() as tx:
        emergency.require_not_stopped(tx, task)
        active = tx.tasks.in_states(ACTIVE) if _starts_at(task, tx.now) == tx.now else []
    if task.intent.node:
        node, places = locate_node(app.fleet, task.intent)
        place, subject = places[0], node.ref
    else:
        target = app.fleet.locate(task.intent, app.site.channel(task.conversation).cluster)
        place, subject = target.place, target.workload.ref
    assert task.intent.action in ("scale", "restart", "rollback", "inject")
    app.guard.require_to_ask(person, task.intent.action, place, subject.name)
    on_subject = [other for other in active if other.plan and other.plan.workload.uid == subject.uid]
    _require_free(task, on_subject, subject.name, app.now())
    try:
        if task.intent.node:
            task.plan = _drill(app, task, person, node_subject(app.fleet, node, places), active)
        elif task.intent.action == "inject":
            taken = {uid for other in on_subject if other.plan and other.plan.watch for uid in other.plan.watch.hit}
            task.plan = _drill(app, task, person, workload_subject(task.intent, target, taken), active)
        else:
            plan = _change(app, task.intent, target, on_subject)
            task.plan = incidents.with_warnings(app, plan, task.intent.reason, person)
        task.verdict = app.guard.judge(task.plan, task.authors, _starts_at(task, app.now()))
        dry_run(task.plan, app.fleet.clusters[place.cluster], app.now())
    except ClusterError as error:
        unknown = say("unknown.cluster", cluster=place.cluster, why=str(error))
        raise Refusal(say("refuse.dry_run", why=str(error)) if error.permanent else unknown) from error


def _starts_at(task: Task, now: float) -> float | None:
    """What is in force now is no obstacle to a schedule, or to a run that is only being announced."""
    return None if task.intent.cron else max(now, task.announcement.starts_at if task.announcement else now)


def _require_free(task: Task, on_subject: list[Task], name: str, now: float) -> None:
    if not task.intent.dry_run and (holder := holder_among(on_subject, task.intent.action, now)):
        if holder.is_drill and holder.is_temporary:
            prompt = say("ask.end_drill", task=holder.id, who=holder.authors[0].label, service=name)
            raise Unclear(prompt, drill=holder.pointer())
        raise busy(holder)


def _change(app: App, intent: Intent, target: Target, on_subject: list[Task]) -> Plan:
    if intent.action == "restart":
        return plan_restart(target, app.now())
    if intent.action == "rollback":
        return plan_rollback(intent, target)
    held = [task for task in on_subject if task.is_temporary and not task.is_drill and task.state != "undoing"]
    return _with_recent_size(app, plan_scale(intent, target, held[0] if held else None))


def _with_recent_size(app: App, plan: Plan) -> Plan:
    """The guard counts cuts together, so that several small ones need what one large one does."""
    if plan.resize is None or plan.resize.after >= plan.resize.before:
        return plan
    with app.store.read() as tx:
        sizes = [
            task.plan.resize.before
            for task in tx.tasks.begun_on(plan.workload.uid, MOST_RECENT_TASKS)
            if task.plan and task.plan.resize and task.progress and task.progress.started_at > tx.now - CUTS_ADD_UP_S
        ]
    return plan.model_copy(update={"resize": plan.resize.model_copy(update={"recent": max(sizes, default=0)})})


def _drill(app: App, task: Task, person: Person, subject: Subject, active: list[Task]) -> Plan:
    skill = app.skills.get(task.intent.fault or "")
    if skill is None or (skill.target == "node") != bool(task.intent.node):
        raise asking.which_fault(app, task.intent)
    if skill.name in app.unsimulated:
        raise Refusal(skills.not_simulated(skill.name))
    names = (subject.main.name, *subject.neighbours)
    context = DrillContext(
        image=app.site.faults.image,
        engine=app.site.faults.engine,
        engines=app.engines,
        default_duration_s=app.guard.limits.default_drill,
        adaptations=app.guard.adaptations,
        bounds=tuple(bound for name in dict.fromkeys(names) for bound in app.site.bounds_of(name)),
        active=active,
        tag=f"muster-{task.nonce}-{task.revision}",
        unbounded=tuple(name for name in subject.neighbours if not app.site.bounds_of(name)),
    )
    return drill_incidents.with_open_incidents(app, plan_drill(task.intent, subject, skill, context), person)


def holder_among(active: list[Task], action: str, now: float) -> Task | None:
    return next((task for task in active if task.holds_workload(action, now)), None)


def busy(holder: Task) -> Refusal:
    assert holder.plan is not None
    state, service = say(f"state.{holder.state}"), holder.plan.workload.name
    return Refusal(say("refuse.busy", task=holder.id, who=holder.authors[0].label, state=state, service=service))


def next_look(task: Task, now: float) -> float | None:
    """When a task that has just been drafted needs a worker again."""
    if task.state not in WAITING:
        return None
    if task.announcement:
        return task.announcement.starts_at
    return min(now + 1, task.expires_at) if task.ask and task.ask.drill else task.expires_at

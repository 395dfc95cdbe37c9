"""Turns a task's intent into its next card: a plan to confirm, a question, or a refusal."""

from functools import partial

from bot.execution.steps import dry_run
from bot.fleet.lookup import locate_node
from bot.model.base import Language
from bot.model.errors import ClusterError, Refusal, unreachable
from bot.model.intent import Intent
from bot.model.kube import KubeObject
from bot.model.message import Conversation
from bot.model.phrase import say
from bot.model.schedule import GRACE_S
from bot.model.staff import Actor, Person
from bot.model.states import ACTIVE, WAITING, Reason
from bot.model.task import Task, Unclear
from bot.model.workload import Node
from bot.operations import OPERATIONS
from bot.tasks import clarify, conflicts, emergency_stop
from bot.tasks.context import TaskContext


def new_task(ctx: TaskContext, intent: Intent, person: Person, conversation: Conversation, language: Language) -> Task:
    now = ctx.now()
    return Task(
        conversation=conversation,
        language=language,
        authors=[Actor.of(person)],
        intent=intent,
        revised_at=now,
        expires_at=now + ctx.guard.limits.card_lifetime,
    )


def draft(ctx: TaskContext, task: Task, person: Person) -> None:
    """Leave the task `planned`, `asking` or `refused`, or `done` if it is a what-if. Nothing is written anywhere."""
    try:
        plan_or_ask(ctx, task, person)
    except Refusal as refusal:
        task.finish(refusal.reason, refusal.why, ctx.now())


def plan_or_ask(ctx: TaskContext, task: Task, person: Person) -> None:
    """Like `draft`, but raises `Refusal`, and leaves it to the caller how the task ends then."""
    task.ask = task.amendment = None
    task.revised_at = now = ctx.now()
    task.expires_at = (
        task.announcement.starts_at + GRACE_S if task.announcement else now + ctx.guard.limits.card_lifetime
    )
    try:
        if task.intent.cron and task.conversation.direct:
            raise Refusal(say("refuse.schedule_in_private"))
        clarify.resolve_doubt(ctx, task, person)
        _plan_and_judge(ctx, task, person)
    except Unclear as unclear:
        task.move_to("asking")
        task.ask = unclear.ask
    else:
        task.move_to("planned")
        if task.intent.dry_run:
            task.note = None
            task.finish(Reason.WHAT_IF, say("outcome.what_if"), now)


def _plan_and_judge(ctx: TaskContext, task: Task, person: Person) -> None:
    intent, operation = task.intent, OPERATIONS[task.intent.action].of(task.intent)
    with ctx.store.read() as tx:
        emergency_stop.require_not_stopped(tx, task)
        active = tx.tasks.in_states(ACTIVE) if _starts_at(task, tx.now) == tx.now else []
    subject: KubeObject
    if intent.node:
        subject, places = locate_node(ctx.fleet, intent)
        place, make_plan = places[0], partial(operation.plan_on_node, Node.of(subject), places)
    else:
        target = ctx.fleet.locate(intent, ctx.site.channel(task.conversation).cluster)
        subject, place, make_plan = target.workload, target.place, partial(operation.plan, target)
    ctx.guard.require_to_ask(person, intent.action, place, subject.name)
    planning = ctx.planning(intent, active, tag=f"muster-{task.nonce}-{task.revision}")
    _require_free(task, planning.active_on(subject), subject.name, planning.now)
    try:
        task.plan = make_plan(planning)
        for extension in ctx.extensions:
            task.plan = extension.annotate(task.plan, intent, person)
        task.verdict = ctx.guard.judge(task.plan, task.authors, _starts_at(task, ctx.now()))
        dry_run(task.plan, ctx.fleet.clusters[place.cluster], ctx.now())
    except ClusterError as error:
        if error.permanent:
            raise Refusal(say("refuse.dry_run", why=str(error)), Reason.PREREQUISITE_MISSING) from error
        raise unreachable(place.cluster, str(error)) from error


def _starts_at(task: Task, now: float) -> float | None:
    """When the plan would start, or None for a schedule. Only a plan that starts now has to wait for other tasks."""
    return None if task.intent.cron else max(now, task.announcement.starts_at if task.announcement else now)


def _require_free(task: Task, on_subject: list[Task], name: str, now: float) -> None:
    if not task.intent.dry_run and (holder := conflicts.holder_among(on_subject, task.intent.action, now)):
        if holder.is_drill and holder.is_temporary:
            prompt = say("ask.end_drill", task=holder.id, who=holder.authors[0].label, service=name)
            raise Unclear(prompt, drill=holder.pointer())
        raise conflicts.busy(holder)


def next_look(task: Task, now: float) -> float | None:
    """When a task that has just been drafted needs a worker again."""
    if task.state not in WAITING:
        return None
    if task.announcement:
        return task.announcement.starts_at
    return min(now + 1, task.expires_at) if task.ask and task.ask.drill else task.expires_at

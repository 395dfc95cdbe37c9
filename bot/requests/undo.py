"""Plans the way back from a finished task, as a new request with a card of its own."""

from contextlib import suppress

from bot.model.action import PLACE
from bot.model.errors import Refusal
from bot.model.intent import Intent
from bot.model.kinds import WORKLOAD_KINDS
from bot.model.phrase import say
from bot.model.plan import Plan, field_changes
from bot.model.task import Task, task_number
from bot.nlu.reading import Reading
from bot.operations import OPERATIONS
from bot.tasks import propose
from bot.tasks.context import Speaker, TaskContext

RECENT_TASKS = 50
JUST_NOW_S = 86400


def task_meant(ctx: TaskContext, order: Reading, speaker: Speaker) -> Task:
    """The task that is named, or else the latest change in this channel, of the operation that is named."""
    with ctx.store.read() as tx:
        found = [tx.tasks.named(task_number(order.task))] if order.task else tx.tasks.latest(RECENT_TASKS)
    seen = [task for task in found if task and ctx.guard.may_see(speaker.person, task)]
    if order.task is None:
        seen = [task for task in seen if _fits(task, order, speaker, ctx.now())]
    if not seen:
        raise Refusal(say("refuse.no_task" if order.task else "undo.nothing_recent"))
    return seen[0]


def _fits(task: Task, order: Reading, speaker: Speaker, now: float) -> bool:
    if not (task.plan and task.progress and task.progress.applied) or (task.is_drill and task.outcome):
        return False
    here, there = speaker.conversation, task.conversation
    return (
        (here.platform, here.channel) == (there.platform, there.channel)
        and order.undone in (None, task.plan.action)
        and order.service in (None, task.plan.workload.name)
        and order.model_dump(include=set(PLACE), exclude_none=True).items() <= task.plan.place.model_dump().items()
        and task.progress.started_at > now - JUST_NOW_S
    )


def has_lasting_change(task: Task) -> bool:
    """Whether it has ended, and left something written."""
    return bool(task.outcome and task.progress and task.steps_in_force and not task.is_drill) or (
        task.state == "done" and task.progress is not None and task.progress.keep
    )


def with_ways_back(ctx: TaskContext, reading: Reading, speaker: Speaker) -> Reading:
    """A button holds a request, so an `undo` that is only likely becomes the way back from the change that it means."""
    if reading.doubt is None or all(offer.action != "undo" for offer in reading.offers):
        return reading
    offers = []
    for offer in reading.offers:
        with suppress(Refusal):
            if offer.action != "undo":
                offers.append(offer)
            elif not _changes_since(ctx, earlier := task_meant(ctx, offer, speaker)):
                offers.append(Reading.of(_way_back(earlier)).but(inexact=True))
    return reading.but(doubt=reading.doubt.but(offers=tuple(offers)))


def _way_back(earlier: Task) -> Intent:
    plan = earlier.plan
    if plan is None or not has_lasting_change(earlier):
        raise Refusal(say("undo.nothing_left" if earlier.outcome else "undo.not_finished", task=earlier.id))
    if (way_back := OPERATIONS[plan.action].of(earlier.intent).way_back(plan)) is None:
        raise Refusal(say("undo.impossible", task=earlier.id, what=plan.headline))
    if plan.on_node:
        return way_back.but(node=plan.workload.name, cluster=plan.place.cluster)
    kind = plan.workload.kind if plan.workload.kind in WORKLOAD_KINDS else None
    return way_back.but(**plan.place.model_dump(), service=plan.workload.name, kind=kind)


def _changes_since(ctx: TaskContext, earlier: Task) -> str:
    assert earlier.plan is not None
    with ctx.store.read() as tx:
        latest = tx.tasks.begun_on(earlier.plan.workload.uid, RECENT_TASKS)
    return ", ".join(task.id for task in latest if task.number > earlier.number and has_lasting_change(task))


def plan_undo(ctx: TaskContext, earlier: Task, speaker: Speaker) -> Task:
    intent, since, plan = _way_back(earlier), _changes_since(ctx, earlier), earlier.plan
    assert plan is not None
    task = propose.new_task(ctx, intent, speaker)
    propose.draft(ctx, task, speaker.person)
    is_overtaken = task.plan is not None and _overwrites_a_later_change(task.plan, plan)
    # With another's changes in between, it is for a person to read, and never for `--yes`.
    task.intent = task.intent.but(inexact=bool(since) or is_overtaken)
    note = "note.undoes_despite" if since else "note.undoes_overtaken" if is_overtaken else "note.undoes"
    task.note = say(note, task=earlier.id, later=since)
    return task


def _overwrites_a_later_change(way_back: Plan, earlier: Plan) -> bool:
    """Whether the way back finds other values than the earlier plan wrote, or leaves a later revision than it made."""
    if way_back.revision and way_back.left_revision and earlier.left_revision:
        return way_back.left_revision > earlier.left_revision + 1
    # A task that has ended no longer has its lists and maps.
    written = {(ref, change.path): change for ref, change in field_changes(earlier.steps) if change.after is not None}
    return any(
        not written[ref, change.path].holds(change.before)
        for ref, change in field_changes(way_back.steps)
        if (ref, change.path) in written
    )

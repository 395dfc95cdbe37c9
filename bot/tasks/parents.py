"""Carries out a confirmed parent: each part becomes an ordinary task, its child, and they run in turn.

A child is stored in the transaction that lists it in its parent, so no part runs twice. A parent's job touches no
cluster. Only `_attend` and `_ending` know that the children run in turn.
"""

from collections.abc import Iterable

from bot.model.errors import Refusal
from bot.model.held import final_held
from bot.model.phrase import Phrase, say
from bot.model.progress import Progress
from bot.model.staff import Actor
from bot.model.states import Reason
from bot.model.task import Amendment, PartOf, Task
from bot.store.database import Transaction
from bot.tasks import audit, conflicts, emergency_stop, parts, propose, save
from bot.tasks.context import Saving, TaskContext

LOOK_EVERY_S = 1
ALLOWED_FOR_RECOVERY_S = 300
"""For each earlier part, how much later than its own duration the next may begin."""
MUSTER = Actor(id="muster", label="Muster")
"""Who ends a child when an earlier one turns out not to have held."""


def advance(ctx: TaskContext, parent: Task) -> Saving:
    """Take note of how the children are, and go on from there. A late alert can still change a finished one."""
    held_before = final_held(parent)
    with ctx.store.read() as tx:
        parent.children = _children_now(tx, parent)

    def store(tx: Transaction) -> None:
        tx.tasks.require_unchanged(parent)
        if parent.outcome is None:
            _attend(ctx, tx, parent)
        elif final_held(parent) != held_before:
            audit.outcome(ctx, tx, parent)
        save.save_task(ctx, tx, parent, None if parent.outcome else tx.now + LOOK_EVERY_S)

    return store


def _attend(ctx: TaskContext, tx: Transaction, parent: Task) -> None:
    """Once the latest child has ended, end the parent or store the next."""
    parent.progress = parent.progress or Progress(started_at=tx.now, deadline=None, moved_at=tx.now)
    if parent.children:
        if (latest := parent.children[-1]).outcome is None:
            if _first_no(parent.children) and (running := tx.tasks.get(latest.number)):
                emergency_stop.call_off(ctx, tx, running, MUSTER)
            return
        if ending := _ending(parent, latest):
            _finish(ctx, tx, parent, *ending)
            return
    child = _child(parent, len(parent.children), tx.now)
    save.save_task(ctx, tx, child, tx.now)
    parent.children.append(child)


def _child(parent: Task, index: int, now: float) -> Task:
    earlier_s = sum((plan.hold_s or 0) + ALLOWED_FOR_RECOVERY_S for plan in parent.plans[:index])
    return Task(
        conversation=parent.conversation,
        language=parent.language,
        authors=parent.authors,
        intent=parts.pinned(parent.parts[index]),
        revised_at=now,
        expires_at=parent.expires_at + earlier_s,
        amendment=Amendment(by=parent.authors[-1]),
        part_of=PartOf(parent=parent.number, revision=parent.revision, index=index),
    )


def _ending(parent: Task, latest: Task) -> tuple[Reason, Phrase] | None:
    """Why the parent ends now that this child has, or None if the next is to begin."""
    assert parent.progress and latest.reason and latest.outcome
    number, progress = len(parent.children), latest.progress
    was_ended = parent.progress.ended_by is not None
    was_called_off = was_ended or _first_no(parent.children[:-1])
    if latest.state == "failed" and progress and not (was_called_off and progress.wrote_nothing):
        return latest.reason, say("parent.failed", number=number, task=latest.id, why=latest.outcome)
    if was_ended:
        return Reason.STOPPED, say("parent.ended", number=number)
    if not_held := _first_no(parent.children):
        return Reason.NOT_HELD, not_held
    if progress is None:
        # Once anything has been written, the parent cannot end in a state that says that nothing was.
        reason = latest.reason if number == 1 else Reason.OUT_OF_TIME if latest.state == "expired" else Reason.HALTED
        return reason, say("parent.not_begun", number=number, why=latest.outcome)
    if not latest.is_verified:
        return Reason.UNVERIFIED, say("parent.unverified", number=number)
    if progress.was_cut_short:
        return Reason.STOPPED, say("parent.ended", number=number)  # by someone who went to the cluster
    return (Reason.UNDONE, say("parent.complete")) if number == len(parent.parts) else None


def _first_no(children: Iterable[Task]) -> Phrase | None:
    """Name the first child that has finished and did not hold."""
    numbers = (number for number, child in enumerate(children, start=1) if final_held(child) == "no")
    return next((say("parent.not_held", number=number) for number in numbers), None)


def _finish(ctx: TaskContext, tx: Transaction, parent: Task, reason: Reason, outcome: Phrase) -> None:
    assert parent.progress is not None
    has_run_all = len(parent.children) == len(parent.parts) and reason is not Reason.STOPPED
    parent.progress.verified = has_run_all and all(child.is_verified for child in parent.children)
    parent.finish(reason, outcome, tx.now)
    if parent.state not in ("done", "failed"):
        parent.progress = None  # it never began
    audit.outcome(ctx, tx, parent)
    # A child that fails posts its own notice.
    if reason not in (Reason.UNDONE, Reason.STOPPED) and parent.children[-1].state != "failed":
        save.announce(ctx, tx, parent, "cut-short", outcome, "bad")
    for extension in ctx.extensions:
        extension.on_end(tx, parent)


def begin_child(ctx: TaskContext, child: Task, part_of: PartOf) -> Saving:
    """Plan a child afresh, and start it on its parent's confirmation if it is no wider than the parent's card."""
    with ctx.store.read() as tx:
        parent = tx.tasks.named(part_of.parent)
    assert parent is not None
    shown, confirmation, begin_by = parent.parts[part_of.index], parent.confirmation, child.expires_at
    assert confirmation is not None
    try:
        if ctx.now() >= begin_by:
            raise Refusal(say("step.too_late"), Reason.EXPIRED)
        child.former_plan = None
        propose.plan_or_ask(ctx, child, ctx.guard.still_staff(child.authors[-1]))
        child.expires_at = begin_by
        if child.ask:
            raise Refusal(propose.unanswerable(child.ask))
        if how := parts.widening(shown, child):
            raise Refusal(say("step.wider", how=how))
    except Refusal as refusal:
        child.finish(refusal.reason, refusal.why, ctx.now())

    def store(tx: Transaction) -> None:
        if child.plan and not child.outcome:
            tx.tasks.require_unchanged(child)  # its lock comes before its workload's
            if holder := conflicts.holder_of(tx, child):
                child.finish(Reason.FORBIDDEN, conflicts.busy(holder).why, tx.now)
            else:
                child.start(confirmation)
        save.save_task(ctx, tx, child, tx.now)
        audit.verdict(ctx, tx, child)

    return store


def why_ended(tx: Transaction, task: Task) -> Phrase | None:
    """Why this task's parent is over, though its job may not know yet. A child asks before each write."""
    parent = tx.tasks.get(task.part_of.parent) if task.part_of else None
    if parent is None:
        return None
    if parent.progress and (ender := parent.progress.ended_by):
        return say("step.parent_ended", who=ender.label)
    return _first_no(_children_now(tx, parent))


def _children_now(tx: Transaction, parent: Task) -> list[Task]:
    return [tx.tasks.get(seen.number) or seen for seen in parent.children]

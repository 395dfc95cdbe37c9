"""Stores a task in one transaction with its trace, its next job, the job that delivers its card, and its notices."""

from functools import partial

from bot.cards import posting
from bot.cards.posting import ChatContext, post, to_outbox
from bot.cards.task_card import bare_card, notice_card, try_drawing, updated_notice
from bot.model.base import Json
from bot.model.card import Tone
from bot.model.message import API
from bot.model.phrase import Phrase, say
from bot.model.states import ACTIVE, Reason
from bot.model.task import Task
from bot.questions import QUESTIONS
from bot.store.database import Transaction
from bot.store.jobs import AT_ONCE, STUCK
from bot.store.tasks import without_templates
from bot.tasks import trace

# Saving a change to these alone brings no new card.
_OF_ANY_TASK: Json = {"version": True, "progress": {"moved_at", "score", "series"}}
NOT_ON_THE_CARD: Json = _OF_ANY_TASK | {"children": {"__all__": _OF_ANY_TASK}}


def save_task(ctx: ChatContext, tx: Transaction, task: Task, wake_at: float | None) -> None:
    """Store the task if it has changed, and have a worker look at it at `wake_at`. `deliver` draws its card later."""
    before = tx.tasks.get(task.number)
    # A change that is done is looked at again for a while, and compared with its templates.
    if task.plan and task.outcome and not (task.state == "done" and task.progress and wake_at is not None):
        task.plan = without_templates(task.plan)
    for part in task.parts if task.outcome else ():
        part.plan = part.plan and without_templates(part.plan)
    if changed := task != before:
        tx.tasks.save(task)
        trace.record(ctx, tx, before, task)
        tx.after_commit.append(trace.log_change(before, task))
    if wake_at is not None:
        queue = STUCK if task.state in ACTIVE and cluster_hangs(ctx, task) else "task"
        tx.jobs.schedule("task", task.number, wake_at, _undo_at(task, tx.now), queue)
    if not changed or _is_a_buttons_question(task):
        return
    if task.part_of and before and before.outcome:  # its parent may no longer be looking
        tx.jobs.schedule("task", task.part_of.parent, tx.now)
    if before is None or before.state != task.state or _on_the_card(before) != _on_the_card(task):
        posting.queue_task_card(tx, task)
    if task.conversation.platform == API and task.state == "planned" and task.verdict.approvers:
        _call_approvers(ctx, tx, task)
    moved_on = before and before.progress and (before.state, before.revision) != (task.state, task.revision)
    if moved_on and (task.is_temporary or task.is_drain or task.parts):
        _remove_dead_buttons(ctx, tx, task)


def save_remark(tx: Transaction, task: Task) -> None:
    """Store a change that is only for the card. The task's own next job stays as it is."""
    if task != tx.tasks.get(task.number):
        tx.tasks.save(task)
        posting.queue_task_card(tx, task)


def _is_a_buttons_question(task: Task) -> bool:
    """Such a task needs no card beside its answer, unless it has to ask or refuse."""
    is_plain = task.amendment is not None or task.reason is Reason.ANSWERED
    return task.intent.action in QUESTIONS and task.revision == 1 and is_plain


def _on_the_card(task: Task) -> str:
    return task.model_dump_json(exclude=NOT_ON_THE_CARD)


def _undo_at(task: Task, now: float) -> float | None:
    """From when the task's job belongs in the undo queue."""
    if task.progress is None or task.plan is None or task.outcome:
        return None
    if task.state != "undoing":
        return task.progress.deadline
    called_off = task.progress.ended_by or task.progress.halted
    return AT_ONCE if called_off and len(task.progress.released) < len(task.plan.steps) else now


def cluster_hangs(ctx: ChatContext, task: Task) -> bool:
    """Whether the last call to its cluster timed out. A quick refusal does not count, as it costs a worker nothing."""
    breaker = ctx.breakers.get(f"cluster:{task.plan.place.cluster}") if task.plan else None
    return breaker is not None and breaker.hangs


def announce(
    ctx: ChatContext, tx: Transaction, task: Task, occasion: str, what: Phrase, tone: Tone, *, admins: bool = False
) -> None:
    """Notify the task's conversation, and perhaps the admins, once for each occasion. An edit notifies nobody."""
    locale = ctx.locale(task.language)
    card = try_drawing(lambda: notice_card(task, what, tone, locale)) or bare_card(task, locale)
    post(ctx, tx, f"{task.mark}:{occasion}", task.conversation, card, task.language)
    if admins and ctx.site.admins and ctx.site.admins != task.conversation:
        post(ctx, tx, f"{task.mark}:{occasion}:admins", ctx.site.admins, card, task.language)


def _call_approvers(ctx: ChatContext, tx: Transaction, task: Task) -> None:
    """Tell the admins that a request from the API waits for approval. No chat shows its card."""
    assert task.headline is not None
    who, approvers = task.authors[-1].label, ", ".join(task.verdict.approvers)
    what = say("api.waits", who=who, plan=task.headline, approvers=approvers, at=task.expires_at, task=task.id)
    announce(ctx, tx, task, f"approval:{task.revision}", what, "waiting", admins=True)


def _remove_dead_buttons(ctx: ChatContext, tx: Transaction, task: Task) -> None:
    """Update the task's notices, except where a message cannot be edited and that would only post another."""
    locale = ctx.locale(task.language)
    for posted in tx.outbox.notices_of(task.mark):
        is_reminder = posted.key.startswith(f"{task.mark}:reminder:")
        update = partial(updated_notice, posted.card, task, locale, is_reminder=is_reminder)
        if ctx.abilities(posted.conversation).edits and (card := try_drawing(update)):
            to_outbox(tx, posted.but(card=card), replace=True)

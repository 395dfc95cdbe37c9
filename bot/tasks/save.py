"""Stores a task together with its card and its next appointment, so that the three never disagree."""

import logging
from collections.abc import Callable
from functools import partial

from bot.cards.posting import ChatContext, post, put, to_outbox
from bot.cards.task_card import notice_card, task_card, updated_notice
from bot.model.card import Card, Tone
from bot.model.chat import Posted
from bot.model.message import API
from bot.model.phrase import Phrase, say
from bot.model.states import ACTIVE, WAITING, Reason
from bot.model.task import Task
from bot.store.database import Transaction
from bot.store.jobs import AT_ONCE, STUCK
from bot.store.tasks import without_templates
from bot.tasks import trace

log = logging.getLogger(__name__)


def save_task(ctx: ChatContext, tx: Transaction, task: Task, wake_at: float | None) -> None:
    before = tx.tasks.get(task.number)
    # A change that is done is looked at again for a while, and compared with its templates.
    if task.plan and task.outcome and not (task.state == "done" and task.progress and wake_at is not None):
        task.plan = without_templates(task.plan)
    tx.tasks.save(task)
    trace.record(ctx, tx, before, task)
    tx.after_commit.append(trace.log_change(before, task))
    if wake_at is not None:
        queue = STUCK if task.state in ACTIVE and cluster_hangs(ctx, task) else "task"
        tx.jobs.schedule("task", task.number, wake_at, _undo_at(task, tx.now), queue)
    card = _drawn(lambda: task_card(task, ctx.locale(task.language, task.revised_at)))
    if card is None and task.state in WAITING:  # nobody may confirm a plan that they cannot see
        task.finish(Reason.CRASHED, say("internal_error"), tx.now)
        save_task(ctx, tx, task, None)
        return
    card = card or _bare_card(ctx, task)
    put(ctx, tx, Posted(key=task.mark, conversation=task.conversation, card=card), task.language, task.pointer())
    if task.conversation.platform == API and task.state == "planned" and task.verdict.approvers:
        _call_approvers(ctx, tx, task)
    if (
        before
        and before.progress
        and task.is_temporary
        and (before.state, before.revision) != (task.state, task.revision)
    ):
        _update_notices(ctx, tx, task)


def _update_notices(ctx: ChatContext, tx: Transaction, task: Task) -> None:
    """Take dead buttons off the task's notices. Where a message cannot be edited, that would only post another."""
    locale = ctx.locale(task.language)
    for posted in tx.outbox.starting_with(f"{task.mark}:"):
        is_reminder = posted.key.startswith(f"{task.mark}:reminder:")
        update = partial(updated_notice, posted.card, task, locale, is_reminder=is_reminder)
        if ctx.abilities(posted.conversation).edits and (card := _drawn(update)):
            to_outbox(tx, posted.model_copy(update={"card": card}), replace=True)


def _drawn(draw: Callable[[], Card | None]) -> Card | None:
    """None if drawing fails. The task is saved all the same, since its undo may depend on that."""
    try:
        return draw()
    except Exception:
        log.exception("a card could not be drawn")
        return None


def _bare_card(ctx: ChatContext, task: Task) -> Card:
    what = say("undrawable", task=task.id, state=say(f"state.{task.state}"))
    card = ctx.locale(task.language).notice(what)
    return card.model_copy(update={"reference": task.reference, "task": task.id, "state": task.state})


def _call_approvers(ctx: ChatContext, tx: Transaction, task: Task) -> None:
    """No chat shows a card of the API, so they would never know."""
    assert task.plan is not None
    who, approvers = task.authors[-1].label, ", ".join(task.verdict.approvers)
    what = say("api.waits", who=who, plan=task.plan.headline, approvers=approvers, at=task.expires_at, task=task.id)
    announce(ctx, tx, task, f"approval:{task.revision}", what, "waiting", admins=True)


def _undo_at(task: Task, now: float) -> float | None:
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
    """Call on the people of a task, once for each occasion."""
    card = _drawn(lambda: notice_card(task, what, tone, ctx.locale(task.language))) or _bare_card(ctx, task)
    post(ctx, tx, f"{task.mark}:{occasion}", task.conversation, card, task.language)
    if admins and ctx.site.admins and ctx.site.admins != task.conversation:
        post(ctx, tx, f"{task.mark}:{occasion}:admins", ctx.site.admins, card, task.language)

"""Posts messages about a task beside its card, since an edit of the card notifies nobody."""

from functools import partial

from bot.cards.posting import ChatContext, post, to_outbox
from bot.cards.task_card import bare_card, notice_card, try_drawing, updated_notice
from bot.model.card import Tone
from bot.model.phrase import Phrase, say
from bot.model.task import Task
from bot.store.database import Transaction


def announce(
    ctx: ChatContext, tx: Transaction, task: Task, occasion: str, what: Phrase, tone: Tone, *, admins: bool = False
) -> None:
    """Notify the task's conversation, and perhaps the admins, once for each occasion."""
    locale = ctx.locale(task.language)
    card = try_drawing(lambda: notice_card(task, what, tone, locale)) or bare_card(task, locale)
    post(ctx, tx, f"{task.mark}:{occasion}", task.conversation, card, task.language)
    if admins and ctx.site.admins and ctx.site.admins != task.conversation:
        post(ctx, tx, f"{task.mark}:{occasion}:admins", ctx.site.admins, card, task.language)


def call_approvers(ctx: ChatContext, tx: Transaction, task: Task) -> None:
    """Tell the admins that a request from the API waits for approval. No chat shows its card."""
    assert task.plan is not None
    who, approvers = task.authors[-1].label, ", ".join(task.verdict.approvers)
    what = say("api.waits", who=who, plan=task.plan.headline, approvers=approvers, at=task.expires_at, task=task.id)
    announce(ctx, tx, task, f"approval:{task.revision}", what, "waiting", admins=True)


def remove_dead_buttons(ctx: ChatContext, tx: Transaction, task: Task) -> None:
    """Update the task's notices, except where a message cannot be edited and that would only post another."""
    locale = ctx.locale(task.language)
    for posted in tx.outbox.starting_with(f"{task.mark}:"):
        is_reminder = posted.key.startswith(f"{task.mark}:reminder:")
        update = partial(updated_notice, posted.card, task, locale, is_reminder=is_reminder)
        if ctx.abilities(posted.conversation).edits and (card := try_drawing(update)):
            to_outbox(tx, posted.model_copy(update={"card": card}), replace=True)

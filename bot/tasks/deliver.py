"""Delivers a card to its platform, and first draws it if it is a task's. The lease gives each card one writer."""

import hashlib
import logging
from contextlib import suppress
from dataclasses import replace

from bot.cards import posting
from bot.cards.posting import ChatContext, unreadable_key, withheld
from bot.model import log_context
from bot.model.card import Card
from bot.model.chat import Abilities, Chat, Posted
from bot.model.errors import CardGone, ContentRefused, DeliveryError, StoreUnavailable
from bot.model.phrase import say
from bot.model.states import WAITING, Reason
from bot.model.task import task_number
from bot.store.database import Transaction
from bot.store.jobs import LEASE_S, Lease, card_queue
from bot.store.outbox import Unsent
from bot.tasks import audit, save
from bot.tasks.context import Saving, TaskContext

log = logging.getLogger(__name__)

# Platforms ration calls, so figures within a stage go out seldom, and ever more seldom.
FIRST_PROGRESS_AFTER_S = 15
PROGRESS_SLOWS_BY = 4
RETRY_REFUSAL_AFTER_S = 300
RETRY_AT_LEAST_EVERY_S = 3600
GIVE_UP_AFTER_S = 3 * 86400


def deliver(ctx: TaskContext, lease: Lease) -> Saving | None:
    """Bring the platform's copy of one card up to date, or schedule that for later."""
    began = ctx.now()
    if (unsent := _unsent(ctx, lease)) is None:
        return None
    if ctx.now() - began >= LEASE_S:  # another worker may have sent it meanwhile, or have been told to wait
        return _again_at(lease, ctx.now())
    card, chat = unsent.posted.card, ctx.chats.get(unsent.posted.conversation.platform)
    # An answer about how things stood long ago would mislead.
    is_answer = card.task is None and not unsent.posted.lasting
    if chat is None or (is_answer and ctx.now() > unsent.created_at + ctx.guard.limits.card_lifetime):
        log.warning("card %s is dropped: %s", unsent.posted.key, "it is out of date" if chat else "no such platform")
        return None
    if (held_until := ctx.unstored_waits.get(unsent.id)) is not None:
        unsent = replace(unsent, not_before=max(unsent.not_before, held_until))
    due_at = _due_at(unsent, chat.abilities)
    if due_at is None or due_at > ctx.now():
        return _again_at(lease, due_at)
    with log_context.about(task=card.task):
        return _attempt(ctx, lease, chat, unsent)


def _again_at(lease: Lease, due_at: float | None) -> Saving | None:
    return None if due_at is None else lambda tx: tx.jobs.repeat(lease, due_at)


def _unsent(ctx: ChatContext, lease: Lease) -> Unsent | None:
    """What is to be sent. A task's own card is first drawn from the task as it now is, and stored."""
    with ctx.store.read() as tx:
        unsent = tx.outbox.unsent(lease.subject)
        stored = unsent.posted if unsent else tx.outbox.get(lease.subject)
        task = tx.tasks.get(task_number(stored.card.task)) if stored and stored.card.task else None
    if stored is None or task is None or stored.key != task.mark:
        return unsent
    card = posting.draw_task_card(ctx, task)
    if card is None and task.state in WAITING:  # nobody could answer it, or see what they would confirm
        with ctx.store.write() as tx:
            task.finish(Reason.CRASHED, say("internal_error"), tx.now)
            save.save_task(ctx, tx, task, None)
            audit.outcome(ctx, tx, task)
        card = posting.draw_task_card(ctx, task)
    drawn = stored.but(card=card or posting.bare_task_card(ctx, task))
    if drawn == stored:
        return unsent
    with ctx.store.write(lease.kind, lease.subject, durable=False) as tx:
        tx.jobs.renew(lease)
        tx.outbox.put(drawn, replace=True)
        return tx.outbox.unsent(lease.subject)


def _due_at(unsent: Unsent, abilities: Abilities) -> float | None:
    """When to send this state, or None if it is not worth a call."""
    if unsent.posted.card.passing and not abilities.edits:
        return None
    if _stage_of(unsent.posted.card) != unsent.sent_stage:
        return unsent.not_before
    if unsent.progress_sent >= abilities.progress_updates:
        return None
    gap = FIRST_PROGRESS_AFTER_S * float(PROGRESS_SLOWS_BY**unsent.progress_sent)
    return max(unsent.not_before, unsent.sent_at + gap)


def _attempt(ctx: ChatContext, lease: Lease, chat: Chat, unsent: Unsent) -> Saving | None:
    """Send the card. What is left to store is the delivery, or when to try again."""
    try:
        with ctx.breaker_of(unsent.posted.conversation.platform).call():
            try:
                handle = _send(chat, unsent)
            except ContentRefused:
                handle = _send(chat, _without_text(ctx, unsent))
    except DeliveryError as error:
        if error.retry_after is not None:
            ctx.unstored_waits[unsent.id] = ctx.now() + error.retry_after
        with suppress(StoreUnavailable):
            return _again_at(lease, _next_try(ctx, unsent, error))
        raise  # so that its Retry-After is kept with the lease, for the other processes
    ctx.unstored_waits.pop(unsent.id, None)
    return lambda tx: _record(ctx, tx, lease, unsent, handle)


def _next_try(ctx: ChatContext, unsent: Unsent, error: DeliveryError) -> float | None:
    """When to try a failed card again. The gaps grow, since a refused call may count against a quota too."""
    log.log(logging.ERROR if error.permanent else logging.WARNING, "card %s has to wait: %s", unsent.posted.key, error)
    with ctx.store.write("card", unsent.id) as tx:
        failing_for = tx.outbox.mark_failed(unsent.id)
        if error.retry_after is not None:
            tx.outbox.hold_back(unsent.id, tx.now + error.retry_after)
    ctx.unstored_waits.pop(unsent.id, None)
    least = RETRY_REFUSAL_AFTER_S if error.permanent else error.retry_after or 1
    return (
        ctx.now() + max(least, min(failing_for / 4, RETRY_AT_LEAST_EVERY_S)) if failing_for < GIVE_UP_AFTER_S else None
    )


def _without_text(ctx: ChatContext, unsent: Unsent) -> Unsent:
    """The card with only its state. A plan that nobody could read is recorded, so that it cannot be confirmed."""
    card = unsent.posted.card
    if card.state == "planned":
        with ctx.store.write() as tx:
            tx.memos.put(unreadable_key(card.reference), "yes", GIVE_UP_AFTER_S)
    posted = unsent.posted.but(card=withheld(card, ctx.locale(card.language)))
    return replace(unsent, posted=posted)


def _send(chat: Chat, unsent: Unsent) -> str:
    if unsent.handle is not None and chat.abilities.edits:
        try:
            chat.update(unsent.handle, unsent.posted.card)
            return unsent.handle
        except CardGone:
            log.info("card %s can no longer be edited, so it is posted anew", unsent.posted.key)
    # A platform that knows this key ignores the post, so it has to change with what the post says.
    identity = f"{unsent.posted.key} {unsent.created_at} {unsent.version} {unsent.handle} {unsent.posted.card.lines}"
    return chat.post(unsent.posted.but(key=hashlib.sha256(identity.encode()).hexdigest()[:32]))


def _record(ctx: ChatContext, tx: Transaction, lease: Lease, unsent: Unsent, handle: str) -> None:
    """Record a delivery. If a slow worker has overwritten a newer state or posted a second copy, repair that."""
    posted, platform = unsent.posted, unsent.posted.conversation.platform
    is_post = handle != unsent.handle
    is_updated = ctx.abilities(posted.conversation).edits and posted.card.reference and not posted.private_to
    if is_post and is_updated and not tx.outbox.adopt(unsent, handle):
        _retract_copy(ctx, tx, posted, handle)
    elif tx.jobs.try_renewing(lease):
        tx.outbox.mark_sent(unsent, handle, _stage_of(posted.card))
        if tx.outbox.held_back_until(unsent.id) > unsent.not_before:  # a tap came while it was on its way
            posting.send_again(tx, unsent.id, platform)
    elif is_updated or not is_post:
        posting.send_again(tx, unsent.id, platform)


def _retract_copy(ctx: ChatContext, tx: Transaction, posted: Posted, handle: str) -> None:
    """Replace a second copy with a notice, which is delivered as surely as any card."""
    notice = ctx.locale(posted.card.language).notice(say("copy", reference=posted.card.reference), "neutral")
    replacement = Posted(key=f"copy:{posted.key}:{handle}", conversation=posted.conversation, card=notice, lasting=True)
    if card_id := tx.outbox.put(replacement, replace=False, handle=handle):
        tx.jobs.schedule("card", card_id, tx.now, queue=card_queue(posted.conversation.platform))


def _stage_of(card: Card) -> str:
    """What has to be shown at once when it changes."""
    if card.edition:
        return f"{card.edition} {card.passing}"
    warnings = sum(line.style == "warning" for line in card.lines)
    actions = "" if card.passing else [button.action for button in card.buttons]
    return f"{card.state} {card.reference} {card.tone} {card.passing} {warnings} {actions}"

"""Brings a platform's copy of a card up to the latest state. The lease makes one writer for each card."""

import logging

from bot.app.context import App
from bot.model.card import Card
from bot.model.errors import CardGone, DeliveryError
from bot.model.ports import Chat
from bot.store.agenda import Lease, LeaseLost
from bot.store.outbox import Unsent

log = logging.getLogger(__name__)


def deliver(app: App, lease: Lease) -> None:
    with app.store.read() as tx:
        unsent = tx.outbox.unsent(lease.subject)
    if unsent is None:
        return
    card, chat = unsent.posted.card, app.chats.get(unsent.posted.conversation.platform)
    # A task's card is always worth sending. An answer about how things stood long ago would mislead.
    if chat is None or (card.task is None and app.now() > unsent.created_at + app.guard.limits.card_lifetime):
        log.warning("card %s is dropped: %s", unsent.posted.key, "it is out of date" if chat else "no such platform")
        return
    only_progress = _stage_of(card) == unsent.sent_stage
    due_at = max(unsent.not_before, unsent.sent_at + chat.progress_gap_s if only_progress else 0)
    if due_at <= app.now():
        try:
            _record(app, lease, unsent, _send(chat, unsent))
            return
        except DeliveryError as error:
            if error.permanent:
                log.error("card %s was not delivered: %s", unsent.posted.key, error)
                return
            if error.retry_after is None:
                raise
            due_at = app.now() + error.retry_after
            with app.store.write() as tx:
                tx.outbox.hold_back(unsent.id, due_at)
    with app.store.write() as tx:
        # A newer state may have come meanwhile, and may not have to wait.
        latest = tx.outbox.unsent(unsent.id)
        tx.agenda.schedule("card", unsent.id, due_at if latest and latest.version == unsent.version else tx.now)


def _send(chat: Chat, unsent: Unsent) -> str:
    if unsent.handle is not None:
        try:
            chat.update(unsent.handle, unsent.posted.card)
            return unsent.handle
        except CardGone:
            log.info("card %s can no longer be edited, so it is posted anew", unsent.posted.key)
    return chat.post(unsent.posted)


def _record(app: App, lease: Lease, unsent: Unsent, handle: str) -> None:
    with app.store.write() as tx:
        try:
            tx.agenda.renew(lease)
        except LeaseLost:
            # This late update may have overwritten a newer one.
            if unsent.handle is not None:
                tx.outbox.mark_unsent(unsent.id)
                tx.agenda.schedule("card", unsent.id, tx.now)
        else:
            tx.outbox.mark_sent(unsent, handle, _stage_of(unsent.posted.card))


def _stage_of(card: Card) -> str:
    """What has to be shown at once when it changes. Figures in between can wait, as platforms ration updates."""
    warnings = sum(line.style == "warning" for line in card.lines)
    return f"{card.model_dump_json(include={'state', 'reference', 'tone', 'stages', 'buttons'})} {warnings}"

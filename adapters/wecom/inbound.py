"""Turns WeCom's callbacks into messages and taps, in either mode."""

import logging
import re
from typing import get_args

from pydantic import TypeAdapter

from adapters.chat import words
from adapters.wecom import cards
from adapters.wecom.payloads import Callback
from adapters.wecom.sending import Receipts
from adapters.wecom.settings import WeComSettings
from bot.model.base import Json
from bot.model.chat import Host, TapResult
from bot.model.errors import StoreUnavailable
from bot.model.message import CardAction, Message, Tap

log = logging.getLogger(__name__)

END_OF_NAME = r"(?![A-Za-z0-9_-])"
EVERYONE = re.compile(rf"[@＠](?:所有人|all{END_OF_NAME})", re.IGNORECASE)
ACTION: TypeAdapter[CardAction] = TypeAdapter(CardAction)


class Inbound:
    def __init__(self, settings: WeComSettings, host: Host) -> None:
        self._bot_id, self._host = settings.bot_id, host
        self._receipts = Receipts(host)
        self._known_groups = set(settings.group_webhooks)
        name = r"\s+".join(map(re.escape, settings.name.split()))
        self._mention = re.compile(rf"[@＠]{name}{END_OF_NAME}\s*")

    def is_ours(self, callback: Callback) -> bool:
        if callback.aibotid != self._bot_id:
            log.warning("wecom: a callback for another bot is ignored; check bot_id")
        return callback.aibotid == self._bot_id

    def message(self, callback: Callback, sent_at: float) -> Message | None:
        """The callback's message, or None if it has no words, or is addressed to everyone and not to the bot."""
        text, mentions = self._mention.subn("", callback.words)
        if not callback.words or (not mentions and EVERYONE.search(text)):
            return None
        self._log_new_group(callback.chatid)
        return Message(
            key=callback.msgid,
            sender=callback.sender,
            conversation=callback.conversation,
            text=re.sub(r"[^\S\n]", " ", text).strip(),
            sent_at=sent_at,
        )

    def answer_tap(self, callback: Callback) -> Json | None:
        """Hand over a tap, and return the body that replaces its card. None if this is no tap on a button of ours."""
        if (click := callback.event.template_card_event) is None:
            return None
        action, _, value = click.event_key.partition(":")
        if action not in get_args(CardAction):
            return None
        reason = click.picked(cards.REASON) if action == "reject" else ""
        tap = Tap(
            key=callback.msgid,
            sender=callback.sender,
            conversation=callback.conversation,
            action=ACTION.validate_python(action),
            value=value,
            feedback="" if reason == cards.NO_REASON else reason,
            handle=click.task_id,
        )
        try:
            result = self._host.tap(tap)
        except StoreUnavailable:
            log.warning("wecom: a tap was not stored, since the database is unavailable")
            result = TapResult(accepted=False, notice=words.WECOM_TAP_LOST)
        card = cards.replacement(tap, result, plan_was_sent=self._was_sent(tap, result))
        body = {"response_type": "update_template_card", "template_card": card}
        for_everyone = result.accepted or tap.conversation.direct  # only a group takes `userids`
        return body if for_everyone else body | {"userids": [tap.sender.user_id]}

    def _was_sent(self, tap: Tap, result: TapResult) -> bool:
        try:
            return result.card is not None and self._receipts.has_plan(tap.conversation, result.card)
        except StoreUnavailable:  # the tap is stored, and has to get its answer
            return False

    def _log_new_group(self, chatid: str) -> None:
        """Log a group's id once. WeCom shows it nowhere, and the configuration needs it."""
        if chatid and chatid not in self._known_groups:
            self._known_groups.add(chatid)
            log.info("wecom: the group %r has no entry in group_webhooks", chatid)

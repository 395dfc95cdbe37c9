"""Turns a click into a `Tap`, and answers it."""

import hashlib
import logging
from contextlib import suppress

from adapters.dingtalk.payloads import Click, Frame
from adapters.dingtalk.sending import CardSender, direct_chat_with
from adapters.dingtalk.settings import DingTalkSettings
from adapters.dingtalk.shown import Shown
from adapters.dingtalk.templates import as_value
from bot.model.base import Json
from bot.model.chat import Host
from bot.model.errors import DeliveryError, StoreUnavailable
from bot.model.message import Sender, Tap

log = logging.getLogger(__name__)

TRY_AGAIN = "That was not recorded. Please try again. 操作未能记录，请重试。"


class Clicks:
    def __init__(self, settings: DingTalkSettings, host: Host, cards: CardSender) -> None:
        self._host, self._cards, self._corp_id = host, cards, settings.corp_id
        self._own_template = settings.card_template_id is not None

    def answer(self, frame: Frame) -> Json:
        """What goes in the ack. It leaves the shared card to the workers, so that the card has one writer."""
        click = Click.model_validate_json(frame.data)
        try:
            result = self._host.tap(self._tap(click, frame))
        except StoreUnavailable:
            if self._own_template:
                log.warning("dingtalk: a click is turned away, since the database is unavailable")
                return _notice(TRY_AGAIN)
            with suppress(DeliveryError):
                self._cards.send_text(direct_chat_with(self._sender(click).user_id), TRY_AGAIN)
            raise
        # A notice stays until that person's next click, so one about an accepted click would go stale.
        return _notice("" if result.accepted else result.notice) if self._own_template else {}

    def _tap(self, click: Click, frame: Frame) -> Tap:
        sender, pressed = self._sender(click), click.content.card_private_data
        unknown = Shown(conversation=direct_chat_with(sender.user_id), reference="")
        shown = Shown.recall(self._host.memos, click.out_track_id) or unknown
        # A hidden input still sends what was once typed into it.
        hidden_input = self._own_template and not shown.has_input
        return Tap.model_validate(
            {
                "key": hashlib.sha256(f"{frame.headers.message_id} {frame.data}".encode()).hexdigest(),
                "sender": sender,
                "conversation": shown.conversation,
                "action": pressed.name.partition(":")[0],
                "value": shown.values.get(pressed.name, ""),  # the core refuses a tap that names no task
                "feedback": "" if hidden_input else pressed.params.feedback or "",
                "handle": click.out_track_id,
            }
        )

    def _sender(self, click: Click) -> Sender:
        if click.corp_id in (None, self._corp_id):
            return Sender(user_id=click.user_id)
        return Sender(user_id=f"{click.corp_id}/{click.user_id}", external=True)


def _notice(text: str) -> Json:
    return {
        "cardUpdateOptions": {"updateCardDataByKey": True, "updatePrivateDataByKey": True},
        "userPrivateData": {"cardParamMap": {"notice": as_value(text)}},
    }

"""Turns DingTalk's callbacks into messages and taps, and hands them to the host."""

import hashlib
import logging
import re
from contextlib import suppress

from adapters.chat import words
from adapters.dingtalk.cards import as_value
from adapters.dingtalk.payloads import Click, Frame, RobotMessage
from adapters.dingtalk.sending import CardMemo, CardSender, direct_chat_with
from adapters.dingtalk.settings import PLATFORM, DingTalkSettings
from bot.model.base import Json
from bot.model.chat import Host
from bot.model.errors import DeliveryError, StoreUnavailable
from bot.model.message import Conversation, Message, Sender, Tap

log = logging.getLogger(__name__)

DIRECT = "1"
PLAIN_SPACES = str.maketrans("\N{FOUR-PER-EM SPACE}\N{NO-BREAK SPACE}\N{IDEOGRAPHIC SPACE}", "   ")


def receive(callback: RobotMessage, settings: DingTalkSettings, host: Host) -> None:
    if callback.error_code or callback.error_message:
        log.error(
            "dingtalk: a message came without its text (error %.20r). Error 20001 means that the organisation's"
            " Webhook and Stream quota for this month is spent: nobody is heard until it is raised or renewed",
            callback.error_code,
        )
        return
    text = _as_typed(callback, settings.name)
    if not text or not callback.is_in_at_list or callback.sender_id == callback.chatbot_user_id:
        return
    sender = _sender(callback, settings.corp_id)
    group = Conversation(platform=PLATFORM, channel=callback.conversation_id)
    # A card reaches a direct chat by the person's id, not by the chat's.
    place = direct_chat_with(sender.user_id) if callback.conversation_type == DIRECT else group
    sent_at = callback.create_at / 1000
    host.receive(Message(key=callback.msg_id, sender=sender, conversation=place, text=text, sent_at=sent_at))


def _sender(callback: RobotMessage, corp_id: str) -> Sender:
    if callback.sender_staff_id and callback.sender_corp_id == corp_id:
        return Sender(user_id=callback.sender_staff_id)
    # Another organisation's staff id may also be one of ours.
    return Sender(user_id=callback.sender_id, external=True)


def _as_typed(callback: RobotMessage, bot_name: str) -> str:
    content = callback.rich_content
    nodes = [node.text for node in content.rich_text if node.text]
    # Only a group's message has a mention, and it is usually the first node, alone.
    if callback.conversation_type != DIRECT and len(nodes) > 1 and re.fullmatch(r"\s*@[^\s\d]{1,12}\s*", nodes[0]):
        del nodes[0]
    rich = "".join(nodes)
    text = (callback.text.content or rich or content.recognition).translate(PLAIN_SPACES)
    # By name, since the next word may be glued to the mention.
    return text.replace(f"@{bot_name.translate(PLAIN_SPACES)}", "", 1).strip()


class Clicks:
    def __init__(self, settings: DingTalkSettings, host: Host, cards: CardSender) -> None:
        self._host, self._cards, self._corp_id = host, cards, settings.corp_id
        self._own_template = settings.card_template_id is not None

    def answer(self, frame: Frame) -> Json:
        """Hand over a click, and return the ack's body. It leaves the shared card alone, which only workers write."""
        click = Click.model_validate_json(frame.data)
        try:
            result = self._host.tap(self._tap(click, frame))
        except StoreUnavailable:
            if self._own_template:
                log.warning("dingtalk: a click is turned away, since the database is unavailable")
                return _notice(words.DINGTALK_TAP_LOST)
            with suppress(DeliveryError):
                self._cards.send_text(direct_chat_with(self._sender(click).user_id), words.DINGTALK_TAP_LOST)
            raise
        # A notice stays until that person's next click, so one about an accepted click would go stale.
        return _notice("" if result.accepted else result.notice) if self._own_template else {}

    def _tap(self, click: Click, frame: Frame) -> Tap:
        sender, pressed = self._sender(click), click.content.card_private_data
        unknown = CardMemo(conversation=direct_chat_with(sender.user_id), reference="")
        shown = CardMemo.load(self._host.memos, click.out_track_id) or unknown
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

"""Turns a robot's callback into a `Message`. It is the same in both modes."""

import logging
import re

from adapters.dingtalk import PLATFORM
from adapters.dingtalk.payloads import RobotMessage
from adapters.dingtalk.sending import direct_chat_with
from adapters.dingtalk.settings import DingTalkSettings
from bot.model.chat import Host
from bot.model.message import Conversation, Message, Sender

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

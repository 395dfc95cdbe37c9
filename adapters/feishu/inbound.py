"""Turns Feishu's verified events into messages and taps, and hands them to the host."""

import logging
import re
import threading
from collections.abc import Callable, Mapping
from typing import get_args

from adapters.chat import words
from adapters.chat.cards import button_for
from adapters.feishu.cards import action_of, value_of
from adapters.feishu.payloads import (
    Envelope,
    Header,
    MessageEvent,
    Node,
    Origin,
    PlainText,
    ReceivedMessage,
    RichText,
    TapEvent,
    seconds_of,
)
from adapters.feishu.settings import PLATFORM
from bot.model.base import Json
from bot.model.chat import Host
from bot.model.errors import DeliveryError, StoreUnavailable
from bot.model.message import CardAction, Conversation, Message, Sender, Tap

MESSAGE_EVENT = "im.message.receive_v1"
TAP_EVENT = "card.action.trigger"

# These change nothing on a cluster, so it does no harm if the card has moved on since the person saw it.
HARMLESS_ACTIONS = ("reject", "answer")

READABLE_TYPES = ("text", "post")
MENTION = re.compile(r"@_user_[0-9]+|@_all")
LINK = re.compile(r"\[([^\[\]]*)\]\((?:https?://|mailto:)[^\s()\[\]]*\)")
log = logging.getLogger(__name__)
PATIENCE_S = 1.5  # of the 3 s in which an event has to be acknowledged
ASK_AGAIN_AFTER_S = 10  # Feishu's first retry comes after 15 s
SHARED_FOR_S = 30 * 24 * 3600


class Inbound:
    def __init__(self, host: Host, own_id: Callable[[], str]) -> None:
        self._host, self._own_id = host, own_id

    def take(self, envelope: Envelope) -> Json:
        """Hand over an event and return the reply.

        Raise `ValueError` if it is malformed, or `StoreUnavailable` or `OwnIdUnknown` if Feishu has to send it again.
        """
        if envelope.header.event_type == TAP_EVENT:
            try:
                return self._take_tap(envelope.header, TapEvent.model_validate(envelope.event))
            except StoreUnavailable:  # Feishu never retries a tap
                return _toast("error", words.FEISHU_TAP_LOST)
        if envelope.header.event_type == MESSAGE_EVENT and Origin.model_validate(envelope.event).sender_type == "user":
            self._take_message(envelope.header, MessageEvent.model_validate(envelope.event))
        return {}

    def _take_message(self, header: Header, event: MessageEvent) -> None:
        received = event.message
        if received.message_type not in READABLE_TYPES:
            return
        direct = received.chat_type == "p2p"
        own_id = self._own_id() if received.mentions else None
        if not direct and not any(mention.open_id == own_id for mention in received.mentions or ()):
            return
        # A topic is named by its first message, since that is what a reply needs. The first has no `root_id`.
        thread = (received.root_id or received.message_id) if received.thread_id else None
        message = Message(
            key=received.message_id,  # not the `event_id`: one message can arrive under several
            sender=_sender(header, event),
            conversation=Conversation(platform=PLATFORM, channel=received.chat_id, thread=thread, direct=direct),
            text=as_typed(received, own_id),
            sent_at=seconds_of(received.create_time),
        )
        self._host.receive(message)

    def _take_tap(self, header: Header, event: TapEvent) -> Json:
        if not header.event_id:
            raise ValueError("a tap has no event_id")
        action = event.action or action_of(event.name or "")
        if action not in get_args(CardAction):
            return {}
        value = event.value or value_of(event.name or "") or self._value_on_card(action, event.message_id)
        if value is None:
            return _toast("warning", words.TYPE_CONFIRM if action == "confirm" else words.TYPE_INSTEAD)
        tap = Tap(
            key=header.event_id,
            sender=_sender(header, event),
            conversation=Conversation(platform=PLATFORM, channel=event.chat_id),
            action=action,
            value=value,
            feedback=event.feedback or "",
            handle=event.message_id,
        )
        # A toast alone: a card in the reply would replace the one that everybody sees.
        result = self._host.tap(tap)
        return _toast("success" if result.accepted else "warning", result.notice)

    def _value_on_card(self, action: str, handle: str) -> str | None:
        """The button's value on the stored card, for a submit that has none, as from a card of an earlier release."""
        card = self._host.card_at(PLATFORM, handle) if action in HARMLESS_ACTIONS else None
        button = button_for(card, action) if card else None
        return button.value if button else None


def _sender(header: Header, event: MessageEvent | TapEvent) -> Sender:
    return Sender(user_id=event.open_id, external=not event.tenant_key or event.tenant_key != header.tenant_key)


def _toast(kind: str, content: str) -> Json:
    return {"toast": {"type": kind, "content": content}}


def as_typed(received: ReceivedMessage, own_id: str | None) -> str:
    """What the person typed, without the bot's mention and without markup."""
    names = {"@_all": "@all"} | {
        mention.key: "" if own_id and mention.open_id == own_id else f"@{mention.name}"
        for mention in received.mentions or ()
    }
    if received.message_type == "post":
        return _from_rich_text(received.content, names).strip()
    text = LINK.sub(r"\1", PlainText.model_validate(received.content).text)
    return MENTION.sub(lambda token: names.get(token[0], token[0]), text).strip()


def _from_rich_text(content: Json, names: Mapping[str, str]) -> str:
    # It may be wrapped in the name of its language, as in {"zh_cn": {...}}.
    post = RichText.model_validate(content if "content" in content else next(iter(content.values()), None))
    lines = ("".join(_from_node(node, names) for node in line) for line in post.content)
    return "\n".join([post.title or "", *lines])


def _from_node(node: Node, names: Mapping[str, str]) -> str:
    return names.get(node.user_id, f"@{node.user_name}") if node.tag == "at" else node.text


class OwnIdUnknown(Exception):
    """The event cannot be judged yet, so it must not be acknowledged."""


class OwnId:
    """Finds and caches the bot's own open_id, which tells a mention of it from any other. No event says what it is."""

    def __init__(self, app_id: str, ask: Callable[[], str], host: Host, patience_s: float = PATIENCE_S) -> None:
        self._ask, self._host, self._patience_s = ask, host, patience_s
        self._memo_key = f"{PLATFORM}:open_id:{app_id}"
        self._known: str | None = None
        self._lock = threading.Lock()
        self._asking: threading.Thread | None = None
        self._asked_at = float("-inf")

    def __call__(self) -> str:
        if self._known is None and (shared := self._host.memos.get(self._memo_key)):
            self._known = shared
        if self._known is None:
            self._look_up_thread().join(self._patience_s)
        if self._known is None:
            raise OwnIdUnknown("the bot's own open_id is not known yet")
        return self._known

    def _look_up_thread(self) -> threading.Thread:
        """Start a look-up unless one is running or recent. It outlives the caller's wait, to be ready for the retry."""
        with self._lock:
            now = self._host.now()
            if self._asking is None or (not self._asking.is_alive() and now >= self._asked_at + ASK_AGAIN_AFTER_S):
                self._asking, self._asked_at = threading.Thread(target=self._look_up, daemon=True), now
                self._asking.start()
            return self._asking

    def _look_up(self) -> None:
        try:
            self._known = self._ask()
            self._host.memos.put(self._memo_key, self._known, SHARED_FOR_S)
        except (DeliveryError, StoreUnavailable) as error:
            log.warning("feishu: the bot's own open_id was not stored: %s", error)

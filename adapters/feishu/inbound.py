"""Hands verified events to the host, whichever way they came."""

from collections.abc import Callable
from typing import get_args

from adapters.feishu.cards import action_of, value_of
from adapters.feishu.markup import READABLE_TYPES, as_typed
from adapters.feishu.payloads import Envelope, Header, MessageEvent, Origin, TapEvent, seconds_of
from adapters.feishu.settings import PLATFORM
from bot.model.base import Json
from bot.model.chat import Host
from bot.model.errors import StoreUnavailable
from bot.model.message import CardAction, Conversation, Message, Sender, Tap

MESSAGE_EVENT = "im.message.receive_v1"
TAP_EVENT = "card.action.trigger"

# These change nothing on a cluster, so it does no harm if the card has moved on since the person saw it.
HARMLESS_ACTIONS = ("reject", "answer")

TRY_AGAIN = "未能记录，请再点一次。That was not recorded. Tap again."
TYPE_CONFIRM = (
    "飞书没有带上方案版本，请发送“确认”和卡片上的编号。"
    'Feishu did not say which revision you saw. Type "confirm" and the reference on the card.'
)
TYPE_INSTEAD = "未能识别这次点击，请改用文字。That tap came incomplete. Type it instead."


class Inbound:
    def __init__(self, host: Host, own_id: Callable[[], str]) -> None:
        self._host, self._own_id = host, own_id

    def take(self, envelope: Envelope) -> Json:
        """Return the reply. Raise `ValueError` if malformed, or `StoreUnavailable` or `OwnIdUnknown` for a retry."""
        if envelope.header.event_type == TAP_EVENT:
            try:
                return self._take_tap(envelope.header, TapEvent.model_validate(envelope.event))
            except StoreUnavailable:  # Feishu never retries a tap
                return _toast("error", TRY_AGAIN)
        if envelope.header.event_type == MESSAGE_EVENT and Origin.model_validate(envelope.event).sender_type == "user":
            self._take_message(envelope.header, MessageEvent.model_validate(envelope.event))
        return {}

    def _take_message(self, header: Header, event: MessageEvent) -> None:
        said = event.message
        if said.message_type not in READABLE_TYPES:
            return
        direct = said.chat_type == "p2p"
        own_id = self._own_id() if said.mentions else None
        if not direct and not any(mention.open_id == own_id for mention in said.mentions or ()):
            return
        # A topic is named by its first message, since that is what a reply needs. The first has no `root_id`.
        thread = (said.root_id or said.message_id) if said.thread_id else None
        message = Message(
            key=said.message_id,  # not the `event_id`: one message can arrive under several
            sender=_sender(header, event),
            conversation=Conversation(platform=PLATFORM, channel=said.chat_id, thread=thread, direct=direct),
            text=as_typed(said, own_id),
            sent_at=seconds_of(said.create_time),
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
            return _toast("warning", TYPE_CONFIRM if action == "confirm" else TYPE_INSTEAD)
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
        """For a submit that tells no value at all, as on a card that an earlier release posted."""
        card = self._host.card_at(PLATFORM, handle) if action in HARMLESS_ACTIONS else None
        return next((button.value for button in card.buttons if button.action == action), None) if card else None


def _sender(header: Header, event: MessageEvent | TapEvent) -> Sender:
    return Sender(user_id=event.open_id, external=not event.tenant_key or event.tenant_key != header.tenant_key)


def _toast(kind: str, content: str) -> Json:
    return {"toast": {"type": kind, "content": content}}

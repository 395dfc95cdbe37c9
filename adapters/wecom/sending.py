"""Sends cards in webhook mode, where WeCom takes no push: by a callback's `response_url`, or in its reply stream.

Both are kept in memos, since any process may need them. So is the record of what was sent, which both modes use.
"""

import json
import logging
import time
from typing import NamedTuple

from adapters.chat.cards import button_for
from adapters.wecom import cards
from adapters.wecom.api import Api, Refused
from adapters.wecom.cards import digest
from adapters.wecom.payloads import Callback
from adapters.wecom.settings import WeComSettings
from bot.model.base import Json
from bot.model.card import Card
from bot.model.chat import Awaited, Host, Memo, Posted
from bot.model.errors import DeliveryError
from bot.model.message import Conversation

log = logging.getLogger(__name__)
URL_LASTS_S = 3600 - 60
STREAM_LASTS_S = 360
# A person can have only three streams open, so one that has nothing to say is soon closed.
STREAM_WAITS_S = 15
NOTHING_TO_SAY = "✓"
# These time WeCom's polls, so they run on the machine's own clock.
COLLECTED_WITHIN_S = 3.0
LOOK_EVERY_S = 0.05
HOLD_POLL_S = 1.0  # WeCom waits 5 s for an answer
# Past this the text has scrolled away, and had better come again with its buttons.
RECEIPT_LASTS_S = 3600


class ReplySender:
    def __init__(self, settings: WeComSettings, host: Host) -> None:
        self._api = Api(settings)
        self._urls, self._streams = ResponseUrls(host, self._api), Streams(host)
        self._receipts = Receipts(host)

    def post(self, posted: Posted) -> None:
        chat = posted.conversation
        if posted.private_to and not chat.direct:
            raise DeliveryError("In webhook mode WeCom cannot reach one person of a group", permanent=True)
        parts = cards.parts_of(posted)
        if parts.buttons and self._send_with_buttons(posted, parts.text, parts.buttons):
            return
        card = self._receipts.unsent(posted)
        if self._reply(chat, cards.draw_without_buttons(card)):
            self._receipts.note_plan(chat, card)
            return
        if not self._api.has_webhook(chat):
            raise DeliveryError("WeCom takes no message here until someone writes or taps; see group_webhooks")
        self._api.post_card_to_group(chat, card)

    def _send_with_buttons(self, posted: Posted, text: Card | None, buttons: Json) -> bool:
        chat = posted.conversation
        if chat.direct:
            return self._prepare_for_buttons(posted, text) and self._urls.send_card(chat, buttons)
        return self._streams.send(chat, cards.draw_markdown(text or posted.card), buttons["template_card"])

    def _prepare_for_buttons(self, posted: Posted, text: Card | None) -> bool:
        """Send the text, but only if that leaves a `response_url` for the buttons. Return whether they may follow."""
        chat = posted.conversation
        if text is None or self._receipts.has_text(posted):
            return True
        if (reserved := self._urls.take(chat)) is None:
            return False
        try:
            sent = self._reply(chat, cards.draw_markdown(text))
        finally:
            self._urls.put(chat, reserved)
        if sent:
            self._receipts.note_text(posted)
        return sent

    def _reply(self, chat: Conversation, text: str) -> bool:
        return self._streams.send(chat, text) or self._urls.send_text(chat, text)


class ResponseUrl(NamedTuple):
    url: str
    expires_at: float


class ResponseUrls:
    """The unused `response_url`s. Each takes one message within an hour, and a template card only in a direct chat."""

    def __init__(self, host: Host, api: Api) -> None:
        self._host, self._api = host, api

    def memos_for(self, callback: Callback) -> list[Memo]:
        """What to store so that the callback's address can be used."""
        if self._api.is_own(callback.response_url):
            unused = ResponseUrl(callback.response_url, self._host.now() + URL_LASTS_S)
            return [self._memo(callback.conversation, unused)]
        if callback.response_url:
            log.warning("wecom: a response_url is ignored, since it is not on the host of api_url")
        return []

    def put(self, chat: Conversation, unused: ResponseUrl) -> None:
        self._host.memos.put(*self._memo(chat, unused))

    def take(self, chat: Conversation) -> ResponseUrl | None:
        if (kept := self._host.memos.take(_key_prefix("url", chat))) is None:
            return None
        expires_at, _, url = kept.partition(" ")
        return ResponseUrl(url, float(expires_at))

    def send_text(self, chat: Conversation, text: str) -> bool:
        """Send by the first address that works. False if the chat has none left that WeCom takes."""
        while taken := self.take(chat):
            if self._post(chat, taken, cards.markdown_message(text)):
                return True
        return False

    def send_card(self, chat: Conversation, body: Json) -> bool:
        """Try one address, and keep it if WeCom refuses: the fault may be the card's, and text may still get there."""
        if (taken := self.take(chat)) is None:
            return False
        if not (sent := self._post(chat, taken, body)):
            self.put(chat, taken)
        return sent

    def _memo(self, chat: Conversation, unused: ResponseUrl) -> Memo:
        key = _key_prefix("url", chat) + digest(unused.url)
        return Memo(key, f"{unused.expires_at} {unused.url}", unused.expires_at - self._host.now())

    def _post(self, chat: Conversation, taken: ResponseUrl, body: Json) -> bool:
        try:
            self._api.post(taken.url, body)
        except Refused as refusal:
            log.info("wecom: a response_url did not take a %s: %s", body["msgtype"], refusal)
            return False
        except DeliveryError:
            self.put(chat, taken)
            raise
        return True


class Streams:
    """Reply streams. WeCom polls the one that a message opens, for one text and at most one template card."""

    def __init__(self, host: Host) -> None:
        self._host = host

    def memos_for(self, stream: str, chat: Conversation) -> list[Memo]:
        """What to store to open the stream."""
        return [
            Memo(_key_prefix("stream", chat) + stream, stream, STREAM_WAITS_S),
            Memo(f"wecom:opened:{stream}", str(self._host.now()), STREAM_LASTS_S),
        ]

    def reply(self, stream: str) -> Json:
        """The answer to a poll. Any text finishes the stream."""
        memos = self._host.memos
        if (said := memos.get(f"wecom:reply:{stream}")) is None:
            opened_at = memos.get(f"wecom:opened:{stream}")
            if opened_at and self._host.now() <= float(opened_at) + STREAM_WAITS_S:
                return _stream_reply(stream, None)
            said = memos.setdefault(f"wecom:reply:{stream}", json.dumps([NOTHING_TO_SAY]), STREAM_LASTS_S)
        memos.put(f"wecom:collected:{stream}", "yes", STREAM_LASTS_S)
        return _stream_reply(stream, *json.loads(said))

    def awaited(self, stream: str) -> Awaited:
        """What a poll that finds no text waits for, so that a quick answer need not wait for the next poll."""
        return Awaited("memo", f"wecom:reply:{stream}", HOLD_POLL_S)

    def send(self, chat: Conversation, text: str, template_card: Json | None = None) -> bool:
        """Put text into the chat's open stream. True only once WeCom has collected it."""
        memos = self._host.memos
        if (stream := memos.take(_key_prefix("stream", chat))) is None:
            return False
        said = json.dumps([text, template_card])
        if memos.setdefault(f"wecom:reply:{stream}", said, STREAM_LASTS_S) != said:
            return False
        deadline = time.monotonic() + COLLECTED_WITHIN_S
        while memos.get(f"wecom:collected:{stream}") is None:
            if time.monotonic() > deadline:
                return False
            time.sleep(LOOK_EVERY_S)
        return True


def _stream_reply(stream: str, text: str | None, template_card: Json | None = None) -> Json:
    reply = {"msgtype": "stream", "stream": {"id": stream, "content": text or "", "finish": text is not None}}
    return reply | {"msgtype": "stream_with_template_card", "template_card": template_card} if template_card else reply


def _key_prefix(kind: str, chat: Conversation) -> str:
    return f"wecom:{kind}:{digest(f'{chat.direct} {chat.channel}')}:"


class Receipts:
    """Remembers that a card's text has arrived, so that its buttons may follow alone: in another try, or on Refresh."""

    def __init__(self, host: Host) -> None:
        self._host = host

    def note_text(self, posted: Posted) -> None:
        self._host.memos.put(_key(posted), "sent", RECEIPT_LASTS_S)

    def has_text(self, posted: Posted) -> bool:
        return self._host.memos.get(_key(posted)) is not None

    def note_plan(self, chat: Conversation, card: Card) -> None:
        """Record that the chat was shown this card's whole plan, though without buttons."""
        if key := _plan_key(chat, card):
            self._host.memos.put(key, "sent", RECEIPT_LASTS_S)

    def has_plan(self, chat: Conversation, card: Card) -> bool:
        key = _plan_key(chat, card)
        return key is not None and self._host.memos.get(key) is not None

    def unsent(self, posted: Posted) -> Card:
        """The part of a card that is still to be shown."""
        only_buttons = {"lines": (), "excerpt": "", "chart": None, "stages": ()}
        return posted.card.model_copy(update=only_buttons) if self.has_text(posted) else posted.card


def _key(posted: Posted) -> str:
    return f"wecom:text:{posted.key}"


def _plan_key(chat: Conversation, card: Card) -> str | None:
    confirm = button_for(card, "confirm")
    return f"wecom:plan:{digest(f'{chat.channel} {confirm.value}')}" if confirm else None

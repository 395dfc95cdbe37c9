"""The two ways to speak that a callback brings. They are kept in memos, since any process may need them."""

import json
import logging
import time
from typing import NamedTuple

from adapters.wecom import markdown
from adapters.wecom.errors import Refused
from adapters.wecom.payloads import Callback
from adapters.wecom.text import digest
from adapters.wecom.web_api import WebApi
from bot.model.base import Json
from bot.model.chat import Host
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


class ResponseUrl(NamedTuple):
    url: str
    expires_at: float


class ResponseUrls:
    """Each carries one message, within an hour. Only in a direct chat may that be a template card."""

    def __init__(self, host: Host, api: WebApi) -> None:
        self._host, self._api = host, api

    def keep(self, callback: Callback) -> None:
        if self._api.is_own(callback.response_url):
            self.put(callback.conversation, ResponseUrl(callback.response_url, self._host.now() + URL_LASTS_S))
        elif callback.response_url:
            log.warning("wecom: a response_url is ignored, since it is not on the host of api_url")

    def put(self, chat: Conversation, unused: ResponseUrl) -> None:
        key, left_s = _key_prefix("url", chat) + digest(unused.url), unused.expires_at - self._host.now()
        self._host.memos.put(key, f"{unused.expires_at} {unused.url}", left_s)

    def take(self, chat: Conversation) -> ResponseUrl | None:
        if (kept := self._host.memos.take(_key_prefix("url", chat))) is None:
            return None
        expires_at, _, url = kept.partition(" ")
        return ResponseUrl(url, float(expires_at))

    def carry_text(self, chat: Conversation, text: str) -> bool:
        """False if the chat has none left that WeCom takes."""
        while taken := self.take(chat):
            if self._post(chat, taken, markdown.message(text)):
                return True
        return False

    def carry_card(self, chat: Conversation, body: Json) -> bool:
        """Try one address, and keep it if WeCom refuses: the fault may be the card's, and text may still get there."""
        if (taken := self.take(chat)) is None:
            return False
        if not (sent := self._post(chat, taken, body)):
            self.put(chat, taken)
        return sent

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
    """The reply to a message opens a stream, which WeCom polls. It carries one text, and at most one template card."""

    def __init__(self, host: Host) -> None:
        self._host = host

    def open(self, callback: Callback) -> str:
        stream = digest(callback.msgid)
        if self._host.memos.get(f"wecom:opened:{stream}") is None:  # else it is the same message again
            self._host.memos.put(_key_prefix("stream", callback.conversation) + stream, stream, STREAM_WAITS_S)
            self._host.memos.put(f"wecom:opened:{stream}", str(self._host.now()), STREAM_LASTS_S)
        return stream

    def reply(self, stream: str) -> Json:
        """The answer to a poll. Any text finishes the stream."""
        memos = self._host.memos
        text, opened_at = memos.get(f"wecom:says:{stream}"), memos.get(f"wecom:opened:{stream}")
        if text is None and (opened_at is None or self._host.now() > float(opened_at) + STREAM_WAITS_S):
            text = memos.setdefault(f"wecom:says:{stream}", NOTHING_TO_SAY, STREAM_LASTS_S)
        if text is not None:
            memos.put(f"wecom:collected:{stream}", "yes", STREAM_LASTS_S)
        reply = {"msgtype": "stream", "stream": {"id": stream, "content": text or "", "finish": text is not None}}
        if text not in (None, NOTHING_TO_SAY) and (card := memos.get(f"wecom:card:{stream}")):
            return reply | {"msgtype": "stream_with_template_card", "template_card": json.loads(card)}
        return reply

    def carry(self, chat: Conversation, text: str, template_card: Json | None = None) -> bool:
        """True only once WeCom has collected the text."""
        memos = self._host.memos
        if (stream := memos.take(_key_prefix("stream", chat))) is None:
            return False
        if template_card:  # first, since a poll that finds the text finishes the stream
            memos.put(f"wecom:card:{stream}", json.dumps(template_card), STREAM_LASTS_S)
        if memos.setdefault(f"wecom:says:{stream}", text, STREAM_LASTS_S) != text:
            return False
        deadline = time.monotonic() + COLLECTED_WITHIN_S
        while memos.get(f"wecom:collected:{stream}") is None:
            if time.monotonic() > deadline:
                return False
            time.sleep(LOOK_EVERY_S)
        return True


def _key_prefix(kind: str, chat: Conversation) -> str:
    return f"wecom:{kind}:{digest(f'{chat.direct} {chat.channel}')}:"

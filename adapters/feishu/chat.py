"""The `Chat` port for Feishu and Lark."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from adapters.chat.api import Result, Undrawable
from adapters.chat.base import BaseChat
from adapters.feishu.api import PUBLISH, Api, NoTopics, Unpublished
from adapters.feishu.cards import content_of, draw, draw_simply
from adapters.feishu.inbound import Inbound, OwnId
from adapters.feishu.settings import FeishuSettings
from adapters.feishu.socket_mode import SocketMode
from adapters.feishu.webhook import Webhook
from bot.model.card import Card
from bot.model.chat import Abilities, Credentials, Host, Posted
from bot.model.errors import CardGone, ContentRefused

TAP_REPLY_S = 3  # until a tap is answered, an update of its card fails or is reverted
# What most often trips a tenant's data-loss check: an email address or a mobile number.
CONTACT = re.compile(r"[\w.+-]{1,64}@[\w-]+\.[\w.-]+|(?<!\d)1[3-9]\d{9}(?!\d)", re.ASCII)


class FeishuChat(BaseChat):
    Settings = FeishuSettings
    SOCKET_ENTRANCE = "the long connection, which needs no address"
    abilities = Abilities(progress_updates=1, whispers="directly", answers_taps=True, settle_s=TAP_REPLY_S)

    def __init__(self, settings: FeishuSettings, host: Host) -> None:
        self._api = Api(settings, host.now)
        inbound = Inbound(host, OwnId(settings.app_id, self._api.own_open_id, host))
        if settings.mode == "socket":
            from adapters.feishu.sdk import LarkWire  # takes seconds: not at import, and never at a request

            self.link = SocketMode(settings.api_url, self._api, LarkWire(), inbound)
        else:
            self.mount, self._webhook = "/hooks/feishu", Webhook(settings, inbound, host.now).handle
        if settings.directory:
            self.directory = self._api.look_up

    def check(self) -> Credentials:
        next_step = ""
        try:
            self._api.own_open_id()
        except Unpublished:  # Feishu's console wants Muster running before the first version
            next_step = f"{PUBLISH}; start Muster first, as docs/feishu.md says"
        untried = ("encrypt_key", "verification_token") if self._webhook else ()
        return Credentials(accepted=("app_id", "app_secret"), untried=untried, next_step=next_step)

    def post(self, posted: Posted) -> str:
        return _send_with_fallbacks(posted.card, partial(self._send, posted))

    def update(self, handle: str, card: Card) -> None:
        _send_with_fallbacks(card, partial(self._api.patch, handle))

    def _send(self, posted: Posted, content: str) -> str:
        place = posted.conversation
        if posted.private_to and not place.direct:
            return self._api.send("open_id", posted.private_to, content, posted.key)
        if place.thread:
            with suppress(CardGone, NoTopics):  # the topic is gone, and the group is the next best place
                return self._api.reply_in_topic(place.thread, content, posted.key)
        return self._api.send("chat_id", place.channel, content, posted.key)


def _send_with_fallbacks(card: Card, send: Callable[[str], Result]) -> Result:
    """Send a card. If Feishu refuses it, send it again with contact details masked, or drawn more simply."""
    try:
        return _send_drawn(card, send)
    except ContentRefused:
        if (masked := _without_contacts(card)) == card:
            raise
        return _send_drawn(masked, send)


def _send_drawn(card: Card, send: Callable[[str], Result]) -> Result:
    try:
        return send(content_of(card, draw))
    except Undrawable:
        return send(content_of(card, draw_simply))


def _without_contacts(card: Card) -> Card:
    lines = tuple(line.model_copy(update={"text": CONTACT.sub("***", line.text)}) for line in card.lines)
    return card.model_copy(update={"lines": lines, "excerpt": CONTACT.sub("***", card.excerpt)})

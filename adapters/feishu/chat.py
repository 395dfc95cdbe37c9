"""The `Chat` port for Feishu and Lark."""

from contextlib import suppress
from functools import partial
from typing import ClassVar

from pydantic import BaseModel

from adapters.feishu.fallbacks import send_card
from adapters.feishu.inbound import Inbound
from adapters.feishu.long_connection import LongConnection
from adapters.feishu.open_api import OpenApi
from adapters.feishu.own_id import OwnId
from adapters.feishu.replies import PUBLISH, NoTopics, Unpublished
from adapters.feishu.settings import FeishuSettings
from adapters.feishu.webhook import Webhook
from bot.model.card import Card
from bot.model.chat import Abilities, Credentials, Directory, Host, Link, Posted, WebRequest, WebResponse
from bot.model.errors import CardGone

MOUNT = "/hooks/feishu"
TAP_REPLY_S = 3  # until a tap is answered, an update of its card fails or is reverted


class FeishuChat:
    Settings: ClassVar[type[BaseModel]] = FeishuSettings
    abilities = Abilities(progress_updates=1, whispers="directly", answers_taps=True, settle_s=TAP_REPLY_S)

    def __init__(self, settings: BaseModel, host: Host) -> None:
        from adapters.feishu.sdk import LarkWire  # takes seconds: not at import, and never at a request

        feishu = FeishuSettings.model_validate(settings)
        wire = LarkWire(str(feishu.api_url))
        self._api = OpenApi(feishu, wire, host.now)
        inbound = Inbound(host, OwnId(feishu.app_id, self._api.own_open_id, host))
        by_webhook = feishu.mode == "webhook"
        self._webhook = Webhook(feishu, inbound, host.now) if by_webhook else None
        self.mount: str | None = MOUNT if by_webhook else None
        self.link: Link | None = None if by_webhook else LongConnection(feishu.api_url, self._api, wire, inbound)
        self.directory: Directory | None = self._api.look_up if feishu.directory else None

    def entrance(self, base_url: str) -> str:
        return f"{base_url.rstrip('/')}{self.mount}" if self.mount else "the long connection, which needs no address"

    def check(self) -> Credentials:
        next_step = ""
        try:
            self._api.own_open_id()
        except Unpublished:  # Feishu's console wants Muster running before the first version
            next_step = f"{PUBLISH}; start Muster first, as docs/feishu.md says"
        untried = ("encrypt_key", "verification_token") if self._webhook else ()
        return Credentials(accepted=("app_id", "app_secret"), untried=untried, next_step=next_step)

    def handle(self, request: WebRequest) -> WebResponse:
        return self._webhook.handle(request) if self._webhook else WebResponse(404)

    def post(self, posted: Posted) -> str:
        return send_card(posted.card, partial(self._send, posted))

    def update(self, handle: str, card: Card) -> None:
        send_card(card, partial(self._api.patch, handle))

    def _send(self, posted: Posted, content: str) -> str:
        place = posted.conversation
        if posted.private_to and not place.direct:
            return self._api.send("open_id", posted.private_to, content, posted.key)
        if place.thread:
            with suppress(CardGone, NoTopics):  # the topic is gone, and the group is the next best place
                return self._api.reply_in_topic(place.thread, content, posted.key)
        return self._api.send("chat_id", place.channel, content, posted.key)

"""Webhook mode, outwards. There is no push. Buttons go by a `response_url`, or in a group with a stream."""

from adapters.wecom import markdown, template
from adapters.wecom.receipts import Receipts
from adapters.wecom.replies import ResponseUrls, Streams
from adapters.wecom.settings import WeComSettings
from adapters.wecom.web_api import WebApi
from adapters.wecom.webhook import Webhook
from bot.model.base import Json
from bot.model.card import Card
from bot.model.chat import Host, Posted
from bot.model.errors import DeliveryError
from bot.model.message import Conversation


class WebhookMode:
    def __init__(self, settings: WeComSettings, host: Host) -> None:
        self._api = WebApi(settings)
        self._urls, self._streams = ResponseUrls(host, self._api), Streams(host)
        self._receipts = Receipts(host)
        self.webhook = Webhook(settings, host, self._urls, self._streams)

    def post(self, posted: Posted) -> None:
        chat = posted.conversation
        if posted.private_to and not chat.direct:
            raise DeliveryError("In webhook mode WeCom cannot reach one person of a group", permanent=True)
        parts = template.parts_of(posted)
        if parts.buttons and self._send_with_buttons(posted, parts.text, parts.buttons):
            return
        card = self._receipts.unsent(posted)
        if self._reply(chat, markdown.draw_without_buttons(card)):
            self._receipts.note_plan(chat, card)
            return
        if not self._api.has_webhook(chat):
            raise DeliveryError("WeCom takes no message here until someone writes or taps; see group_webhooks")
        self._api.post_card_to_group(chat, card)

    def _send_with_buttons(self, posted: Posted, text: Card | None, buttons: Json) -> bool:
        chat = posted.conversation
        if chat.direct:
            return self._prepare_for_buttons(posted, text) and self._urls.carry_card(chat, buttons)
        return self._streams.carry(chat, markdown.draw(text or posted.card), buttons["template_card"])

    def _prepare_for_buttons(self, posted: Posted, text: Card | None) -> bool:
        """Send the text, but only if that leaves a `response_url` for the buttons. Return whether they may follow."""
        chat = posted.conversation
        if text is None or self._receipts.has_text(posted):
            return True
        if (reserved := self._urls.take(chat)) is None:
            return False
        try:
            sent = self._reply(chat, markdown.draw(text))
        finally:
            self._urls.put(chat, reserved)
        if sent:
            self._receipts.note_text(posted)
        return sent

    def _reply(self, chat: Conversation, text: str) -> bool:
        return self._streams.carry(chat, text) or self._urls.carry_text(chat, text)

"""Posts over HTTP: to a `response_url`, or to a group's webhook. Both addresses are secrets."""

import logging
import re
from functools import cache

import httpx
from pydantic import ValidationError

from adapters.wecom import markdown
from adapters.wecom.errors import raise_for
from adapters.wecom.payloads import Answer
from adapters.wecom.settings import WeComSettings
from bot.model.base import Json
from bot.model.card import Card
from bot.model.errors import DeliveryError
from bot.model.message import Conversation

TIMEOUT_S = 5
SECRET_IN_URL = re.compile(r"[?&](key|response_code)=")


def _holds_no_secret(record: logging.LogRecord) -> bool:
    return not SECRET_IN_URL.search(record.getMessage())


@cache
def _client() -> httpx.Client:
    """Made when first needed, since loading certificates is slow."""
    return httpx.Client(timeout=TIMEOUT_S, follow_redirects=False)


class WebApi:
    def __init__(self, settings: WeComSettings) -> None:
        self._group_webhooks = settings.group_webhooks
        self._own = httpx.URL(str(settings.api_url))
        logging.getLogger("httpx").addFilter(_holds_no_secret)  # it logs the address of each request

    def is_own(self, url: str) -> bool:
        try:
            parsed = httpx.URL(url)
            return (parsed.scheme, parsed.netloc) == (self._own.scheme, self._own.netloc)
        except (httpx.InvalidURL, UnicodeError):
            return False

    def has_webhook(self, chat: Conversation) -> bool:
        return not chat.direct and chat.channel in self._group_webhooks

    def post_card_to_group(self, chat: Conversation, card: Card) -> None:
        text = markdown.draw_without_buttons(card, markdown.GROUP_WEBHOOK_BYTES)
        # Unlike `markdown`, this type has no way to mention anyone.
        body = {"msgtype": "markdown_v2", "markdown_v2": {"content": text}}
        self.post(self._group_webhooks[chat.channel].get_secret_value(), body)

    def post(self, url: str, body: Json) -> None:
        try:
            response = _client().post(url, json=body)
            answer = Answer.model_validate_json(response.raise_for_status().content)
        except httpx.HTTPStatusError as error:
            raise DeliveryError(f"WeCom answered with HTTP {error.response.status_code}") from None
        except (httpx.HTTPError, ValidationError) as error:
            raise DeliveryError(f"WeCom gave no usable answer ({type(error).__name__})") from None
        raise_for(answer.errcode)

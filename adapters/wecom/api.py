"""Posts to a `response_url` or to a group's webhook, both of them secrets, and classifies WeCom's errors."""

from functools import cache

import httpx
from pydantic import ValidationError

from adapters.chat.api import KEEP_ALIVE, TIMEOUT_S, authorities
from adapters.wecom import cards
from adapters.wecom.payloads import Answer
from adapters.wecom.settings import WeComSettings
from bot.model.base import Json
from bot.model.card import Card
from bot.model.errors import DeliveryError
from bot.model.message import Conversation

TOO_FAST = (45009, 45033)
TOO_FAST_OR_UNKNOWN_CHAT = 846607
BUSY = -1
NOT_SUBSCRIBED = 846609
TASK_ID_TAKEN = 42014
RATE_WINDOW_S = 60


class Refused(DeliveryError):
    """WeCom answered, and will not take the message this way. Another way may work."""


class TooFastOrUnknownChat(DeliveryError):
    """WeCom has one code for its rate limit and for a push to a chat in which nobody has written to the bot."""


@cache
def _client() -> httpx.Client:
    """The HTTP client. It is made when first needed, since loading certificates is slow."""
    return httpx.Client(verify=authorities(), timeout=TIMEOUT_S, limits=KEEP_ALIVE, follow_redirects=False)


class Api:
    def __init__(self, settings: WeComSettings) -> None:
        self._group_webhooks = settings.group_webhooks
        self._own = httpx.URL(str(settings.api_url))

    def is_own(self, url: str) -> bool:
        try:
            parsed = httpx.URL(url)
            return (parsed.scheme, parsed.netloc) == (self._own.scheme, self._own.netloc)
        except (httpx.InvalidURL, UnicodeError):
            return False

    def has_webhook(self, chat: Conversation) -> bool:
        return not chat.direct and chat.channel in self._group_webhooks

    def post_card_to_group(self, chat: Conversation, card: Card) -> None:
        text = cards.draw_without_buttons(card, cards.GROUP_WEBHOOK_BYTES)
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


def raise_for(errcode: int) -> None:
    """Raise the `DeliveryError` for an error code. The `errmsg` is never quoted, since it can repeat what was sent."""
    if errcode in TOO_FAST:
        raise DeliveryError(f"WeCom's rate limit was reached ({errcode})", retry_after=RATE_WINDOW_S)
    if errcode == TOO_FAST_OR_UNKNOWN_CHAT:
        causes = "either its rate limit was reached, or nobody has written to the bot in that chat"
        raise TooFastOrUnknownChat(f"WeCom refused the message ({errcode}): {causes}", retry_after=RATE_WINDOW_S)
    if errcode in (BUSY, NOT_SUBSCRIBED):
        raise DeliveryError(f"WeCom cannot take a message now ({errcode})")
    # A task_id is taken only if an earlier try arrived and its answer did not.
    if errcode not in (0, TASK_ID_TAKEN):
        raise Refused(f"WeCom refused the message ({errcode})")

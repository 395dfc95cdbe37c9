"""Sends cards through Slack's Web API, and sorts its failures into those that the outbox knows."""

from http.client import HTTPException

from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError
from slack_sdk.web import SlackResponse

from adapters.slack.blocks import draw, draw_simply
from adapters.slack.settings import SlackSettings
from bot.model.base import Json
from bot.model.card import Card
from bot.model.errors import CardGone, DeliveryError

TIMEOUT_S = 5
DEFAULT_RETRY_AFTER_S = 30

THROTTLED = ("ratelimited", "rate_limited")
GONE = ("message_not_found", "cant_update_message", "edit_window_closed")
UNDRAWABLE = ("invalid_blocks", "invalid_blocks_format", "msg_too_long", "msg_blocks_too_long")
NEW_TOKEN = "set chat.slack.bot_token to the Bot User OAuth Token of the installed app"
FIXES = {
    "not_in_channel": "invite the bot to the channel",
    "channel_not_found": "check the channel's id, and invite the bot if the channel is private",
    "user_not_in_channel": "the person has to be in the channel to get a private answer there",
    "is_archived": "unarchive the channel, or use another",
    "restricted_action": "ask a workspace admin to let the bot post in the channel",
    "messages_tab_disabled": "turn on the Messages tab under the app's App Home",
    "missing_scope": "give the app the chat:write scope, and reinstall it",
    "token_expired": f"turn off token rotation by using a new app, and {NEW_TOKEN}",
    "token_revoked": f"reinstall the app, and {NEW_TOKEN}",
    "account_inactive": f"reinstall the app, and {NEW_TOKEN}",
    "not_authed": NEW_TOKEN,
    "invalid_auth": NEW_TOKEN,
    "not_allowed_token_type": NEW_TOKEN,
}


class Undrawable(DeliveryError):
    """Slack refused the blocks themselves."""


class WebApi:
    def __init__(self, settings: SlackSettings) -> None:
        # A post has no idempotency key, so the SDK's own retry could show a card twice.
        token = settings.bot_token.get_secret_value()
        self._client = WebClient(token, str(settings.api_url), timeout=TIMEOUT_S, retry_handlers=[])
        # The SDK takes a proxy from the environment but ignores NO_PROXY. Left to itself, urllib honours both.
        self._client.proxy = None

    def send(self, method: str, card: Card, **arguments: str | bool | None) -> SlackResponse:
        given = {name: value for name, value in arguments.items() if value is not None}
        try:
            return self._call(method, given | draw(card))
        except Undrawable:
            return self._call(method, given | draw_simply(card))

    def _call(self, method: str, arguments: Json) -> SlackResponse:
        try:
            return self._client.api_call(method, json=arguments)
        except SlackApiError as error:
            raise _classify(error.response, f"{method} in {arguments['channel']}") from None
        except (OSError, HTTPException, ValueError) as error:
            raise DeliveryError(f"Slack gave no usable answer to {method}: {error}") from error


def _classify(response: SlackResponse, call: str) -> DeliveryError:
    code = response.data.get("error") if isinstance(response.data, dict) else None
    message = f"Slack refused {call} ({code or f'HTTP {response.status_code}'})"
    if response.status_code == 429 or code in THROTTLED:
        wait = str(response.headers.get("retry-after", ""))
        return DeliveryError(message, retry_after=int(wait) if wait.isdecimal() else DEFAULT_RETRY_AFTER_S)
    if code in GONE:
        return CardGone(message)
    if code in UNDRAWABLE:
        return Undrawable(message, permanent=True)
    if code in FIXES:
        return DeliveryError(f"{message}: {FIXES[code]}", permanent=True)
    return DeliveryError(message)

"""Calls Slack's Web API, and classifies its errors. Each failure is a `DeliveryError`."""

import logging
from collections.abc import Callable
from functools import cache
from http.client import HTTPException

from pydantic import SecretStr, ValidationError
from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError
from slack_sdk.web import SlackResponse

from adapters.chat.api import TIMEOUT_S, NoSuchUser, Undrawable
from adapters.chat.sockets import wire_log
from adapters.slack.cards import draw, draw_simply
from adapters.slack.payloads import User
from adapters.slack.settings import SlackSettings
from bot.model.base import Json
from bot.model.card import Card
from bot.model.chat import DirectoryEntry
from bot.model.errors import CardGone, DeliveryError

DEFAULT_RETRY_AFTER_S = 30

THROTTLED = ("ratelimited", "rate_limited")
GONE = ("message_not_found", "cant_update_message", "edit_window_closed")
UNDRAWABLE = ("invalid_blocks", "invalid_blocks_format", "msg_too_long", "msg_blocks_too_long")
NO_USER = ("user_not_found", "user_not_visible")
BAD_TOKEN = ("not_authed", "invalid_auth", "not_allowed_token_type")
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
    **dict.fromkeys(BAD_TOKEN, NEW_TOKEN),
}
DIRECTORY_FIXES = FIXES | {"missing_scope": "give the app the users:read and users:read.email scopes, and reinstall it"}
SOCKET_FIXES = dict.fromkeys(
    (*BAD_TOKEN, "missing_scope", "token_revoked"),
    "set chat.slack.app_token to an app-level token (xapp-…) with the connections:write scope",
)
log = logging.getLogger(__name__)


class Api:
    def __init__(self, settings: SlackSettings) -> None:
        # A post has no idempotency key, so the SDK's own retry could show a card twice.
        token = settings.bot_token.get_secret_value()
        self._client = WebClient(token, str(settings.api_url), timeout=TIMEOUT_S, retry_handlers=[], logger=wire_log)
        # The SDK takes a proxy from the environment but ignores NO_PROXY. Left to itself, urllib honours both.
        self._client.proxy = None

    def send(self, method: str, card: Card, **arguments: str | bool | None) -> SlackResponse:
        given = {name: value for name, value in arguments.items() if value is not None}
        try:
            return self._send(method, given | draw(card))
        except Undrawable:
            return self._send(method, given | draw_simply(card))

    def socket_address(self, app_token: SecretStr) -> str:
        """Ask for a Socket Mode address. It holds a ticket, so it is a secret."""
        token = app_token.get_secret_value()
        answer = _call(
            "apps.connections.open", lambda: self._client.apps_connections_open(app_token=token), SOCKET_FIXES
        )
        return str(answer["url"])

    def own_team(self) -> str:
        return str(_call("auth.test", self._client.auth_test, FIXES)["team_id"])

    def user(self, user_id: str) -> object:
        return _call("users.info", lambda: self._client.users_info(user=user_id), DIRECTORY_FIXES)["user"]

    def _send(self, method: str, arguments: Json) -> SlackResponse:
        return _call(
            f"{method} in {arguments['channel']}", lambda: self._client.api_call(method, json=arguments), FIXES
        )


def _call(name: str, request: Callable[[], SlackResponse], fixes: dict[str, str]) -> SlackResponse:
    try:
        return request()
    except SlackApiError as error:
        raise _classify(error.response, name, fixes) from None
    except (OSError, HTTPException, ValueError) as error:
        raise DeliveryError(f"Slack gave no usable answer to {name}: {error}") from error


def _classify(response: SlackResponse, call: str, fixes: dict[str, str]) -> DeliveryError:
    code = response.data.get("error") if isinstance(response.data, dict) else None
    message = f"Slack refused {call} ({code or f'HTTP {response.status_code}'})"
    if response.status_code == 429 or code in THROTTLED:
        wait = str(response.headers.get("retry-after", ""))
        return DeliveryError(message, retry_after=int(wait) if wait.isdecimal() else DEFAULT_RETRY_AFTER_S)
    if code in GONE:
        return CardGone(message)
    if code in UNDRAWABLE:
        return Undrawable(message, permanent=True)
    if code in NO_USER:
        return NoSuchUser(message, permanent=True)
    if code in fixes:
        return DeliveryError(f"{message}: {fixes[code]}", permanent=True)
    return DeliveryError(message)


class SlackDirectory:
    """The `Directory` port: the email address of a full member of the bot's own workspace."""

    def __init__(self, api: Api) -> None:
        self._api = api
        self._own_team = cache(api.own_team)

    def __call__(self, user_id: str) -> DirectoryEntry | None:
        try:
            user = User.model_validate(self._api.user(user_id))
        except NoSuchUser:
            return None
        except ValidationError:
            raise DeliveryError("Slack gave no usable answer to users.info") from None
        if not user.is_full_member_of(self._own_team()) or not user.is_email_confirmed:
            return None
        if not user.profile.email:
            log.warning("Slack gave no email for %s: check that the app has the users:read.email scope", user_id)
            return None
        return DirectoryEntry(email=user.profile.email)

"""Calls Slack's Web API, and classifies its errors. Each failure is a `DeliveryError`."""

import logging
from contextlib import suppress
from functools import cache, cached_property

import httpx
from pydantic import SecretStr, ValidationError

from adapters.chat.api import Client, NoSuchUser, Undrawable
from adapters.slack.cards import draw, draw_simply
from adapters.slack.payloads import JSON_OBJECT, User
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
    """Slack's own client is not used, since it opens a connection and loads the certificates anew for each call."""

    def __init__(self, settings: SlackSettings) -> None:
        self._url, self._bot_token = str(settings.api_url), settings.bot_token

    @cached_property
    def _http(self) -> Client:
        return Client(self._url)

    def send(self, method: str, card: Card, **arguments: str | bool | None) -> Json:
        given = {name: value for name, value in arguments.items() if value is not None}
        try:
            return self._call(method, FIXES, given | draw(card))
        except Undrawable:
            return self._call(method, FIXES, given | draw_simply(card))

    def socket_address(self, app_token: SecretStr) -> str:
        """Ask for a Socket Mode address. It holds a ticket, so it is a secret."""
        return str(self._call("apps.connections.open", SOCKET_FIXES, token=app_token).get("url"))

    def own_team(self) -> str:
        return str(self._call("auth.test", FIXES).get("team_id"))

    def user(self, user_id: str) -> object:
        return self._call("users.info", DIRECTORY_FIXES, form={"user": user_id}).get("user")

    def _call(
        self,
        method: str,
        fixes: dict[str, str],
        body: Json | None = None,
        form: Json | None = None,
        token: SecretStr | None = None,
    ) -> Json:
        """Make one attempt. A post has no idempotency key, so another could show a card twice."""
        call = f"{method} in {body['channel']}" if body else method
        headers = {"authorization": f"Bearer {(token or self._bot_token).get_secret_value()}"}
        headers |= {"content-type": "application/json; charset=utf-8"} if body else {}
        try:
            response = self._http.request("POST", method, headers, json=body, data=form)
        except (httpx.HTTPError, ValueError) as error:  # their texts can quote a header or a proxy's address
            raise DeliveryError(f"Slack gave no usable answer to {call} ({type(error).__name__})") from None
        answer: Json = {}
        with suppress(ValidationError):
            answer = JSON_OBJECT.validate_json(response.content)
        if response.status_code != 200 or not answer.get("ok"):
            raise _classify(response, str(answer.get("error") or ""), call, fixes)
        return answer


def _classify(response: httpx.Response, code: str, call: str, fixes: dict[str, str]) -> DeliveryError:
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

"""Calls Feishu's API, and classifies its errors. Each failure is a `DeliveryError`."""

from functools import cached_property, partial
from typing import TypeVar
from urllib.parse import quote

import httpx
from pydantic import AliasPath, BaseModel, Field, SecretStr, ValidationError

from adapters.chat.api import Client, NoSuchUser, TokenCache, TokenRefused, Undrawable
from adapters.feishu.payloads import Call
from adapters.feishu.settings import FeishuSettings
from bot.model.base import Json
from bot.model.chat import DirectoryEntry
from bot.model.errors import CardGone, ContentRefused, DeliveryError
from bot.model.ports import Clock

MESSAGES = "/open-apis/im/v1/messages"
RENEW_EARLY_S = 600
PUBLISH = "add the Bot feature to the app, and publish a version"
NO_BOT = (11205, 230006)
DEFAULT_RETRY_AFTER_S = 1
THROTTLED = (99991400, 230020, 230049, 11232)
FIXES = {
    10003: "set chat.feishu.app_id to the App ID under Credentials & Basic Info, which starts with cli_",
    10014: "enable the app, and check chat.feishu.app_id and app_secret",
    10015: "set chat.feishu.app_secret to the App Secret under Credentials & Basic Info",
    230002: "add the bot to the group",
    230013: "add the person to the app's availability range, and publish a version",
    230018: "ask the group's owner to let the bot post",
    230027: "give the app the scopes in docs/feishu.md, and publish a version",
    230034: "no chat or person has that id; whoami gives the right ones",
    230035: "ask the group's owner to unmute the bot",
    230053: "the person has blocked the bot, and has to allow its messages again",
    232009: "the group was dissolved, so use another",
    99991401: "add this server's address to the app's IP allowlist",
    99991403: "the tenant's calls for this month are used up; upgrade its plan, or wait for the 1st",
    99991672: "give the app the scopes in docs/feishu.md, and publish a version",
    99992361: "that open_id belongs to another app; ask this one with whoami",
}


Shape = TypeVar("Shape", bound=BaseModel)


class NoTopics(DeliveryError):
    """The group, or the message, takes no replies in a topic."""


class Unpublished(DeliveryError):
    """The keys are right, but no published version of the app has a bot."""


TRANSIENT: dict[int, type[DeliveryError]] = {
    **dict.fromkeys((99991661, 99991663, 99991665), TokenRefused),
    **dict.fromkeys((230011, 230019, 230031, 230050, 230110, 230111), CardGone),
}
PERMANENT: dict[int, type[DeliveryError]] = {
    **dict.fromkeys((230025, 230099), Undrawable),
    **dict.fromkeys((230022, 230028), ContentRefused),
    **dict.fromkeys((230071, 230072), NoTopics),
    41050: NoSuchUser,
}


class Outcome(BaseModel):
    """Any reply. Its `msg` is not read, since that can quote what was sent."""

    code: int


class Grant(BaseModel):
    tenant_access_token: SecretStr
    expire: float


class Sent(BaseModel):
    message_id: str = Field(validation_alias=AliasPath("data", "message_id"), min_length=1)


class BotInfo(BaseModel):
    open_id: str = Field(validation_alias=AliasPath("bot", "open_id"), min_length=1)


class Employee(BaseModel):
    """Feishu leaves out the fields for which the app has no scope. `email` is not read: its owner can change it."""

    number: str = Field("", validation_alias=AliasPath("data", "user", "employee_no"))
    email: str = Field("", validation_alias=AliasPath("data", "user", "enterprise_email"))
    resigned: bool = Field(False, validation_alias=AliasPath("data", "user", "status", "is_resigned"))
    frozen: bool = Field(False, validation_alias=AliasPath("data", "user", "status", "is_frozen"))


class Endpoint(BaseModel):
    url: SecretStr = Field(validation_alias=AliasPath("data", "URL"))
    ping_interval_s: float = Field(0, validation_alias=AliasPath("data", "ClientConfig", "PingInterval"), ge=0)


class Api:
    def __init__(self, settings: FeishuSettings, now: Clock) -> None:
        self._app_id, self._app_secret = settings.app_id, settings.app_secret
        self._url = str(settings.api_url)
        self._tokens = TokenCache(self._new_token, now, RENEW_EARLY_S)

    @cached_property
    def _http(self) -> Client:
        return Client(self._url)

    def send(self, id_type: str, receive_id: str, content: str, uuid: str) -> str:
        body = _message(content, uuid) | {"receive_id": receive_id}
        call = Call(f"a message to {receive_id}", "POST", MESSAGES, query={"receive_id_type": id_type}, body=body)
        return self._authorised(call, Sent).message_id

    def reply_in_topic(self, root_id: str, content: str, uuid: str) -> str:
        body = _message(content, uuid) | {"reply_in_thread": True}
        call = Call(f"a reply to {root_id}", "POST", f"{MESSAGES}/:id/reply", root_id, body=body)
        return self._authorised(call, Sent).message_id

    def patch(self, message_id: str, content: str) -> None:
        call = Call(f"an update of {message_id}", "PATCH", f"{MESSAGES}/:id", message_id, body={"content": content})
        self._authorised(call, Outcome)

    def own_open_id(self) -> str:
        return self._authorised(Call("a look-up of the bot", "GET", "/open-apis/bot/v3/info"), BotInfo).open_id

    def look_up(self, user_id: str) -> DirectoryEntry | None:
        """The `Directory` port."""
        path, query = "/open-apis/contact/v3/users/:id", {"user_id_type": "open_id"}
        try:
            employee = self._authorised(Call(f"a look-up of {user_id}", "GET", path, user_id, query), Employee)
        except NoSuchUser:
            return None
        if employee.resigned or employee.frozen:
            return None
        return DirectoryEntry(staff_id=employee.number, email=employee.email)

    def endpoint(self) -> Endpoint:
        body = {"AppID": self._app_id, "AppSecret": self._app_secret.get_secret_value()}
        return self._make(Call("a long connection", "POST", "/callback/ws/endpoint", body=body), Endpoint)

    def _authorised(self, call: Call, shape: type[Shape]) -> Shape:
        return self._tokens.call(partial(self._make, call, shape))

    def _new_token(self) -> tuple[str, float]:
        body = {"app_id": self._app_id, "app_secret": self._app_secret.get_secret_value()}
        grant = self._make(Call("a token", "POST", "/open-apis/auth/v3/tenant_access_token/internal", body=body), Grant)
        return grant.tenant_access_token.get_secret_value(), grant.expire

    def _make(self, call: Call, shape: type[Shape], token: str | None = None) -> Shape:
        path = call.path.replace(":id", quote(call.id, safe=""))
        headers = {"content-type": "application/json; charset=utf-8"}
        headers |= {"authorization": f"Bearer {token}"} if token else {}
        try:
            reply = self._http.request(call.method, path, headers, params=call.query, json=call.body)
        except (httpx.HTTPError, ValueError) as error:  # their texts can quote a header or a proxy's address
            raise DeliveryError(f"Feishu gave no answer to {call.purpose} ({type(error).__name__})") from None
        return read(reply, shape, call.purpose)


def _message(content: str, uuid: str) -> Json:
    # Always a card: a text message would act on mentions and links.
    return {"msg_type": "interactive", "content": content, "uuid": uuid}


def read(reply: httpx.Response, shape: type[Shape], purpose: str) -> Shape:
    """Parse a reply. Raise `DeliveryError` unless both its status and its body tell of success."""
    try:
        code = Outcome.model_validate_json(reply.content).code
    except ValidationError:
        code = None
    if code != 0 or reply.status_code != 200:
        raise _failure(reply, code or 0, purpose)
    try:
        return shape.model_validate_json(reply.content)
    except ValidationError:
        raise DeliveryError(f"Feishu gave no usable answer to {purpose}") from None


def _failure(reply: httpx.Response, code: int, purpose: str) -> DeliveryError:
    message = f"Feishu refused {purpose} ({code or f'HTTP {reply.status_code}'})"
    if code in NO_BOT:
        return Unpublished(f"{message}: {PUBLISH}", permanent=True)
    if code in FIXES:
        return DeliveryError(f"{message}: {FIXES[code]}", permanent=True)
    if code in PERMANENT:
        return PERMANENT[code](message, permanent=True)
    if code in THROTTLED or reply.status_code == 429:
        wait = reply.headers.get("x-ogw-ratelimit-reset", "")
        return DeliveryError(message, retry_after=max(int(wait) if wait.isdecimal() else 0, DEFAULT_RETRY_AFTER_S))
    return TRANSIENT.get(code, DeliveryError)(message)

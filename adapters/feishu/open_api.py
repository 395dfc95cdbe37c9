"""The calls that Muster makes, and the token that they need. Each failure is a `DeliveryError`."""

from contextlib import suppress

from pydantic import AliasPath, BaseModel, Field, SecretStr

from adapters.feishu.replies import NoSuchUser, Outcome, Shape, TokenRefused, read
from adapters.feishu.settings import FeishuSettings
from adapters.feishu.wire import Call, Wire
from bot.model.base import Json
from bot.model.chat import DirectoryEntry
from bot.model.ports import Clock

MESSAGES = "/open-apis/im/v1/messages"
RENEW_EARLY_S = 600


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


class OpenApi:
    def __init__(self, settings: FeishuSettings, wire: Wire, now: Clock) -> None:
        self._app_id, self._app_secret = settings.app_id, settings.app_secret
        self._wire, self._now = wire, now
        self._token_and_renewal = ("", 0.0)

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
        token, renew_at = self._token_and_renewal
        if self._now() < renew_at:
            with suppress(TokenRefused):
                return self._make(call, shape, token)
        return self._make(call, shape, self._new_token())

    def _new_token(self) -> str:
        """Threads and processes need not take turns: Feishu gives them all the same token."""
        self._token_and_renewal = ("", 0.0)
        body = {"app_id": self._app_id, "app_secret": self._app_secret.get_secret_value()}
        grant = self._make(Call("a token", "POST", "/open-apis/auth/v3/tenant_access_token/internal", body=body), Grant)
        token = grant.tenant_access_token.get_secret_value()
        self._token_and_renewal = (token, self._now() + grant.expire - RENEW_EARLY_S)
        return token

    def _make(self, call: Call, shape: type[Shape], token: str | None = None) -> Shape:
        return read(self._wire.exchange(call, token), shape, call.purpose)


def _message(content: str, uuid: str) -> Json:
    # Always a card: a text message would act on mentions and links.
    return {"msg_type": "interactive", "content": content, "uuid": uuid}

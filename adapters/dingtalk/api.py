"""Calls DingTalk's REST API, and classifies its errors. Each failure is a `DeliveryError`."""

from contextlib import suppress
from functools import cache

import httpx
from pydantic import BaseModel, Field, HttpUrl, ValidationError

from adapters.chat.api import Client, TokenCache, TokenRefused
from adapters.dingtalk.settings import DingTalkSettings
from bot.model.base import Json
from bot.model.chat import DirectoryEntry
from bot.model.errors import CardGone, ContentRefused, DeliveryError
from bot.model.ports import Clock

RENEW_EARLY_S = 300
BANNED_FOR_S = 300

# Words come from the /v1.0 API, and numbers from the older one that has the directory.
STALE_TOKEN = ("InvalidAuthentication", "40001", "40014", "42001")
RETRY_AFTER_S = {
    "Forbidden.AccessDenied.QpsLimitForAppkeyAndApi": 1,
    "Forbidden.AccessDenied.QpsLimitForApi": 1,
    "90002": 1,
    "90018": 1,
    "send.too.fast": 10,
    "too.many.group": 60,
    "too.many.people": 60,
}
MODERATED = ("param.contentUnsafe", "contain.notAllowed.text", "contain.notAllowed.content", "contain.unsafe.url")
ALLOW_THIS_SERVER = "add this server's address to the app's list of outbound IPs"
QUOTA_SPENT = "the organisation's API calls for this month are spent"
FIXES = {
    "invalidClientIdOrSecret": "check chat.dingtalk.client_id and client_secret",
    "Forbidden.AccessDenied.AccessTokenPermissionDenied": "grant the app Card.Instance.Write and qyapi_robot_sendmsg",
    "Forbidden.AccessDenied.ApiCountLimitForOrg": QUOTA_SPENT,
    "Forbidden.AccessDenied.IpNotInWhiteList": ALLOW_THIS_SERVER,
    "invalid.openConversationId": "no group has that id; say whoami in the group to get its id",
    "group.disbanded": "the group was dissolved, so use another",
    "invalidParameter.robotCode.notExsit": "publish the app's robot, and add the robot to the group",
    "chatbotId.notAllow.sendOTO": "enable the robot in the app's settings, so that it may send direct messages",
    "param.templateNotExist": "check chat.dingtalk.card_template_id",
    "param.templateUnpublished": "publish the card template",
    **dict.fromkeys(MODERATED, "its content moderation objects to the text"),
    "60011": "grant the app qyapi_get_member",
    "60020": ALLOW_THIS_SERVER,
    "90020": QUOTA_SPENT,
}

NO_SUCH_MEMBER = ("33012", "50002", "60121")


class Refused(DeliveryError):
    """DingTalk answered with an error code."""

    def __init__(self, call: str, code: str) -> None:
        message = ": ".join(filter(None, (f"DingTalk refused {call} ({code})", FIXES.get(code))))
        super().__init__(message, permanent=code in FIXES, retry_after=RETRY_AFTER_S.get(code))
        self.code = code


class Moderated(Refused, ContentRefused):
    pass


class StaleToken(Refused, TokenRefused):
    pass


def _refusal(call: str, code: str) -> Refused:
    kind = Moderated if code in MODERATED else StaleToken if code in STALE_TOKEN else Refused
    return kind(call, code)


class _Grant(BaseModel):
    token: str = Field(alias="accessToken", pattern=r"^[!-~]+$")
    lasts_s: float = Field(alias="expireIn")


class Api:
    def __init__(self, settings: DingTalkSettings, now: Clock) -> None:
        self._settings = settings
        self._client_of = cache(Client)
        self.tokens = TokenCache(self._new_token, now, RENEW_EARLY_S)

    def call(self, method: str, path: str, body: Json) -> Json:
        return self.tokens.call(lambda token: self._call_with(token, method, path, body))

    def look_up(self, user_id: str) -> DirectoryEntry | None:
        """The `Directory` port: a user's employee number."""
        try:
            answer = self.call("POST", "/topapi/v2/user/get", {"userid": user_id})
        except Refused as refusal:
            if refusal.code in NO_SUCH_MEMBER:
                return None
            raise
        match answer:
            case {"result": {"job_number": str(number)}} if number.strip():
                return DirectoryEntry(staff_id=number.strip())
        return None

    def call_without_token(self, path: str, body: Json) -> Json:
        return self._send("POST", self._settings.api_url, path, body)

    def _call_with(self, token: str, method: str, path: str, body: Json) -> Json:
        if path.startswith("/topapi/"):
            return self._send(method, self._settings.directory_url, path, body, query={"access_token": token})
        return self._send(method, self._settings.api_url, path, body, headers={"x-acs-dingtalk-access-token": token})

    def _new_token(self) -> tuple[str, float]:
        keys = {"appKey": self._settings.client_id, "appSecret": self._settings.client_secret.get_secret_value()}
        try:
            grant = _Grant.model_validate(self.call_without_token("/v1.0/oauth2/accessToken", keys))
        except ValidationError:
            raise DeliveryError("DingTalk gave no usable access token") from None
        return grant.token, grant.lasts_s

    def _send(
        self, method: str, base: HttpUrl, path: str, body: Json, query: Json | None = None, headers: Json | None = None
    ) -> Json:
        try:
            response = self._client_of(str(base)).request(method, path, headers or {}, json=body, params=query)
        except (httpx.HTTPError, ValueError) as error:  # their texts can quote a header or a proxy's address
            raise DeliveryError(f"DingTalk gave no answer to {path} ({type(error).__name__})") from None
        return _checked(response, path)


def _checked(response: httpx.Response, call: str) -> Json:
    answer = None
    with suppress(ValueError):
        answer = response.json()
    if not isinstance(answer, dict):
        raise DeliveryError(f"DingTalk gave no usable answer to {call} (HTTP {response.status_code})")
    if answer.get("punish"):
        raise DeliveryError("DingTalk has banned this address for calling too often", retry_after=BANNED_FOR_S)
    if answer.get("code") == "param.cardNotExist":
        raise CardGone("DingTalk no longer has the card")
    if not response.is_success:
        raise _refusal(call, str(answer.get("code") or f"HTTP {response.status_code}"))
    if answer.get("errcode"):
        raise _refusal(call, str(answer.get("sub_code") or answer["errcode"]))
    if answer.get("success") is False or answer.get("result") is False:
        raise _refusal(call, "no success")
    return answer

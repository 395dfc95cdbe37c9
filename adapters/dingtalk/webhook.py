"""DingTalk over HTTP, for messages only. The signature covers a timestamp and not the body, so it is trusted little."""

import base64
import hashlib
import hmac
import re

from pydantic import ValidationError

from adapters.chat.base import routing_error
from adapters.dingtalk import inbound
from adapters.dingtalk.payloads import RobotMessage
from adapters.dingtalk.settings import PLATFORM, DingTalkSettings
from bot.model.chat import Host, WebRequest, WebResponse
from bot.model.errors import StoreUnavailable

WINDOW_S = 180
UNAUTHORISED = WebResponse(401, b"the signature is wrong, stale or used")


class Webhook:
    def __init__(self, settings: DingTalkSettings, host: Host) -> None:
        self._settings, self._host = settings, host

    def handle(self, request: WebRequest) -> WebResponse:
        if error_response := routing_error(request, paths=[""]):
            return error_response
        try:
            return self._take(request)
        except ValidationError:
            return WebResponse(400, b"the body is not a robot message")
        except StoreUnavailable:
            return WebResponse(503, b"the message was not stored")

    def _take(self, request: WebRequest) -> WebResponse:
        timestamp = request.headers.get("timestamp", "")
        if not (
            self._is_signed(timestamp, request.headers.get("sign", "")) and self._is_first(timestamp, request.body)
        ):
            return UNAUTHORISED
        callback = RobotMessage.model_validate_json(request.body)
        # DingTalk may leave the robot's code out. The signature is by this app's secret in any case.
        is_our_robot = callback.robot_code in (None, self._settings.client_id)
        if not is_our_robot or callback.chatbot_corp_id != self._settings.corp_id:
            return WebResponse(401, b"the message is for another robot")
        inbound.receive(callback, self._settings, self._host)
        return WebResponse(200, b"{}", {"content-type": "application/json"})

    def _is_signed(self, timestamp: str, sign: str) -> bool:
        if not re.fullmatch(r"[0-9]{1,16}", timestamp) or abs(int(timestamp) / 1000 - self._host.now()) > WINDOW_S:
            return False
        secret = self._settings.client_secret.get_secret_value()
        expected = base64.b64encode(hmac.digest(secret.encode(), f"{timestamp}\n{secret}".encode(), "sha256"))
        return hmac.compare_digest(expected, sign.encode())

    def _is_first(self, timestamp: str, body: bytes) -> bool:
        """Whether no other body has come under this timestamp, which alone decides the signature."""
        digest = hashlib.sha256(body).hexdigest()
        # Longer than the window, which reaches both ways from the timestamp.
        return self._host.memos.setdefault(f"{PLATFORM}:signed:{timestamp}", digest, 3 * WINDOW_S) == digest

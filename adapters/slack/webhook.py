"""Slack over HTTP: verifies a request, decodes it, and answers once it is stored."""

import hmac
from urllib.parse import parse_qsl

from pydantic import SecretStr

from adapters.chat.base import is_recent, routing_error, same_secret
from adapters.slack.inbound import Dispatch
from adapters.slack.payloads import JSON_OBJECT
from bot.model.base import Json
from bot.model.chat import WebRequest, WebResponse
from bot.model.ports import Clock


class Webhook:
    def __init__(self, dispatch: Dispatch, signing_secret: SecretStr, now: Clock) -> None:
        self._dispatch = dispatch
        self._key = signing_secret.get_secret_value().encode()
        self._now = now

    def handle(self, request: WebRequest) -> WebResponse:
        if error_response := routing_error(request):
            return error_response
        if not self._is_authentic(request):
            return WebResponse(401)
        try:
            payload = _decode(request.body)
        except ValueError:
            return WebResponse(400)
        answer = self._dispatch(payload)
        return WebResponse(answer.status, answer.body.encode(), answer.first_headers())

    def _is_authentic(self, request: WebRequest) -> bool:
        """Check the signature. Bolt's own check parses first, reads the system clock, and logs a rejected body."""
        stamp = request.headers.get("x-slack-request-timestamp", "")
        if not is_recent(stamp, self._now()):
            return False
        digest = hmac.new(self._key, f"v0:{stamp}:".encode() + request.body, "sha256").hexdigest()
        return same_secret(request.headers.get("x-slack-signature", ""), f"v0={digest}")


def _decode(body: bytes) -> Json:
    """An event is JSON, a command is a form, and a tap is JSON in a form's `payload`."""
    text = body.decode()
    if text.lstrip().startswith("{"):
        return JSON_OBJECT.validate_json(text)
    form = dict(parse_qsl(text, keep_blank_values=True, errors="strict"))
    return JSON_OBJECT.validate_json(form["payload"]) if "payload" in form else form

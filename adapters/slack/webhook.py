"""Slack over HTTP: check who sent a request, decode it, and let the Bolt app answer it."""

import hmac
import re
from urllib.parse import parse_qsl

from pydantic import SecretStr, TypeAdapter
from slack_bolt import App

from adapters.slack.listeners import dispatch
from bot.model.base import Json
from bot.model.chat import WebRequest, WebResponse
from bot.model.ports import Clock

MAX_AGE_S = 300
JSON_OBJECT = TypeAdapter(Json)


class Webhook:
    def __init__(self, app: App, signing_secret: SecretStr, now: Clock) -> None:
        self._app = app
        self._key = signing_secret.get_secret_value().encode()
        self._now = now

    def handle(self, request: WebRequest) -> WebResponse:
        if request.path not in ("", "/"):
            return WebResponse(404)
        if request.method != "POST":
            return WebResponse(405, headers={"allow": "POST"})
        if not self._is_authentic(request):
            return WebResponse(401)
        try:
            payload = _decode(request.body)
        except ValueError:
            return WebResponse(400)
        answer = dispatch(self._app, payload)
        return WebResponse(answer.status, answer.body.encode(), answer.first_headers())

    def _is_authentic(self, request: WebRequest) -> bool:
        """Bolt's own check is not used: it parses first, reads the system clock, and logs the body that it rejects."""
        stamp = request.headers.get("x-slack-request-timestamp", "")
        signature = request.headers.get("x-slack-signature", "")
        if not re.fullmatch(r"[0-9]{1,12}", stamp) or abs(self._now() - int(stamp)) > MAX_AGE_S:
            return False
        digest = hmac.new(self._key, f"v0:{stamp}:".encode() + request.body, "sha256").hexdigest()
        return signature.isascii() and hmac.compare_digest(signature, f"v0={digest}")


def _decode(body: bytes) -> Json:
    """An event is JSON, a command is a form, and a tap is JSON in a form's `payload`."""
    text = body.decode()
    if text.lstrip().startswith("{"):
        return JSON_OBJECT.validate_json(text)
    form = dict(parse_qsl(text, keep_blank_values=True, errors="strict"))
    return JSON_OBJECT.validate_json(form["payload"]) if "payload" in form else form

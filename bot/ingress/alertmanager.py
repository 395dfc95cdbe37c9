"""Alertmanager's webhook: verify, parse, store, and only then acknowledge."""

import hmac
from dataclasses import dataclass

from pydantic import ValidationError

from bot.incidents import alerts
from bot.incidents.alerts import Notification
from bot.model.chat import WebRequest, WebResponse
from bot.model.errors import StoreUnavailable
from bot.requests.request import RequestContext

MOUNT = "/hooks/alertmanager"


@dataclass(frozen=True)
class AlertHook:
    app: RequestContext

    def handle(self, request: WebRequest) -> WebResponse:
        if (settings := self.app.site.alerts) is None:
            return _plain(404, "alerts are not configured")
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        matches = hmac.compare_digest(token.strip().encode(), settings.token.get_secret_value().encode())
        if scheme.lower() != "bearer" or not matches:
            return _plain(401, "the bearer token is missing or wrong", {"www-authenticate": "Bearer"})
        try:
            alerts.receive(self.app, _parsed(request.body))
        except _Malformed as error:
            return _plain(400, str(error))
        except StoreUnavailable:
            return _plain(503, "the database is away, and nothing was stored")
        return _plain(200, "stored")


class _Malformed(Exception):
    pass


def _parsed(body: bytes) -> Notification:
    try:
        return Notification.model_validate_json(body)
    except ValidationError as error:
        problem = error.errors()[0]
        raise _Malformed(f"{'.'.join(map(str, problem['loc'])) or 'the body'}: {problem['msg']}") from None


def _plain(status: int, text: str, headers: dict[str, str] | None = None) -> WebResponse:
    return WebResponse(status, text.encode(), {"content-type": "text/plain; charset=utf-8", **(headers or {})})

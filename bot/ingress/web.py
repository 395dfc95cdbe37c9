"""The web application: health checks, metrics, the API, and the webhooks of chat platforms and Alertmanager."""

import asyncio
import hmac
from collections.abc import Awaitable, Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from fastapi import FastAPI, Request, Response
from fastapi.responses import JSONResponse, PlainTextResponse
from pydantic import ValidationError
from starlette.requests import ClientDisconnect
from starlette.routing import Router

from bot.incidents import alerts
from bot.incidents.alerts import Notification
from bot.ingress.waiting import watching
from bot.model.api import ROOT
from bot.model.chat import Chat, WebRequest, WebResponse
from bot.model.errors import StoreUnavailable
from bot.requests.request import RequestContext
from bot.store.changes import Changes, topic

MAX_BODY_BYTES = 1024 * 1024
THREADS_PER_HOOK = 40
ALERTS_MOUNT = "/hooks/alertmanager"


@dataclass(frozen=True)
class AlertHook:
    """Alertmanager's webhook: verify, parse, store, and only then acknowledge."""

    app: RequestContext

    def handle(self, request: WebRequest) -> WebResponse:
        if (settings := self.app.site.alerts) is None:
            return _plain(404, "alerts are not configured")
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        matches = hmac.compare_digest(token.strip().encode(), settings.token.get_secret_value().encode())
        if scheme.lower() != "bearer" or not matches:
            return _plain(401, "the bearer token is missing or wrong", {"www-authenticate": "Bearer"})
        try:
            notification = Notification.model_validate_json(request.body)
        except ValidationError as error:
            problem = error.errors()[0]
            return _plain(400, f"{'.'.join(map(str, problem['loc'])) or 'the body'}: {problem['msg']}")
        try:
            alerts.receive(self.app, notification)
        except StoreUnavailable:
            return _plain(503, "the database is away, and nothing was stored")
        return _plain(200, "stored")


def web_app(
    chats: Iterable[Chat],
    readiness: Callable[[], dict[str, bool]],
    figures: Callable[[], bytes],
    alert_hook: AlertHook | None = None,
    api: FastAPI | None = None,
    changes: Changes | None = None,
) -> Router:
    """A bare router, since FastAPI's middleware would be a tenth of the time to an acknowledgement."""

    async def alive(request: Request) -> Response:
        return PlainTextResponse("ok")

    def ready(request: Request) -> Response:
        parts = readiness()
        return JSONResponse(parts, 200 if all(parts.values()) else 503)

    def metrics(request: Request) -> Response:
        try:
            return Response(figures(), media_type="text/plain; version=0.0.4")
        except StoreUnavailable:
            return PlainTextResponse("the database is away", 503)

    web = Router(redirect_slashes=False)
    for chat in chats:
        for path in (chat.mount, f"{chat.mount}/{{rest:path}}") if chat.mount else ():
            web.add_route(path, _hand_over_to(chat.handle, chat.mount or "", changes), methods=["GET", "POST"])
    if alert_hook:
        web.add_route(ALERTS_MOUNT, _hand_over_to(alert_hook.handle, ALERTS_MOUNT), methods=["POST"])
    if api:
        web.mount(ROOT, api)
    web.add_route("/healthz", alive)
    web.add_route("/readyz", ready)
    web.add_route("/metrics", metrics)
    return web


def _hand_over_to(
    handle: Callable[[WebRequest], WebResponse], mount: str, changes: Changes | None = None
) -> Callable[[Request], Awaitable[Response]]:
    threads = ThreadPoolExecutor(THREADS_PER_HOOK)

    def handled(request: WebRequest) -> Awaitable[WebResponse]:
        return asyncio.get_running_loop().run_in_executor(threads, handle, request)

    async def endpoint(request: Request) -> Response:
        try:
            body = await _bounded_body(request)
        except ClientDisconnect:
            return PlainTextResponse("the body was cut short", 400)
        if body is None:
            return PlainTextResponse("the body is over 1 MB", 413)
        neutral = WebRequest(
            method=request.method,
            path=request.scope["path"].removeprefix(mount),
            headers=dict(request.headers),
            body=body,
            query=dict(request.query_params),
            peer=request.client.host if request.client else "",
        )
        answer = await handled(neutral)
        if (awaited := answer.awaits) and changes:
            with watching(changes, topic(awaited.kind, awaited.name)) as change:
                if (answer := await handled(neutral)).awaits:  # nothing came before the watch began
                    await change(awaited.at_most_s)
                    if not await request.is_disconnected():  # or its answer would count as collected
                        answer = await handled(neutral)
        return Response(answer.body, answer.status, answer.headers)

    return endpoint


async def _bounded_body(request: Request) -> bytes | None:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BODY_BYTES:
            return None
    return bytes(body)


def _plain(status: int, text: str, headers: dict[str, str] | None = None) -> WebResponse:
    return WebResponse(status, text.encode(), {"content-type": "text/plain; charset=utf-8", **(headers or {})})

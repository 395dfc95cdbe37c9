"""The web application: health checks, metrics, the API, and the webhooks of chat platforms and Alertmanager."""

from collections.abc import Awaitable, Callable, Iterable

from fastapi import FastAPI, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse, PlainTextResponse
from starlette.requests import ClientDisconnect

from bot.ingress import alertmanager
from bot.ingress.alertmanager import AlertHook
from bot.model.api import ROOT
from bot.model.chat import Chat, WebRequest, WebResponse
from bot.model.errors import StoreUnavailable

MAX_BODY_BYTES = 1024 * 1024


def web_app(
    chats: Iterable[Chat],
    readiness: Callable[[], dict[str, bool]],
    figures: Callable[[], bytes],
    alerts: AlertHook | None = None,
    api: FastAPI | None = None,
) -> FastAPI:
    web = FastAPI(title="Muster", openapi_url=None, redirect_slashes=False)

    @web.get("/healthz")
    async def alive() -> Response:
        return PlainTextResponse("ok")

    @web.get("/readyz")
    def ready() -> Response:
        parts = readiness()
        return JSONResponse(parts, 200 if all(parts.values()) else 503)

    @web.get("/metrics")
    def metrics() -> Response:
        try:
            return Response(figures(), media_type="text/plain; version=0.0.4")
        except StoreUnavailable:
            return PlainTextResponse("the database is away", 503)

    if api:
        web.mount(ROOT, api)
    if alerts:
        web.add_route(alertmanager.MOUNT, _hand_over_to(alerts.handle, alertmanager.MOUNT), methods=["POST"])
    for chat in chats:
        for path in (chat.mount, f"{chat.mount}/{{rest:path}}") if chat.mount else ():
            web.add_route(path, _hand_over_to(chat.handle, chat.mount or ""), methods=["GET", "POST"])
    return web


def _hand_over_to(handle: Callable[[WebRequest], WebResponse], mount: str) -> Callable[[Request], Awaitable[Response]]:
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
        answer = await run_in_threadpool(handle, neutral)
        return Response(answer.body, answer.status, answer.headers)

    return endpoint


async def _bounded_body(request: Request) -> bytes | None:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BODY_BYTES:
            return None
    return bytes(body)

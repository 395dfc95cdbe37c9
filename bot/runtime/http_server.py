"""The HTTP server: uvicorn, on uvloop and httptools."""

import socket

import uvicorn
from starlette.types import ASGIApp
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from bot.store.changes import Changes

MAX_HEAD_BYTES = 64 * 1024


class HttpServer(uvicorn.Server):
    def __init__(self, web: ASGIApp, changes: Changes) -> None:
        settings = uvicorn.Config(
            web,
            loop="uvloop",
            http=_BoundedHeaders,
            ws="none",
            log_config=None,
            access_log=False,
            proxy_headers=False,  # so the peer that the console checks is the real one
            timeout_graceful_shutdown=3,
        )
        super().__init__(settings)
        self._changes = changes

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._changes.tell()  # so that no request goes on waiting
        await super().shutdown(sockets)


class _BoundedHeaders(HttpToolsProtocol):
    """Refuses headers that go on and on, which httptools would keep in memory without limit."""

    _unfinished_bytes = 0

    def data_received(self, data: bytes) -> None:
        self._unfinished_bytes += len(data)
        super().data_received(data)
        if self._unfinished_bytes > MAX_HEAD_BYTES:
            self.send_400_response("The headers are too long.")

    def on_headers_complete(self) -> None:
        self._unfinished_bytes = 0
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._unfinished_bytes = 0
        super().on_body(body)

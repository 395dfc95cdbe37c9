"""The `Streams` port on asyncio: each watch is one connection, and none has a thread."""

import asyncio
import resource
import socket
import time
from collections.abc import AsyncGenerator, Callable, Coroutine, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing, suppress
from typing import Any, TypeVar
from weakref import WeakSet

import httpx

from adapters.kubernetes.connection import READ_TIMEOUT_S, Connection, Session, target_of
from adapters.kubernetes.replies import Reply, refusal
from bot.model.errors import ClusterError

LISTS_AT_ONCE = 2
OPEN_FILES = (10_240, 65_536)  # the first is the most that macOS allows
# The kernel finds a connection that died in silence within 16 s, and keeps a NAT from forgetting a quiet one.
KEEP_ALIVE = [
    (socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1),
    *(
        (socket.IPPROTO_TCP, getattr(socket, option), value)
        for option, value in {"TCP_KEEPIDLE": 10, "TCP_KEEPALIVE": 10, "TCP_KEEPINTVL": 2, "TCP_KEEPCNT": 3}.items()
        if hasattr(socket, option)
    ),
]

T = TypeVar("T")


def _raise_file_limit() -> int:
    """Raise the soft limit on open files as far as is allowed, and return it."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    for wanted in (min(each, hard) if hard > 0 else each for each in OPEN_FILES):
        if 0 <= soft < wanted:
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
                soft = wanted
    return soft if soft > 0 else max(OPEN_FILES)


class HttpStreams:
    now = staticmethod(time.time)
    _of_all_clusters = WeakSet[httpx.AsyncHTTPTransport]()

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._lists, self._urgent = ThreadPoolExecutor(LISTS_AT_ONCE), ThreadPoolExecutor(1)
        # One for each path: a pool searches all of its connections at every request.
        self._transports: dict[str, tuple[Session, httpx.AsyncHTTPTransport]] = {}
        self._most_open = _raise_file_limit() // 2  # the rest is for the database, the cards and the undos

    async def aclose(self) -> None:
        for pool in (self._lists, self._urgent):
            pool.shutdown(wait=False, cancel_futures=True)
        for _, transport in self._transports.values():
            self._of_all_clusters.discard(transport)
            await transport.aclose()

    async def sleep(self, seconds: float) -> None:
        await asyncio.sleep(seconds)

    async def call(self, blocking: Callable[[], T], *, urgent: bool = False) -> T:
        return await asyncio.wrap_future((self._urgent if urgent else self._lists).submit(blocking))

    async def together(self, coroutines: Iterable[Coroutine[Any, Any, None]]) -> None:
        async with asyncio.TaskGroup() as group:
            for coroutine in coroutines:
                group.create_task(coroutine)

    async def lines(self, path: str, query: Mapping[str, object], limit_s: float) -> AsyncGenerator[bytes, None]:
        session = await self.call(self._connection.session, urgent=True)
        timeouts = httpx.Timeout(READ_TIMEOUT_S, read=None).as_dict()
        request = session.stream_request(target_of(path, query), timeouts)
        try:
            async with asyncio.timeout(limit_s):
                transport = await self._transport(path, session)
                async with aclosing(await transport.handle_async_request(request)) as response:
                    if response.status_code == 401:
                        session.expires_at = 0
                    if response.status_code != 200:
                        reply = Reply(response.status_code, await response.aread(), response.headers)
                        await transport.aclose()  # or Roles without `watch` would leave hundreds of connections idle
                        raise refusal(reply, {})
                    yield (rest := b"")
                    async for chunk in response.aiter_bytes():
                        *whole, rest = (rest + chunk).split(b"\n")
                        for line in whole:
                            yield line
        except (httpx.HTTPError, OSError) as error:
            raise ClusterError(f"the watch broke ({type(error).__name__})") from error

    async def _transport(self, path: str, session: Session) -> httpx.AsyncHTTPTransport:
        """The path's connection, which is opened anew when the credentials have changed."""
        opened_with, transport = self._transports.get(path, (None, None))
        if transport and opened_with is session:
            return transport
        if transport:
            with suppress(httpx.HTTPError, OSError):
                await transport.aclose()
            self._of_all_clusters.discard(transport)
        elif len(self._of_all_clusters) >= self._most_open:
            raise ClusterError("the limit on open files is too low; raise `ulimit -Hn`", permanent=True)
        transport = httpx.AsyncHTTPTransport(session.tls, proxy=session.proxy_url, socket_options=KEEP_ALIVE)
        self._transports[path] = session, transport
        self._of_all_clusters.add(transport)
        return transport

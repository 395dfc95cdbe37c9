"""Opens and reads a platform's WebSocket. The core connects again, with back-off, whenever a `Link` ends."""

import logging
from collections.abc import Callable, Iterator
from concurrent.futures import Future, InvalidStateError, wait
from contextlib import suppress
from threading import Event, Thread
from urllib.parse import urlsplit

from pydantic import HttpUrl
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect
from websockets.sync.connection import Connection as WebSocket

# For the libraries, which at DEBUG would log a socket's ticket and all that people wrote.
wire_log = logging.getLogger("adapters.chat.wire")
wire_log.setLevel(logging.WARNING)

CLOSE_TIMEOUT_S = 0.4
POLL_S = 0.1

Retire = Callable[[Exception | None], None]
"""Says that the platform will soon close this socket, and with which error, if that is a failure."""


def open_socket(url: str, ping_every_s: float | None, open_timeout_s: float = 5) -> WebSocket:
    """Connect. The socket closes if a ping is still unanswered when the next is due."""
    return connect(
        url,
        open_timeout=open_timeout_s,
        close_timeout=CLOSE_TIMEOUT_S,
        ping_interval=ping_every_s,
        ping_timeout=ping_every_s,
        logger=wire_log,
    )


def is_vendor_address(url: str, vendor_domains: tuple[str, ...], api_url: HttpUrl) -> bool:
    """Whether a socket's address is under the vendor's domains or on the configured host, and no less secure."""
    address = urlsplit(url)
    host, secure = address.hostname or "", address.scheme == "wss"
    if host == api_url.host and api_url.scheme == "http":
        return True
    return secure and (host == api_url.host or host.endswith(vendor_domains))


def read_frames(socket: WebSocket, stopping: Event) -> Iterator[bytes | None]:
    """Yield each frame until `stopping`, and None for each `POLL_S` without one, so that the caller can keep time."""
    while not stopping.is_set():
        try:
            yield socket.recv(POLL_S, decode=False)
        except TimeoutError:
            yield None


def acknowledge(socket: WebSocket, text: str) -> None:
    with suppress(ConnectionClosed):  # frames that came before the close are still to be stored
        socket.send(text)


def serve_until_retired(name: str, serve: Callable[[Retire], None], stopping: Event) -> None:
    """Run `serve` in a thread, and return or raise when it ends or retires its socket.

    A retired socket is still read until the platform closes it, so nothing is lost while the next one connects.
    """
    outcome: Future[Exception | None] = Future()

    def retire(error: Exception | None) -> None:
        with suppress(InvalidStateError):  # only the first call counts
            outcome.set_result(error)

    def run() -> None:
        try:
            serve(retire)
        except Exception as error:  # noqa: BLE001 - raised again in the caller's thread
            retire(error)
        retire(None)

    thread = Thread(target=run, name=name, daemon=True)
    thread.start()
    while not wait([outcome], POLL_S).done:
        if stopping.is_set():
            thread.join(POLL_S + CLOSE_TIMEOUT_S)
            return
    if error := outcome.result():
        raise error

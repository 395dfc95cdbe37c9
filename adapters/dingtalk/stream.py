"""The `Link` port: a Stream connection, and its successor whenever DingTalk says that it will close."""

import logging
from collections.abc import Callable
from contextlib import suppress
from threading import Event, Thread
from urllib.parse import urlencode, urlsplit

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect
from websockets.sync.connection import Connection

from adapters.dingtalk.api import Api
from adapters.dingtalk.frames import CLICKS, MESSAGES, Frames
from adapters.dingtalk.payloads import Gateway
from adapters.dingtalk.settings import DingTalkSettings
from bot.model.errors import DeliveryError

OPEN_TIMEOUT_S = 5
CLOSE_TIMEOUT_S = 0.5
PING_EVERY_S = 15.0
PONG_WITHIN_S = 15.0
POLL_S = 0.05

# At DEBUG the library would log the ticket and every frame.
wire_log = logging.getLogger(f"{__name__}.wire")
wire_log.setLevel(logging.WARNING)


class Stream:
    def __init__(self, settings: DingTalkSettings, api: Api, frames: Frames) -> None:
        self._settings, self._api, self._frames = settings, api, frames

    def __call__(self, on_ready: Callable[[], None], stopping: Event) -> None:
        reader = self._follow(on_ready, stopping)
        # The old reader goes on until DingTalk closes its socket, so nothing is lost in between.
        while reader.closing and not stopping.is_set():
            reader = self._follow(lambda: None, stopping)
        reader.join(CLOSE_TIMEOUT_S)
        if reader.failure and not stopping.is_set():
            raise ConnectionError(reader.failure)

    def _follow(self, on_ready: Callable[[], None], stopping: Event) -> "_Reader":
        """Start a connection, and wait until it has ended or is about to."""
        reader = _Reader(self._connect, self._frames, on_ready, stopping)
        reader.start()
        while reader.is_alive() and not reader.closing and not stopping.is_set():
            reader.join(POLL_S)
        return reader

    def _connect(self) -> Connection:
        request = {
            "clientId": self._settings.client_id,
            "clientSecret": self._settings.client_secret.get_secret_value(),
            "subscriptions": [{"type": "CALLBACK", "topic": topic} for topic in (MESSAGES, CLICKS)],
            "ua": "muster",
        }
        gateway = Gateway.model_validate(self._api.call_without_token("/v1.0/gateway/connections/open", request))
        if not is_own_endpoint(gateway.endpoint, self._settings):
            raise DeliveryError("the gateway named an endpoint that is not DingTalk's")
        return connect(
            f"{gateway.endpoint}?{urlencode({'ticket': gateway.ticket})}",
            open_timeout=OPEN_TIMEOUT_S,
            close_timeout=CLOSE_TIMEOUT_S,
            ping_interval=PING_EVERY_S,
            ping_timeout=PONG_WITHIN_S,
            logger=wire_log,
        )


def is_own_endpoint(endpoint: str, settings: DingTalkSettings) -> bool:
    address = urlsplit(endpoint)
    host = address.hostname or ""
    if host == settings.api_url.host and settings.api_url.scheme == "http":
        return True
    return address.scheme == "wss" and (host.endswith(".dingtalk.com") or host == settings.api_url.host)


class _Reader(Thread):
    """One connection, from its ticket to its end."""

    def __init__(
        self, dial: Callable[[], Connection], frames: Frames, on_ready: Callable[[], None], stopping: Event
    ) -> None:
        super().__init__(name="dingtalk-stream", daemon=True)
        self._dial, self._frames, self._on_ready, self._stopping = dial, frames, on_ready, stopping
        self.closing = False
        self.failure = ""

    def run(self) -> None:
        try:
            with self._dial() as socket:
                self._on_ready()
                while not self._stopping.is_set():
                    self._read(socket)
        except (DeliveryError, ConnectionClosed) as error:
            self.failure = str(error)
        except Exception as error:  # noqa: BLE001 - reported by the link, without a text that may hold the ticket
            self.failure = f"the Stream connection failed ({type(error).__name__})"

    def _read(self, socket: Connection) -> None:
        try:
            raw = socket.recv(POLL_S)
        except TimeoutError:
            return
        outcome = self._frames.take(raw)
        self.closing |= outcome.closing
        if outcome.ack:
            with suppress(ConnectionClosed):  # frames that came before the close are still to be read
                socket.send(outcome.ack)

"""Slack over a WebSocket: let the Bolt app answer each envelope, and acknowledge it only then.

The SDK's own client is not used. It reconnects by itself, and closes a socket with envelopes still on their way.
"""

import json
import logging
import math
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from threading import Event, Thread

from pydantic import ValidationError
from slack_bolt import App
from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException
from websockets.sync.client import connect
from websockets.sync.connection import Connection

from adapters.slack.listeners import dispatch
from adapters.slack.payloads import Frame
from adapters.slack.web_api import wire_log
from bot.model.base import Json
from bot.model.errors import DeliveryError
from bot.model.ports import Clock

log = logging.getLogger(__name__)

CONNECT_TIMEOUT_S = HELLO_WITHIN_S = 10.0
PING_EVERY_S = PONG_WITHIN_S = 10.0
CLOSE_TIMEOUT_S = 0.3
POLL_S = 0.1
DRAIN_S = 60  # Slack closes a socket about 10 s after its warning
MAX_CONNECTIONS, WARN_FROM_CONNECTIONS = 10, 8


class SocketMode:
    def __init__(self, app: App, new_address: Callable[[], str], now: Clock) -> None:
        self._app, self._new_address, self._now = app, new_address, now

    def __call__(self, on_ready: Callable[[], None], stopping: Event) -> None:
        """Return as soon as Slack asks for a new socket. The old one is still served while the core connects again."""
        session = Session(self._app, self._now, on_ready, stopping)
        thread = Thread(target=session.run, args=[self._new_address], name="slack-socket", daemon=True)
        thread.start()
        while not wait([session.outcome], POLL_S).done:
            if stopping.is_set():
                thread.join(POLL_S + CLOSE_TIMEOUT_S)
                return
        try:
            session.outcome.result()
        except DeliveryError as error:
            stopping.wait(error.retry_after or 0)
            raise


class Session:
    """One socket, from its opening to its end."""

    def __init__(self, app: App, now: Clock, on_ready: Callable[[], None], stopping: Event) -> None:
        self._app, self._now, self._on_ready, self._stopping = app, now, on_ready, stopping
        self._close_at = math.inf
        self.outcome: Future[None] = Future()
        """Set once another socket is needed."""

    def run(self, new_address: Callable[[], str]) -> None:
        try:
            with _connect(new_address()) as socket:
                self._serve(socket)
        except Exception as error:  # noqa: BLE001 - raised again in the core's thread
            self._finish(error)
        else:
            self._finish()

    def _finish(self, error: Exception | None = None) -> None:
        if self.outcome.done():
            return
        if error:
            self.outcome.set_exception(error)
        else:
            self.outcome.set_result(None)

    def _serve(self, socket: Connection) -> None:
        try:
            self._take(socket.recv(HELLO_WITHIN_S), socket)
        except TimeoutError:
            raise ConnectionError("Slack opened the socket and sent no hello") from None
        while not self._stopping.is_set():
            try:
                self._take(socket.recv(POLL_S), socket)
            except TimeoutError:
                if self._now() >= self._close_at:
                    return

    def _take(self, raw: str | bytes, socket: Connection) -> None:
        try:
            frame = Frame.model_validate_json(raw)
        except ValidationError:
            log.warning("A malformed frame from Slack was skipped")
            return
        if frame.type == "hello":
            _warn_if_crowded(frame.num_connections)
            self._on_ready()
        elif frame.type == "disconnect":
            self._retire(frame.reason)
        elif frame.envelope_id and (acknowledgement := self._answer(frame)):
            with suppress(ConnectionClosed):  # envelopes that came before the close are still to be stored
                socket.send(json.dumps(acknowledgement))

    def _retire(self, reason: str) -> None:
        self._close_at = min(self._close_at, self._now() + DRAIN_S)
        disabled = reason == "link_disabled"
        self._finish(ConnectionError("Socket Mode is turned off on the Slack app's page") if disabled else None)

    def _answer(self, envelope: Frame) -> Json | None:
        answer = dispatch(self._app, envelope.payload)
        if answer.status == 400:
            log.warning("A malformed envelope from Slack was skipped")
        if answer.status != 200:
            return None
        reply = {"payload": json.loads(answer.body)} if answer.body and envelope.accepts_response_payload else {}
        return {"envelope_id": envelope.envelope_id, **reply}


def _connect(address: str) -> Connection:
    try:
        return connect(
            address,
            open_timeout=CONNECT_TIMEOUT_S,
            ping_interval=PING_EVERY_S,
            ping_timeout=PONG_WITHIN_S,
            close_timeout=CLOSE_TIMEOUT_S,
            logger=wire_log,
        )
    except (OSError, InvalidStatus) as error:
        raise ConnectionError(f"Slack's socket did not open: {error}") from None
    except (WebSocketException, ValueError) as error:  # these may quote the address, or a proxy's password
        raise ConnectionError(f"Slack's socket did not open: {type(error).__name__}") from None


def _warn_if_crowded(connections: int) -> None:
    if connections >= WARN_FROM_CONNECTIONS:
        log.warning(
            "The Slack app has %d of its %d sockets open, and a tap that goes to a dead one is lost. "
            "Stop whatever else uses its app_token, or run fewer replicas",
            connections,
            MAX_CONNECTIONS,
        )

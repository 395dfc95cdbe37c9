"""Slack over a WebSocket: acknowledges each envelope once it is stored.

The SDK's own client is not used. It reconnects by itself, and closes a socket with envelopes still on their way.
"""

import json
import logging
import math
from collections.abc import Callable
from functools import partial
from itertools import chain
from threading import Event

from pydantic import ValidationError
from websockets.exceptions import InvalidStatus, WebSocketException
from websockets.sync.connection import Connection as WebSocket

from adapters.chat.sockets import Retire, acknowledge, open_socket, read_frames, serve_until_retired
from adapters.slack.inbound import Dispatch
from adapters.slack.payloads import Frame
from bot.model.base import Json
from bot.model.errors import DeliveryError
from bot.model.ports import Clock

log = logging.getLogger(__name__)

CONNECT_TIMEOUT_S = HELLO_WITHIN_S = 10.0
PING_EVERY_S = 10.0
DRAIN_S = 60  # Slack closes a socket about 10 s after its warning
MAX_CONNECTIONS, WARN_FROM_CONNECTIONS = 10, 8


class SocketMode:
    """The `Link` port."""

    def __init__(self, dispatch: Dispatch, new_address: Callable[[], str], now: Clock) -> None:
        self._dispatch, self._new_address, self._now = dispatch, new_address, now

    def __call__(self, on_ready: Callable[[], None], stopping: Event) -> None:
        """Return as soon as Slack asks for a new socket. The old one is still served while the core connects again."""
        try:
            serve_until_retired("slack-socket", partial(self._serve, on_ready, stopping), stopping)
        except DeliveryError as error:
            stopping.wait(error.retry_after or 0)
            raise

    def _serve(self, on_ready: Callable[[], None], stopping: Event, retire: Retire) -> None:
        close_at = math.inf
        with _connect(self._new_address()) as socket:
            for raw in chain([_first_frame(socket)], read_frames(socket, stopping)):
                if raw is None and self._now() >= close_at:
                    return
                if raw is None or (frame := _parse(raw)) is None:
                    continue
                if frame.type == "hello":
                    _warn_if_crowded(frame.num_connections)
                    on_ready()
                elif frame.type == "disconnect":
                    close_at = min(close_at, self._now() + DRAIN_S)
                    disabled = frame.reason == "link_disabled"
                    retire(ConnectionError("Socket Mode is turned off on the Slack app's page") if disabled else None)
                elif frame.envelope_id and (answer := self._answer(frame)):
                    acknowledge(socket, json.dumps(answer))

    def _answer(self, envelope: Frame) -> Json | None:
        answer = self._dispatch(envelope.payload)
        if answer.status == 400:
            log.warning("A malformed envelope from Slack was skipped")
        if answer.status != 200:
            return None
        reply = {"payload": json.loads(answer.body)} if answer.body and envelope.accepts_response_payload else {}
        return {"envelope_id": envelope.envelope_id, **reply}


def _connect(address: str) -> WebSocket:
    try:
        return open_socket(address, PING_EVERY_S, CONNECT_TIMEOUT_S)
    except (OSError, InvalidStatus) as error:
        raise ConnectionError(f"Slack's socket did not open: {error}") from None
    except (WebSocketException, ValueError) as error:  # these may quote the address, or a proxy's password
        raise ConnectionError(f"Slack's socket did not open: {type(error).__name__}") from None


def _first_frame(socket: WebSocket) -> bytes:
    try:
        return socket.recv(HELLO_WITHIN_S, decode=False)
    except TimeoutError:
        raise ConnectionError("Slack opened the socket and sent no hello") from None


def _parse(raw: bytes) -> Frame | None:
    try:
        return Frame.model_validate_json(raw)
    except ValidationError:
        log.warning("A malformed frame from Slack was skipped")
        return None


def _warn_if_crowded(connections: int) -> None:
    if connections >= WARN_FROM_CONNECTIONS:
        log.warning(
            "The Slack app has %d of its %d sockets open, and a tap that goes to a dead one is lost. "
            "Stop whatever else uses its app_token, or run fewer replicas",
            connections,
            MAX_CONNECTIONS,
        )

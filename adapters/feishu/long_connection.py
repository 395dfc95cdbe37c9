"""Feishu over a WebSocket that Muster opens, so that it needs no public address."""

import base64
import json
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from threading import Event
from urllib.parse import parse_qs, urlsplit

from pydantic import BaseModel, Field, HttpUrl
from websockets.exceptions import WebSocketException
from websockets.sync.client import connect
from websockets.sync.connection import Connection

from adapters.feishu.inbound import Inbound
from adapters.feishu.open_api import OpenApi
from adapters.feishu.own_id import OwnIdUnknown
from adapters.feishu.parts import Parts
from adapters.feishu.payloads import Envelope
from adapters.feishu.wire import CONTROL_FRAME, Frame, Wire
from bot.model.base import Json
from bot.model.errors import StoreUnavailable

log = logging.getLogger(__name__)

# At the debug level, the library would log the address with its ticket, and every frame.
library_log = log.getChild("websockets")
library_log.setLevel(logging.WARNING)

VENDOR_DOMAINS = (".feishu.cn", ".larksuite.com")
OPEN_TIMEOUT_S = 5
CLOSE_TIMEOUT_S = 0.5
TICK_S = 0.2
DEFAULT_PING_INTERVAL_S = 120
SILENT_AFTER_PINGS = 2.5


class Pong(BaseModel):
    ping_interval_s: float = Field(0, validation_alias="PingInterval", ge=0)


class LongConnection:
    """The `Link` port."""

    def __init__(self, api_url: HttpUrl, api: OpenApi, wire: Wire, inbound: Inbound) -> None:
        self._api_url, self._api, self._wire, self._inbound = api_url, api, wire, inbound

    def __call__(self, on_ready: Callable[[], None], stopping: Event) -> None:
        endpoint = self._api.endpoint()
        url = endpoint.url.get_secret_value()
        service = service_at(url, self._api_url)
        try:
            with connect(url, open_timeout=OPEN_TIMEOUT_S, close_timeout=CLOSE_TIMEOUT_S, logger=library_log) as socket:
                on_ready()
                Listener(socket, self._wire, self._inbound, endpoint.ping_interval_s).listen(service, stopping)
        except (WebSocketException, OSError, ValueError) as error:  # their texts can quote the address
            raise ConnectionError(f"the long connection failed ({type(error).__name__})") from None


def service_at(url: str, api_url: HttpUrl) -> int:
    """The service that pings have to name. Raise `ConnectionError` unless the address is Feishu's own."""
    with suppress(ValueError, KeyError):
        address = urlsplit(url)
        host, secure = address.hostname or "", address.scheme == "wss"
        if (secure and host.endswith(VENDOR_DOMAINS)) or (
            host == api_url.host and (secure or api_url.scheme == "http")
        ):
            return int(parse_qs(address.query)["service_id"][0])
    raise ConnectionError("the address given for the long connection is malformed, or is not Feishu's own")


class Listener:
    """Reads one connection until it ends."""

    def __init__(self, socket: Connection, wire: Wire, inbound: Inbound, ping_interval_s: float) -> None:
        self._socket, self._wire, self._inbound = socket, wire, inbound
        self._ping_interval_s = ping_interval_s or DEFAULT_PING_INTERVAL_S
        self._parts = Parts()

    def listen(self, service: int, stopping: Event) -> None:
        # Silence is measured on the monotonic clock, so that setting the time does not look like it.
        heard_at, pinged_at = time.monotonic(), float("-inf")
        while not stopping.is_set():
            if time.monotonic() >= pinged_at + self._ping_interval_s:
                self._socket.send(self._wire.encode(Frame(service, CONTROL_FRAME, {"type": "ping"})))
                pinged_at = time.monotonic()
            if (data := self._next()) is not None:
                self._take(data)
                heard_at = time.monotonic()
            elif time.monotonic() > heard_at + SILENT_AFTER_PINGS * self._ping_interval_s:
                log.warning("feishu: the long connection has fallen silent")
                return

    def _next(self) -> bytes | None:
        try:
            return self._socket.recv(TICK_S, decode=False)
        except TimeoutError:
            return None

    def _take(self, data: bytes) -> None:
        try:
            frame = self._wire.decode(data)
            kind = frame.headers.get("type")
            if kind == "pong" and frame.payload:
                self._ping_interval_s = Pong.model_validate_json(frame.payload).ping_interval_s or self._ping_interval_s
            elif kind in ("event", "card") and (payload := self._parts.join(frame)) is not None:
                self._acknowledge(frame, Envelope.model_validate_json(payload))
        except ValueError:
            log.warning("feishu: a malformed frame of %d bytes is skipped", len(data))

    def _acknowledge(self, frame: Frame, envelope: Envelope) -> None:
        began = time.monotonic()
        payload = json.dumps(self._outcome(envelope)).encode()
        headers = {**frame.headers, "biz_rt": str(round((time.monotonic() - began) * 1000))}
        self._socket.send(self._wire.encode(replace(frame, headers=headers, payload=payload)))

    def _outcome(self, envelope: Envelope) -> Json:
        try:
            reply = self._inbound.take(envelope)
        except (StoreUnavailable, OwnIdUnknown) as error:
            log.warning("feishu: an event is left for Feishu to send again: %s", error)
            return {"code": 500}
        return {"code": 200, "data": base64.b64encode(json.dumps(reply).encode()).decode()} if reply else {"code": 200}

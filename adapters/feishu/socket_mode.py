"""Feishu over a WebSocket, which it calls the long connection. Muster opens it, and so needs no public address."""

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
from websockets.sync.connection import Connection as WebSocket

from adapters.chat.sockets import is_vendor_address, open_socket, read_frames
from adapters.feishu.api import Api
from adapters.feishu.inbound import Inbound, OwnIdUnknown
from adapters.feishu.payloads import CONTROL_FRAME, Envelope, Frame, Wire
from bot.model.base import Json
from bot.model.errors import StoreUnavailable

log = logging.getLogger(__name__)


VENDOR_DOMAINS = (".feishu.cn", ".larksuite.com")
TRANSPORT_PING_EVERY_S = 20
DEFAULT_PING_INTERVAL_S = 120
SILENT_AFTER_PINGS = 2.5
MAX_PARTS = 64
MAX_UNFINISHED = 16


class Pong(BaseModel):
    ping_interval_s: float = Field(0, validation_alias="PingInterval", ge=0)


class SocketMode:
    """The `Link` port."""

    def __init__(self, api_url: HttpUrl, api: Api, wire: Wire, inbound: Inbound) -> None:
        self._api_url, self._api, self._wire, self._inbound = api_url, api, wire, inbound

    def __call__(self, on_ready: Callable[[], None], stopping: Event) -> None:
        endpoint = self._api.endpoint()
        url = endpoint.url.get_secret_value()
        service = service_at(url, self._api_url)
        try:
            with open_socket(url, TRANSPORT_PING_EVERY_S) as socket:
                on_ready()
                Listener(socket, self._wire, self._inbound, endpoint.ping_interval_s).listen(service, stopping)
        except (WebSocketException, OSError, ValueError) as error:  # their texts can quote the address
            raise ConnectionError(f"the long connection failed ({type(error).__name__})") from None


def service_at(url: str, api_url: HttpUrl) -> int:
    """The service that pings have to name. Raise `ConnectionError` unless the address is Feishu's own."""
    with suppress(ValueError, KeyError):
        if is_vendor_address(url, VENDOR_DOMAINS, api_url):
            return int(parse_qs(urlsplit(url).query)["service_id"][0])
    raise ConnectionError("the address given for the long connection is malformed, or is not Feishu's own")


class Listener:
    """Reads one connection until it ends."""

    def __init__(self, socket: WebSocket, wire: Wire, inbound: Inbound, ping_interval_s: float) -> None:
        self._socket, self._wire, self._inbound = socket, wire, inbound
        self._ping_interval_s = ping_interval_s or DEFAULT_PING_INTERVAL_S
        self._parts = Parts()

    def listen(self, service: int, stopping: Event) -> None:
        ping = self._wire.encode(Frame(service, CONTROL_FRAME, {"type": "ping"}))
        self._socket.send(ping)
        # Silence is measured on the monotonic clock, so that setting the time does not look like it.
        heard_at = pinged_at = time.monotonic()
        for data in read_frames(self._socket, stopping):
            if data is not None:
                self._take(data)
                heard_at = time.monotonic()
            elif time.monotonic() > heard_at + SILENT_AFTER_PINGS * self._ping_interval_s:
                log.warning("feishu: the long connection has fallen silent")
                return
            if time.monotonic() >= pinged_at + self._ping_interval_s:
                self._socket.send(ping)
                pinged_at = time.monotonic()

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


class Parts:
    """Joins an event that arrives in several frames."""

    def __init__(self) -> None:
        self._unfinished: dict[tuple[str, int], dict[int, bytes]] = {}

    def join(self, frame: Frame) -> bytes | None:
        """The whole payload, once this frame completes it. Raise `ValueError` if its numbering makes no sense."""
        count, position = int(frame.headers.get("sum", 1)), int(frame.headers.get("seq", 0))
        if not 0 <= position < count <= MAX_PARTS:
            raise ValueError("a part is out of range")
        key = (frame.headers.get("message_id", ""), count)
        parts = self._unfinished.pop(key, {}) | {position: frame.payload}
        if len(parts) == count:
            return b"".join(parts[index] for index in range(count))
        self._unfinished[key] = parts
        if len(self._unfinished) > MAX_UNFINISHED:  # it was never acknowledged, so Feishu sends it again
            del self._unfinished[next(iter(self._unfinished))]
        return None

"""WeCom's WebSocket protocol: subscribe, ping, and match each answer to the frame that it answers."""

import json
import logging
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from queue import Empty, SimpleQueue
from threading import Event

from pydantic import ValidationError
from websockets.exceptions import ConnectionClosed, WebSocketException
from websockets.sync.client import connect
from websockets.sync.connection import Connection as WebSocket

from adapters.wecom.errors import NOT_SUBSCRIBED, raise_for
from adapters.wecom.payloads import Frame
from bot.model.base import Json
from bot.model.errors import DeliveryError

log = logging.getLogger(__name__)
# At DEBUG the library would log each frame, and the first holds the secret.
wire_log = log.getChild("wire")
wire_log.setLevel(logging.INFO)

# These time the network, so they run on the machine's own clock.
CONNECT_WITHIN_S = ANSWER_WITHIN_S = 5.0
PING_EVERY_S = 30.0
SILENT_AFTER_S = 45.0
LOOK_UP_EVERY_S = 0.2
CLOSE_WITHIN_S = 0.5


class Connection:
    """One thread reads it, with `subscribe` and then `listen`. Any may send."""

    def __init__(self, socket: WebSocket, stopping: Event) -> None:
        self._socket, self._stopping = socket, stopping
        self._awaited: dict[str, SimpleQueue[int]] = {}

    def subscribe(self, bot_id: str, secret: str) -> bool:
        """False if it was stopped first."""
        req_id, deadline = new_req_id(), time.monotonic() + ANSWER_WITHIN_S
        self.send("aibot_subscribe", req_id, {"bot_id": bot_id, "secret": secret})
        while not self._stopping.is_set():
            if (frame := self._next_frame()) and frame.headers.req_id == req_id:
                if frame.errcode != 0:
                    raise ConnectionError(f"WeCom refused the subscription ({frame.errcode}); check bot_id and secret")
                return True
            if time.monotonic() > deadline:
                raise ConnectionError("WeCom did not answer the subscription")
        return False

    def listen(self, on_callback: Callable[[Frame], None]) -> None:
        heard_at = pinged_at = time.monotonic()
        while not self._stopping.is_set():
            if frame := self._next_frame():
                self._dispatch(frame, on_callback)
                heard_at = time.monotonic()
            if time.monotonic() > heard_at + SILENT_AFTER_S:
                raise ConnectionError("WeCom fell silent")
            if time.monotonic() > pinged_at + PING_EVERY_S:
                self.send("ping", new_req_id())
                pinged_at = time.monotonic()

    def send(self, cmd: str, req_id: str, body: Json | None = None) -> None:
        frame = {"cmd": cmd, "headers": {"req_id": req_id}} | ({"body": body} if body else {})
        self._socket.send(json.dumps(frame, ensure_ascii=False))

    def call(self, cmd: str, req_id: str, body: Json) -> None:
        """Send, and wait for the answer. Not for the thread that reads."""
        answers: SimpleQueue[int] = SimpleQueue()
        if self._awaited.setdefault(req_id, answers) is not answers:
            raise DeliveryError("Another reply to the same message is on its way", retry_after=1)
        try:
            self.send(cmd, req_id, body)
            errcode = answers.get(timeout=ANSWER_WITHIN_S)
        except (ConnectionClosed, Empty):
            raise DeliveryError("WeCom did not answer on the socket") from None
        finally:
            del self._awaited[req_id]
        raise_for(errcode)

    def _next_frame(self) -> Frame | None:
        try:
            return Frame.model_validate_json(self._socket.recv(LOOK_UP_EVERY_S))
        except TimeoutError:
            return None
        except ValidationError:
            log.warning("wecom: a malformed frame is skipped")
            return None

    def _dispatch(self, frame: Frame, on_callback: Callable[[Frame], None]) -> None:
        if frame.evicts:
            raise ConnectionError("another client has subscribed as this bot")
        if frame.cmd in ("aibot_msg_callback", "aibot_event_callback"):
            on_callback(frame)
        elif frame.errcode is not None and (answers := self._awaited.get(frame.headers.req_id)):
            answers.put(frame.errcode)
        elif frame.errcode:
            log.warning("wecom: a ping or the answer to a tap was refused (%s)", frame.errcode)
        if frame.errcode == NOT_SUBSCRIBED:
            raise ConnectionError("WeCom has dropped the subscription")


def new_req_id() -> str:
    return uuid.uuid4().hex


@contextmanager
def connected(url: str, stopping: Event) -> Iterator[Connection]:
    try:
        with connect(
            url, open_timeout=CONNECT_WITHIN_S, close_timeout=CLOSE_WITHIN_S, ping_interval=None, logger=wire_log
        ) as socket:
            yield Connection(socket, stopping)
    except WebSocketException as error:
        raise ConnectionError(f"the socket failed or was closed ({type(error).__name__})") from None

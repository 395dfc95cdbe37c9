"""WeCom over a WebSocket, which brings callbacks and takes pushes. A group's webhook is the fallback for a push."""

import json
import logging
import threading
import time
import uuid
from collections import defaultdict, deque
from collections.abc import Callable
from functools import partial
from queue import Empty, SimpleQueue
from threading import Event

from pydantic import ValidationError
from websockets.exceptions import ConnectionClosed, WebSocketException
from websockets.sync.connection import Connection as WebSocket

from adapters.chat import words
from adapters.chat.sockets import open_socket, read_frames
from adapters.wecom import cards
from adapters.wecom.api import NOT_SUBSCRIBED, Api, Refused, TooFastOrUnknownChat, raise_for
from adapters.wecom.inbound import Inbound
from adapters.wecom.payloads import Callback, Frame, direct_chat
from adapters.wecom.sending import Receipts
from adapters.wecom.settings import WeComSettings
from bot.model.base import Json
from bot.model.chat import Host, Posted
from bot.model.errors import DeliveryError, StoreUnavailable
from bot.model.message import Conversation
from bot.model.ports import Clock

log = logging.getLogger(__name__)

DIRECT, GROUP = 1, 2
REPLY_WITHIN_S = 24 * 3600
# These time the network, so they run on the machine's own clock.
ANSWER_WITHIN_S = 5.0
PING_EVERY_S = 30.0
SILENT_AFTER_S = 45.0
CALLS_PER_WINDOW_S = {60: 30, 3600: 1000}


class SocketMode:
    def __init__(self, settings: WeComSettings, host: Host) -> None:
        self._settings, self._host = settings, host
        self._inbound = Inbound(settings, host)
        self._api = Api(settings)
        self._receipts = Receipts(host)
        self._limiter = RateLimiter(host.now)
        self._subscribed: Connection | None = None
        self._latest_message: dict[Conversation, tuple[str, float]] = {}

    def link(self, on_ready: Callable[[], None], stopping: Event) -> None:
        """The `Link` port."""
        assert self._settings.secret is not None
        try:
            with open_socket(str(self._settings.socket_url), ping_every_s=None) as socket:
                connection = Connection(socket, stopping)
                if connection.subscribe(self._settings.bot_id, self._settings.secret.get_secret_value()):
                    self._subscribed = connection
                    try:
                        on_ready()
                        connection.listen(partial(self._take, connection))
                    finally:
                        self._subscribed = None
        except WebSocketException as error:
            raise ConnectionError(f"the socket failed or was closed ({type(error).__name__})") from None

    def post(self, posted: Posted) -> None:
        # From here on a private card knows only its reader's own chat, so no fallback can reach the group.
        chat = direct_chat(posted.private_to) if posted.private_to else posted.conversation
        parts, chat_is_known = cards.parts_of(posted), False
        try:
            if parts.text and not self._receipts.has_text(posted):
                self._send(chat, cards.markdown_message(cards.draw_markdown(parts.text)))
                chat_is_known = True
                if parts.buttons:
                    self._receipts.note_text(posted)
            if parts.buttons:
                self._send(chat, parts.buttons)
        except DeliveryError as error:
            may_be_unknown = isinstance(error, TooFastOrUnknownChat) and not chat_is_known
            is_rate_limit = error.retry_after is not None and not may_be_unknown
            if is_rate_limit or not self._api.has_webhook(chat):
                raise
            log.info("wecom: using the group's webhook: %s", error)
            self._api.post_card_to_group(chat, self._receipts.unsent(posted))

    def _send(self, chat: Conversation, body: Json) -> None:
        if (connection := self._subscribed) is None:
            raise DeliveryError("WeCom's socket is not connected")
        self._limiter.admit(chat.channel)
        address = {"chatid": chat.channel, "chat_type": DIRECT if chat.direct else GROUP}
        try:
            connection.call("aibot_send_msg", new_req_id(), address | body)
        except (Refused, TooFastOrUnknownChat):
            req_id, heard_at = self._latest_message.get(chat, ("", 0))
            if not req_id or self._host.now() > heard_at + REPLY_WITHIN_S:
                raise
            connection.call("aibot_respond_msg", req_id, body)

    def _take(self, connection: "Connection", frame: Frame) -> None:
        try:
            callback = Callback.model_validate(frame.body)
        except ValidationError:
            log.warning("wecom: a malformed callback is skipped")
            return
        if not self._inbound.is_ours(callback):
            return
        if replacement := self._inbound.answer_tap(callback):
            self._limiter.count(callback.conversation.channel)
            connection.send("aibot_respond_update_msg", frame.headers.req_id, replacement)
        elif message := self._inbound.message(callback, self._host.now()):
            self._latest_message[message.conversation] = frame.headers.req_id, message.sent_at
            try:
                self._host.receive(message)
            except StoreUnavailable:
                # There is no acknowledgement to withhold: WeCom will not send it again.
                log.warning("wecom: a message was not stored, since the database is unavailable")
                self._limiter.count(message.conversation.channel)
                connection.send("aibot_respond_msg", frame.headers.req_id, cards.markdown_message(words.MESSAGE_LOST))


class Connection:
    """WeCom's protocol on one socket. One thread reads it, with `subscribe` and then `listen`. Any may send."""

    def __init__(self, socket: WebSocket, stopping: Event) -> None:
        self._socket, self._frames = socket, map(_parse, read_frames(socket, stopping))
        self._awaited: dict[str, SimpleQueue[int]] = {}

    def subscribe(self, bot_id: str, secret: str) -> bool:
        """Log in as the bot. False if it was stopped first."""
        req_id, deadline = new_req_id(), time.monotonic() + ANSWER_WITHIN_S
        self.send("aibot_subscribe", req_id, {"bot_id": bot_id, "secret": secret})
        for frame in self._frames:
            if frame and frame.headers.req_id == req_id:
                if frame.errcode != 0:
                    raise ConnectionError(f"WeCom refused the subscription ({frame.errcode}); check bot_id and secret")
                return True
            if time.monotonic() > deadline:
                raise ConnectionError("WeCom did not answer the subscription")
        return False

    def listen(self, on_callback: Callable[[Frame], None]) -> None:
        heard_at = pinged_at = time.monotonic()
        for frame in self._frames:
            if frame:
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


def _parse(raw: bytes | None) -> Frame | None:
    try:
        return None if raw is None else Frame.model_validate_json(raw)
    except ValidationError:
        log.warning("wecom: a malformed frame is skipped")
        return None


def new_req_id() -> str:
    return uuid.uuid4().hex


class RateLimiter:
    """Keeps each chat within WeCom's rates. Only one process sends, so it can count in memory."""

    def __init__(self, now: Clock) -> None:
        self._now = now
        self._lock = threading.RLock()
        self._calls: defaultdict[str, deque[float]] = defaultdict(
            lambda: deque(maxlen=max(CALLS_PER_WINDOW_S.values()))
        )

    def count(self, chat: str) -> None:
        """Count a call that is made whatever the rate."""
        with self._lock:
            self._calls[chat].append(self._now())

    def admit(self, chat: str) -> None:
        """Count a call, or raise `DeliveryError` with the time to wait."""
        with self._lock:
            calls, now = self._calls[chat], self._now()
            waits = (calls[-most] + window - now for window, most in CALLS_PER_WINDOW_S.items() if len(calls) >= most)
            if (wait := max(waits, default=0)) > 0:
                raise DeliveryError("This chat has had as many messages as WeCom allows", retry_after=wait)
            self.count(chat)

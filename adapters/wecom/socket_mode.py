"""Socket mode: one connection brings callbacks and takes pushes, and a group's webhook stands in for it."""

import logging
from collections.abc import Callable
from threading import Event

from pydantic import ValidationError

from adapters.wecom import markdown, template
from adapters.wecom.connection import Connection, connected, new_req_id
from adapters.wecom.errors import Refused, TooFastOrUnknownChat
from adapters.wecom.inbound import Inbound
from adapters.wecom.pace import Pace
from adapters.wecom.payloads import Callback, Frame, direct_chat
from adapters.wecom.receipts import Receipts
from adapters.wecom.settings import WeComSettings
from adapters.wecom.web_api import WebApi
from bot.model.base import Json
from bot.model.chat import Host, Posted
from bot.model.errors import DeliveryError, StoreUnavailable
from bot.model.message import Conversation

log = logging.getLogger(__name__)

DIRECT, GROUP = 1, 2
REPLY_WITHIN_S = 24 * 3600
SEND_AGAIN = "没能记录，请再发一次。That was not recorded. Please send it again."


class SocketMode:
    def __init__(self, settings: WeComSettings, host: Host) -> None:
        self._settings, self._host = settings, host
        self._inbound = Inbound(settings, host)
        self._api = WebApi(settings)
        self._receipts = Receipts(host)
        self._pace = Pace(host.now)
        self._subscribed: Connection | None = None
        self._latest_message: dict[Conversation, tuple[str, float]] = {}

    def link(self, on_ready: Callable[[], None], stopping: Event) -> None:
        assert self._settings.secret is not None
        with connected(str(self._settings.socket_url), stopping) as connection:
            if not connection.subscribe(self._settings.bot_id, self._settings.secret.get_secret_value()):
                return
            self._subscribed = connection
            try:
                on_ready()
                connection.listen(lambda frame: self._take(connection, frame))
            finally:
                self._subscribed = None

    def post(self, posted: Posted) -> None:
        # From here on a private card knows only its reader's own chat, so no fallback can reach the group.
        chat = direct_chat(posted.private_to) if posted.private_to else posted.conversation
        parts, chat_is_known = template.parts_of(posted), False
        try:
            if parts.text and not self._receipts.has_text(posted):
                self._send(chat, markdown.message(markdown.draw(parts.text)))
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
        self._pace.admit(chat.channel)
        address = {"chatid": chat.channel, "chat_type": DIRECT if chat.direct else GROUP}
        try:
            connection.call("aibot_send_msg", new_req_id(), address | body)
        except (Refused, TooFastOrUnknownChat):
            req_id, heard_at = self._latest_message.get(chat, ("", 0))
            if not req_id or self._host.now() > heard_at + REPLY_WITHIN_S:
                raise
            connection.call("aibot_respond_msg", req_id, body)

    def _take(self, connection: Connection, frame: Frame) -> None:
        try:
            callback = Callback.model_validate(frame.body)
        except ValidationError:
            log.warning("wecom: a malformed callback is skipped")
            return
        if not self._inbound.is_ours(callback):
            return
        if replacement := self._inbound.settle_tap(callback):
            self._pace.count(callback.conversation.channel)
            connection.send("aibot_respond_update_msg", frame.headers.req_id, replacement)
        elif message := self._inbound.message(callback, self._host.now()):
            self._latest_message[message.conversation] = frame.headers.req_id, message.sent_at
            try:
                self._host.receive(message)
            except StoreUnavailable:
                # There is no acknowledgement to withhold: WeCom will not send it again.
                log.warning("wecom: a message was not stored, since the database is unavailable")
                self._pace.count(message.conversation.channel)
                connection.send("aibot_respond_msg", frame.headers.req_id, markdown.message(SEND_AGAIN))

"""DingTalk over a WebSocket, which it calls Stream mode: acknowledges each frame once it is stored."""

import json
import logging
from collections.abc import Callable
from functools import partial
from threading import Event
from urllib.parse import urlencode

from pydantic import ValidationError
from websockets.exceptions import ConnectionClosed
from websockets.sync.connection import Connection as WebSocket

from adapters.chat.sockets import Retire, acknowledge, is_vendor_address, open_socket, read_frames, serve_until_retired
from adapters.dingtalk import inbound
from adapters.dingtalk.api import Api
from adapters.dingtalk.inbound import Clicks
from adapters.dingtalk.payloads import Frame, Gateway, RobotMessage
from adapters.dingtalk.settings import DingTalkSettings
from bot.model.chat import Host
from bot.model.errors import DeliveryError, StoreUnavailable

PING_EVERY_S = 15.0

log = logging.getLogger(__name__)
MESSAGES = "/v1.0/im/bot/messages/get"
CLICKS = "/v1.0/card/instances/callback"


class SocketMode:
    """The `Link` port. When DingTalk says that it will close a socket, the next is opened at once."""

    def __init__(self, settings: DingTalkSettings, api: Api, host: Host, clicks: Clicks) -> None:
        self._settings, self._api, self._host, self._clicks = settings, api, host, clicks

    def __call__(self, on_ready: Callable[[], None], stopping: Event) -> None:
        serve = partial(self._serve, on_ready, stopping)
        while not stopping.is_set():
            serve_until_retired("dingtalk-stream", serve, stopping)
            serve = partial(self._serve, lambda: None, stopping)

    def _serve(self, on_ready: Callable[[], None], stopping: Event, retire: Retire) -> None:
        try:
            with open_socket(self._new_address(), PING_EVERY_S) as socket:
                on_ready()
                for raw in read_frames(socket, stopping):
                    if raw is not None:
                        self._take(raw, socket, retire)
        except (DeliveryError, ConnectionClosed) as error:
            raise ConnectionError(str(error)) from None
        except Exception as error:  # noqa: BLE001 - its text may hold the ticket
            raise ConnectionError(f"the Stream connection failed ({type(error).__name__})") from None

    def _new_address(self) -> str:
        request = {
            "clientId": self._settings.client_id,
            "clientSecret": self._settings.client_secret.get_secret_value(),
            "subscriptions": [{"type": "CALLBACK", "topic": topic} for topic in (MESSAGES, CLICKS)],
            "ua": "muster",
        }
        gateway = Gateway.model_validate(self._api.call_without_token("/v1.0/gateway/connections/open", request))
        if not is_own_endpoint(gateway.endpoint, self._settings):
            raise DeliveryError("the gateway named an endpoint that is not DingTalk's")
        return f"{gateway.endpoint}?{urlencode({'ticket': gateway.ticket})}"

    def _take(self, raw: bytes, socket: WebSocket, retire: Retire) -> None:
        try:
            frame = Frame.model_validate_json(raw)
            topic = frame.headers.topic
            if topic == MESSAGES:
                inbound.receive(RobotMessage.model_validate_json(frame.data), self._settings, self._host)
                acknowledge(socket, _ack(frame, json.dumps({"response": None})))
            elif topic == CLICKS:
                acknowledge(socket, _ack(frame, json.dumps({"response": self._clicks.answer(frame)})))
            elif topic == "ping":
                acknowledge(socket, _ack(frame, frame.data))
            elif topic == "disconnect":
                retire(None)
        except ValidationError as error:
            log.warning("dingtalk: a frame is skipped, since it holds no valid %s", error.title)
        except StoreUnavailable:
            log.warning("dingtalk: a frame is not acknowledged, since the database is unavailable")


def is_own_endpoint(endpoint: str, settings: DingTalkSettings) -> bool:
    return is_vendor_address(endpoint, (".dingtalk.com",), settings.api_url)


def _ack(frame: Frame, data: str) -> str:
    headers = {"messageId": frame.headers.message_id, "contentType": "application/json"}
    return json.dumps({"code": 200, "message": "OK", "headers": headers, "data": data})

"""Hands each Stream frame to the host, and writes its acknowledgement."""

import json
import logging
from dataclasses import dataclass

from pydantic import ValidationError

from adapters.dingtalk import messages
from adapters.dingtalk.clicks import Clicks
from adapters.dingtalk.payloads import Frame, RobotMessage
from adapters.dingtalk.settings import DingTalkSettings
from bot.model.chat import Host
from bot.model.errors import StoreUnavailable

log = logging.getLogger(__name__)

MESSAGES = "/v1.0/im/bot/messages/get"
CLICKS = "/v1.0/card/instances/callback"


@dataclass(frozen=True)
class Outcome:
    ack: str | None = None
    closing: bool = False
    """DingTalk will close this connection in a few seconds."""


class Frames:
    def __init__(self, settings: DingTalkSettings, host: Host, clicks: Clicks) -> None:
        self._settings, self._host, self._clicks = settings, host, clicks

    def take(self, raw: str | bytes) -> Outcome:
        try:
            return self._route(Frame.model_validate_json(raw))
        except ValidationError as error:
            log.warning("dingtalk: a frame is skipped, since it holds no valid %s", error.title)
        except StoreUnavailable:
            log.warning("dingtalk: a frame is not acknowledged, since the database is unavailable")
        return Outcome()

    def _route(self, frame: Frame) -> Outcome:
        topic = frame.headers.topic
        if topic == MESSAGES:
            messages.receive(RobotMessage.model_validate_json(frame.data), self._settings, self._host)
            return Outcome(_ack(frame, json.dumps({"response": None})))
        if topic == CLICKS:
            return Outcome(_ack(frame, json.dumps({"response": self._clicks.answer(frame)})))
        if topic == "ping":
            return Outcome(_ack(frame, frame.data))
        return Outcome(closing=topic == "disconnect")


def _ack(frame: Frame, data: str) -> str:
    headers = {"messageId": frame.headers.message_id, "contentType": "application/json"}
    return json.dumps({"code": 200, "message": "OK", "headers": headers, "data": data})

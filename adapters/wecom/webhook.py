"""Webhook mode, inwards: verify a callback, decrypt it, hand it over, and encrypt the reply."""

import json
import re
from contextlib import suppress

from pydantic import BaseModel

from adapters.wecom.crypto import Cipher
from adapters.wecom.inbound import Inbound
from adapters.wecom.payloads import Callback
from adapters.wecom.replies import ResponseUrls, Streams
from adapters.wecom.settings import WeComSettings
from bot.model.base import Json
from bot.model.chat import Host, WebRequest, WebResponse
from bot.model.errors import StoreUnavailable

FRESH_FOR_S = 300
PLAIN_TEXT = {"content-type": "text/plain; charset=utf-8"}


class Envelope(BaseModel):
    encrypt: str


class Webhook:
    def __init__(self, settings: WeComSettings, host: Host, urls: ResponseUrls, streams: Streams) -> None:
        assert settings.token is not None and settings.encoding_aes_key is not None
        self._cipher = Cipher(settings.token.get_secret_value(), settings.encoding_aes_key.get_secret_value())
        self._inbound = Inbound(settings, host)
        self._host, self._urls, self._streams = host, urls, streams

    def handle(self, request: WebRequest) -> WebResponse:
        if request.path not in ("", "/"):
            return _plain(404, "not found")
        try:
            ciphertext = _ciphertext(request)
            if not self._is_genuine(request, ciphertext):
                return _plain(401, "the signature is wrong or stale")
            plaintext = self._cipher.decrypt(ciphertext)
            if request.method == "GET":  # WeCom is checking the address
                return WebResponse(200, plaintext, PLAIN_TEXT)
            callback = Callback.model_validate_json(plaintext)
        except ValueError:
            return _plain(400, "the body is malformed")
        try:
            reply = self._take(callback, int(request.query["timestamp"]))
        except StoreUnavailable:
            return _plain(503, "the database is unavailable")
        return _plain(200, self._sealed(reply, request.query["nonce"]) if reply else "")

    def _is_genuine(self, request: WebRequest, ciphertext: str) -> bool:
        signature, timestamp, nonce = (request.query.get(key, "") for key in ("msg_signature", "timestamp", "nonce"))
        is_fresh = re.fullmatch(r"[0-9]{1,12}", timestamp) and abs(self._host.now() - int(timestamp)) <= FRESH_FOR_S
        return bool(is_fresh and nonce) and self._cipher.verifies(signature, timestamp, nonce, ciphertext)

    def _take(self, callback: Callback, sent_at: float) -> Json | None:
        if not self._inbound.is_ours(callback):
            return None
        if callback.stream:
            return self._streams.reply(callback.stream.id)
        # The ways to answer are stored first, since a worker may want them at once.
        if callback.event.template_card_event:
            with suppress(StoreUnavailable):  # a tap is sent only once, so it gets its answer whatever happens
                self._urls.keep(callback)
            return self._inbound.settle_tap(callback)
        if (message := self._inbound.message(callback, sent_at)) is None:
            return None
        self._urls.keep(callback)
        stream = self._streams.open(callback)
        self._host.receive(message)
        return self._streams.reply(stream)

    def _sealed(self, reply: Json, nonce: str) -> str:
        ciphertext, timestamp = self._cipher.encrypt(json.dumps(reply).encode()), int(self._host.now())
        signature = self._cipher.sign(str(timestamp), nonce, ciphertext)
        return json.dumps({"encrypt": ciphertext, "msgsignature": signature, "timestamp": timestamp, "nonce": nonce})


def _ciphertext(request: WebRequest) -> str:
    if request.method == "GET":
        return request.query.get("echostr", "")
    return Envelope.model_validate_json(request.body).encrypt


def _plain(status: int, text: str) -> WebResponse:
    return WebResponse(status, text.encode(), PLAIN_TEXT)

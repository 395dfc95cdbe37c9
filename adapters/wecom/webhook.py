"""WeCom over HTTP: verifies a callback, decrypts it, hands it over, and encrypts the reply."""

import base64
import hashlib
import json
import secrets
from contextlib import suppress
from dataclasses import replace

from Crypto.Cipher import AES
from Crypto.Util.Padding import pad, unpad
from pydantic import BaseModel

from adapters.chat.base import is_recent, same_secret
from adapters.wecom.api import Api
from adapters.wecom.cards import digest
from adapters.wecom.inbound import Inbound
from adapters.wecom.payloads import Callback
from adapters.wecom.sending import ResponseUrls, Streams
from adapters.wecom.settings import WeComSettings
from bot.model.base import Json
from bot.model.chat import Host, WebRequest, WebResponse
from bot.model.errors import StoreUnavailable

PLAIN_TEXT = {"content-type": "text/plain; charset=utf-8"}
PAD_TO = 32  # twice AES's block
RANDOM_BYTES = 16
LENGTH_BYTES = 4


class Envelope(BaseModel):
    encrypt: str


class Webhook:
    def __init__(self, settings: WeComSettings, host: Host) -> None:
        assert settings.token is not None and settings.encoding_aes_key is not None
        self._cipher = Cipher(settings.token.get_secret_value(), settings.encoding_aes_key.get_secret_value())
        self._inbound = Inbound(settings, host)
        self._host, self._urls, self._streams = host, ResponseUrls(host, Api(settings)), Streams(host)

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
        answer = _plain(200, self._encrypted(reply, request.query["nonce"]) if reply else "")
        if callback.stream and reply and not reply["stream"]["finish"]:
            return replace(answer, awaits=self._streams.awaited(callback.stream.id))
        return answer

    def _is_genuine(self, request: WebRequest, ciphertext: str) -> bool:
        signature, timestamp, nonce = (request.query.get(key, "") for key in ("msg_signature", "timestamp", "nonce"))
        is_fresh = is_recent(timestamp, self._host.now())
        return bool(is_fresh and nonce) and self._cipher.verifies(signature, timestamp, nonce, ciphertext)

    def _take(self, callback: Callback, sent_at: float) -> Json | None:
        if not self._inbound.is_ours(callback):
            return None
        if callback.stream:
            return self._streams.reply(callback.stream.id)
        # The ways to answer are stored first or with it, since a worker may want them at once.
        if callback.event.template_card_event:
            with suppress(StoreUnavailable):  # a tap is sent only once, so it gets its answer whatever happens
                for memo in self._urls.memos_for(callback):
                    self._host.memos.put(*memo)
            return self._inbound.answer_tap(callback)
        if (message := self._inbound.message(callback, sent_at)) is None:
            return None
        stream = digest(callback.msgid)
        opening = self._streams.memos_for(stream, callback.conversation)
        self._host.receive(message, *self._urls.memos_for(callback), *opening)
        return self._streams.reply(stream)

    def _encrypted(self, reply: Json, nonce: str) -> str:
        ciphertext, timestamp = self._cipher.encrypt(json.dumps(reply).encode()), int(self._host.now())
        signature = self._cipher.sign(str(timestamp), nonce, ciphertext)
        return json.dumps({"encrypt": ciphertext, "msgsignature": signature, "timestamp": timestamp, "nonce": nonce})


def _ciphertext(request: WebRequest) -> str:
    if request.method == "GET":
        return request.query.get("echostr", "")
    return Envelope.model_validate_json(request.body).encrypt


def _plain(status: int, text: str) -> WebResponse:
    return WebResponse(status, text.encode(), PLAIN_TEXT)


class Cipher:
    """Signs and encrypts callbacks and their replies."""

    def __init__(self, token: str, encoding_aes_key: str, receive_id: str = "") -> None:
        """An enterprise's own AI bot has an empty receive id."""
        self._token = token
        self._key = base64.b64decode(f"{encoding_aes_key}=")
        self._iv = self._key[: AES.block_size]
        self._receive_id = receive_id.encode()

    def sign(self, timestamp: str, nonce: str, ciphertext: str) -> str:
        return hashlib.sha1("".join(sorted([self._token, timestamp, nonce, ciphertext])).encode()).hexdigest()

    def verifies(self, signature: str, timestamp: str, nonce: str, ciphertext: str) -> bool:
        return same_secret(signature, self.sign(timestamp, nonce, ciphertext))

    def encrypt(self, message: bytes) -> str:
        framed = secrets.token_bytes(RANDOM_BYTES) + len(message).to_bytes(LENGTH_BYTES) + message + self._receive_id
        return base64.b64encode(AES.new(self._key, AES.MODE_CBC, self._iv).encrypt(pad(framed, PAD_TO))).decode()

    def decrypt(self, ciphertext: str) -> bytes:
        """Raise `ValueError` unless it is well formed and meant for this receiver. Verify it first."""
        padded = AES.new(self._key, AES.MODE_CBC, self._iv).decrypt(base64.b64decode(ciphertext, validate=True))
        framed = unpad(padded, PAD_TO)[RANDOM_BYTES:]
        length, rest = int.from_bytes(framed[:LENGTH_BYTES]), framed[LENGTH_BYTES:]
        if length > len(rest) or rest[length:] != self._receive_id:
            raise ValueError("it is meant for another receiver")
        return rest[:length]

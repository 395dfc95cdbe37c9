"""Feishu over HTTP: verifies a request, decrypts it, and answers once it is stored."""

import base64
import hashlib
import json
import logging
import re

from Crypto.Cipher import AES
from Crypto.Util.Padding import unpad

from adapters.chat.base import routing_error, same_secret
from adapters.feishu.inbound import Inbound, OwnIdUnknown
from adapters.feishu.payloads import Challenge, Encrypted, Envelope, Header, seconds_of
from adapters.feishu.settings import FeishuSettings
from bot.model.base import Json
from bot.model.chat import WebRequest, WebResponse
from bot.model.errors import StoreUnavailable
from bot.model.ports import Clock

log = logging.getLogger(__name__)

MAX_AGE_S = 600  # lets in the retries after 15 s and 5 min, and not those after 1 h and 6 h
TIMESTAMP, NONCE, SIGNATURE = "x-lark-request-timestamp", "x-lark-request-nonce", "x-lark-signature"


class Webhook:
    def __init__(self, settings: FeishuSettings, inbound: Inbound, now: Clock) -> None:
        assert settings.encrypt_key is not None
        assert settings.verification_token is not None
        self._key = settings.encrypt_key.get_secret_value()
        self._token = settings.verification_token.get_secret_value()
        self._app_id, self._inbound, self._now = settings.app_id, inbound, now

    def handle(self, request: WebRequest) -> WebResponse:
        if error_response := routing_error(request):
            return error_response
        if (challenge := self._challenge_in(request.body)) is not None:
            return _answer({"challenge": challenge})
        if not self._is_signed(request):
            return WebResponse(401)
        try:
            envelope = Envelope.model_validate_json(decrypt(request.body, self._key))
            if not (self._is_ours(envelope.header) and self._is_fresh(request, envelope.header)):
                return WebResponse(401)
            return _answer(self._inbound.take(envelope))
        except ValueError:
            return WebResponse(400)
        except (StoreUnavailable, OwnIdUnknown) as error:
            log.warning("feishu: an event is left for Feishu to send again: %s", error)
            return WebResponse(503)

    def _challenge_in(self, body: bytes) -> str | None:
        """The challenge of an address check, which is unsigned. All failures look alike, to hide the padding."""
        try:
            check = Challenge.model_validate_json(decrypt(body, self._key))
        except ValueError:
            return None
        return check.challenge if same_secret(check.token, self._token) else None

    def _is_signed(self, request: WebRequest) -> bool:
        prefix = request.headers.get(TIMESTAMP, "") + request.headers.get(NONCE, "") + self._key
        return same_secret(
            request.headers.get(SIGNATURE, ""), hashlib.sha256(prefix.encode() + request.body).hexdigest()
        )

    def _is_ours(self, header: Header) -> bool:
        return same_secret(header.token, self._token) and header.app_id == self._app_id

    def _is_fresh(self, request: WebRequest, header: Header) -> bool:
        """Whether the body's time is recent, and also the request's timestamp, which is not always a number."""
        if header.create_time is None:
            return False
        stamp = request.headers.get(TIMESTAMP, "")
        stamps = [header.create_time, stamp] if re.fullmatch("[0-9]{10}", stamp) else [header.create_time]
        return all(abs(self._now() - seconds_of(one)) <= MAX_AGE_S for one in stamps)


def decrypt(body: bytes, key: str) -> bytes:
    """Raise `ValueError` if the body is not encrypted with this key."""
    data = base64.b64decode(Encrypted.model_validate_json(body).encrypt)
    cipher = AES.new(hashlib.sha256(key.encode()).digest(), AES.MODE_CBC, data[: AES.block_size])
    return unpad(cipher.decrypt(data[AES.block_size :]), AES.block_size)


def _answer(body: Json) -> WebResponse:
    return WebResponse(200, json.dumps(body).encode(), {"content-type": "application/json; charset=utf-8"})

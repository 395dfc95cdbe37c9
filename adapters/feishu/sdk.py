"""All that is used of lark-oapi. Importing it takes seconds, so only the adapter's constructor does.

The SDK's token cache, dispatcher and socket client are left out. The first keeps a token that was refused, the second
decrypts before it verifies, and the third cannot be stopped.
"""

import lark_oapi as lark
from lark_oapi.core.http import Transport
from lark_oapi.core.model import Config
from lark_oapi.ws.pb import pbbp2_pb2
from lark_oapi.ws.pb.google.protobuf.message import DecodeError

from adapters.chat.api import TIMEOUT_S
from adapters.feishu.payloads import Call, Frame, Reply
from bot.model.errors import DeliveryError


class LarkWire:
    """The `Wire` protocol, on the SDK's transport and its protobuf frames."""

    def __init__(self, domain: str) -> None:
        self._config = Config()
        self._config.domain = domain.rstrip("/")
        self._config.timeout = TIMEOUT_S

    def exchange(self, call: Call, token: str | None = None) -> Reply:
        request = (
            lark.BaseRequest.builder()
            .http_method(lark.HttpMethod[call.method])
            .uri(call.path)
            .paths({"id": call.id})
            .queries(list(call.query.items()))
            .headers({"Content-Type": "application/json; charset=utf-8"})
            .token_types({lark.AccessTokenType.TENANT} if token else set())
            .body(call.body)
            .build()
        )
        option = lark.RequestOption.builder().tenant_access_token(token).build()
        try:
            response = Transport.execute(self._config, request, option)
        except (OSError, ValueError) as error:  # their texts can quote a header or a proxy's address
            raise DeliveryError(f"Feishu gave no answer to {call.purpose} ({type(error).__name__})") from None
        headers = {name.lower(): value for name, value in response.headers.items()}
        return Reply(response.status_code, headers, response.content)

    def decode(self, data: bytes) -> Frame:
        try:
            frame = pbbp2_pb2.Frame.FromString(data)
        except DecodeError:
            raise ValueError("not a frame") from None
        return Frame(
            service=frame.service,
            method=frame.method,
            headers={header.key: header.value for header in frame.headers},
            payload=frame.payload,
            original=data,
        )

    def encode(self, frame: Frame) -> bytes:
        message = pbbp2_pb2.Frame(SeqID=0, LogID=0, service=frame.service, method=frame.method)
        message.MergeFromString(frame.original)
        message.ClearField("headers")
        for key, value in frame.headers.items():
            message.headers.add(key=key, value=value)
        if frame.payload:
            message.payload = frame.payload
        return bytes(message.SerializeToString())

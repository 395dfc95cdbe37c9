"""All that is used of lark-oapi. Importing it takes seconds, so only the adapter's constructor does.

The SDK's transport, token cache, dispatcher and socket client are left out. The first keeps no connection, the second
keeps a token that was refused, the third decrypts before it verifies, and the last cannot be stopped.
"""

from lark_oapi.ws.pb import pbbp2_pb2
from lark_oapi.ws.pb.google.protobuf.message import DecodeError

from adapters.feishu.payloads import Frame


class LarkWire:
    """The `Wire` protocol, on the SDK's protobuf frames."""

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

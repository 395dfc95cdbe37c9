"""Feishu's side of the wire formats: sealed webhook requests, event payloads, and the long connection's frames."""

import base64
import hashlib
import json
import secrets
from pathlib import Path

from Crypto.Cipher import AES
from Crypto.Util.Padding import pad

APP_ID, APP_SECRET = "cli_madeup0000000001", "made-up-app-secret"
ENCRYPT_KEY, VERIFICATION_TOKEN = "made-up-feishu-encrypt-key", "made-up-verification-token"
TENANT, BOT = "made0up0tenant01", "ou_b1b1b1b1b1b1b1b1b1b1b1b1b1b1b1b1"
GROUP, SERVICE = "oc_group", 7
NOW = 1767225600
VECTORS = json.loads((Path(__file__).parents[1] / "adapters/feishu/vectors.json").read_text(encoding="utf-8"))


def signed(body, at, key=ENCRYPT_KEY):
    """The headers and the body of a request."""
    stamp, nonce = str(int(at)), secrets.token_hex(4)
    signature = hashlib.sha256(f"{stamp}{nonce}{key}".encode() + body).hexdigest()
    return {"x-lark-request-timestamp": stamp, "x-lark-request-nonce": nonce, "x-lark-signature": signature}, body


def encrypted(payload):
    cipher = AES.new(hashlib.sha256(ENCRYPT_KEY.encode()).digest(), AES.MODE_CBC)
    data = cipher.iv + cipher.encrypt(pad(json.dumps(payload).encode(), AES.block_size))
    return json.dumps({"encrypt": base64.b64encode(data).decode()}).encode()


def envelope(event_type, event, at):
    per_second = 10**6 if event_type == "card.action.trigger" else 10**3
    header = {
        "event_id": secrets.token_hex(16),
        "event_type": event_type,
        "create_time": str(int(at * per_second)),
        "token": VERIFICATION_TOKEN,
        "app_id": APP_ID,
        "tenant_key": TENANT,
    }
    return {"schema": "2.0", "header": header, "event": event}


def mention(number, open_id=BOT, name="Muster Bot"):
    return {"key": f"@_user_{number}", "id": {"open_id": open_id}, "name": name, "tenant_key": TENANT}


def message_event(content, user, at, *, tenant=TENANT, sender_type="user", **fields):
    message = {
        "message_id": f"om_{secrets.token_hex(16)}",
        "chat_id": GROUP,
        "chat_type": "group",
        "message_type": "text",
        "content": json.dumps(content),
        "create_time": str(int(at * 1000)),
    }
    sender = {"sender_id": {"open_id": user}, "sender_type": sender_type, "tenant_key": tenant}
    return envelope("im.message.receive_v1", {"sender": sender, "message": message | fields}, at)


def tap_event(action, user, at, *, message_id="om_card", chat=GROUP, tenant=TENANT):
    event = {
        "operator": {"open_id": user, "tenant_key": tenant},
        "token": "c-madeup",
        "action": {"tag": "button", **action},
        "host": "im_message",
        "context": {"open_message_id": message_id, "open_chat_id": chat},
    }
    return envelope("card.action.trigger", event, at)


def encode_frame(method, headers, payload=b"", sequence=1):
    pairs = [(5, _encode([(1, key.encode()), (2, value.encode())])) for key, value in headers.items()]
    return _encode([(1, sequence), (2, 1), (3, SERVICE), (4, method), *pairs, (8, payload)])


def decode_frame(data):
    fields = list(_decode(data))
    pairs = (dict(_decode(value)) for number, value in fields if number == 5)
    single = dict(fields)
    return {
        "sequence": single[1],
        "log": single[2],
        "service": single[3],
        "method": single[4],
        "headers": {pair[1].decode(): pair[2].decode() for pair in pairs},
        "payload": single.get(8, b""),
    }


def _encode(fields):
    """Protocol buffers, as far as a frame needs them: whole numbers and byte strings."""
    return b"".join(
        _varint(number << 3) + _varint(value)
        if isinstance(value, int)
        else _varint(number << 3 | 2) + _varint(len(value)) + value
        for number, value in fields
    )


def _varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)


def _decode(data):
    while data:
        key, data = _split_varint(data)
        value, data = _split_varint(data)
        if key & 7 == 2:
            value, data = data[:value], data[value:]
        yield key >> 3, value


def _split_varint(data):
    length = next(index for index, byte in enumerate(data, 1) if byte < 128)
    return sum((byte & 127) << 7 * index for index, byte in enumerate(data[:length])), data[length:]

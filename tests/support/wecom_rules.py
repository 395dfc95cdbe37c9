"""WeCom's formats: what it accepts, what a person reads, and how callbacks are sealed."""

import base64
import hashlib
import json
import os
import re
import struct

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

TOKEN = "ExampleTokenNotReal"
AES_KEY = "ExampleAesKeyNotReal0123456789abcdefghijklB"
_KEY = base64.b64decode(AES_KEY + "=")
_AES = Cipher(algorithms.AES(_KEY), modes.CBC(_KEY[:16]))

ACTIVE = re.compile(r"<[^<>\n]+>|\[[^\]\n]*\]\([^)\n]*\)|\w+://\S+|www\.\S+")


class Errcode(Exception):
    def __init__(self, code):
        self.code = code


def require(condition, code):
    if not condition:
        raise Errcode(code)


def signature(timestamp, nonce, ciphertext):
    return hashlib.sha1("".join(sorted([TOKEN, str(timestamp), nonce, ciphertext])).encode()).hexdigest()


def seal(message):
    framed = os.urandom(16) + struct.pack(">I", len(message)) + message
    padding = 32 - len(framed) % 32
    return base64.b64encode(_AES.encryptor().update(framed + bytes([padding]) * padding)).decode()


def unseal(ciphertext):
    padded = _AES.decryptor().update(base64.b64decode(ciphertext))
    assert len(padded) % 32 == 0
    framed = padded[16 : -padded[-1]]
    assert struct.unpack(">I", framed[:4]) == (len(framed) - 4,)
    return framed[4:]


def signed(plaintext, at):
    """The query and the body of a callback."""
    ciphertext, nonce, timestamp = seal(plaintext), os.urandom(6).hex(), str(int(at))
    query = {"msg_signature": signature(timestamp, nonce, ciphertext), "timestamp": timestamp, "nonce": nonce}
    return query, json.dumps({"encrypt": ciphertext}).encode()


def opened(reply, nonce):
    if not reply:
        return None
    sealed = json.loads(reply)
    assert sealed["nonce"] == nonce
    assert sealed["msgsignature"] == signature(sealed["timestamp"], nonce, sealed["encrypt"])
    return json.loads(unseal(sealed["encrypt"]))


def check_message(body, kinds, max_bytes=20480):
    require(body.get("msgtype") in kinds, 40008)
    if body["msgtype"] == "template_card":
        check_card(body["template_card"])
    else:
        require(len(body[body["msgtype"]]["content"].encode()) <= max_bytes, 40058)


def check_card(card):
    """Lengths that are only advised are enforced too, since a client hides what goes beyond them."""
    require(re.fullmatch(r"[A-Za-z0-9_@-]{1,128}", card.get("task_id", "")), 42014)
    if card["card_type"] == "text_notice":
        require("card_action" in card, 42045)
        return
    buttons, rows = card.get("button_list", []), card.get("horizontal_content_list", [])
    options = card.get("button_selection", {}).get("option_list", [])
    require(1 <= len(buttons) <= 6 and len({button["key"] for button in buttons}) == len(buttons), 40016)
    limits = [
        len(card["main_title"]["title"]) <= 26,
        len(card["main_title"].get("desc", "")) <= 30,
        len(card.get("sub_title_text", "")) <= 112,
        len(rows) <= 6 and all(len(row["keyname"]) <= 5 and len(row["value"]) <= 26 for row in rows),
        len(options) <= 10 and all(len(option["id"].encode()) <= 128 for option in options),
        all(len(one["key"].encode()) <= 1024 and len(one["text"]) <= 10 and 1 <= one["style"] <= 4 for one in buttons),
    ]
    require(all(limits), 40058)


def text_of(body):
    if "template_card" not in body:
        return body[body["msgtype"]]["content"]
    card = body["template_card"]
    return "\n".join(
        [
            *card["main_title"].values(),
            card.get("sub_title_text", ""),
            " ".join(row["value"] for row in card.get("horizontal_content_list", [])),
            *(option["text"] for option in card.get("button_selection", {}).get("option_list", [])),
            *(button["text"] for button in card.get("button_list", [])),
        ]
    )


def keys_of(body):
    return [button["key"] for button in body.get("template_card", {}).get("button_list", [])]


def actions_of(body):
    return tuple(re.match(r"[a-z]*", key)[0] for key in keys_of(body))

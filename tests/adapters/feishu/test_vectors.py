import base64
import json

import pytest

from adapters.feishu.webhook import decrypt
from bot.model.card import Button, Card
from bot.model.chat import WebRequest
from tests.support.feishu_cards import fault_in
from tests.support.feishu_wire import VECTORS, decode_frame, encode_frame

FRAMES = VECTORS["long_connection"]


@pytest.fixture
def send(webhook):
    def send(name):
        vector = (VECTORS["requests"] | VECTORS["edges"])[name]
        headers = {name.lower(): value for name, value in vector["headers"].items()}
        return webhook.handle(WebRequest("POST", "", headers, vector["body"].encode()))

    return send


@pytest.mark.parametrize("vector", VECTORS["aes"])
def test_known_ciphertexts_decrypt(vector):
    assert decrypt(json.dumps(vector).encode(), VECTORS["encrypt_key"]).decode() == vector["plaintext"]


def test_the_address_check_is_answered_without_a_signature(send):
    assert json.loads(send("url_verification_encrypted").body) == {"challenge": "made-up-challenge-456"}


@pytest.mark.parametrize(
    ("name", "text", "direct", "thread"),
    [
        ("group_mention", "把 checkout 扩到 6 个副本, p99 > 500ms", False, None),
        ("dm", "重启 pay.example.com", True, None),
        ("thread_post_mention", "重启 pay.example.com\nreplicas: 6", False, f"om_{1:032}"),
    ],
)
def test_a_message_arrives_as_it_was_typed(send, host, name, text, direct, thread):
    assert send(name).status == 200
    (message,) = host.messages
    assert (message.text, message.conversation.direct, message.conversation.thread) == (text, direct, thread)
    assert (message.sent_at, message.sender.external) == (VECTORS["now"], False)


@pytest.mark.parametrize("name", ["group_at_all", "event_without_handler", "string_button_value"])
def test_what_is_of_no_use_is_acknowledged_and_dropped(send, host, name):
    assert send(name).status == 200
    assert host.messages == host.taps == []


def test_a_submit_brings_its_feedback(send, host):
    host.cards["feishu", f"om_{63:032}"] = Card(title="t", buttons=(Button(action="reject", label="No", value="v"),))
    send("click_reject_with_feedback")
    assert [(tap.action, tap.feedback) for tap in host.taps] == [("reject", "只扩到 4 个, p99 > 1s & rising")]


@pytest.mark.parametrize("name", ["click_confirm", "timestamp_not_numeric", "lowercase_header_names"])
def test_a_signed_tap_gets_a_toast(send, name):
    assert list(json.loads(send(name).body)) == ["toast"]


@pytest.mark.parametrize(
    "name",
    ["body_changed", "no_signature_headers", "legacy_signature", "challenge_wrong_token", "url_verification_plain"],
)
def test_all_unsigned_failures_look_alike(send, name):
    response = send(name)
    assert (response.status, response.body, response.headers) == (401, b"", {})


def test_the_fake_writes_frames_as_the_sdk_reads_them():
    data = base64.b64decode(FRAMES["server_event_frame_base64"])
    frame = decode_frame(data)
    assert json.loads(frame["payload"]) == VECTORS["requests"]["click_reject_with_feedback"]["decoded"]
    assert encode_frame(frame["method"], frame["headers"], frame["payload"]) == data


def test_the_fake_takes_the_reference_card_and_refuses_older_forms():
    card = VECTORS["confirm_card"]["card"]
    old_button = {"tag": "button", "text": {"tag": "plain_text", "content": "OK"}, "value": {"action": "confirm"}}
    cards = [card, card | {"config": {}}, card | {"body": {"elements": [old_button]}}]
    assert [fault_in(json.dumps(one)) for one in cards] == [None, 230099, 230099]

import pytest

from bot.model.chat import WebRequest
from bot.model.errors import StoreUnavailable
from bot.model.message import Sender
from tests.support import wecom_rules as rules
from tests.support.wecom_bench import DIRECT, GROUP, SAMPLES, call_back

MENTION = SAMPLES["group_mention"]


@pytest.mark.parametrize(
    ("sample", "text", "where"),
    [
        ("group_mention", "把 staging 的 checkout 扩到 5 个副本", GROUP),
        ("group_mention_encrypted_userid_special_space", "status checkout", GROUP),
        ("group_mention_trailing", "status checkout", GROUP),
        ("group_mixed", "看下这个报错", GROUP),
        ("group_quote", "处理一下", GROUP),
        ("dm", "restart payment-api in staging", DIRECT),
        ("dm_voice", "重启预发环境的订单服务", DIRECT),
    ],
)
def test_each_shape_of_message_gives_what_the_person_said(chat, host, sample, text, where):
    call_back(chat, SAMPLES[sample], host.time - 20)
    (message,) = host.messages
    assert (message.text, message.conversation, message.sent_at) == (text, where, host.time - 20)
    assert message.key == SAMPLES[sample]["msgid"]


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        ("＠Ops\u00a0Bot\u3000status\u2005cart.shop.svc", ["status cart.shop.svc"]),
        ("@Lin Xiao @Ops Bot status", ["@Lin Xiao status"]),
        ("@Ops Bot重启 cart", ["重启 cart"]),
        ("@Ops Bot2 @Ops Bot status", ["@Ops Bot2 status"]),
        ("@Ops Bot", [""]),
        ("@所有人 restart cart", []),
        ("@all restart cart", []),
        ("", []),
    ],
)
def test_only_the_bots_own_name_is_stripped_and_at_all_is_not_a_mention(chat, host, content, texts):
    call_back(chat, MENTION | {"text": {"content": content}}, host.time)
    assert [message.text for message in host.messages] == texts


def test_a_message_through_an_assistant_is_external(chat, host):
    call_back(chat, MENTION | {"compat_info": {}}, host.time)
    assert host.messages[0].sender == Sender(user_id="linxiao", external=True, caseless=True)


@pytest.mark.parametrize(
    "body",
    [
        MENTION | {"aibotid": "another"},
        SAMPLES["card_click_confirm"] | {"aibotid": "another"},
        SAMPLES["card_click_confirm"] | {"event": {"template_card_event": {"event_key": "drop:x", "task_id": "t"}}},
        SAMPLES["card_click_confirm"] | {"event": {"eventtype": "feedback_event", "feedback_event": {"content": "no"}}},
    ],
)
def test_what_is_not_for_this_bot_is_acknowledged_and_ignored(chat, host, body):
    assert call_back(chat, body, host.time) == (200, None)
    assert host.messages == host.taps == []


@pytest.mark.parametrize("body", [b"\xff", b"[]", b'{"msgid": 1}', MENTION | {"chatid": ""}, MENTION | {"from": {}}])
def test_a_signed_but_malformed_callback_gets_400(chat, host, body):
    assert call_back(chat, body, host.time) == (400, None)


@pytest.mark.parametrize("ciphertext", ["", "not base64 é", "AAAA", "A" * 43 + "="])
def test_a_signed_but_broken_ciphertext_gets_400(chat, host, ciphertext):
    query = {"timestamp": str(host.time), "nonce": "1", "msg_signature": rules.signature(host.time, "1", ciphertext)}
    assert chat.handle(WebRequest("GET", "", {}, query=query | {"echostr": ciphertext})).status == 400


def test_a_request_that_is_stale_early_or_unsigned_gets_401(chat, host):
    assert [call_back(chat, MENTION, host.time + off)[0] for off in (-301, 301)] == [401, 401]
    for query in ({}, {"timestamp": "9" * 5000}, {"timestamp": str(host.time), "nonce": "1", "msg_signature": "é"}):
        assert chat.handle(WebRequest("POST", "", {}, b'{"encrypt": "x"}', query)).status == 401
    assert host.messages == []


def test_a_message_that_was_not_stored_is_not_acknowledged(chat, host):
    host.error = StoreUnavailable()
    assert call_back(chat, MENTION, host.time) == (503, None)


def test_the_id_of_a_group_without_a_webhook_is_logged_once(chat, host, caplog):
    caplog.set_level("INFO")
    for _ in range(2):
        call_back(chat, MENTION | {"chatid": "wrNewGroup"}, host.time)
    assert caplog.text.count("wrNewGroup") == 1

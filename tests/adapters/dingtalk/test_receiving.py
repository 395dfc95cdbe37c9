import json

import pytest

from bot.model.errors import StoreUnavailable
from bot.model.message import Conversation, Sender
from tests.support.dingtalk_workspace import signed

STAFF_ID = "0213456789012345"


@pytest.fixture
def mention(vectors):
    return vectors["payloads"]["group_mention"]


@pytest.mark.parametrize(
    ("shape", "text"),
    [
        ("group_mention", "把 staging 的 checkout 扩到 5 个副本"),
        ("dm", "restart payment-api in staging"),
        ("group_rich_text", "看下这个报错\n然后回滚 checkout"),
        ("dm_voice", "重启预发环境的订单服务"),
        ("group_quote_of_text", "处理一下"),
        ("group_quote_of_bot_card", "改成 3 个副本"),
    ],
)
def test_each_shape_gives_only_what_the_person_said(hook, host, vectors, shape, text):
    payload = vectors["payloads"][shape]
    assert hook(payload, name="OpsBot") == 200
    (message,) = host.messages
    assert (message.text, message.key, message.sent_at) == (text, payload["msgId"], 1767225600)
    assert message.sender == Sender(user_id=STAFF_ID)


@pytest.mark.parametrize("shape", ["group_rich_text", "dm_voice"])
def test_content_may_be_a_json_string(hook, host, vectors, shape):
    payload = vectors["payloads"][shape]
    for content in (payload["content"], json.dumps(payload["content"])):
        host.time += 1
        assert hook(payload | {"content": content}, name="OpsBot") == 200
    as_object, as_string = host.messages
    assert as_string == as_object


@pytest.mark.parametrize("content", [None, "", "not JSON", {}])
def test_rich_text_may_stand_beside_the_content(hook, host, vectors, content):
    rich = {"richTextList": [{"text": "@Muster"}, {"type": "picture"}, {"text": " restart cart"}]}
    assert hook(vectors["payloads"]["group_rich_text"] | {"content": content, "richText": rich}) == 200
    assert [message.text for message in host.messages] == ["restart cart"]


def test_a_signed_message_need_not_name_its_robot(hook, host, mention):
    assert hook({key: value for key, value in mention.items() if key != "robotCode"}) == 200
    assert len(host.messages) == 1


def test_a_direct_chat_is_known_by_its_person(hook, host, vectors):
    hook(vectors["payloads"]["dm"])
    assert host.messages[0].conversation == Conversation(platform="dingtalk", channel=STAFF_ID, direct=True)


@pytest.mark.parametrize(
    ("nodes", "text"),
    [
        (["@Ops Bot重启订单服务"], "重启订单服务"),
        (["@Ops\u00a0Bot\u2005restart\u3000cart"], "restart cart"),
        (["@Ops Bot", " restart ", "cart.shop", " for @林晓"], "restart cart.shop for @林晓"),
    ],
)
def test_only_the_robots_own_name_is_taken_out_of_rich_text(hook, host, vectors, nodes, text):
    rich = {"content": {"richText": [{"text": node} for node in nodes]}}
    hook(vectors["payloads"]["group_rich_text"] | rich, name="Ops Bot")
    assert host.messages[0].text == text


@pytest.mark.parametrize("change", [{"senderStaffId": ""}, {"senderStaffId": None}, {"senderCorpId": "dingother"}])
def test_someone_without_a_staff_id_of_ours_is_external(hook, host, mention, change):
    hook(mention | change)
    assert host.messages[0].sender == Sender(user_id=mention["senderId"], external=True)


@pytest.mark.parametrize(
    "change", [{"isInAtList": False}, {"senderId": "$:LWCP_v1:$ExampleBot0001"}, {"msgtype": "picture", "text": {}}]
)
def test_what_is_no_request_to_the_robot_is_acknowledged_and_ignored(hook, host, mention, change):
    assert (hook(mention | change), host.messages) == (200, [])


def test_a_spent_quota_is_an_error_for_the_operator(hook, host, vectors, caplog):
    assert (hook(vectors["payloads"]["quota_exhausted"]), host.messages) == (200, [])
    assert [record.levelname for record in caplog.records if "quota" in record.message] == ["ERROR"]


@pytest.mark.parametrize("case", range(3))
def test_the_known_signatures_are_accepted(hook, host, vectors, mention, case):
    known = vectors["signatures"][case]
    host.time = int(known["timestamp"]) / 1000
    headers = {"timestamp": known["timestamp"], "sign": known["sign"]}
    assert hook(mention, headers, client_secret=known["secret"]) == 200


@pytest.mark.parametrize(
    "headers",
    [
        {},
        signed(1767225600000, "another-secret"),
        signed(1767225600000 - 181_000),
        signed(1767225600000 + 181_000),
        signed("nan"),
        signed("9" * 5000),
        {"timestamp": "1767225600000", "sign": "签名"},
    ],
)
def test_a_wrong_or_stale_signature_gets_401(hook, host, mention, headers):
    assert (hook(mention, headers), host.messages) == (401, [])


def test_a_signature_is_good_for_its_first_body_alone_throughout_its_window(hook, host, mention):
    headers = signed((host.time + 180) * 1000)
    assert hook(mention, headers) == 200
    host.time += 360
    assert hook(mention | {"msgId": "forged", "senderStaffId": "boss"}, headers) == 401
    assert hook(mention, headers) == 200
    assert {message.key for message in host.messages} == {mention["msgId"]}


@pytest.mark.parametrize("field", ["robotCode", "chatbotCorpId"])
def test_a_message_for_another_robot_gets_401(hook, host, mention, field):
    assert (hook(mention | {field: "other"}), host.messages) == (401, [])


@pytest.mark.parametrize(
    "body",
    [b"", b"[]", b"\xff", b"[" * 5000, {"text": 1}, {"text": {"content": "\ud800"}}],
    ids=lambda body: repr(body)[:20],
)
def test_a_malformed_body_gets_400(hook, mention, body):
    assert hook(body if isinstance(body, bytes) else mention | body) == 400


def test_a_message_that_was_not_stored_is_not_acknowledged(hook, host, mention):
    host.error = StoreUnavailable()
    assert hook(mention) == 503

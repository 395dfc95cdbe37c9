import pytest

from adapters.feishu.cards import draw
from bot.model.card import Button, Card
from bot.model.chat import TapResult, WebRequest
from bot.model.errors import StoreUnavailable
from tests.support import feishu_wire as wire
from tests.support.feishu_cards import tagged
from tests.support.feishu_wire import NOW, mention

CONFIRM = {"value": {"action": "confirm", "value": "7.1.abc"}}
LATEST = Card(
    title="E7.2",
    buttons=tuple(Button(action=action, label=action, value="7.2.abc") for action in ("confirm", "reject", "answer")),
)


def said(text="@_user_1 status", at=NOW, **fields):
    content = {"text": text} if isinstance(text, str) else text
    return wire.message_event(content, "ou_ann", at, **{"mentions": [mention(1)]} | fields)


def tapped(action=CONFIRM, at=NOW, **fields):
    return wire.tap_event(action, "ou_ann", at, **fields)


@pytest.mark.parametrize(
    ("text", "typed"),
    [
        ("@_user_1 restart cart", "restart cart"),
        ("restart cart @_user_1", "restart cart"),
        ("@_user_1 ask @_user_10 first", "ask @Ann Lee first"),
        ("@_user_1 tell @_all", "tell @all"),
        ("@_user_1 logs [pay.example.com](http://pay.example.com)", "logs pay.example.com"),
        ("@_user_1 for [a@b.cn](mailto:a@b.cn)", "for a@b.cn"),
        ("@_user_1 p99 > 1s & pods[0](old) &copy", "p99 > 1s & pods[0](old) &copy"),
    ],
)
def test_text_arrives_as_it_was_typed(deliver, host, text, typed):
    deliver(said(text, mentions=[mention(10, "ou_lee", "Ann Lee"), mention(1)]))
    assert [message.text for message in host.messages] == [typed]


@pytest.mark.parametrize("language", [None, "zh_cn"])
def test_rich_text_is_read_with_or_without_its_language(deliver, host, language):
    first = [{"tag": "at", "user_id": "@_user_1", "user_name": "Muster Bot"}, {"tag": "text", "text": "restart "}]
    post = {"content": [[*first, {"tag": "a", "text": "cart", "href": "http://x"}], [{"tag": "img", "image_key": "k"}]]}
    deliver(said({language: post} if language else post, message_type="post"))
    assert [message.text for message in host.messages] == ["restart cart"]


def test_a_quoted_reply_is_its_own_text_and_stays_in_the_group(deliver, host):
    deliver(said(root_id="om_quoted", parent_id="om_quoted"))
    assert [(message.text, message.conversation.thread) for message in host.messages] == [("status", None)]


def test_the_first_message_of_a_topic_and_its_replies_are_in_one_place(deliver, host):
    deliver(said(message_id="om_first", thread_id="omt_1"))
    deliver(said(root_id="om_first", parent_id="om_first", thread_id="omt_1"))
    assert [message.conversation.thread for message in host.messages] == ["om_first"] * 2


def test_a_message_keeps_its_key_under_a_new_event_id(deliver, host):
    for _ in range(2):
        deliver(said(message_id="om_same"))
    assert [message.key for message in host.messages] == ["om_same"] * 2


@pytest.mark.parametrize(
    "payload",
    [
        said(sender_type="app"),
        said("@_all restart cart", mentions=None),
        said(mentions=[mention(1, "ou_namesake")]),
        said({"file_key": "f", "duration": 2000}, message_type="audio", chat_type="p2p"),
        tapped({"name": "someone_elses"}),
    ],
    ids=["a bot", "at all", "a namesake", "voice", "an unknown button"],
)
def test_what_is_not_a_request_is_acknowledged_and_dropped(deliver, host, payload):
    assert deliver(payload) == (200, {})
    assert host.messages == host.taps == []


@pytest.mark.parametrize("tenant_key", ["another", ""])
def test_people_of_other_tenants_are_external(deliver, host, tenant_key):
    deliver(said(tenant=tenant_key))
    deliver(tapped(tenant=tenant_key))
    assert [arrival.sender.external for arrival in host.messages + host.taps] == [True, True]


def test_a_tap_carries_the_revision_that_was_seen_and_gets_a_toast_alone(deliver, host):
    host.cards["feishu", "om_card"] = LATEST
    host.result = TapResult(accepted=False, notice="Out of date", card=LATEST)
    assert deliver(tapped()) == (200, {"toast": {"type": "warning", "content": "Out of date"}})
    assert [(tap.action, tap.value, tap.handle) for tap in host.taps] == [("confirm", "7.1.abc", "om_card")]


@pytest.mark.parametrize("action", ["confirm", "reject", "answer"])
def test_a_submit_without_its_value_still_means_the_revision_that_was_seen(deliver, host, action):
    button = Button(action=action, label="OK", value="7.1.abc", takes_text=True)
    (drawn,) = tagged(draw(Card(title="E7.1", buttons=(button,), feedback_hint="Why?")), "button")
    host.cards["feishu", "om_card"] = LATEST
    deliver(tapped({"name": drawn["name"], "form_value": {"feedback": "urgent"}}))
    assert [(tap.action, tap.value, tap.feedback) for tap in host.taps] == [(action, "7.1.abc", "urgent")]


@pytest.mark.parametrize("name", ["reject", "answer"])
def test_a_submit_whose_name_holds_no_value_is_found_by_its_card(deliver, host, name):
    host.cards["feishu", "om_card"] = LATEST
    deliver(tapped({"name": name, "form_value": {"feedback": "3 个"}}))
    assert [(tap.action, tap.value, tap.feedback) for tap in host.taps] == [(name, "7.2.abc", "3 个")]


def test_a_confirm_that_names_no_revision_has_to_be_typed(deliver, host):
    host.cards["feishu", "om_card"] = LATEST
    _, reply = deliver(tapped({"name": "confirm", "form_value": {"feedback": "urgent"}}))
    assert 'Type "confirm"' in reply["toast"]["content"]
    assert host.taps == []


def test_without_the_store_a_message_is_not_acknowledged_and_a_tapper_is_told(deliver, host):
    host.error = StoreUnavailable()
    assert deliver(said()) == (503, None)
    assert "Tap again" in deliver(tapped())[1]["toast"]["content"]


@pytest.mark.parametrize("event", [said, tapped])
@pytest.mark.parametrize(("age_s", "status"), [(315, 200), (3600, 401), (-3600, 401)])
def test_the_signed_body_tells_whether_a_request_is_fresh(deliver, event, age_s, status):
    assert deliver(event(at=NOW - age_s))[0] == status


def test_a_stale_signature_is_refused(webhook):
    assert webhook.handle(WebRequest("POST", "", *wire.signed(wire.encrypted(said()), NOW - 3600))).status == 401


@pytest.mark.parametrize("change", [{"token": "另一个"}, {"app_id": "cli_other"}, {"create_time": None}])
def test_an_event_for_another_app_or_of_no_time_is_refused(deliver, change):
    payload = said()
    assert deliver(payload | {"header": payload["header"] | change})[0] == 401


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"\xff",
        b"[" * 5000,
        b'{"encrypt": 1}',
        b'{"encrypt": "AAAA"}',
        '{"encrypt": "密"}'.encode(),
        b'{"encrypt": "AAECAwQFBgcICQoLDA0ODw=="}',
        *map(wire.encrypted, [[], {"header": 1}, said() | {"event": {}}, tapped() | {"event": {"operator": []}}]),
        *map(wire.encrypted, [said({"text": 1}), said({}, message_type="post"), said("@_user_1 \ud800")]),
        *map(wire.encrypted, [said(create_time="nan"), said(chat_id="\0"), tapped({"value": {"action": []}})]),
    ],
    ids=lambda _: "body",
)
def test_a_malformed_body_gets_400_if_signed_and_401_if_not(webhook, body):
    assert webhook.handle(WebRequest("POST", "", *wire.signed(body, NOW))).status == 400
    assert webhook.handle(WebRequest("POST", "", {"x-lark-signature": "é"}, body)).status == 401


def test_only_a_post_to_the_hook_itself_is_read(webhook):
    assert [webhook.handle(WebRequest(*line, {})).status for line in (("GET", ""), ("POST", "/x"))] == [405, 404]

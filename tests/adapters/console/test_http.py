import json

import pytest
from pydantic import ValidationError

from adapters.console.chat import CONVERSATION, ConsoleChat
from bot.model.chat import WebRequest
from bot.model.message import Message, Sender, Tap
from tests.adapters.console.room import EXAMPLES, plan

TYPED = {"key": "k1", "account": "dev", "text": " 扩容到 3 个 "}
TAPPED = {"key": "k2", "account": "sre", "action": "reject", "value": "E7.1", "feedback": "太多了"}
API = [("/api/room", None), ("/api/messages", TYPED), ("/api/taps", TAPPED)]


def token_of(chat):
    return chat.entrance("http://127.0.0.1:8080").partition("#token=")[2]


def call(chat, path, body=None, *, peer="127.0.0.1", query=None, **headers):
    sent = {"host": "127.0.0.1:8080", "authorization": f"Bearer {token_of(chat)}"}
    sent |= {name.replace("_", "-"): value for name, value in headers.items()}
    sent = {name: value for name, value in sent.items() if value is not None}
    raw = json.dumps(body).encode() if isinstance(body, dict) else body
    return chat.handle(WebRequest("GET" if raw is None else "POST", path, sent, raw or b"", query or {}, peer))


def room(chat, **query):
    return json.loads(call(chat, "/api/room", query=query).body)


def test_the_entrance_carries_the_token_in_its_fragment(chat):
    assert chat.entrance("http://127.0.0.1:9/") == f"http://127.0.0.1:9/console/#token={token_of(chat)}"


def test_the_token_of_an_earlier_start_is_no_good(chat, host):
    restarted = ConsoleChat(ConsoleChat.Settings(), host)
    assert call(restarted, "/api/room", authorization=f"Bearer {token_of(chat)}").status == 401


def test_an_unknown_setting_is_rejected():
    with pytest.raises(ValidationError, match="exampels"):
        ConsoleChat.Settings(exampels=[])


@pytest.mark.parametrize("path", ["", "/"])
def test_the_page_needs_no_token_and_gives_none_away(chat, path):
    response = call(chat, path, authorization=None)
    assert (response.status, response.headers["content-type"]) == (200, "text/html; charset=utf-8")
    assert token_of(chat).encode() not in response.body


@pytest.mark.parametrize("path", ["/", "/main.js", "/api/room", "/nowhere"])
def test_every_answer_confines_the_page(chat, path):
    headers = call(chat, path).headers
    policy = headers["content-security-policy"]
    assert {"default-src 'none'", "script-src 'self'", "frame-ancestors 'none'"} <= set(policy.split("; "))
    assert (headers["x-content-type-options"], headers["referrer-policy"]) == ("nosniff", "no-referrer")


@pytest.mark.parametrize("path", ["/../chat.py", "/static/main.js", "/api/messages"])
def test_nothing_else_is_served(chat, path):
    assert call(chat, path).status == 404


@pytest.mark.parametrize(("path", "body"), API)
@pytest.mark.parametrize("authorization", [None, "Bearer ", "Bearer wrong", "Bearer 令牌"])
def test_a_bad_token_gets_401_and_nothing_done(chat, host, path, body, authorization):
    assert call(chat, path, body, authorization=authorization).status == 401
    assert host.entries == host.taps == {}


@pytest.mark.parametrize(("path", "body"), [("/", None), *API])
@pytest.mark.parametrize(
    "stranger",
    [
        {"peer": "192.0.2.7"},
        {"peer": "::ffff:192.0.2.7"},
        {"peer": ""},
        {"host": None},
        {"host": "example.test:8080"},
        {"host": "127.0.0.1.example.test"},
        {"host": "localhost:8080@example.test"},
        {"origin": "http://example.test"},
        {"origin": "http://127.0.0.1:8081"},
        {"origin": "null"},
    ],
    ids=str,
)
def test_a_foreign_peer_host_or_origin_gets_403_even_with_the_token(chat, host, path, body, stranger):
    assert call(chat, path, body, **stranger).status == 403
    assert host.entries == host.taps == {}


@pytest.mark.parametrize(
    ("peer", "name"), [("127.0.0.1", "localhost:8080"), ("::1", "[::1]:8080"), ("::ffff:127.0.0.1", "127.0.0.1")]
)
def test_each_spelling_of_loopback_is_let_in(chat, peer, name):
    assert call(chat, "/api/messages", TYPED, peer=peer, host=name, origin=f"http://{name}").status == 200


def test_a_message_reaches_the_host_under_the_key_that_the_page_made(chat, host):
    assert call(chat, "/api/messages", TYPED).status == 200
    assert host.entries["k1"] == Message(
        key="k1", sender=Sender(user_id="dev"), conversation=CONVERSATION, text="扩容到 3 个", sent_at=host.now()
    )


def test_a_tap_reaches_the_host_with_its_value_and_feedback(chat, host):
    assert call(chat, "/api/taps", TAPPED).status == 200
    sender = Sender(user_id="sre")
    assert host.taps["k2"] == Tap(
        key="k2", sender=sender, conversation=CONVERSATION, action="reject", value="E7.1", feedback="太多了"
    )


@pytest.mark.parametrize("account", ["nobody", "U0", "E1"])
def test_only_console_accounts_can_be_spoken_as(chat, host, account):
    assert call(chat, "/api/messages", TYPED | {"account": account}).status == 403
    assert call(chat, "/api/taps", TAPPED | {"account": account}).status == 403
    assert call(chat, "/api/room", query={"account": account}).status == 403
    assert host.entries == host.taps == {}


@pytest.mark.parametrize(
    ("path", "body"),
    [
        *[("/api/messages", raw) for raw in (b"", b"{", b"[]", b"\xff", b"[" * 5000)],
        *[("/api/messages", TYPED | {"text": text}) for text in (" ", 7, None, "a\x00", "\ud800")],
        ("/api/messages", TYPED | {"key": "k" * 65}),
        ("/api/messages", TYPED | {"roles": ["sre-admin"]}),
        ("/api/taps", TAPPED | {"action": "delete"}),
        ("/api/taps", TAPPED | {"feedback": "\x00"}),
    ],
    ids=lambda value: ascii(value)[-40:],
)
def test_a_malformed_body_gets_400(chat, host, path, body):
    assert call(chat, path, body).status == 400
    assert host.entries == host.taps == {}


@pytest.mark.parametrize(("path", "body"), API)
def test_nothing_is_acknowledged_while_the_store_is_down(chat, host, path, body):
    host.store_is_up = False
    assert call(chat, path, body).status == 503


def test_the_room_opens_as_the_first_person_with_a_console_account(chat):
    seen = room(chat)
    assert (seen["viewer"], seen["examples"]) == ("sre", EXAMPLES)
    assert [member["name"] for member in seen["members"]] == ["Lin", "Sam", "E3"]


def test_a_private_card_is_sent_only_to_its_person(chat, host):
    host.show("public", plan())
    host.show("logs", plan(), private_to="dev")
    seen_by_dev = [(entry["key"], entry["private"]) for entry in room(chat, account="dev")["entries"]]
    assert seen_by_dev == [("public", False), ("logs", True)]
    assert [entry["key"] for entry in room(chat, account="sre")["entries"]] == ["public"]


def test_a_poll_gets_304_until_a_card_changes(chat, host):
    host.show("card", plan())
    etag = call(chat, "/api/room").headers["etag"]
    unchanged = call(chat, "/api/room", if_none_match=etag)
    assert (unchanged.status, unchanged.body) == (304, b"")
    host.show("card", plan("E7.2"))
    assert b"E7.2" in call(chat, "/api/room", if_none_match=etag).body


def test_a_report_needs_the_token_and_the_right_and_is_never_served_as_a_page(chat):
    answer = call(chat, "/api/report", query={"account": "sre", "task": "E7"})
    assert (answer.body, answer.headers["content-type"]) == (b"<h1>E7</h1>", "text/plain; charset=utf-8")
    assert call(chat, "/api/report", query={"account": "sre", "task": "E7"}, authorization=None).status == 401
    for query in ({"account": "dev", "task": "E7"}, {"account": "sre", "task": "seven"}):
        assert call(chat, "/api/report", query=query).status == 404

import json
import logging
from urllib.parse import quote_plus

import pytest

from adapters.chat import sockets
from adapters.dingtalk import socket_mode
from adapters.dingtalk.settings import DingTalkSettings
from bot.model.errors import StoreUnavailable
from tests.support.dingtalk_gateway import MESSAGES
from tests.support.process import eventually


def test_the_known_frames_are_acknowledged_as_by_the_vendors_client(chat, connect, dingtalk, host, vectors):
    connect(chat)
    acks = {
        name: dingtalk.gateway.acks[vectors["frames"][name]["headers"]["messageId"]] for name in ("ping", "message")
    }
    for name in acks:
        dingtalk.gateway.send_raw(json.dumps(vectors["frames"][name]))
    assert acks["ping"].get(timeout=20) == vectors["ping_ack"] | {"data": vectors["frames"]["ping"]["data"]}
    assert json.loads(acks["message"].get(timeout=20)["data"]) == {"response": None}
    assert [message.key for message in host.messages] == ["msgExample0001AAAA=="]


def test_a_message_that_is_pushed_again_keeps_its_key(chat, connect, dingtalk, host):
    connect(chat)
    dingtalk.say("whoami", "u1", deliveries=2)
    assert host.messages[0] == host.messages[1]


def test_after_a_disconnect_both_connections_are_heard_until_the_old_one_closes(chat, connect, dingtalk, host):
    link, gateway = connect(chat), dingtalk.gateway
    (old,) = gateway.sockets
    gateway.send("disconnect", {"reason": "connection is expired"})
    eventually(lambda: dingtalk.connections() == 2)
    gateway.push(MESSAGES, dingtalk.callback("on the old", "u1"), over=old)
    old.close()
    dingtalk.say("on the new", "u1")
    assert [message.text for message in host.messages] == ["on the old", "on the new"]
    assert not link.done()


def test_the_old_connection_is_still_heard_when_no_new_one_can_be_opened(chat, connect, dingtalk, host):
    link = connect(chat)
    dingtalk.down = True
    dingtalk.gateway.send("disconnect", {})
    assert "system.busy" in str(link.exception(20))
    dingtalk.say("still here", "u1")
    assert host.messages[0].text == "still here"


def test_silence_ends_the_link(chat, connect, dingtalk, monkeypatch):
    monkeypatch.setattr(socket_mode, "PING_EVERY_S", 0.2)
    monkeypatch.setattr(sockets, "CLOSE_TIMEOUT_S", 0.2)
    link = connect(chat)
    dingtalk.gateway.fall_silent()
    assert "ping timeout" in str(link.exception(20))


def test_stopping_ends_the_link_and_closes_the_socket(chat, connect, dingtalk, stopping):
    link = connect(chat)
    stopping.set()
    assert link.result(20) is None
    eventually(lambda: not dingtalk.connections())


def test_a_malformed_frame_is_skipped_and_logged_without_its_content(chat, connect, dingtalk, host, caplog):
    connect(chat)
    for frame in ("hunter2", b"\xff", '{"headers": "hunter2"}'):
        dingtalk.gateway.send_raw(frame)
    dingtalk.gateway.send(MESSAGES, {"text": "hunter2"})
    dingtalk.say("whoami", "u1")
    assert (len(host.messages), caplog.text.count("skipped")) == (1, 4)
    assert "hunter2" not in caplog.text


def test_a_message_that_was_not_stored_is_not_acknowledged(chat, connect, dingtalk, host):
    connect(chat)
    host.error = StoreUnavailable()
    frame_id = dingtalk.gateway.send(MESSAGES, dingtalk.callback("whoami", "u1"))
    assert dingtalk.gateway.push("ping", {"opaque": "1"}) == {"opaque": "1"}
    assert dingtalk.gateway.acks[frame_id].empty()


def test_no_secret_ticket_or_token_reaches_a_log_or_an_error(chat_with, connect, dingtalk, stopping, caplog):
    caplog.set_level(logging.DEBUG)
    chat = chat_with(directory=True)
    connect(chat)
    chat.directory("u1")
    dingtalk.gateway.endpoint = "http://127.0.0.1/not-a-socket"
    with pytest.raises(ConnectionError, match="InvalidURI") as failure:
        chat.link(pytest.fail, stopping)
    secrets = [*map(quote_plus, dingtalk.gateway.issued), *dingtalk.api.tokens, dingtalk.settings["client_secret"]]
    assert [secret for secret in secrets if secret in caplog.text + str(failure.value)] == []


def test_wrong_credentials_name_the_keys_to_check(chat_with, stopping):
    with pytest.raises(ConnectionError, match="client_id and client_secret"):
        chat_with(client_secret="wrong").link(pytest.fail, stopping)


@pytest.mark.parametrize(
    ("endpoint", "own"),
    [
        ("wss://wss-open-connection.dingtalk.com:443/connect", True),
        ("ws://wss-open-connection.dingtalk.com/connect", False),
        ("wss://dingtalk.com.example/connect", False),
        ("wss://notdingtalk.com/connect", False),
    ],
)
def test_only_dingtalks_own_endpoints_count_as_its_own(endpoint, own):
    settings = DingTalkSettings(client_id="a", client_secret="b", corp_id="c")
    assert socket_mode.is_own_endpoint(endpoint, settings) == own

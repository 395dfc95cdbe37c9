import logging
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from websockets.exceptions import ConnectionClosed

from adapters.chat import sockets as shared
from adapters.slack import socket_mode
from adapters.slack.chat import SlackChat
from bot.model.errors import DeliveryError, StoreUnavailable
from tests.support.fake_slack import BOT_TOKEN
from tests.support.process import eventually

PATIENCE_S = 20


@pytest.fixture
def slack(workspace):
    return workspace.slack


@pytest.fixture
def sockets(slack):
    return slack.sockets


@pytest.fixture
def stopping():
    return threading.Event()


@pytest.fixture
def start(workspace, host, stopping, monkeypatch):
    """Run the link, and return the future of its end."""
    monkeypatch.setattr(shared, "POLL_S", 0.01)
    with ThreadPoolExecutor() as threads:

        def run(on_ready=lambda: None, **changes):
            chat = SlackChat(SlackChat.Settings(**workspace.settings | changes), host)
            return threads.submit(chat.link, on_ready, stopping)

        yield run
        stopping.set()


@pytest.fixture
def connect(start):
    def until_ready():
        ready = threading.Event()
        link = start(ready.set)
        assert ready.wait(PATIENCE_S)
        return link

    return until_ready


@pytest.fixture
def say(slack, sockets):
    """Return once it is acknowledged, and so once each earlier frame on its socket has been dealt with."""
    return lambda text, **how: sockets.send(slack.mention(text), **how).result(PATIENCE_S)


def texts(host):
    return [message.text for message in host.messages]


def test_an_envelope_that_was_not_stored_is_not_acknowledged_and_its_retry_is(connect, slack, sockets, host):
    connect()
    mention, host.error = slack.mention("status"), StoreUnavailable()
    first = sockets.send(mention)
    sockets.send(slack.mention("ignored", bot_id="B1")).result(PATIENCE_S)
    assert not first.done()
    host.error = None
    sockets.send(mention, attempt=1).result(PATIENCE_S)
    assert texts(host) == ["status"]


def test_a_command_gets_its_private_receipt_in_the_acknowledgement(connect, slack, sockets, host):
    connect()
    assert sockets.send(slack.command("status")).result(PATIENCE_S)["response_type"] == "ephemeral"
    assert texts(host) == ["status"]


@pytest.mark.parametrize("reason", ["warning", "refresh_requested"])
def test_after_a_disconnect_the_old_socket_is_served_beside_the_new_one(connect, sockets, say, host, reason):
    link, old = connect(), sockets.lines[0]
    sockets.disconnect(reason)
    assert link.result(PATIENCE_S) is None
    say("between", line=old)
    connect()
    say("late", line=old)
    say("new")
    assert texts(host) == ["between", "late", "new"]


def test_an_old_socket_that_slack_leaves_open_gives_up_its_slot(connect, sockets, host):
    link = connect()
    sockets.disconnect("warning")
    link.result(PATIENCE_S)
    host.time += socket_mode.DRAIN_S
    assert eventually(lambda: not sockets.lines)


def test_envelopes_that_came_just_before_the_close_are_stored(connect, slack, sockets, host):
    link = connect()
    for number in range(5):
        sockets.send(slack.mention(str(number)))
    sockets.drop()
    assert isinstance(link.exception(PATIENCE_S), ConnectionClosed)
    assert texts(host) == list("01234")


def test_turning_socket_mode_off_is_named_as_the_cause(connect, sockets):
    link = connect()
    sockets.disconnect("link_disabled")
    assert "turned off" in str(link.exception(PATIENCE_S))


def test_a_silent_socket_is_given_up(start, sockets, monkeypatch):
    monkeypatch.setattr(socket_mode, "PING_EVERY_S", 0.02)
    monkeypatch.setattr(shared, "CLOSE_TIMEOUT_S", 0.02)
    sockets.silent = True
    assert "ping timeout" in str(start().exception(PATIENCE_S))


def test_a_socket_without_a_hello_is_never_ready(start, sockets, monkeypatch):
    monkeypatch.setattr(socket_mode, "HELLO_WITHIN_S", 0.02)
    sockets.silent, ready = True, threading.Event()
    assert "no hello" in str(start(ready.set).exception(PATIENCE_S))
    assert not ready.is_set()


def test_stopping_ends_the_link_and_closes_its_socket(connect, sockets, stopping):
    link = connect()
    stopping.set()
    assert link.result(PATIENCE_S) is None
    eventually(lambda: not sockets.lines)


@pytest.mark.parametrize(("others", "warned"), [(6, False), (7, True)])
def test_nearing_the_limit_of_sockets_is_warned_of(connect, sockets, caplog, others, warned):
    sockets.elsewhere = others
    connect()
    assert ("of its 10 sockets" in caplog.text) == warned


def test_malformed_frames_are_skipped_and_no_log_holds_content_or_a_secret(connect, sockets, say, host, caplog):
    caplog.set_level(logging.DEBUG)
    connect()
    for frame in (
        "hunter2",
        b"\xff hunter2",
        '["hunter2"]',
        '{"type": "events_api", "envelope_id": "1", "payload": "hunter2"}',
        '{"type": "events_api", "envelope_id": "2", "payload": {"type": "event_callback", "text": "hunter2"}}',
    ):
        sockets.lines[0].send(frame)
    say("hunter2")
    assert texts(host) == ["hunter2"]
    logged = "\n".join(record.getMessage() for record in caplog.records if record.name != "websockets.server")
    assert logged.count("malformed") == 5
    assert [word for word in ("hunter2", "ticket", "made-up") if word in logged] == []


def test_a_socket_that_does_not_open_keeps_its_ticket_out_of_the_error(start, sockets):
    sockets.elsewhere = 10
    assert str(start().exception(PATIENCE_S)).endswith("HTTP 403")
    sockets.new_address = lambda: "ftp://127.0.0.1/link?ticket=1"
    assert str(start().exception(PATIENCE_S)) == "Slack's socket did not open: InvalidURI"


def test_the_wrong_kind_of_token_names_the_key_to_fix(start):
    error = start(app_token=BOT_TOKEN).exception(PATIENCE_S)
    assert "chat.slack.app_token" in str(error)
    assert BOT_TOKEN not in str(error)


def test_a_rate_limit_is_waited_out_before_the_next_try(start, slack, stopping, monkeypatch):
    waits = []
    monkeypatch.setattr(stopping, "wait", waits.append)
    slack.throttle(45)
    assert isinstance(start().exception(PATIENCE_S), DeliveryError)
    assert waits == [45]

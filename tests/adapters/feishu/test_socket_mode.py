import base64
import logging
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from bot.model.errors import StoreUnavailable
from tests.support import feishu_wire as wire
from tests.support.process import eventually

pytestmark = pytest.mark.platforms


@pytest.fixture
def mode():
    return "socket"


@pytest.fixture
def connect(chat):
    """Start the link, and return its future once it is ready."""
    ready, stopping = threading.Event(), threading.Event()

    def connect():
        link = pool.submit(chat.link, ready.set, stopping)
        assert ready.wait(20)
        return link

    with ThreadPoolExecutor(1) as pool:
        yield connect
        stopping.set()


def direct_message():
    return wire.message_event({"text": "扩容" * 50}, "ou_ann", wire.NOW, chat_type="p2p")


@pytest.mark.parametrize("kind", ["event", "card"])
def test_a_tap_is_answered_in_either_kind_of_frame(connect, tenant, kind):
    connect()
    tap = wire.tap_event({"value": {"action": "confirm", "value": "7.1.abc"}}, "ou_ann", wire.NOW)
    assert tenant.gateway.deliver(tap, kind=kind) == (200, {"toast": {"type": "success", "content": "Noted"}})


def test_an_event_in_parts_is_joined(connect, tenant, host):
    connect()
    assert tenant.gateway.deliver(direct_message(), parts=3) == (200, {})
    assert [message.text for message in host.messages] == ["扩容" * 50]


def test_without_the_store_an_event_is_left_to_be_sent_again(connect, tenant, host):
    connect()
    host.error = StoreUnavailable()
    assert tenant.gateway.deliver(direct_message()) == (500, {})


def test_malformed_frames_are_skipped_and_neither_they_nor_the_ticket_are_logged(connect, tenant, caplog):
    caplog.set_level(logging.DEBUG)
    connect()
    frames = [
        "hunter2",
        b"\xffhunter2",
        *(wire.encode_frame(1, {"type": kind}, b"hunter2") for kind in ("event", "pong")),
    ]
    for frame in frames:
        tenant.gateway.send(frame)
    assert tenant.gateway.deliver(direct_message()) == (200, {})
    assert caplog.text.count("malformed frame") == len(frames)
    assert [word for word in ("hunter2", wire.APP_SECRET, *tenant.gateway.tickets) if word in caplog.text] == []


def test_silence_ends_the_link(connect, tenant, caplog):
    tenant.gateway.silent, tenant.gateway.ping_interval = True, 0.1
    assert connect().result(20) is None
    assert "fallen silent" in caplog.text


def test_a_pong_can_change_the_interval(connect, tenant):
    connect()
    eventually(lambda: tenant.gateway.pings)
    assert tenant.gateway.pings[0] == base64.b64decode(wire.VECTORS["long_connection"]["client_ping_frame_base64"])
    tenant.gateway.ping_interval = 0.1
    tenant.gateway.send(wire.encode_frame(0, {"type": "pong"}, b'{"PingInterval": 0.1}'))
    eventually(lambda: len(tenant.gateway.pings) > 1, 20)


def test_a_dropped_connection_ends_the_link(connect, tenant):
    link = connect()
    eventually(tenant.connections)
    tenant.drop_connections()
    assert isinstance(link.exception(20), ConnectionError)

import json
import secrets
import ssl
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from adapters.chat import sockets
from adapters.dingtalk.chat import DingTalkChat
from bot.model.card import Button, Card, Line
from bot.model.chat import Posted, WebRequest
from bot.model.message import Conversation
from tests.support.dingtalk_workspace import FakeWorkspace, signed
from tests.support.host import RecordingHost
from tests.support.process import eventually


@pytest.fixture(scope="session")
def vectors():
    return json.loads(Path(__file__).with_name("vectors.json").read_text(encoding="utf-8"))


@pytest.fixture
def host():
    return RecordingHost()


@pytest.fixture
def dingtalk(host):
    with FakeWorkspace("socket", host.now) as workspace:
        yield workspace


@pytest.fixture
def chat_with(dingtalk, host, monkeypatch):
    # Loading the root certificates takes longer than a test, and loopback needs none.
    monkeypatch.setattr(ssl.SSLContext, "load_verify_locations", lambda *_, **__: None)
    return lambda **changes: DingTalkChat(DingTalkChat.Settings(**dingtalk.settings | changes), host)


@pytest.fixture
def chat(chat_with):
    return chat_with()


@pytest.fixture
def hook(chat_with, host):
    """Deliver a body in webhook mode, and return the status."""

    def deliver(body, headers=None, **settings):
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        request = WebRequest("POST", "", signed(host.now() * 1000) if headers is None else headers, content)
        return chat_with(mode="webhook", **settings).handle(request).status

    return deliver


@pytest.fixture
def stopping():
    return threading.Event()


@pytest.fixture
def connect(dingtalk, stopping, monkeypatch):
    """Run a chat's link until the test ends, and return its future."""
    monkeypatch.setattr(sockets, "POLL_S", 0.005)

    def run(chat):
        ready = threading.Event()
        link = pool.submit(chat.link, ready.set, stopping)
        assert ready.wait(20)
        eventually(dingtalk.connections)
        return link

    with ThreadPoolExecutor() as pool:
        yield run
        stopping.set()


@pytest.fixture
def plan():
    def card(reference="E7.1"):
        buttons = tuple(
            Button(action=action, label=action, value=f"{reference}.abc.0") for action in ("confirm", "reject")
        )
        lines = (Line(text="Scale 2 → 4"),)
        return Card(title="PROD", reference=reference, task="E7", lines=lines, buttons=buttons, feedback_hint="Why?")

    return card


@pytest.fixture
def posted(dingtalk):
    def in_group(card, channel=dingtalk.chat, **more):
        place = Conversation(platform="dingtalk", channel=channel)
        return Posted(key=secrets.token_hex(16), conversation=place, card=card, **more)

    return in_group

import httpx
import pytest

from adapters.chat import sockets
from adapters.wecom import sending
from adapters.wecom.chat import WeComChat
from bot.model.chat import WebRequest
from tests.support.host import RecordingHost
from tests.support.wecom_bench import NOTE, linked
from tests.support.wecom_workspace import FakeWorkspace


@pytest.fixture(autouse=True)
def _short_waits(monkeypatch):
    monkeypatch.setattr(sockets, "POLL_S", 0.005)
    monkeypatch.setattr(sending, "LOOK_EVERY_S", 0.005)


@pytest.fixture
def mode():
    return "webhook"


@pytest.fixture
def host():
    return RecordingHost(card=NOTE)


@pytest.fixture
def wecom(mode, host):
    with FakeWorkspace(mode, host.now) as fake:
        yield fake


@pytest.fixture
def chat_with(wecom, host):
    def build(**changes):
        chat = WeComChat(WeComChat.Settings(**wecom.settings | changes), host)

        def hand_over(request):
            response = chat.handle(WebRequest("POST", "", {}, request.content, dict(request.url.params)))
            return httpx.Response(response.status, content=response.body)

        wecom.call_through(httpx.MockTransport(hand_over))
        return chat

    return build


@pytest.fixture
def chat(chat_with):
    return chat_with()


@pytest.fixture
def link(chat):
    with linked(chat) as running:
        yield running

import pytest

from adapters.slack.chat import SlackChat
from bot.model.chat import WebRequest
from tests.support.fake_slack import FakeSlack
from tests.support.host import RecordingHost
from tests.support.slack_workspace import FakeWorkspace


@pytest.fixture
def host():
    return RecordingHost()


@pytest.fixture
def slack(host):
    with FakeSlack(now=host.now) as fake:
        yield fake


@pytest.fixture
def workspace(host):
    with FakeWorkspace("socket", host.now) as fake:
        yield fake


@pytest.fixture
def chat_with(slack, host):
    return lambda **changes: SlackChat(SlackChat.Settings(**slack.settings | changes), host)


@pytest.fixture
def chat(chat_with):
    return chat_with()


@pytest.fixture
def deliver(chat):
    return lambda signed: chat.handle(WebRequest("POST", "", signed.headers, signed.body))

import json

import pytest

from adapters.feishu.chat import FeishuChat
from adapters.feishu.inbound import Inbound
from adapters.feishu.settings import FeishuSettings
from adapters.feishu.webhook import Webhook
from bot.model.chat import WebRequest
from tests.support import feishu_wire as wire
from tests.support.feishu_workspace import FakeWorkspace
from tests.support.host import RecordingHost


@pytest.fixture
def host():
    return RecordingHost(wire.NOW)


@pytest.fixture
def webhook(host):
    settings = FeishuSettings(
        app_id=wire.APP_ID,
        app_secret=wire.APP_SECRET,
        encrypt_key=wire.ENCRYPT_KEY,
        verification_token=wire.VERIFICATION_TOKEN,
        api_url="http://127.0.0.1:1",
    )
    return Webhook(settings, Inbound(host, lambda: wire.BOT), host.now)


@pytest.fixture
def deliver(webhook, host):
    """Seal a payload and post it. Return the status and the reply."""

    def deliver(payload):
        response = webhook.handle(WebRequest("POST", "", *wire.signed(wire.encrypted(payload), host.time)))
        return response.status, json.loads(response.body or "null")

    return deliver


@pytest.fixture
def mode():
    return "webhook"


@pytest.fixture
def tenant(mode, host):
    with FakeWorkspace(mode, host.now) as workspace:
        yield workspace


@pytest.fixture
def chat_with(tenant, host):
    """This loads the SDK, so a test that uses it is marked `platforms`."""
    return lambda **changes: FeishuChat(FeishuSettings(**tenant.settings | changes), host)


@pytest.fixture
def chat(chat_with):
    return chat_with()

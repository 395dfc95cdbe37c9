"""Checks the fake against DingTalk's own SDK as a client."""

import asyncio
import importlib
import json
import sys
from urllib.parse import quote_plus

import pytest
import websockets

from tests.support.dingtalk_api import CLIENT_ID, CLIENT_SECRET, PUBLIC_TEMPLATE
from tests.support.dingtalk_gateway import CLICKS, MESSAGES

pytestmark = pytest.mark.platforms


@pytest.fixture
def sdk(dingtalk, monkeypatch):
    """Imported afresh, since it reads its address once."""
    monkeypatch.setenv("DINGTALK_OPENAPI_ENDPOINT", dingtalk.api.url)
    for name in [name for name in sys.modules if name.startswith("dingtalk_stream")]:
        monkeypatch.delitem(sys.modules, name)
    sdk = importlib.import_module("dingtalk_stream")
    # It would find its own address by opening a socket to a public one.
    monkeypatch.setattr(sdk.DingTalkStreamClient, "get_host_ip", lambda _: "127.0.0.1")
    assert sdk.DingTalkStreamClient.OPEN_CONNECTION_API.startswith(dingtalk.api.url)
    return sdk


@pytest.fixture
def client(sdk):
    return sdk.DingTalkStreamClient(sdk.Credential(CLIENT_ID, CLIENT_SECRET))


@pytest.mark.parametrize("direct", [False, True])
def test_the_sdk_can_post_and_update_a_card(sdk, client, dingtalk, direct):
    replier = sdk.CardReplier(client, sdk.ChatbotMessage.from_dict(dingtalk.callback("hi", "u1", direct=direct)))
    track_id = replier.create_and_deliver_card(PUBLIC_TEMPLATE, {"title": "T", "markdown": "before"})
    replier.put_card_data(track_id, {"markdown": "after"}, cardUpdateOptions={"updateCardDataByKey": True})
    (seen,) = dingtalk.seen()
    assert (seen.text, seen.chat, seen.only_for) == ("T\nafter", *((None, "u1") if direct else (dingtalk.chat, None)))


def test_the_sdk_reads_and_acknowledges_a_message_and_a_click(sdk, client, dingtalk):
    heard = []

    class Recorder(sdk.CallbackHandler):
        async def process(self, callback):
            heard.append(callback.data)
            return sdk.AckMessage.STATUS_OK, {"cardData": {}}

    def speak():
        dingtalk.say("whoami", "u1")
        return dingtalk.click("card", "u1", {"actionIds": ["confirm"]})

    # The steps of `start`, which cannot be stopped.
    async def listen():
        gateway = client.open_connection()
        async with websockets.connect(f"{gateway['endpoint']}?ticket={quote_plus(gateway['ticket'])}") as socket:
            client.websocket, speaking = socket, asyncio.create_task(asyncio.to_thread(speak))
            for _ in range(2):
                await client.route_message(json.loads(await socket.recv()))
            return await speaking

    for topic in (MESSAGES, CLICKS):
        client.register_callback_handler(topic, Recorder())
    assert asyncio.run(asyncio.wait_for(listen(), 30)) == {"cardData": {}}
    message, click = sdk.ChatbotMessage.from_dict(heard[0]), sdk.CardCallbackMessage.from_dict(heard[1])
    assert (message.text.content, message.sender_staff_id) == (" whoami", "u1")
    assert (click.card_instance_id, click.content) == ("card", {"cardPrivateData": {"actionIds": ["confirm"]}})

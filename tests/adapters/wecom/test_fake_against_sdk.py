"""Tencent's own client has to get on with the fake, or the fake proves nothing."""

import asyncio

import pytest

from tests.support.wecom_bench import VECTORS
from tests.support.wecom_server import BOT_ID, SECRET
from tests.support.wecom_workspace import FakeWorkspace

pytestmark = pytest.mark.platforms

FRAMES = VECTORS["websocket_frames"]["client_frames"]


async def converse(client, wecom):
    arrivals = asyncio.Queue()
    client.on("authenticated", lambda: arrivals.put_nowait(None))
    for event in ("message.text", "event.template_card_event"):
        client.on(event, arrivals.put_nowait)
    await client.connect()
    await arrivals.get()

    wecom.say("status", "linxiao")
    await client.reply_stream(await arrivals.get(), "stream-1", "2/2", finish=True)
    await client.send_message(wecom.chat, FRAMES["aibot_send_msg"]["body"])
    tapping = asyncio.create_task(asyncio.to_thread(wecom.tap, wecom.seen()[-1], "confirm", "linxiao"))
    click = await arrivals.get()
    await client.update_template_card(click, FRAMES["aibot_respond_update_msg"]["body"]["template_card"])
    await tapping
    with pytest.raises(Exception, match="846605"):
        await client.reply_stream(click, "stream-2", "too late", finish=True)
    client.disconnect()


def test_the_vendors_sdk_subscribes_replies_pushes_and_replaces_a_card(host, monkeypatch):
    import aibot

    monkeypatch.setattr("aibot.ws._SSL_CONTEXT", None)  # else it refuses ws://
    with FakeWorkspace("socket", host.now) as wecom:
        options = aibot.WSClientOptions(bot_id=BOT_ID, secret=SECRET, ws_url=wecom.socket_url, max_reconnect_attempts=0)
        asyncio.run(asyncio.wait_for(converse(aibot.WSClient(options), wecom), 30))
        assert [seen.text.splitlines()[0] for seen in wecom.seen()] == ["2/2", "已确认，正在执行"]

"""The vendor's own clients, pointed at loopback, have to find the fake tenant in order."""

import json
import subprocess
import sys

import pytest

from tests.support import feishu_wire as wire
from tests.support.process import eventually

pytestmark = pytest.mark.platforms

CARD = json.dumps(wire.VECTORS["confirm_card"]["card"])
# The SDK's socket client cannot be stopped, so it gets a process of its own.
SOCKET_CLIENT = """
import sys
import lark_oapi as lark
from lark_oapi.event.callback.model.p2_card_action_trigger import P2CardActionTriggerResponse as Response

def echo(tap):
    return Response({"toast": {"type": "info", "content": tap.event.action.form_value["feedback"]}})

handler = lark.EventDispatcherHandler.builder("", "").register_p2_card_action_trigger(echo).build()
lark.ws.Client(sys.argv[1], sys.argv[2], lark.LogLevel.ERROR, handler, domain=sys.argv[3]).start()
"""


def test_the_sdk_sends_patches_and_is_refused(tenant):
    import lark_oapi as lark
    from lark_oapi.api.im import v1 as im

    client = lark.Client.builder().app_id(wire.APP_ID).app_secret(wire.APP_SECRET).domain(tenant.api.url).build()
    body = im.CreateMessageRequestBody.builder().receive_id(tenant.chat).msg_type("interactive").content(CARD).build()
    request = im.CreateMessageRequest.builder().receive_id_type("chat_id").request_body(body).build()
    message_id = client.im.v1.message.create(request).data.message_id
    change = im.PatchMessageRequestBody.builder().content(CARD).build()
    patch = im.PatchMessageRequest.builder().message_id(message_id).request_body(change).build()
    assert [client.im.v1.message.patch(patch).code for _ in range(6)] == [0] * 5 + [230020]
    tenant.revoke_tokens()
    assert client.im.v1.message.patch(patch).code == 99991663


def test_the_sdk_verifies_and_decrypts_what_the_fake_seals():
    import lark_oapi as lark

    events, request = [], lark.RawRequest()
    builder = lark.EventDispatcherHandler.builder(wire.ENCRYPT_KEY, wire.VERIFICATION_TOKEN)
    payload = wire.message_event({"text": "@_user_1 扩容"}, "ou_ann", wire.NOW, mentions=[wire.mention(1)])
    headers, request.body = wire.signed(wire.encrypted(payload), wire.NOW)
    request.uri, request.headers = "/hooks/feishu", {name.title(): value for name, value in headers.items()}
    assert builder.register_p2_im_message_receive_v1(events.append).build().do(request).status_code == 200
    assert json.loads(lark.JSON.marshal(events[0].event)) == payload["event"]


def test_the_sdk_connects_and_answers_a_tap_that_comes_in_parts(tenant):
    tap = wire.tap_event({"name": "reject", "form_value": {"feedback": "太多"}}, "ou_ann", wire.NOW)
    with subprocess.Popen(
        [sys.executable, "-c", SOCKET_CLIENT, wire.APP_ID, wire.APP_SECRET, tenant.api.url]
    ) as client:
        try:
            eventually(lambda: tenant.gateway.pings)
            assert tenant.gateway.deliver(tap, parts=2) == (200, {"toast": {"type": "info", "content": "太多"}})
        finally:
            client.kill()

"""Slack's own clients have to work against the fake, or passing against it would show nothing."""

import pytest
from slack_bolt import App
from slack_bolt.adapter.socket_mode import SocketModeHandler
from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError
from slack_sdk.signature import SignatureVerifier

from tests.support.fake_slack import BOT_TOKEN, BOT_USER, CHANNEL, SIGNING_SECRET, USER
from tests.support.process import eventually
from tests.support.slack_workspace import APP_TOKEN

pytestmark = pytest.mark.platforms

BUTTON = {"type": "button", "action_id": "confirm", "value": "E7.1", "text": {"type": "plain_text", "text": "Go"}}
BLOCKS = [{"type": "actions", "elements": [BUTTON]}]


@pytest.fixture
def client(workspace, monkeypatch):
    for name in ("HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy"):  # the SDK ignores NO_PROXY
        monkeypatch.delenv(name, raising=False)
    return WebClient(BOT_TOKEN, base_url=workspace.settings["api_url"])


@pytest.fixture
def bolt(client, workspace):
    app = App(client=client, signing_secret=SIGNING_SECRET, process_before_response=True)
    handler = SocketModeHandler(app, APP_TOKEN)
    handler.connect()
    eventually(workspace.connections)
    yield app
    handler.close()


def refusal_of(call, **arguments):
    with pytest.raises(SlackApiError) as raised:
        call(**arguments)
    return raised.value.response


def test_bolt_takes_each_kind_of_envelope_and_reconnects_when_told(bolt, client, workspace):
    heard, sockets = [], workspace.slack.sockets
    bolt.event("app_mention")(lambda event: heard.append(event["text"]))
    bolt.event("message")(lambda event: heard.append(event["text"]))
    bolt.action("confirm")(lambda ack, action: heard.append(action["value"]) or ack())
    bolt.command("/muster")(lambda ack, command: ack(text=command["text"]))
    client.chat_postMessage(channel=CHANNEL, text="card", blocks=BLOCKS)

    workspace.say("a < b", USER)
    workspace.tap(workspace.seen()[0], "confirm", USER)
    assert sockets.send(workspace.slack.command("status")).result(20) == {"text": "status"}
    (old,) = sockets.lines
    sockets.disconnect("refresh_requested")
    eventually(lambda: sockets.lines and old not in sockets.lines)
    workspace.say("again", USER, direct=True)
    assert heard == [f"<@{BOT_USER}> a &lt; b", "E7.1", "again"]


def test_the_web_client_posts_updates_whispers_and_looks_up(client, workspace):
    card = client.chat_postMessage(channel=CHANNEL, text="first", blocks=BLOCKS)
    client.chat_update(channel=card["channel"], ts=card["ts"], text="<!here>", blocks=[])
    client.chat_postEphemeral(channel=CHANNEL, user=USER, text="private")
    seen = [(each.actions, each.only_for, each.active_markup) for each in workspace.seen()]
    assert seen == [((), None, ("<!here>",)), ((), USER, ())]
    workspace.enrol(USER, "E1001", "oncall@example.com")
    assert client.users_info(user=USER)["user"]["profile"]["email"] == "oncall@example.com"


def test_the_web_client_reads_the_fakes_errors_and_rate_limit(client):
    assert refusal_of(client.chat_postMessage, channel="C0ELSE", text="x")["error"] == "not_in_channel"
    card = client.chat_postMessage(channel=CHANNEL, text="x")
    update = {"channel": CHANNEL, "ts": card["ts"], "text": "y"}
    for _ in range(50):
        client.chat_update(**update)
    throttled = refusal_of(client.chat_update, **update)
    assert (throttled.status_code, throttled.headers["Retry-After"]) == (429, "60")


def test_the_sdk_accepts_the_fakes_signature(workspace, host):
    assert SignatureVerifier(SIGNING_SECRET, clock=host).is_valid_request(*workspace.slack.mention("状态"))

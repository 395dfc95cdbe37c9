from pathlib import Path

import pytest
import yaml
from pydantic import ValidationError

from adapters.slack.chat import SlackChat
from bot.model.chat import WebRequest
from tests.support.fake_slack import nodes

MANIFEST = Path(__file__).parents[3] / "deploy" / "slack-app-manifest.yaml"
SECRETS = {"bot_token": "xoxb-made-up", "signing_secret": "made-up"}


@pytest.mark.parametrize(
    "change",
    [
        {"bot_token": ""},
        {"bot_token": "xoxb-made-up twice"},
        {"signing_secret": " \n"},
        {"app_token": ""},
        {"mode": "pigeon"},
        {"api_url": "slack.com"},
        {"bot_tokn": "xoxb-made-up"},
    ],
)
def test_a_bad_setting_is_named_and_its_value_is_not(change):
    with pytest.raises(ValidationError) as raised:
        SlackChat.Settings(**SECRETS | change)
    assert [problem["loc"] for problem in raised.value.errors()] == [tuple(change)]
    assert "made-up" not in str(raised.value)


def test_the_two_secrets_are_enough_and_stay_hidden():
    settings = SlackChat.Settings(**SECRETS)
    assert str(settings.api_url) == "https://slack.com/api/"
    assert "made-up" not in repr(settings)


@pytest.mark.parametrize(("mode", "secret"), [("webhook", "signing_secret"), ("socket", "app_token")])
def test_each_mode_needs_just_its_own_secret(mode, secret):
    assert SlackChat.Settings(mode=mode, bot_token="xoxb-1", **{secret: "made-up"}).mode == mode
    with pytest.raises(ValidationError, match=rf"{secret}\n.*required in {mode} mode"):
        SlackChat.Settings(mode=mode, bot_token="xoxb-1")


def test_socket_mode_takes_no_request_even_a_signed_one(chat_with, slack):
    chat, signed = chat_with(mode="socket", app_token="xapp-1"), slack.mention("status")
    assert (chat.mount, chat.handle(WebRequest("POST", "", signed.headers, signed.body)).status) == (None, 404)


def test_the_socket_manifest_differs_only_in_having_no_address():
    expected = yaml.safe_load(MANIFEST.read_text(encoding="utf-8"))
    for node in nodes(expected):
        node.pop("url", None)
        node.pop("request_url", None)
    expected["settings"]["socket_mode_enabled"] = True
    assert yaml.safe_load(MANIFEST.with_stem("slack-app-manifest-socket").read_text(encoding="utf-8")) == expected


def test_a_secret_may_end_in_a_newline():
    assert SlackChat.Settings(**SECRETS | {"bot_token": "xoxb-1\n"}).bot_token.get_secret_value() == "xoxb-1"


def test_the_manifest_points_at_the_entrance_and_asks_for_four_scopes(chat):
    manifest = yaml.safe_load(MANIFEST.read_text(encoding="utf-8"))
    urls = {manifest["settings"][part]["request_url"] for part in ("event_subscriptions", "interactivity")}
    urls.add(manifest["features"]["slash_commands"][0]["url"])
    assert urls == {chat.entrance("https://muster.example.com/")}
    assert manifest["oauth_config"]["scopes"] == {"bot": ["app_mentions:read", "chat:write", "commands", "im:history"]}

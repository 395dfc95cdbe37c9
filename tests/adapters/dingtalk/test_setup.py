import pytest
from pydantic import ValidationError

from adapters.dingtalk.settings import DingTalkSettings

KEYS = {"client_id": "a", "client_secret": "hunter2", "corp_id": "c"}


@pytest.mark.parametrize("change", [{"client_secret": " \n"}, {"corp_id": ""}, {"mode": "poll"}, {"token": "x"}])
def test_an_empty_or_unknown_key_is_rejected_without_showing_the_secret(change):
    with pytest.raises(ValidationError) as failure:
        DingTalkSettings(**KEYS | change)
    assert "hunter2" not in str(failure.value)


def test_the_directory_has_its_own_host_unless_the_api_is_moved():
    assert DingTalkSettings(**KEYS).directory_url.host == "oapi.dingtalk.com"
    assert DingTalkSettings(**KEYS, api_url="http://127.0.0.1:1").directory_url.host == "127.0.0.1"


def test_starting_makes_no_call_and_opens_no_hook_in_stream_mode(chat, dingtalk):
    assert (chat.mount, chat.directory, dingtalk.api.requests) == (None, None, [])


@pytest.mark.parametrize(
    ("mode", "template", "able"),
    [
        ("socket", None, {"buttons", "confirms"}),
        ("socket", "own", {"buttons", "confirms", "takes_text", "answers_taps"}),
        ("webhook", "own", set()),
    ],
)
def test_the_abilities_follow_the_mode_and_the_template(chat_with, mode, template, able):
    abilities = chat_with(mode=mode, card_template_id=template).abilities
    assert {name for name in ("buttons", "confirms", "takes_text", "answers_taps") if getattr(abilities, name)} == able

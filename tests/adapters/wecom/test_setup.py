import pytest
from pydantic import ValidationError

from adapters.wecom.chat import WeComChat

SOCKET = {"bot_id": "aib1", "name": "Muster", "secret": "hunter2\n"}


def test_socket_mode_is_the_default_and_has_no_route_and_no_directory(host):
    chat = WeComChat(WeComChat.Settings(**SOCKET), host)
    assert (chat.mount, chat.directory, chat.abilities.one_connection) == (None, None, True)


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({"secret": None}, "socket mode needs secret"),
        ({"secret": " "}, "must not be empty"),
        ({"mode": "webhook"}, "needs token and encoding_aes_key"),
        ({"encoding_aes_key": "hunter2"}, "43 characters"),
        ({"group_webhooks": {"wr1": "hunter2"}}, "whole address"),
        ({"corp_id": "x"}, "Extra inputs"),
    ],
)
def test_a_bad_setting_is_named_without_its_value(changes, complaint):
    with pytest.raises(ValidationError, match=complaint) as raised:
        WeComChat.Settings(**SOCKET | changes)
    assert "hunter2" not in str(raised.value)

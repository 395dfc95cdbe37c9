import subprocess
import sys

import pytest
from pydantic import HttpUrl, ValidationError

from adapters.feishu.settings import FeishuSettings
from adapters.feishu.socket_mode import service_at

SOCKET = {"mode": "socket", "app_id": "cli_1", "app_secret": "hunter2\n"}
API_URL = HttpUrl("https://open.example.com")


def test_socket_mode_needs_only_the_app_secret():
    settings = FeishuSettings(**SOCKET)
    assert (settings.app_secret.get_secret_value(), settings.directory) == ("hunter2", False)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"mode": "webhook", "encrypt_key": "k"}, "needs encrypt_key and verification_token"),
        ({"mode": "webhook", "verification_token": "t"}, "needs encrypt_key and verification_token"),
        ({"encrypt_key": " "}, "must not be empty"),
        ({"api_url": "https://open.feishu.cn/open-apis"}, "domain alone"),
        ({"token": "t"}, "Extra inputs"),
    ],
)
def test_bad_settings_are_refused_without_showing_a_secret(change, cause):
    with pytest.raises(ValidationError, match=cause) as raised:
        FeishuSettings(**SOCKET | change)
    assert "hunter2" not in str(raised.value)


def test_importing_the_adapter_does_not_load_the_sdk():
    program = "import sys, adapters.feishu.chat; print('lark_oapi' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "False\n"


@pytest.mark.parametrize("origin", ["wss://msg.feishu.cn", "wss://msg.larksuite.com", "wss://open.example.com:8443"])
def test_the_long_connection_may_go_to_the_vendor_or_the_configured_host(origin):
    assert service_at(f"{origin}/ws?service_id=7", API_URL) == 7


@pytest.mark.parametrize(
    "address",
    [
        "ws://msg.feishu.cn/?service_id=7",
        "ws://open.example.com/?service_id=7",
        "wss://notfeishu.cn/?service_id=7",
        "wss://msg.feishu.cn@other.example/?service_id=7",
        "wss://msg.feishu.cn/?",
        "wss://[/?",
    ],
)
def test_any_other_address_is_refused_without_being_shown(address):
    with pytest.raises(ConnectionError) as raised:
        service_at(f"{address}&ticket=hunter2", API_URL)
    assert "hunter2" not in str(raised.value)

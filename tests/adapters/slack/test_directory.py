import pytest

from adapters.slack.chat import SlackChat
from bot.model.chat import DirectoryEntry
from bot.model.errors import DeliveryError
from tests.support.fake_slack import USER


@pytest.fixture
def directory(workspace, host):
    workspace.enrol(USER, "E1001", "oncall@example.com")
    return SlackChat(SlackChat.Settings(**workspace.settings | workspace.directory_settings), host).directory


def test_the_directory_is_off_unless_asked_for(chat):
    assert chat.directory is None


def test_a_member_is_known_by_email_and_the_workspace_is_asked_for_once(directory, workspace):
    assert directory(USER) == directory(USER) == DirectoryEntry(email="oncall@example.com")
    assert [method for method, _ in workspace.slack.calls] == ["users.info", "auth.test", "users.info"]


@pytest.mark.parametrize(
    "change",
    [
        {"is_restricted": True},
        {"is_ultra_restricted": True},
        {"is_stranger": True},
        {"is_bot": True},
        {"deleted": True},
        {"team_id": "T0OTHER"},
        {"team_id": None},
        {"is_email_confirmed": False},
    ],
    ids=str,
)
def test_only_a_full_member_of_this_workspace_is_found(directory, workspace, change):
    workspace.slack.users[USER] |= change
    assert directory(USER) is None


def test_an_unknown_user_is_not_an_error(directory):
    assert directory("U0NOBODY") is None


def test_a_missing_scope_is_named(directory, workspace, caplog):
    workspace.slack.fail("missing_scope")
    with pytest.raises(DeliveryError, match="users:read and"):
        directory(USER)
    workspace.slack.users[USER]["profile"] = {}
    assert directory(USER) is None
    assert "users:read.email" in caplog.text


def test_an_outage_or_a_malformed_answer_is_not_taken_for_a_stranger(directory, workspace):
    workspace.slack.fail("service_unavailable", status=503)
    workspace.slack.users[USER]["deleted"] = "perhaps"
    for cause in ("service_unavailable", "no usable answer"):
        with pytest.raises(DeliveryError, match=cause):
            directory(USER)

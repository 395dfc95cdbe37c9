"""Requests whose signatures and shapes were checked against Slack's own SDK."""

import json
from pathlib import Path

import pytest

from bot.model.chat import WebRequest
from bot.model.message import Conversation, Message, Sender

VECTORS = json.loads(Path(__file__).with_name("vectors.json").read_text(encoding="utf-8"))
ALICE = Sender(user_id="U0ALICE001")
ON_CALL = Conversation(platform="slack", channel="C0ONCALL01")


@pytest.fixture
def replay(chat_with):
    def send(name, secret=VECTORS["signing_secret"], suffix=""):
        vector = VECTORS["requests"][name]
        request = WebRequest("POST", "", vector["headers"], (vector["body"] + suffix).encode())
        return chat_with(signing_secret=secret).handle(request)

    return send


@pytest.mark.parametrize("name", VECTORS["requests"])
def test_each_is_acknowledged_without_a_call_to_slack(replay, slack, name):
    assert replay(name).status == 200
    assert not slack.calls


@pytest.mark.parametrize("edge", VECTORS["signature_edges"])
def test_a_signature_holds_for_its_body_and_secret_and_five_minutes_either_way(replay, host, edge):
    host.time = edge["now"]
    answer = replay(edge["request"], edge["signing_secret"], edge["append_to_body"])
    assert (answer.status, len(host.messages)) == ((200, 1) if edge["valid"] else (401, 0))


def test_the_challenge_is_echoed(replay):
    answer = replay("url_verification")
    assert json.loads(answer.body) == {"challenge": "made-up-challenge-123"}
    assert answer.headers["content-type"].startswith("application/json")


def test_a_mention_arrives_as_typed_and_starts_a_thread(replay, host):
    replay("group_mention")
    assert host.messages == [
        Message(
            key="C0ONCALL01:1767225600.000100",
            sender=ALICE,
            conversation=ON_CALL.model_copy(update={"thread": "1767225600.000100"}),
            text="restart pay.example.com if p99 > 500ms && 错误率 < 5%",
            sent_at=1767225600.0001,
        )
    ]


def test_a_guest_from_another_organisation_is_marked_and_answered_in_the_thread(replay, host):
    replay("thread_mention_external_user")
    (message,) = host.messages
    assert message.sender == Sender(user_id="U0GUEST001", external=True)
    assert message.conversation.thread == "1767225600.000100"


def test_a_direct_message_starts_no_thread(replay, host):
    replay("dm")
    assert host.messages[0].conversation == Conversation(platform="slack", channel="D0ALICE001", direct=True)


def test_a_command_of_any_name_is_a_message(replay, host):
    replay("slash_command")
    assert host.messages == [
        Message(
            key="command:1.3.madeup", sender=ALICE, conversation=ON_CALL, text="scale checkout to 6", sent_at=host.time
        )
    ]


@pytest.mark.parametrize(
    ("name", "action", "feedback"),
    [
        ("click_reject_with_feedback", "reject", "只扩到 4 个, p99 > 1s & rising"),
        ("click_confirm_empty_input", "confirm", ""),
    ],
)
def test_a_tap_carries_its_value_and_feedback(replay, host, name, action, feedback):
    replay(name)
    (tap,) = host.taps
    assert (tap.sender, tap.conversation) == (ALICE, ON_CALL)
    assert (tap.action, tap.value, tap.feedback) == (action, "task-42:1", feedback)


@pytest.mark.parametrize(
    "name", ["group_mention_edited", "dm_own_message", "dm_own_card_updated", "modal_submit_with_feedback"]
)
def test_edits_our_own_messages_and_modals_start_nothing(replay, host, name):
    replay(name)
    assert host.messages == host.taps == []

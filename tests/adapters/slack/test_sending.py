import socket

import pytest

from bot.model.card import Button, Card
from bot.model.chat import Posted
from bot.model.errors import CardGone, DeliveryError, StoreUnavailable
from bot.model.message import Conversation
from tests.support.fake_slack import CHANNEL, USER, direct_channel

PLANNED = Card(
    title="Scale cart",
    excerpt="a log line",
    buttons=(Button(action="confirm", label="Confirm", value="E7.1"),),
    task="E7",
    state="planned",
)


def posted(card=PLANNED, private_to=None, **place):
    conversation = Conversation(**{"platform": "slack", "channel": CHANNEL} | place)
    return Posted(key="card", conversation=conversation, card=card, private_to=private_to)


def failure_of(call, *arguments):
    with pytest.raises(DeliveryError) as raised:
        call(*arguments)
    return raised.value


def test_a_card_is_posted_in_its_thread_with_its_task_and_no_previews(chat, slack):
    chat.post(posted(thread="1.000001"))
    (card,) = slack.shown(CHANNEL)
    assert card.thread == "1.000001"
    assert card.body["metadata"] == {"event_type": "muster_task", "event_payload": {"task": "E7", "state": "planned"}}
    assert card.body["unfurl_links"] is card.body["unfurl_media"] is card.body["mrkdwn"] is False


def test_a_card_without_a_task_has_no_metadata(chat, slack):
    chat.post(posted(Card(title="Help")))
    assert "metadata" not in slack.shown()[0].body


def test_an_update_from_any_process_replaces_the_state_and_removes_the_buttons(chat_with, slack):
    handle = chat_with().post(posted())
    chat_with().update(handle, Card(title="Scaled", task="E7", state="done"))
    (card,) = slack.shown()
    assert (card.state, card.actions, card.body["parse"]) == ("done", [], "none")
    assert "Scaled" in card.text


def test_a_private_card_in_a_direct_channel_is_an_ordinary_post(chat, slack):
    chat.post(posted(private_to=USER, channel=direct_channel(USER), direct=True))
    assert [method for method, _ in slack.calls] == ["chat.postMessage"]


def test_a_private_answer_to_a_lone_mention_is_shown_in_the_channel(chat, deliver, slack, host):
    deliver(slack.mention("logs cart"))
    answer = posted(private_to=USER, thread=host.messages[0].conversation.thread)
    host.posted.append(answer)
    chat.post(answer)
    assert [(card.private_to, card.thread) for card in slack.shown()] == [(USER, None)]


def test_a_private_answer_joins_a_thread_that_holds_a_card(chat, deliver, slack, host):
    deliver(slack.mention("scale cart to 3"))
    thread = host.messages[0].conversation.thread
    host.posted.append(posted(thread=thread))
    chat.post(host.posted[0])
    chat.post(posted(private_to=USER, thread=thread))
    assert [(card.private_to, card.thread) for card in slack.shown()] == [(None, thread), (USER, thread)]


def test_a_private_answer_joins_the_thread_that_it_was_asked_in(chat, deliver, slack):
    deliver(slack.mention("logs cart", thread="1.000001"))
    chat.post(posted(private_to=USER, thread="1.000001"))
    assert [(card.private_to, card.thread) for card in slack.shown()] == [(USER, "1.000001")]


def test_a_private_answer_for_a_thread_that_is_no_longer_known_is_shown_in_the_channel(chat, slack):
    chat.post(posted(private_to=USER, thread="1.000001"))
    assert [(card.private_to, card.thread) for card in slack.shown()] == [(USER, None)]


def test_a_private_answer_waits_for_the_store(chat, host):
    host.error = StoreUnavailable()
    assert not failure_of(chat.post, posted(private_to=USER, thread="1.000001")).permanent


@pytest.mark.parametrize(("header", "wait"), [(7, 7), ("soon", 30), (None, 30)])
def test_throttling_says_how_long_to_wait(chat, slack, header, wait):
    slack.throttle(header)
    error = failure_of(chat.post, posted())
    assert (error.retry_after, error.permanent, len(slack.calls)) == (wait, False, 1)


@pytest.mark.parametrize(
    ("code", "status"), [("service_unavailable", 503), ("fatal_error", 200), ("request_timeout", 200), ("novel", 200)]
)
def test_a_passing_failure_is_left_to_the_outbox(chat, slack, code, status):
    slack.fail(code, status=status)
    error = failure_of(chat.post, posted())
    assert (error.permanent, len(slack.calls)) == (False, 1)
    assert code in str(error)


def test_a_dropped_connection_is_not_retried_into_a_second_card(chat, slack):
    slack.hang_up()
    assert not failure_of(chat.post, posted()).permanent
    assert len(slack.calls) == 1


def test_a_server_that_never_answers_is_given_up_on(chat_with, monkeypatch):
    monkeypatch.setattr("adapters.chat.api.TIMEOUT_S", 0.05)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        chat = chat_with(api_url=f"http://127.0.0.1:{silent.getsockname()[1]}/api/")
        assert not failure_of(chat.post, posted()).permanent


def test_a_channel_without_the_bot_is_a_permanent_error_that_says_the_fix(chat):
    error = failure_of(chat.post, posted(channel="C0ELSEWHERE"))
    assert error.permanent
    assert str(error) == "Slack refused chat.postMessage in C0ELSEWHERE (not_in_channel): invite the bot to the channel"


def test_a_wrong_token_is_a_permanent_error_that_names_the_key_and_not_the_token(chat_with):
    error = failure_of(chat_with(bot_token="xoxb-wrong").post, posted())
    assert error.permanent
    assert "chat.slack.bot_token" in str(error)
    assert "xoxb-wrong" not in str(error)


def test_a_deleted_card_has_to_be_posted_anew(chat, slack):
    handle = chat.post(posted())
    slack.delete(slack.shown()[0])
    assert isinstance(failure_of(chat.update, handle, PLANNED), CardGone)


@pytest.mark.parametrize("code", ["invalid_blocks", "msg_too_long", "msg_blocks_too_long"])
def test_a_refused_card_is_sent_in_a_simpler_form_that_still_works(chat, slack, code):
    slack.fail(code)
    chat.post(posted())
    (card,) = slack.shown()
    assert {block["type"] for block in card.body["blocks"]} == {"section", "actions"}
    assert (card.state, card.actions) == ("planned", ["confirm"])
    assert "a log line" in card.text


def test_the_simpler_form_is_tried_only_once(chat, slack):
    slack.fail("invalid_blocks", times=3)
    assert failure_of(chat.post, posted()).permanent
    assert len(slack.calls) == 2


def test_calls_share_one_connection(chat, slack):
    chat.update(chat.post(posted()), PLANNED)
    assert (len(slack.calls), len(slack.connections)) == (2, 1)


def test_a_proxy_for_other_schemes_or_other_hosts_is_left_alone(chat, slack, monkeypatch):
    monkeypatch.setenv("all_proxy", "socks5://127.0.0.1:1")
    monkeypatch.setenv("http_proxy", "http://127.0.0.1:1")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    chat.post(posted())
    assert slack.shown()

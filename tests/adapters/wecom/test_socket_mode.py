import logging

import pytest

from adapters.wecom import socket_mode
from bot.model.errors import DeliveryError, StoreUnavailable
from tests.support.process import eventually
from tests.support.wecom_bench import DIRECT, GROUP, NOTE, RunningLink, linked, plan, posted
from tests.support.wecom_server import SECRET, Chat


@pytest.fixture
def mode():
    return "socket"


def ways(wecom):
    return [(shown.via, shown.body["msgtype"]) for shown in wecom.shown]


def test_a_refused_subscription_is_never_ready(chat_with):
    link = RunningLink(chat_with(secret="not-the-secret"))
    assert "refused the subscription" in link.ending()
    assert not link.ready.is_set()


def test_an_unanswered_subscription_is_never_ready(chat, wecom, monkeypatch):
    monkeypatch.setattr(socket_mode, "ANSWER_WITHIN_S", 0)
    wecom.silent = True
    link = RunningLink(chat)
    assert "did not answer" in link.ending()
    assert not link.ready.is_set()


def test_it_pings_and_silence_ends_the_link(link, wecom, monkeypatch):
    monkeypatch.setattr(socket_mode, "PING_EVERY_S", 0.01)
    eventually(lambda: wecom.frames[-1]["cmd"] == "ping")
    wecom.silent = True
    monkeypatch.setattr(socket_mode, "SILENT_AFTER_S", 0.02)
    assert "silent" in link.ending()


def test_being_evicted_ends_the_link_though_the_socket_stays_open(link, wecom):
    wecom.evict()
    assert "another client" in link.ending()


def test_a_clean_close_ends_the_link(link, wecom):
    wecom.drop_connections()
    assert "closed" in link.ending()


def test_a_lost_subscription_ends_the_link_and_the_card_is_not_lost(link, chat, wecom):
    wecom.subscriber = None
    chat.post(posted(NOTE))
    assert "dropped the subscription" in link.ending()
    assert ways(wecom) == [("webhook", "markdown_v2")]


def test_malformed_frames_are_skipped_and_no_content_or_secret_is_logged(chat, wecom, host, caplog):
    caplog.set_level(logging.DEBUG)
    with linked(chat):
        for frame in ("hunter2", b"\xff", "[]", '{"cmd": "aibot_msg_callback", "body": {"text": "hunter2"}}'):
            wecom.subscriber.send(frame)
        wecom.say("status", "linxiao")
        eventually(lambda: host.messages)
    assert (host.messages[0].text, host.messages[0].sent_at) == ("status", host.time)
    assert caplog.text.count("malformed") == 4
    assert "hunter2" not in caplog.text
    assert SECRET[-8:] not in caplog.text


def test_someone_whose_message_was_not_stored_is_told(link, wecom, host):
    host.error = StoreUnavailable()
    wecom.say("status", "linxiao")
    assert "send it again" in eventually(wecom.seen)[0].text


def test_a_short_card_is_one_message_and_a_long_one_has_its_text_first(link, chat, wecom):
    chat.post(posted(plan(details=0)))
    chat.post(posted(plan()))
    assert [kind for _, kind in ways(wecom)] == ["template_card", "markdown", "template_card"]


def test_another_try_repeats_no_part_that_arrived(link, chat, wecom):
    wecom.errcodes, card = [0, 846607], posted(plan())
    with pytest.raises(DeliveryError) as raised:
        chat.post(card)
    assert raised.value.retry_after == 60
    for _ in range(2):
        chat.post(card)
    assert ways(wecom) == [("push", "markdown"), ("push", "template_card")]


def test_an_unanswered_push_is_not_taken_for_sent(link, chat, wecom, monkeypatch):
    monkeypatch.setattr(socket_mode, "ANSWER_WITHIN_S", 0.01)
    wecom.silent = True
    with pytest.raises(DeliveryError, match="did not answer"):
        chat.post(posted(NOTE, DIRECT))


def test_a_chat_gets_thirty_messages_a_minute_and_does_not_hold_up_another(link, chat, wecom, host):
    for _ in range(30):
        chat.post(posted(NOTE))
    host.time += 20
    with pytest.raises(DeliveryError) as raised:
        chat.post(posted(NOTE))
    assert raised.value.retry_after == 40
    chat.post(posted(NOTE, DIRECT))
    host.time += 40
    chat.post(posted(NOTE))
    assert ways(wecom) == [("push", "markdown")] * 32


def test_when_pushes_stop_a_recent_message_is_replied_to_and_later_the_webhook_is_used(link, chat, wecom, host):
    wecom.say("status", "linxiao")
    eventually(lambda: host.messages)
    wecom.unspoken.add(Chat(GROUP.channel))
    chat.post(posted(NOTE))
    host.time += 25 * 3600
    chat.post(posted(NOTE))
    assert ways(wecom) == [("reply", "markdown"), ("webhook", "markdown_v2")]


def test_a_group_in_which_nobody_has_spoken_is_reached_by_its_webhook(link, chat, wecom):
    chat.post(posted(plan(), GROUP.model_copy(update={"channel": wecom.other_chat})))
    assert ways(wecom) == [("webhook", "markdown_v2")]
    assert "confirm E7.1" in wecom.seen()[0].text


def test_without_a_webhook_the_error_says_that_someone_has_to_speak_first(chat_with, wecom):
    chat = chat_with(group_webhooks={})
    with linked(chat), pytest.raises(DeliveryError, match="nobody has written to the bot") as raised:
        chat.post(posted(NOTE, GROUP.model_copy(update={"channel": wecom.other_chat})))
    assert raised.value.retry_after == 60


def test_with_the_socket_down_a_plan_says_what_to_type(chat, wecom):
    chat.post(posted(plan()))
    assert "confirm E7.1" in wecom.seen()[0].text


def test_nothing_private_falls_back_to_the_group(link, chat, wecom, host):
    wecom.say("logs cart", "linxiao")
    eventually(lambda: host.messages)
    wecom.unspoken.add(Chat("linxiao", direct=True))
    with pytest.raises(DeliveryError) as raised:
        chat.post(posted(NOTE, private_to="linxiao"))
    assert not raised.value.permanent
    assert wecom.shown == []

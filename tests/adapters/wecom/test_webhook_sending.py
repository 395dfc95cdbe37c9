import logging

import pytest

from adapters.wecom import sending
from bot.model.errors import DeliveryError
from tests.support.wecom_bench import DIRECT, NOTE, SAMPLES, call_back, plan, posted


def ways(wecom):
    return [wecom.shown[int(seen.id)].via for seen in wecom.seen()]


def test_a_message_pays_for_a_stream_and_a_response_url_and_then_the_webhook_is_used(chat, wecom):
    wecom.say("status", "linxiao", deliveries=3)
    for _ in range(3):
        chat.post(posted(NOTE))
    assert ways(wecom) == ["stream", "response_url", "webhook"]


def test_another_process_can_answer(chat, chat_with, wecom):
    wecom.say("scale cart to 4", "linxiao", direct=True)
    chat_with().post(posted(plan(), DIRECT))
    assert ways(wecom) == ["stream", "response_url"]
    assert "confirm" in wecom.seen()[-1].actions


@pytest.mark.parametrize("details", [0, 8])
def test_in_a_group_the_buttons_come_with_the_reply_to_the_message(chat, chat_with, wecom, details):
    wecom.say("scale cart to 4", "linxiao")
    chat_with().post(posted(plan(details=details)))
    chat.post(posted(NOTE))
    text, buttons, _ = wecom.seen()
    assert ("Scale 2 → 4" in text.text, buttons.actions) == (True, ("confirm", "reject", "refresh"))
    assert ways(wecom) == ["stream", "stream", "response_url"]


def test_in_a_group_a_card_that_answers_no_message_says_what_to_type_and_costs_one_response_url(chat, wecom, host):
    wecom.polls = False
    for _ in range(2):
        wecom.say("status", "linxiao")
    host.time += 60
    chat.post(posted(plan()))
    chat.post(posted(NOTE))
    assert ways(wecom) == ["response_url", "response_url"]
    assert ("Detail 7" in wecom.seen()[0].text, "confirm E7.1" in wecom.seen()[0].text) == (True, True)


def test_a_refused_card_uses_up_no_other_response_url(chat, wecom, host):
    wecom.polls = False
    for _ in range(3):
        wecom.say("status", "linxiao", direct=True)
    host.time += 60
    wecom.errcodes = [40058]
    chat.post(posted(plan(details=0), DIRECT))
    for _ in range(2):
        chat.post(posted(NOTE, DIRECT))
    assert ways(wecom) == ["response_url"] * 3
    assert "confirm E7.1" in wecom.seen()[0].text


def test_a_rate_limit_wastes_no_response_url(chat, wecom, host):
    wecom.polls = False
    wecom.say("status", "linxiao")
    host.time += 60
    wecom.errcodes = [846607]
    with pytest.raises(DeliveryError) as raised:
        chat.post(posted(NOTE))
    chat.post(posted(NOTE))
    assert (raised.value.retry_after, ways(wecom)) == (60, ["response_url"])


def test_buttons_never_go_without_their_text(chat, wecom, monkeypatch):
    monkeypatch.setattr(sending, "COLLECTED_WITHIN_S", 0)
    wecom.polls = False
    wecom.say("scale cart to 4", "linxiao", direct=True)
    chat.post(posted(plan(), DIRECT))
    (seen,) = wecom.seen()
    assert seen.actions == ()
    assert "Detail 7" in seen.text
    assert "confirm E7.1" in seen.text


def test_a_stream_with_nothing_to_say_is_finished_long_before_it_expires(chat, host):
    _, opened = call_back(chat, SAMPLES["dm"], host.time)
    poll = SAMPLES["stream_refresh_callback_mode_only"] | {"stream": {"id": opened["stream"]["id"]}}
    assert not call_back(chat, poll, host.time)[1]["stream"]["finish"]
    host.time += 20
    assert call_back(chat, poll, host.time)[1]["stream"]["finish"]


def test_a_late_result_in_a_direct_chat_waits_for_the_next_message(chat, wecom, host):
    wecom.polls = False
    wecom.say("status", "linxiao", direct=True)
    host.time += 3600
    with pytest.raises(DeliveryError, match="until someone writes") as raised:
        chat.post(posted(NOTE, DIRECT))
    assert not raised.value.permanent


def test_an_outage_neither_wastes_a_response_url_nor_reveals_it(chat, wecom, caplog):
    caplog.set_level(logging.DEBUG)
    wecom.say("scale cart to 4", "linxiao", direct=True)
    wecom.errcodes, card = [-1], posted(plan(), DIRECT)
    with pytest.raises(DeliveryError) as raised:
        chat.post(card)
    chat.post(card)
    chat.post(posted(NOTE))
    assert ways(wecom) == ["stream", "response_url", "webhook"]
    assert "response_code" not in f"{caplog.text} {raised.value}"
    assert "key-of-" not in caplog.text


def test_a_response_url_on_another_host_is_never_called(chat_with, wecom, host):
    chat = chat_with(api_url=wecom.api_url.replace("http:", "https:"))
    wecom.polls = False
    wecom.say("status", "linxiao")
    host.time += 60
    chat.post(posted(NOTE))
    assert ways(wecom) == ["webhook"]


def test_an_error_inside_a_200_is_an_error(chat_with, wecom):
    with pytest.raises(DeliveryError, match="93000") as raised:
        chat_with(group_webhooks={wecom.chat: wecom.webhook_url("nowhere")}).post(posted(NOTE))
    assert "key" not in str(raised.value)


def test_a_private_card_is_never_sent_to_a_group(chat, wecom):
    with pytest.raises(DeliveryError) as raised:
        chat.post(posted(NOTE, private_to="linxiao"))
    assert raised.value.permanent
    assert wecom.shown == []


def test_a_plan_that_is_too_long_to_show_cannot_be_confirmed(chat, wecom):
    wecom.say("scale cart to 4", "linxiao")
    chat.post(posted(plan(words="长" * 8000)))
    chat.post(posted(NOTE))
    chat.post(posted(plan(words="长" * 2000)))
    text, buttons, _, by_webhook = wecom.seen()
    assert buttons.actions == ("reject", "refresh")
    assert "too long" in text.text
    assert "too long" in by_webhook.text
    assert "confirm E7.1" not in by_webhook.text

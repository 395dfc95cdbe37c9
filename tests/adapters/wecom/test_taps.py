import pytest

from bot.model.chat import TapResult
from bot.model.errors import StoreUnavailable
from tests.support.wecom_bench import DIRECT, NOTE, SAMPLES, call_back, plan, posted


@pytest.fixture
def card(chat, wecom):
    wecom.say("scale cart to 4", "linxiao")
    chat.post(posted(plan()))
    return wecom.seen()[-1]


def test_the_documented_click_becomes_a_tap(chat, host):
    _, reply = call_back(chat, SAMPLES["card_click_reject_with_reason"], host.time)
    assert (host.taps[0].action, host.taps[0].feedback) == ("reject", "wrong_time")
    assert reply["template_card"]["task_id"] == "task-7f3a9c-r1"


def test_a_tap_carries_its_revision_and_a_reason_only_with_reject(wecom, host, card):
    wecom.tap(card, "confirm", "linxiao", feedback="Too many")
    wecom.tap(card, "reject", "linxiao", feedback="Too many")
    wecom.tap(card, "reject", "linxiao")
    assert [(tap.value, tap.feedback) for tap in host.taps] == [("E7.1.abc.0", why) for why in ("", "Too many", "")]


def test_an_accepted_tap_redraws_the_card_for_everyone_and_leaves_a_harmless_button(wecom, card):
    wecom.tap(card, "confirm", "linxiao")
    assert NOTE.lines[0].text in wecom.seen()[-1].text
    assert wecom.seen()[-1].actions == ("refresh",)


def test_a_refusal_is_shown_whole_to_the_clicker_alone_with_the_buttons(wecom, host, card):
    host.result = TapResult(accepted=False, notice="You may not. " * 12 + "Ask E1002.", card=plan())
    reply = wecom.tap(card, "confirm", "linxiao")
    assert "Ask E1002." in " ".join(reply.split())
    assert "Confirm" in reply
    assert wecom.seen()[-1] == card


def test_a_refusal_in_a_direct_chat_names_no_user(chat, wecom, host):
    wecom.say("scale cart to 4", "linxiao", direct=True)
    chat.post(posted(plan(), DIRECT))
    host.result = TapResult(accepted=False, notice="You may not.", card=plan())
    assert "You may not." in wecom.tap(wecom.seen()[-1], "confirm", "linxiao")


@pytest.mark.parametrize(("latest", "offered"), [(plan(1), True), (plan(2), False), (plan(2, details=1), True)])
def test_refreshing_never_offers_to_confirm_a_plan_that_was_not_shown_whole(wecom, host, card, latest, offered):
    host.result = TapResult(accepted=True, notice="Noted", card=latest.model_copy(update={"lines": latest.lines * 2}))
    for _ in range(2):
        wecom.tap(wecom.seen()[-1], "refresh", "linxiao")
        assert ("confirm" in wecom.seen()[-1].actions) == offered


def test_refreshing_offers_to_confirm_a_plan_that_came_whole_without_buttons(chat, wecom, host, card):
    chat.post(posted(plan(2)))
    host.result = TapResult(accepted=True, notice="Noted", card=plan(2))
    wecom.tap(card, "refresh", "linxiao")
    assert [seen.actions for seen in wecom.seen()] == [(), ("confirm", "reject", "refresh"), ()]


def test_a_tap_that_was_not_stored_says_to_try_again(wecom, host, card):
    host.error = StoreUnavailable()
    assert "try again" in wecom.tap(card, "confirm", "linxiao")
    assert wecom.seen()[-1] == card

import pytest

from bot.model.card import Button
from bot.model.chat import TapResult
from bot.model.errors import CardGone, StoreUnavailable
from tests.support.dingtalk_api import OWN_TEMPLATE
from tests.support.dingtalk_gateway import CLICKS

CONFIRM = {"actionIds": ["confirm"]}


@pytest.fixture
def public(chat, connect):
    connect(chat)
    return chat


@pytest.fixture
def own(chat_with, connect):
    chat = chat_with(card_template_id=OWN_TEMPLATE)
    connect(chat)
    return chat


@pytest.mark.parametrize(
    ("shape", "action", "feedback"),
    [("card_click_confirm", "confirm", ""), ("card_click_reject_with_feedback", "reject", '高峰期，改到 22:00 "之后"')],
)
def test_the_known_clicks_become_taps(own, dingtalk, host, plan, posted, vectors, shape, action, feedback):
    handle = own.post(sent := posted(plan()))
    dingtalk.gateway.push(CLICKS, vectors["payloads"][shape] | {"outTrackId": handle})
    (tap,) = host.taps
    assert (tap.action, tap.value, tap.feedback, tap.handle) == (action, "E7.1.abc.0", feedback, handle)
    assert (tap.sender.user_id, tap.sender.external, tap.conversation) == ("0213456789012345", False, sent.conversation)


def test_a_click_on_a_replaced_card_still_names_the_revision_that_it_showed(public, dingtalk, host, plan, posted):
    handle = public.post(posted(plan()))
    with pytest.raises(CardGone):
        public.update(handle, plan("E7.2"))
    public.post(posted(plan("E7.2")))
    host.time += 8 * 24 * 3600
    dingtalk.click(handle, "u1", CONFIRM | {"params": {"value": "E7.2.abc.0"}})
    assert host.taps[0].value == "E7.1.abc.0"


def test_a_button_or_card_that_was_never_shown_names_no_task(public, dingtalk, host, plan, posted):
    dingtalk.click(public.post(posted(plan())), "u1", {"params": {"action": "keep"}})
    dingtalk.click("unknown", "u1", CONFIRM)
    assert [tap.value for tap in host.taps] == ["", ""]


def test_buttons_with_one_action_are_told_apart_and_never_guessed(public, dingtalk, host, plan, posted):
    choices = tuple(Button(action="choose", label=name, value=name) for name in "ab")
    handle = public.post(posted(plan().model_copy(update={"buttons": choices})))
    dingtalk.tap(dingtalk.seen()[0], "choose", "u1", nth=1)
    dingtalk.click(handle, "u1", {"params": {"action": "choose"}})
    assert [tap.value for tap in host.taps] == ["b", ""]


def test_a_click_from_another_organisation_is_external(public, dingtalk, host, plan, posted):
    dingtalk.click(public.post(posted(plan())), "u1", CONFIRM, corpId="dingother")
    assert (host.taps[0].sender.external, host.taps[0].sender.user_id) == (True, "dingother/u1")


def test_a_refusal_is_in_the_ack_for_the_clicker_alone_until_a_click_is_accepted(own, dingtalk, host, plan, posted):
    own.post(posted(plan()))
    (card,), accepted = dingtalk.seen(), host.result
    host.result = TapResult(accepted=False, notice="You may not")
    assert dingtalk.tap(card, "confirm", "u1") == "You may not"
    host.result = accepted
    assert dingtalk.tap(card, "confirm", "u1") == ""
    assert (dingtalk.seen(), dingtalk.calls) == ([card], 1)
    assert host.taps[0].key != host.taps[1].key


def test_what_is_left_in_a_hidden_input_is_no_feedback(own, dingtalk, host, plan, posted):
    handle = own.post(posted(plan()))
    own.update(handle, plan().model_copy(update={"feedback_hint": ""}))
    dingtalk.click(handle, "u1", {"params": {"action": "reject", "feedback": "typed long ago"}})
    assert host.taps[0].feedback == ""


def test_without_the_store_the_operators_card_says_to_try_again(own, dingtalk, host, plan, posted):
    own.post(posted(plan()))
    host.error = StoreUnavailable()
    assert "try again" in dingtalk.tap(dingtalk.seen()[0], "confirm", "u1")


def test_without_the_store_the_public_card_has_it_said_directly(public, dingtalk, host, vectors):
    host.error = StoreUnavailable()
    frame_id = dingtalk.gateway.send(CLICKS, vectors["payloads"]["card_click_confirm"])
    dingtalk.gateway.push("ping", {})
    assert dingtalk.gateway.acks[frame_id].empty()
    assert [(seen.only_for, "try again" in seen.text) for seen in dingtalk.seen()] == [("0213456789012345", True)]

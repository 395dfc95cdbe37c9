"""A question that names no service is about the one in hand."""

import pytest

from tests.support.alerts import Monitor, alert
from tests.support.fake_slack import CHANNEL

THREAD = "1800000000.000001"


@pytest.fixture
def chat(practice_bot):
    for service in ("cart", "payment-gateway"):
        practice_bot.sandbox.deploy(service)
    return practice_bot


@pytest.mark.parametrize(
    "text", ["fix it", "怎么修", "show its pods", "what does it call", "how much memory is it using"]
)
def test_it_is_the_service_of_the_last_question(chat, text):
    chat.say("cart's pods", thread=THREAD)
    answer = chat.say(text, thread=THREAD)
    assert ("· cart" in answer.text, answer.task) == (True, None)


def test_two_revisions_are_those_of_the_service_in_hand(chat):
    chat.sandbox.deploy("redis")
    for _ in range(2):
        chat.run("restart cart")
    chat.say("cart's revisions", thread=THREAD)
    assert "From revision 1 to 2" in chat.say("what is different between revision 1 and 2", thread=THREAD).text
    assert "从版本 1 到版本 2" in chat.say("版本 1 和 2 有什么区别", thread=THREAD).text


def test_a_bare_fix_is_for_the_one_open_incident_and_changes_nothing(chat):
    monitor = Monitor(chat, f"slack:{CHANNEL}")
    monitor.send(monitor.about_payments())
    answer = chat.say("fix it")
    assert (f"{chat.sandbox.namespace} · payment-gateway" in answer.text.splitlines()[0], answer.task) == (True, None)


def test_with_two_open_incidents_it_gives_the_overview(chat):
    monitor = Monitor(chat, f"slack:{CHANNEL}")
    monitor.send(monitor.about_payments())
    monitor.send(alert(chat.sandbox.now(), namespace=chat.sandbox.namespace, deployment="cart"), group="two")
    text = chat.say("修一下").text
    assert ("cart" in text, "payment-gateway" in text) == (True, True)


@pytest.mark.parametrize(
    ("question", "order", "is_planned"),
    [
        ("cart's pods", "restart it", True),
        ("status cart", "the cronjobs are stuck, restart it", False),
        ("why can't cart reach payment-gateway?", "restart it", False),
    ],
)
def test_a_change_takes_it_only_if_nothing_else_can_be_meant(chat, question, order, is_planned):
    chat.say(question, thread=THREAD)
    assert (chat.say(order, thread=THREAD).state == "planned") == is_planned


@pytest.mark.parametrize(
    ("text", "state"),
    [
        ("restart that pod", "planned"),
        ("it's stuck, replace that pod", "planned"),
        ("restart the failing pod", "asking"),
        ("把那个报错的 pod 重启", "asking"),
    ],
)
def test_the_failing_pod_is_not_taken_for_the_healthy_one_that_was_last_named(chat, text, state):
    chat.say(f"logs {chat.sandbox.pods('cart')[0]['metadata']['name']}", thread=THREAD)
    card = chat.say(text, thread=THREAD)
    assert (card.state, "cart" in card.text) == (state, True)

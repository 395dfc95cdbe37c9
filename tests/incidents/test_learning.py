"""What is tried during an incident is kept, and comes back as counts and buttons."""

import pytest

from bot.nlu.commands import read_about_incident
from tests.support.alerts import alert
from tests.support.rig import DEVELOPER, STRANGER, VIEWER

TRY = "Try: rollback worked 3/4 (the other was a connection leak, INC-14) · from INC-17, INC-9, INC-2"


def test_a_suggestion_is_one_ordinary_request_of_whoever_taps(chat, monitor, fire):
    monitor.release()
    monitor.remember_the_sample()
    card = fire()
    assert TRY in card.text
    assert "Avoid: restart failed 4/4" in card.text
    assert card.actions == chat.say("diagnose payment-gateway").actions == ["try"]
    for user, told in ((STRANGER, "U0NOBODY"), (VIEWER, "You may not roll back")):
        chat.tap(card, "try", user)
        assert told in chat.whispered(user)
    chat.deliver(chat.slack.tap(card, "try", DEVELOPER))
    chat.tap(card, "try", DEVELOPER)
    (request,) = (each for each in chat.slack.shown() if each.task)
    assert (request.state, "Asked by Developer" in request.text) == ("planned", True)
    assert chat.tap(request, "confirm", DEVELOPER).state == "planned"
    chat.reaches(chat.tap(request, "confirm"), "done")
    assert chat.now_showing(card).actions == ["worked", "failed"]
    chat.tap(card, "try")
    assert "has had its rollback" in chat.slack.shown()[-1].text


def test_what_was_tried_in_one_incident_is_counted_in_the_next(chat, monitor, fire):
    fired = monitor.about_payments()
    card = fire(fired)
    assert "Nothing similar is remembered" in card.text
    chat.run("restart payment-gateway")
    chat.tap(chat.now_showing(card), "failed", VIEWER)
    assert "You may not" in chat.whispered(VIEWER)
    chat.tap(chat.now_showing(card), "failed", DEVELOPER)
    assert "restart has already failed in this incident" in chat.say("restart payment-gateway").text
    chat.run("scale payment-gateway to 4")
    monitor.send(monitor.resolved(fired))
    chat.run("scale payment-gateway to 2")
    chat.say("INC-1 有效：流量太大")
    assert "Note: 流量太大" in chat.now_showing(card).text
    assert [(each["staff"], "refused" in each) for each in chat.audit(kind="incident") if "action" in each] == [
        ("E1004", True),
        ("E1003", False),
        ("E1001", False),
    ]
    assert monitor.incidents()[0].results == {"restart": "failed", "scale-up": "worked"}

    again = fire(monitor.about_payments(name="接口告警", summary="错误率过高"))
    assert "扩容有效 1/1，仅一个样本 · 来源 INC-1" in again.text
    assert "重启无效 1/1" in again.text
    chat.tap(again, "try")
    assert "2 → 4" in chat.slack.shown()[-1].text
    assert "Nothing similar" in fire(monitor.about_payments(name="DiskFull", summary=""), group="two").text


def test_a_change_made_before_the_diagnosis_is_attached_too(chat, monitor):
    monitor.deliver(monitor.about_payments())
    chat.deliver(chat.slack.mention("scale payment-gateway to 3"))
    chat.drain("message")
    chat.deliver(chat.slack.mention("confirm E1.1"))
    chat.drain("message", "task")
    chat.drain()
    assert monitor.incidents()[0].results == {"scale-up": "unjudged"}


def test_a_typed_verdict_never_guesses_its_attempt(chat, monitor, fire):
    fire()
    assert "Say what you mean" in chat.say("worked INC-1").text
    chat.run("restart payment-gateway")
    chat.run("scale payment-gateway to 3")
    assert "Say what you mean" in chat.say("worked INC-1").text
    for text in ("worked INC-1 E1", "failed INC-1 E1", "INC-1 rollback worked", "note INC-1 a bad flag"):
        assert "Noted for INC-1" in chat.say(text).text
    (incident,) = monitor.incidents()
    assert incident.results == {"restart": "failed", "scale-up": "unjudged", "rollback": "worked"}
    assert incident.cause == "a bad flag"
    assert "no such incident" in chat.say("worked INC-9").text


@pytest.mark.parametrize(
    "text", ["INC-1 有效吗", "INC-1 worked?", "restart cart, INC-1", "INC-1 failed to page anyone", "INC-1 原因是什么"]
)
def test_talk_about_an_incident_records_nothing(text):
    assert read_about_incident(text) is None


def test_the_card_of_an_action_that_keeps_failing_has_the_counts(chat, monitor, fire):
    monitor.release()
    monitor.remember_the_sample()
    counts = "restart failed 4/4 · from INC-17, INC-14, INC-9, INC-2"
    assert f"In earlier incidents of this service, counting synthetic history: {counts}" in (
        chat.say("restart payment-gateway").text
    )
    assert "failed 4/4" not in chat.say("restart payment-gateway because the certificate expired").text
    assert counts in fire().text
    assert f"similar incidents of this service, counting synthetic history: {counts}" in (
        chat.say("restart payment-gateway").text
    )
    assert "3/4" not in chat.say("roll back payment-gateway").text


def test_an_alert_during_a_drill_says_so_and_is_not_remembered(chat, monitor, fire):
    chat.sandbox.deploy("cart", namespace=chat.staging)
    earlier = fire(alert(chat.sandbox.now() - 5, app="cart"), group="earlier")
    drill = chat.run("80% cpu on cart for 30s", until="holding")
    card = fire(alert(chat.sandbox.now(), app="cart"))
    assert "This fired during drill E1" in card.text
    assert "ago · Drill E1" in card.text
    assert "fired during" not in chat.now_showing(earlier).text + fire(group="elsewhere").text
    chat.reaches(drill, "done")
    chat.run("restart cart")
    assert "nothing is remembered" in chat.say("worked INC-2 restart").text
    assert [each.results for each in monitor.incidents()] == [{"restart": "unjudged"}, {}, {}]

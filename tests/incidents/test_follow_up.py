"""After a fix, its own card says whether the cause is gone, and asks whether it helped."""

import pytest

from tests.support.alerts import alert
from tests.support.manifests import add_caller, set_image
from tests.support.rig import VIEWER
from tests.support.sandbox import MISSING_IMAGE


@pytest.fixture
def broken(chat):
    add_caller(chat.sandbox, "stock", None)
    add_caller(chat.sandbox, "cart", "stock")
    set_image(chat.sandbox, "stock", MISSING_IMAGE)
    chat.sandbox.sleep(30)
    return chat


def fix(bot):
    bot.tap(bot.say("what is wrong with cart?"), "try")
    return bot.reaches(bot.tap(bot.slack.shown()[-1], "confirm"), "done")


def test_a_fix_is_followed_up_judged_on_its_card_and_remembered_with_no_alert(broken):
    card = broken.shows(fix(broken), "the cause is gone, and cart is healthy")
    assert (card.text[0], card.actions) == ("✅", ["worked", "failed"])
    assert broken.tap(card, "worked", VIEWER).actions == ["worked", "failed"]
    judged = broken.tap(card, "worked")
    assert ("Remembered in INC-1: worked" in judged.text, judged.actions) == (True, [])
    set_image(broken.sandbox, "stock", f"{MISSING_IMAGE}-too")
    broken.sandbox.sleep(30)
    assert "rollback worked 1/1" in broken.say("what is wrong with cart?").text


def test_a_card_does_not_stay_green_when_the_cause_comes_back(broken):
    card = broken.shows(fix(broken), "the cause is gone")
    broken.sandbox.patch("Deployment", "stock", {"spec": {"replicas": 0}})
    assert broken.shows(card, "cart still has its cause").text.startswith("⚠️")


def test_a_typed_change_during_an_incident_that_does_not_mend_it_is_not_green(broken, fire):
    incident = fire(alert(broken.sandbox.now(), deployment="cart"))
    card = broken.shows(broken.run("restart cart"), "still has its cause: its dependency stock")
    assert card.text.startswith("⚠️")
    broken.tap(card, "failed")
    assert "restart E1 · failed" in broken.now_showing(incident).text


def test_a_card_is_green_only_once_its_alert_has_resolved(broken, fire, monitor):
    began = broken.sandbox.now()
    fire(alert(began, deployment="cart"))
    card = broken.shows(broken.run("roll back stock"), "the alert of INC-1 has not resolved")
    broken.wait(600)
    assert broken.now_showing(card).text.startswith("⚠️")
    monitor.send(alert(began, broken.sandbox.now(), deployment="cart"))
    assert broken.shows(card, "the cause is gone, and cart is healthy").text.startswith("✅")


def test_a_change_that_mends_nothing_is_not_followed_up(chat):
    card = chat.run("scale payment-gateway to 3")
    chat.wait(30)
    assert ("Diagnos" in chat.now_showing(card).text, chat.now_showing(card).actions) == (False, [])


def test_trouble_in_another_dependency_is_not_the_same_cause(broken):
    add_caller(broken.sandbox, "prices", None)
    broken.sandbox.patch("Deployment", "cart", {"metadata": {"annotations": {"muster/depends-on": "prices"}}})
    card = broken.shows(fix(broken), "the cause is gone")
    broken.sandbox.patch("Deployment", "prices", {"spec": {"replicas": 0}})
    assert broken.shows(card, "that cause is gone, but cart has another").text.startswith("⚠️")


@pytest.mark.parametrize("question", ["what is wrong with stock?", "what is wrong with cart?"])
def test_a_repair_that_is_typed_after_a_diagnosis_is_followed_up_but_not_a_later_change(broken, question):
    broken.say(question)
    assert broken.shows(broken.run("roll back stock"), "the cause is gone").actions == ["worked", "failed"]
    card = broken.run("scale stock to 3")
    broken.wait(30)
    assert "Diagnos" not in broken.now_showing(card).text


def test_a_fix_whose_cause_has_gone_is_refused(broken):
    broken.run("roll back stock")
    broken.sandbox.patch("Deployment", "stock", {"spec": {"replicas": 0}})
    broken.sandbox.sleep(30)
    diagnosis = broken.say("what is wrong with stock?")
    broken.run("scale stock to 4")
    broken.tap(diagnosis, "try")
    card = broken.reaches(broken.slack.shown()[-1], "refused")
    assert "no longer found" in card.text


@pytest.mark.parametrize("question", ["status cart", "why can't cart reach stock?"])
def test_each_answer_that_names_the_cause_offers_its_fix(broken, question):
    broken.tap(broken.say(question), "try")
    card = broken.reaches(broken.tap(broken.slack.shown()[-1], "confirm"), "done")
    broken.shows(card, "the cause is gone, and cart is healthy")

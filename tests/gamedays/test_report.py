"""A game day's report, and who gets it."""

import re
from xml.etree import ElementTree

import pytest

from bot.ingress.api import views
from bot.model.message import Sender
from bot.requests.receive import Receiver
from tests.gamedays.days import until_between_steps
from tests.support.process import muster
from tests.support.rig import STRANGER, VIEWER

BURNS = "game day on cart: 50% cpu for 10s, then 80% cpu for 10s"
NO_LOOK = "p, role:sre-admin, *, *, *, *, *, allow"


def report(bot, form="html", staff="E1001", number=1):
    return views.report(bot.app, bot.app.guard.staff[staff], number, form)


def results(bot):
    cases = ElementTree.fromstring(report(bot, "junit")).iter("testcase")
    return [next((each.tag for each in case if each.tag != "system-out"), "passed") for case in cases]


def test_a_day_that_held_has_its_hypothesis_each_verdict_and_the_charts_on_one_page(bot, errors):
    bot.reaches(bot.begin(f"{BURNS}; hypothesis: nobody notices"), "done", 200)
    page = report(bot)
    assert all(words in page for words in ("The hypothesis held.", "nobody notices", "Nothing has been found."))
    assert (page.count("<section>"), page.count("<svg") >= 2) == (2, True)
    assert not re.search(r"src=|href=|url\(|<script", page)
    assert results(bot) == ["passed", "passed"]
    assert "What to fix" in muster("show", "E1", "--format", "html", "--config", bot.file).stdout


def test_a_day_that_did_not_hold_says_what_to_fix(bot):
    bot.sandbox.deploy("lonely", replicas=1, namespace=bot.staging)
    bot.reaches(bot.begin("game day on lonely: kill one pod, then 80% cpu for 20s"), "done", 200)
    page = report(bot)
    assert all(words in page for words in ("did not hold", "Run more replicas", "A resilient service", "1 step was"))
    assert "Step 1, Pod kill. For a time, no pod" in page
    assert results(bot) == ["failure", "skipped"]


def test_a_report_in_chinese_gives_the_skills_advice_in_chinese(bot):
    bot.sandbox.deploy("lonely", replicas=1, namespace=bot.staging)
    bot.reaches(bot.begin("lonely 演练日：先杀一个 Pod，然后 CPU 80% 持续 20 秒"), "done", 200)
    assert ("有韧性的服务" in report(bot), "resilient" in report(bot)) == (True, False)


def test_what_was_not_measured_never_passes_and_a_refused_step_is_an_error(bot):
    card = bot.shows(bot.begin(BURNS), "E2 is in force")
    assert "still running" in report(bot)
    bot.set_policy("freezes.yaml", "- {name: Sale, from: 2027-01-15 15:00, until: 2027-01-15 18:00}")
    bot.reaches(card, "failed", 200)
    assert ("not proven" in report(bot), results(bot)) == (True, ["error", "error"])


def test_a_step_that_was_ended_early_does_not_pass(bot, errors):
    card = bot.shows(bot.begin("game day on cart: 50% cpu for 10s, then 80% cpu for 5m"), "E3 is in force", 200)
    assert results(bot) == ["passed", "error"]
    bot.wait(10)
    bot.reaches(bot.tap(card, "recover"), "done")
    assert (results(bot), "did not run long enough" in report(bot)) == (["passed", "error"], True)


def test_a_drill_that_was_ended_early_earns_no_points(bot, errors):
    card = bot.reaches(bot.begin("inject 80% cpu into cart for 5m"), "holding")
    bot.wait(30)
    assert "Service held: yes" in bot.reaches(bot.tap(card, "recover"), "done").text
    assert "earned nothing" in bot.say("is cart resilient?").text


def test_a_day_that_was_ended_between_steps_does_not_pass(bot, errors):
    card = bot.begin(f"{BURNS}, then kill one pod")
    until_between_steps(bot)
    bot.deliver(bot.slack.tap(card, "recover"))
    bot.reaches(card, "done")
    assert results(bot) == ["passed", "error", "skipped"]


@pytest.mark.parametrize("text", ["<script>alert(1)</script> ]]> {{ 7 * 7 }} \x0b\x1b"], ids=["markup"])
def test_a_hypothesis_stays_text(bot, text):
    bot.reaches(bot.begin(f"game day on cart: kill one pod; hypothesis: {text} end"), "done", 200)
    page = report(bot)
    assert ("<script" in page, "&lt;script&gt;" in page, "{{ 7 * 7 }}" in page) == (False, True, True)
    assert "<script>" in ElementTree.fromstring(report(bot, "junit")).find("testsuite").get("name")


def test_it_takes_the_right_to_see_the_task(bot):
    def in_the_console(user):
        return Receiver(bot.app).report("slack", Sender(user_id=user), "E1")

    card = bot.say(BURNS)
    assert report(bot) is None
    bot.reaches(bot.tap(card, "confirm"), "done", 200)
    assert (report(bot, number=2), in_the_console(STRANGER)) == (None, None)
    assert report(bot, staff="E1004") == in_the_console(VIEWER) is not None
    bot.set_policy("rules.csv", NO_LOOK)
    assert (report(bot, staff="E1004"), in_the_console(VIEWER)) == (None, None)

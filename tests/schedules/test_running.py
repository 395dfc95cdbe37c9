"""A run, from its announcement to its result or to why it was skipped."""

import re

import pytest

from bot.schedules import runs
from bot.store.jobs import Lease, LeaseLost
from tests.support.fake_slack import CHANNEL
from tests.support.rig import ADMINS_CHANNEL, DEVELOPER, OTHER_ADMIN, STAFF, VIEWER


@pytest.fixture
def announced(bot):
    bot.schedule(user=DEVELOPER)
    assert bot.at("01-15 16:44") == []
    (card,) = bot.at("01-15 16:45")
    return card


def test_one_card_announces_a_run_and_follows_it_to_its_result_beside_the_last(bot, announced):
    pods = bot.pod_names()
    assert (announced.state, announced.actions, announced.thread) == ("planned", ["skip", "postpone"], None)
    assert "starts by itself at 17:00 CST" in announced.text
    bot.at("01-15 16:59")
    assert bot.pod_names() == pods
    assert bot.at("01-15 17:00") == []
    bot.reaches(announced, "done")
    assert len(pods - bot.pod_names()) == 1
    second = bot.scheduled_run("01-16")
    assert f"Previous run, {announced.task} on Fri 01-15 17:00 CST: done\n↳ Ready pods: 3 before" in second.text


def test_a_run_hits_the_pods_that_are_there_when_it_starts(bot, announced):
    announced_on = bot.pod_names()
    bot.run("restart cart")
    there = bot.pod_names()
    bot.at("01-15 17:00")
    card = bot.reaches(announced, "done")
    (killed,) = there - bot.pod_names()
    assert (killed in announced_on, killed in card.text) == (False, True)


@pytest.mark.parametrize("typed", [False, True])
def test_any_known_person_may_skip_a_run(bot, announced, typed):
    pods = bot.pod_names()
    bot.say(f"跳过 {announced.task}", VIEWER) if typed else bot.tap(announced, "skip", VIEWER)
    bot.at("01-15 17:00")
    card = bot.now_showing(announced)
    assert (card.state, "Skipped by Viewer" in card.text, bot.pod_names()) == ("rejected", True, pods)
    bot.scheduled_run("01-16")


def test_a_double_tap_postpones_once_and_there_is_a_limit(bot, announced):
    bot.tap(announced, "postpone")
    assert "starts by itself at 18:00" in bot.tap(announced, "postpone").text
    for _ in range(2):
        bot.tap(bot.now_showing(announced), "postpone")
    assert "which is the most" in bot.say(f"postpone {announced.task}").text
    bot.at("01-15 19:59")
    assert bot.now_showing(announced).actions == ["skip"]
    bot.at("01-15 20:00")
    bot.reaches(announced, "done")


def test_a_run_can_be_neither_hurried_nor_amended(bot, announced):
    assert "starts by itself" in bot.say(f"confirm {announced.task}.1").text
    bot.say(f"{announced.task} make it 3", DEVELOPER)
    assert bot.now_showing(announced).text == announced.text


def frozen(bot):
    bot.set_policy("freezes.yaml", "- {name: Sale, from: 2027-01-15 16:50, until: 2027-01-15 18:00}")


def stopped(bot):
    bot.say("stop")


def demoted(bot):
    bot.start(staff=[*STAFF[:2], STAFF[2] | {"roles": ["viewer"]}, *STAFF[3:]])


def unhealthy(bot):
    crashing = {"name": "cart", "image": "localhost/missing:v1"}
    bot.sandbox.patch(
        "Deployment", "cart", {"spec": {"replicas": 6, "template": {"spec": {"containers": [crashing]}}}}, bot.staging
    )


def overlapping(bot):
    bot.run("inject 50% cpu into cart for 30m", until="holding")


def disabled(bot):
    bot.say("skills disable pod-kill")


@pytest.mark.parametrize(
    ("befalls", "why"),
    [
        (frozen, "Sale"),
        (stopped, "stopped"),
        (demoted, "viewer"),
        (unhealthy, "ImagePullBackOff"),
        (overlapping, "approval that the schedule does not have"),
        (disabled, "disabled"),
    ],
)
def test_a_run_passes_the_guard_afresh_and_says_why_it_is_skipped(bot, announced, befalls, why):
    befalls(bot)
    bot.at("01-15 17:00")
    card = bot.now_showing(announced)
    assert (card.state, "Skipped." in card.text, why in card.text) == ("rejected", True, True), card.text
    assert bot.audit(kind="write", task=card.task) == []


def test_a_freeze_that_is_known_is_told_in_the_announcement_and_stops_no_new_schedule(bot):
    frozen(bot)
    bot.schedule()
    (card,) = bot.at("01-15 16:45")
    assert (card.state, "Sale" in card.text) == ("rejected", True)
    bot.at("01-15 17:00")
    assert bot.schedule().state == "done"


def test_a_prod_run_needs_its_approver_to_have_the_right_still(bot):
    bot.schedule("every day 17:00 kill one payment-gateway pod", OTHER_ADMIN)
    bot.start(staff=[*STAFF[:4], STAFF[4] | {"roles": ["viewer"]}])
    (card,) = bot.at("01-15 16:45")
    assert card.state == "rejected"


def test_a_run_whose_announcement_came_too_late_is_skipped(bot):
    bot.schedule()
    bot.slack.down = True
    bot.at("01-15 16:45")
    bot.slack.down = False
    (card,) = bot.at("01-15 16:59")
    bot.at("01-15 17:00")
    assert "could not be delivered in time" in bot.now_showing(card).text
    assert bot.audit(kind="write") == []


def test_missed_runs_are_reported_once_and_never_caught_up(bot):
    bot.schedule()
    (card,) = bot.at("01-18 03:00")
    assert (card.state, "Missed runs: 3, from Fri 01-15 17:00" in card.text) == ("expired", True)
    assert bot.audit(kind="write") == []


def test_a_run_that_was_announced_before_an_outage_is_missed_too(bot, announced):
    bot.at("01-15 17:06")
    assert (bot.now_showing(announced).state, bot.audit(kind="write")) == ("expired", [])


def test_a_run_that_is_announced_a_little_late_keeps_its_whole_notice(bot):
    bot.schedule()
    (card,) = bot.at("01-15 16:49")
    assert "starts by itself at 17:03" in card.text or "starts by itself at 17:04" in card.text


def test_two_replicas_fire_once(bot, monkeypatch):
    bot.schedule()
    bot.jump("01-15 16:45")
    lease, planned = Lease("schedule", 1, "lapsed", 0, "task", 0), runs._next_run

    def overtaken(*arguments):
        monkeypatch.setattr(runs, "_next_run", planned)
        runs.announce_next(bot.app, lease)
        return planned(*arguments)

    monkeypatch.setattr(runs, "_next_run", overtaken)
    with pytest.raises(LeaseLost):
        runs.announce_next(bot.app, lease)
    bot.drain()
    assert [card.state for card in bot.slack.shown() if card.task] == ["done", "planned"]


def test_the_digest_counts_the_week_and_names_what_was_never_drilled(bot):
    bot.sandbox.deploy("checkout", namespace=bot.staging)
    bot.schedule()
    bot.scheduled_run("01-15")
    (skipped,) = bot.at("01-16 16:45")
    bot.tap(skipped, "skip")
    bot.scheduled_run("01-17")
    (team,) = bot.at("01-18 09:00")
    assert "Since Mon 01-11 09:00 CST: 2 run, of which 0 failed; 1 skipped or missed" in team.text
    assert f"{skipped.task} cart: Skipped by On-call" in team.text
    assert team.text.endswith("Never drilled (1): staging/checkout")
    assert bot.slack.shown(ADMINS_CHANNEL)[-1].text.endswith("prod-east/payment-gateway, staging/checkout")
    bot.start()
    bot.drain()
    assert sum("digest" in card.text for card in bot.slack.shown(CHANNEL)) == 1


def test_the_digest_shows_how_the_scores_have_moved(bot):
    bot.sandbox.deploy("checkout", namespace=bot.staging)
    bot.schedule("every month on the 28th at 17:00 kill one cart pod")

    def scores(monday):
        (digest,) = bot.at(f"{monday} 09:00")
        return re.search(r"Average resilience score: (.*)\n", digest.text)[1].split(" → "), digest.text

    (first,), text = scores("01-18")
    assert ("Weakest: staging/" in text, "Fell" in text, "payment-gateway" in text) == (True, False, False)
    bot.run("scale checkout to 1")
    (before, after), text = scores("01-25")
    assert int(after) < int(before) == int(first)
    assert re.search(r"Weakest: staging/checkout \d+, staging/cart \d+\nFell: staging/checkout \d+ → \d+\n", text)

"""What people are told of a schedule's next run, and what may cancel it before it starts."""

from contextlib import ExitStack

import pytest

from tests.support.fake_slack import CHANNEL
from tests.support.rig import OTHER_ADMIN

ENTRY = {
    "name": "daily",
    "cron": "0 17 * * *",
    "request": "kill one cart pod",
    "owner": "E1001",
    "announce": f"slack:{CHANNEL}",
}
LEFT_OUT = "Nothing runs at 17:00 CST, since each run needs 15 min of notice."


def start_with(bot, **settings):
    before = len(bot.slack.shown(CHANNEL))
    bot.start(**settings)
    bot.drain()
    return bot.slack.shown(CHANNEL)[before:]


def release(bot, image, replicas):
    template = {"spec": {"containers": [{"name": "cart", "image": image}]}}
    bot.sandbox.patch("Deployment", "cart", {"spec": {"replicas": replicas, "template": template}}, bot.staging)


def break_cart(bot):
    """Return what mends it."""
    image = bot.sandbox.get("Deployment", "cart", bot.staging)["spec"]["template"]["spec"]["containers"][0]["image"]
    release(bot, "localhost/missing:v1", 6)
    return lambda: release(bot, image, 3)


def test_the_next_run_is_the_announced_one_until_it_is_skipped(bot):
    bot.schedule()
    (run,) = bot.at("01-15 16:45")
    assert "next Fri 01-15 17:00" in bot.say("schedules").text
    bot.tap(run, "postpone")
    assert "下次 周五 01-15 18:00" in bot.say("定时演练").text
    assert "next run is Fri 01-15 18:00" in bot.say("resume S1").text
    bot.tap(bot.now_showing(run), "skip")
    assert "next Sat 01-16 17:00" in bot.say("schedules").text


def test_a_run_that_is_postponed_past_the_following_one_is_not_the_next(bot):
    bot.schedule('cron "0,30 17 * * *" kill one cart pod')
    (run,) = bot.at("01-15 16:45")
    bot.tap(run, "postpone")
    assert "next Fri 01-15 17:30" in bot.say("schedules").text


def restarting(bot):
    assert bot.tap(bot.say("restart cart"), "confirm").state == "running"
    return lambda: bot.wait(60)


def scaled_to_nothing(bot):
    def scale(replicas):
        bot.sandbox.patch("Deployment", "cart", {"spec": {"replicas": replicas}}, bot.staging)

    scale(0)
    return lambda: scale(3)


def unreachable(bot):
    outage = ExitStack()
    outage.enter_context(bot.sandbox.outage())
    return outage.close


def stopped(bot):
    bot.say("stop")
    return lambda: bot.say("resume")


@pytest.mark.parametrize("trouble", [restarting, break_cart, scaled_to_nothing, unreachable, stopped])
def test_trouble_at_the_announcement_that_has_passed_by_the_start_cancels_nothing(bot, trouble):
    bot.schedule()
    bot.jump("01-15 16:44")
    bot.sandbox.sleep(59)
    mend = trouble(bot)
    bot.wait(1)
    (run,) = (card for card in bot.slack.shown(CHANNEL) if "Schedule S1 of" in card.text)
    assert (run.state, run.actions) == ("planned", ["skip", "postpone"]), run.text
    assert all(words in run.text for words in ("cart", "starts by itself at 17:00", "checked again at its start"))
    mend()
    bot.at("01-15 17:00")
    assert "checked again" not in bot.reaches(run, "done").text
    assert len(bot.audit(kind="write", task=run.task)) == 1


def test_trouble_that_lasts_skips_the_run_at_its_start(bot):
    bot.schedule()
    break_cart(bot)
    (run,) = bot.at("01-15 16:45")
    assert (run.state, "inject pod-kill into cart" in run.text) == ("planned", True)
    assert "starts by itself at 18:00" in bot.tap(run, "postpone").text
    bot.at("01-15 18:00")
    run = bot.now_showing(run)
    assert (run.state, "ImagePullBackOff" in run.text, bot.audit(kind="write")) == ("rejected", True, [])


def test_an_entry_that_could_not_be_planned_at_first_keeps_its_run(bot):
    mend = break_cart(bot)
    bot.sandbox.sleep(30)
    assert [card.state for card in start_with(bot, drills=[ENTRY])] == ["refused"]
    mend()
    bot.scheduled_run("01-15")


@pytest.mark.parametrize("back_at", ["16:51", "16:59"])
def test_a_run_whose_announcement_muster_was_down_for_moves_by_five_minutes_at_most(bot, back_at):
    bot.schedule()
    (run,) = bot.at(f"01-15 {back_at}")
    assert "starts by itself at 17:05" in run.text
    assert "next Fri 01-15 17:05" in bot.say("schedules").text
    bot.at("01-15 17:04")
    assert bot.audit(kind="write") == []
    bot.at("01-15 17:05")
    bot.reaches(run, "done")


def test_a_start_that_has_passed_unannounced_is_missed(bot):
    bot.schedule()
    (run,) = bot.at("01-15 17:01")
    assert (run.state, "Missed runs: 1" in run.text) == ("expired", True)


def test_after_a_long_outage_the_run_that_is_still_ahead_is_not_among_the_missed(bot):
    bot.schedule()
    missed, ahead = bot.at("01-17 16:55")
    assert ("Missed runs: 2" in missed.text, "starts by itself at 17:05" in ahead.text) == (True, True)


def test_a_first_time_that_is_nearer_than_the_notice_is_named_on_the_card_and_in_its_result(bot):
    bot.jump("01-15 16:50")
    card = bot.say("every day 17:00 kill one cart pod")
    assert (LEFT_OUT in card.text, "Next: Sat 01-16 17:00" in card.text) == (True, True)
    assert LEFT_OUT in bot.tap(card, "confirm").text
    assert "17:00 CST 这一次不会执行" in bot.say("每天 17:00 对 cart 杀一个 pod").text


def test_a_first_time_that_came_too_near_while_the_card_waited_is_named(bot):
    bot.jump("01-15 16:43")
    card = bot.say("every day 17:00 kill one payment-gateway pod")
    assert "Nothing runs" not in card.text
    bot.jump("01-15 16:47")
    assert LEFT_OUT in bot.tap(card, "confirm", OTHER_ADMIN).text


def test_a_time_that_is_too_near_on_resuming_is_named(bot):
    assert "Nothing runs" not in bot.schedule().text
    bot.say("pause S1")
    bot.jump("01-15 16:50")
    answer = bot.say("resume S1").text
    assert (LEFT_OUT in answer, "Sat 01-16 17:00" in answer, "run S1 now" in answer) == (True, True, True)


def test_an_entry_whose_first_time_is_too_near_says_so_once_in_its_channel(bot):
    bot.jump("01-15 16:50")
    (notice,) = start_with(bot, drills=[ENTRY])
    assert (LEFT_OUT in notice.text, "S1 (daily)" in notice.text, "Sat 01-16 17:00" in notice.text) == (True,) * 3
    assert start_with(bot) == []


def test_a_time_that_a_new_time_zone_brings_too_near_is_named(bot):
    bot.schedule("every day 17:10 kill one cart pod")
    (notice,) = start_with(bot, timezone="Asia/Tokyo")
    assert "Nothing runs at 17:10 JST" in notice.text

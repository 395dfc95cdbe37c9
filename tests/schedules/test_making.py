"""Schedules from chat and from the configuration, and who has to approve them."""

import pytest

from bot.config.errors import SetupError
from tests.support.fake_slack import CHANNEL
from tests.support.rig import ADMIN, DEVELOPER, OTHER_ADMIN, VIEWER

PROD = "kill one payment-gateway pod"


def entry(**changes):
    usual = {"name": "daily", "cron": "0 17 * * *", "request": "杀掉预发 cart 一个 pod", "owner": "E1001"}
    return usual | {"announce": f"slack:{CHANNEL}"} | changes


def start(bot, *entries):
    before = len(bot.slack.shown())
    bot.start(drills=list(entries))
    bot.drain()
    return bot.slack.shown()[before:]


def test_the_card_shows_three_runs_in_local_time_and_confirming_it_runs_nothing(bot):
    pods = bot.pod_names()
    card = bot.say("每周三 14:00 对预发 cart 杀一个 pod")
    assert "定时演练：每周三 14:00。" in card.text
    assert "周三 01-20 14:00 CST · 周三 01-27 14:00 CST · 周三 02-03 14:00 CST" in card.text
    done = bot.tap(card, "confirm")
    assert (done.state, "S1" in done.text, bot.pod_names()) == ("done", True, pods)
    bot.tap(card, "confirm")
    assert (
        "S1 · inject pod-kill into cart, 1 pod in staging · every Wednesday at 14:00 · next Wed 01-20 14:00"
        in bot.say("schedules").text
    )
    assert "S2" not in bot.say("schedules").text


def test_a_schedule_can_be_completed_and_amended_like_any_request(bot):
    card = bot.say("every day 17:00 inject cpu into cart")
    card = bot.tap(bot.tap(card, "50%"), "reject", feedback="every monday 10:30")
    card = bot.tap(card, "reject", feedback="for 30s")
    assert all(shown in card.text for shown in ("Mon 01-18 10:30", "50%", "30 s"))


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("每月 32 号 10:00 对 cart 杀一个 pod", "不是有效的时间"),
        ("kill one cart pod now, every wednesday 14:00", "I did nothing"),
        ("every day 17:00 restart cart", "Only a drill"),
    ],
)
def test_what_cannot_be_scheduled_says_why(bot, text, answer):
    card = bot.say(text)
    assert (card.task, answer in card.text) == (None, True)


@pytest.mark.parametrize("text", ["every wednesday kill one cart pod", "every wednesday at 3 kill one cart pod"])
def test_a_time_that_is_not_clear_is_asked_for_and_can_be_changed(bot, text):
    card = bot.say(text)
    other = bot.say("kill one payment-gateway pod", thread=card.thread)
    assert card.state == "asking"
    bot.say("every wednesday 3pm", thread=card.thread)
    assert "Wed 01-20 15:00" in bot.reaches(card, "planned").text
    assert "Wed 01-20 16:30" in bot.tap(bot.now_showing(card), "reject", feedback="改成 16:30").text
    assert bot.now_showing(other).text == other.text


def test_an_hour_that_could_be_either_is_offered_both_ways(bot):
    card = bot.say("每周三 3 点半对 cart 杀一个 pod")
    assert [button["text"]["text"] for button in card.buttons[:2]] == ["15:30", "03:30"]
    bot.say("下午", thread=card.thread)
    assert "01-20 15:30" in bot.reaches(card, "planned").text


@pytest.mark.parametrize("notice", ["0 min", "48h", "999999999 hours"])
def test_a_notice_has_bounds(bot, notice):
    assert "has to be between" in bot.say(f"every day 17:00 kill one cart pod with {notice} notice").text


def test_the_list_shows_nobody_a_service_that_they_may_not_see(bot):
    start(bot, entry(request=PROD))
    rules = "p, role:sre-admin, *, *, *, *, *, allow\np, role:viewer, *, *, *, *, status, allow\n"
    bot.set_policy("rules.csv", f"{rules}p, role:viewer, *, *, *, payments, status, deny\n")
    assert [PROD in bot.say("schedules", user).text for user in (VIEWER, OTHER_ADMIN)] == [False, True]


def test_a_schedule_is_not_made_where_nobody_else_would_see_its_runs(bot):
    bot.deliver(bot.slack.dm("every day 17:00 kill one cart pod"))
    bot.drain()
    assert "team's channel" in bot.slack.shown()[-1].text


def test_new_values_after_a_schedule_start_no_drill(bot):
    card = bot.schedule("every day 17:00 inject 80% cpu into cart")
    assert bot.say("换成 50%", thread=card.thread).state is None


def test_in_prod_a_second_person_approves_once(bot):
    card = bot.say(f"every day 17:00 {PROD}")
    assert bot.tap(card, "confirm").state == "planned"
    assert bot.tap(card, "confirm", OTHER_ADMIN).state == "done"
    assert "confirmed by Second on-call" in bot.scheduled_run("01-15").text


def test_an_entry_outside_prod_needs_no_card_and_survives_a_restart(bot):
    assert start(bot, entry()) == start(bot, entry()) == []
    assert "S1 (daily)" in bot.scheduled_run("01-15").text


def test_a_prod_entry_waits_for_a_second_person_and_again_after_each_change(bot):
    (card,) = start(bot, entry(request=PROD))
    assert bot.tap(card, "confirm", ADMIN).state == "planned"
    assert "change it there" in bot.say(f"reject {card.task} make it 2", OTHER_ADMIN).text
    assert bot.at("01-15 16:45") == bot.at("01-15 17:00") == []
    assert bot.tap(card, "confirm", OTHER_ADMIN).state == "done"
    assert start(bot, entry(request=PROD)) == []
    bot.scheduled_run("01-16")

    (run,) = bot.at("01-17 16:45")
    (again,) = start(bot, entry(request="kill two payment-gateway pods"))
    assert (bot.now_showing(run).state, again.actions) == ("rejected", ["confirm", "reject"])
    (third,) = start(bot, entry(request=PROD, cron="0 3 * * *"))
    assert bot.tap(again, "confirm", OTHER_ADMIN).state == "rejected"
    assert "not approved" in bot.say("schedules").text
    assert third.state == "planned"


def test_an_entry_that_is_removed_stops_and_one_that_is_paused_stays_so(bot):
    start(bot, entry())
    assert "remove it there" in bot.say("delete schedule daily").text
    bot.say("pause schedule daily")
    start(bot, entry(cron="5 17 * * *"))
    assert bot.at("01-15 16:50") == []
    start(bot)
    assert "There are none" in bot.say("schedules").text


def test_an_entry_whose_workload_is_not_there_says_so_and_runs_once_it_is(bot):
    (card,) = start(bot, entry(request="kill one ledger pod"))
    assert (card.state, "ledger" in card.text) == ("refused", True)
    bot.sandbox.deploy("ledger", namespace=bot.staging)
    bot.at("01-15 16:45")
    bot.scheduled_run("01-16")


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"cron": "0 14 * *"}, "drills.0.cron: write five fields"),
        ({"cron": "0 25 * * *"}, "drills.0.cron: bad hour"),
        ({"owner": "E9"}, "drills.0.owner: E9 is not on the staff list"),
        ({"announce": "feishu:oc_1"}, "drills.0.announce: feishu is not configured"),
        ({"request": "restart cart"}, "drills.0.request: this is a restart"),
    ],
)
def test_a_bad_entry_stops_the_start(bot, change, complaint):
    with pytest.raises(SetupError, match=complaint):
        start(bot, entry(**change))


def test_anyone_may_pause_and_only_those_with_the_right_resume_or_delete(bot):
    bot.schedule()
    (run,) = bot.at("01-15 16:45")
    bot.say("暂停 S1", VIEWER)
    assert bot.now_showing(run).state == "rejected"
    assert bot.at("01-16 16:45") == []
    for order in ("resume S1", "delete S1"):
        assert "Anyone may pause it" in bot.say(order, VIEWER).text
    assert "Sun 01-17 17:00" in bot.say("resume S1", DEVELOPER).text
    bot.scheduled_run("01-17")
    bot.say("delete S1")
    assert [card for card in bot.at("01-18 16:45") if card.task] == []
    assert "no such schedule" in bot.say("resume S1").text


def test_run_now_is_an_ordinary_request_with_the_last_result_beside_it(bot):
    bot.schedule(f"every day 17:00 {PROD}", OTHER_ADMIN)
    earlier = bot.scheduled_run("01-15")
    card = bot.say("run S1 now")
    assert f"Previous run, {earlier.task}" in card.text
    assert bot.tap(card, "confirm").state == "planned"


def test_a_time_in_the_reason_schedules_nothing(bot):
    assert "cron" not in str(bot.app.reader.read("kill one cart pod, it crashes every day at 17:00").stated())

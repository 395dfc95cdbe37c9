"""A game day is scheduled and announced like any drill."""

from tests.support.fake_slack import CHANNEL
from tests.support.rig import OTHER_ADMIN

DAY = "game day on cart: kill one pod, then 50% cpu for 20s"


def test_it_is_announced_with_its_steps_runs_by_itself_and_counts_as_its_drills(bot):
    assert bot.schedule(f"every day 17:00 {DAY}").state == "done"
    assert "game day: inject pod-kill into cart" in bot.say("schedules").text
    (announced,) = bot.at("01-15 16:45")
    assert "2. CPU pressure 50% for 20 s" in announced.text
    assert bot.audit(kind="write") == []
    bot.at("01-15 17:00")
    assert "Every step ran" in bot.reaches(announced, "done", 200).text
    (following,) = bot.at("01-16 16:45")
    assert "Previous run, E2" in following.text
    assert bot.tap(following, "skip").state == "rejected"
    with bot.app.store.read() as tx:
        assert [task.id for task in tx.tasks.drills_between(0, tx.now + 3600)] == ["E5", "E4", "E3"]


def test_a_freeze_on_a_later_step_skips_the_whole_run(bot):
    bot.schedule("every day 17:00 game day on cart: 50% cpu for 5m, then kill one pod")
    (announced,) = bot.at("01-15 16:45")
    bot.set_policy("freezes.yaml", "- {name: Sale, from: 2027-01-15 17:05, until: 2027-01-15 18:00}")
    bot.at("01-15 17:00")
    assert "Sale" in bot.reaches(announced, "rejected").text


def test_a_configured_one_keeps_the_steps_that_were_approved(bot):
    (bot.folder / "days").mkdir()
    file = bot.folder / "days" / "weekly.yaml"
    file.write_text("hypothesis: Nobody notices.\nservice: cart\nsteps: [kill one pod]")
    entry = {"name": "weekly", "cron": "0 17 * * *", "request": "game day weekly", "owner": "E1001"}
    bot.start(game_days="days", drills=[entry | {"announce": f"slack:{CHANNEL}"}])
    bot.drain()
    file.write_text("hypothesis: Nobody notices.\nservice: cart\nsteps: [kill 2 pods]")
    before = bot.pod_names()
    assert "Nobody notices." in bot.scheduled_run("01-15").text
    assert len(before - bot.pod_names()) == 1


def test_its_channel_gets_a_digest_of_only_the_places_that_it_drills(bot):
    bot.schedule(f"every month on the 28th at 17:00 {DAY}")
    (digest,) = bot.at("01-18 09:00")
    assert ("staging/cart" in digest.text, "payment-gateway" in digest.text) == (True, False)


def test_the_approval_of_one_step_does_not_cover_another_that_comes_to_need_one(bot):
    bot.schedule(
        "every day 17:00 game day on cart: kill 2 pods, then kill one payment-gateway pod in prod", OTHER_ADMIN
    )
    (announced,) = bot.at("01-15 16:45")
    bot.run("scale cart to 2")
    bot.at("01-15 17:00")
    assert "needs an approval that the schedule does not have" in bot.now_showing(announced).text

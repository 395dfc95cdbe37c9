"""The undo of a temporary scale never overwrites a later permanent one."""

import shutil

import pytest
from typer.testing import CliRunner

from bot.cli.main import cli
from tests.support.manifests import add_quota, autoscaler, notes_on


@pytest.fixture
def bot(practice_bot):
    return practice_bot


def bounds(bot):
    spec = bot.sandbox.get("HorizontalPodAutoscaler", "cart")["spec"]
    return spec["minReplicas"], spec["maxReplicas"]


def resize(bot, replicas):
    bot.sandbox.patch("Deployment", "cart", {"spec": {"replicas": replicas}})
    bot.sandbox.settle("cart")


def test_a_card_from_before_the_temporary_scale_is_planned_again(bot):
    bot.sandbox.deploy("cart", replicas=2)
    permanent = bot.say("scale cart to 5")
    temporary = bot.run("scale cart to 5 for 2m", until="holding")
    resize(bot, 2)

    again = bot.tap(permanent, "confirm")
    assert (again.state, "Takes over from E2" in again.text) == ("planned", True)
    bot.reaches(bot.tap(again, "confirm"), "done")
    bot.wait(150)

    assert (bot.replicas("cart"), bot.now_showing(temporary).state) == (5, "done")


def test_so_is_one_under_an_autoscaler(bot):
    bot.sandbox.deploy("cart", replicas=2)
    bot.sandbox.create(autoscaler("cart", 2, 10))
    permanent = bot.say("scale cart to 5")
    bot.run("scale cart to 5 for 2m", until="holding")
    bot.sandbox.patch("HorizontalPodAutoscaler", "cart", {"spec": {"minReplicas": 2}})
    resize(bot, 2)

    bot.reaches(bot.tap(bot.tap(permanent, "confirm"), "confirm"), "done")
    bot.wait(150)

    assert bounds(bot) == (5, 10)


def test_a_waiting_card_does_not_inherit_the_baseline_of_a_scale_that_was_kept(bot):
    bot.sandbox.deploy("cart", replicas=2)
    first = bot.run("scale cart to 5 for 1h", until="holding")
    wiped = dict.fromkeys(notes_on(bot.sandbox, "Deployment", "cart"))
    bot.sandbox.patch("Deployment", "cart", {"metadata": {"annotations": wiped}})
    second = bot.say("scale cart to 6 for 1m")
    bot.reaches(bot.tap(first, "keep"), "done")

    again = bot.tap(second, "confirm")

    assert (again.state, "back to 5" in again.text) == ("planned", True)


def test_an_undo_that_falls_due_between_the_two_writes_of_its_successor_waits(bot):
    bot.sandbox.deploy("cart", replicas=0)
    bot.sandbox.create(autoscaler("cart", 2, 10))
    temporary = bot.run("scale cart to 3 for 1h", until="holding")
    permanent = bot.say("scale cart to 4")
    bot.deliver(bot.slack.tap(permanent, "confirm", "U0ADMIN"))
    while bounds(bot) != (4, 10):
        assert bot.step()

    bot.deliver(bot.slack.tap(temporary, "recover", "U0ADMIN"))
    bot.reaches(permanent, "done")

    assert (bot.replicas("cart"), bounds(bot), bot.reaches(temporary, "done").state) == (4, (4, 10), "done")


def test_a_recovery_that_is_stalled_leaves_a_later_scale_to_the_same_number(bot):
    bot.sandbox.deploy("cart", replicas=4)
    temporary = bot.run("scale cart to 3 for 1h", until="holding")
    bot.wait(5)
    add_quota(bot.sandbox, {"pods": "3"})
    bot.shows(bot.tap(temporary, "recover"), "exceeded quota")

    bot.run("scale cart to 3")
    bot.wait(60)

    assert (bot.replicas("cart"), bot.now_showing(temporary).state) == (3, "done")


def test_a_restored_database_does_not_undo_a_scale_that_was_taken_over(bot):
    bot.sandbox.deploy("cart", replicas=2)
    bot.run("scale cart to 5 for 10m", until="holding")
    bot.close()
    shutil.copytree(bot.folder / "data", bot.folder / "backup")
    bot.start()
    bot.run("scale cart to 5")
    bot.run("restart cart")
    bot.close()
    shutil.rmtree(bot.folder / "data")
    (bot.folder / "backup").rename(bot.folder / "data")

    bot.start()
    bot.wait(660)

    assert bot.replicas("cart") == 5


@pytest.mark.parametrize("kept", [False, True], ids=["permanent", "kept"])
def test_recovering_by_force_leaves_a_scale_that_came_after_a_forgotten_one(bot, kept):
    bot.sandbox.deploy("cart", replicas=2)
    bot.run("scale cart to 5 for 1h", until="holding")
    bot.close()
    shutil.rmtree(bot.folder / "data")
    bot.start()
    resize(bot, 4)
    if kept:
        bot.reaches(bot.tap(bot.run("scale cart to 5 for 1h", until="holding"), "keep"), "done")
    else:
        bot.run("scale cart to 5")

    result = CliRunner().invoke(cli, ["recover", "--force", "--yes", "--config", str(bot.file)])

    assert (result.exit_code, bot.replicas("cart")) == (0, 5)

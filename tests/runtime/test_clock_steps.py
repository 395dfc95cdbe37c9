"""Muster's clock is set back an hour, and the cluster's goes on."""

import pytest

from bot.runtime import housekeeping
from bot.runtime.clock_steps import ClockWatch
from bot.tasks import save
from tests.support.rig import ADMINS_CHANNEL

HOUR = 3600


class Machine:
    def __init__(self, sandbox):
        self._true_time, self.behind = sandbox.now, 0

    def __call__(self):
        return self._true_time() - self.behind


@pytest.fixture
def bot(practice_bot):
    bot = practice_bot
    bot.sandbox.deploy("cart")
    bot.sandbox.now = bot.slack._now = bot.machine = Machine(bot.sandbox)
    bot.start()
    return bot


def watching(bot):
    watch = ClockWatch(bot.app)
    watch.check()
    return watch


def assert_ends_after(bot, card, seconds):
    bot.wait(seconds - 10)
    assert "clock was set back by 1 h" in bot.now_showing(card).text
    assert bot.replicas("cart") == 3
    bot.reaches(card, "done", 20)
    assert bot.replicas("cart") == 2
    assert ["set back by 1 h" in each.text for each in bot.slack.shown(ADMINS_CHANNEL)] == [True]


def test_a_hold_keeps_its_length_however_many_processes_notice(bot):
    card = bot.run("scale cart to 3 for 2m", until="holding")
    watches = [watching(bot), watching(bot)]
    bot.machine.behind = HOUR
    for watch in watches:
        watch.check()
    assert_ends_after(bot, card, 120)


def test_a_step_while_muster_was_down_is_noticed_at_the_start(bot):
    card = bot.run("scale cart to 3 for 2m", until="holding")
    with bot.app.store.write() as tx:
        tx.heartbeats.succeeded(housekeeping.SCHEDULER)
    bot.machine.behind = HOUR
    bot.start()
    watching(bot)
    assert_ends_after(bot, card, 120)


def test_a_card_expires_on_time_and_new_workloads_are_still_found(bot):
    card, watch = bot.say("restart cart"), watching(bot)
    bot.machine.behind = HOUR
    watch.check()
    bot.drain()
    bot.sandbox.deploy("ledger")
    assert "2/2" in bot.say("status ledger").text
    bot.sandbox.sleep(bot.app.guard.limits.card_lifetime)
    bot.reaches(card, "expired", 5)


def test_every_moment_of_a_drill_moves_with_the_clock(bot):
    def moments():
        with bot.app.store.read() as tx:
            progress = tx.tasks.get(1).progress
        return {name: value for name, value in progress if isinstance(value, float)}

    bot.sandbox.deploy("ledger", replicas=3, namespace=bot.staging)
    bot.tap(bot.run("inject 50% cpu into ledger for 5m", until="holding"), "recover")
    with bot.app.store.write() as tx:
        task = tx.tasks.get(1)
        task.progress.fault_ended_at = task.progress.back_at = tx.now  # as a probe would leave them
        save.save_task(bot.app, tx, task, tx.now)
    before, watch = moments(), watching(bot)
    bot.machine.behind = HOUR
    watch.check()
    assert {"holding_since", "undoing_since"} < set(before)
    assert moments() == {name: value - HOUR for name, value in before.items()}

"""A task that only waits is woken by a change, and polls only where there is no watch."""

import pytest
from sqlalchemy import Engine, event

from tests.support.drills import confirmed
from tests.support.process import eventually
from tests.support.watching import has_everything, watching


@pytest.fixture
def shop(practice_bot, monkeypatch):
    monkeypatch.setattr("adapters.kubernetes.watching.CATCH_UP_S", 0.1)
    practice_bot.sandbox.deploy("cart", namespace=practice_bot.staging)
    return practice_bot


def next_look_in(bot):
    with bot.app.store.read() as tx:
        return tx.jobs.due_at("task", 1) - tx.now


def hold(bot):
    """Hold a scale, until the watch has brought its last change."""
    card = bot.run("scale cart to 3 for 61m", until="holding")
    cache = bot.app.fleet.clusters["staging"].cache
    eventually(lambda: cache.find("Deployment", bot.staging))
    bot.drain()
    return card


def test_an_hours_hold_takes_few_writes_and_its_reminder_and_undo_are_on_time(shop):
    commits = []

    def count(_connection):
        commits.append(None)

    with watching(shop):
        card = hold(shop)
        with shop.app.store.read() as tx:
            left_s = tx.tasks.get(1).progress.deadline - tx.now
        event.listen(Engine, "commit", count)
        try:
            shop.wait(left_s - 301)
            shown = len(shop.slack.shown())
            shop.wait(2)
            assert len(shop.slack.shown()) == shown + 1
            shop.wait(297)
        finally:
            event.remove(Engine, "commit", count)
        assert 0 < len(commits) < 20
        assert shop.replicas("cart", shop.staging) == 3
        shop.wait(3)
        assert shop.replicas("cart", shop.staging) == 2
        shop.reaches(card, "done")


def test_a_change_from_outside_reaches_a_hold_with_no_time_passing(shop):
    with watching(shop):
        hold(shop)
        assert next_look_in(shop) > 600
        shop.sandbox.patch("Deployment", "cart", {"spec": {"replicas": 5}}, shop.staging)
        eventually(lambda: shop.app.waker.wake_changed() or next_look_in(shop) <= 0)


def test_a_hold_polls_once_its_watch_is_lost_and_its_undo_needs_no_cache(shop):
    with watching(shop):
        card = hold(shop)
        with shop.sandbox.outage():
            eventually(lambda: not has_everything(shop, ["Deployment"]))
    eventually(lambda: shop.drain() or next_look_in(shop) <= 15)
    shop.reaches(shop.tap(card, "recover"), "done")
    assert shop.replicas("cart", shop.staging) == 2


def test_another_process_takes_over_a_hold_and_sees_what_changed_meanwhile(shop):
    with watching(shop):
        card = hold(shop)
    shop.start()
    shop.sandbox.patch("Deployment", "cart", {"spec": {"replicas": 5}}, shop.staging)
    assert next_look_in(shop) > 600
    shop.app.waker.adopt_holds()
    shop.shows(card, "5", seconds=5)


def test_a_change_does_not_bring_the_second_look_forward(shop):
    with watching(shop):
        shop.run("scale cart to 3")
        shop.sandbox.patch("Deployment", "cart", {"metadata": {"labels": {"a": "b"}}}, shop.staging)
        cache = shop.app.fleet.clusters["staging"].cache
        eventually(lambda: any("a" in each.labels for each in cache.find("Deployment", shop.staging) or ()))
        shop.drain()
        assert next_look_in(shop) > 5


def test_a_drill_is_measured_as_often_as_without_a_watch(shop):
    with watching(shop):
        shop.reaches(confirmed(shop, "inject 50% cpu into cart for 5m"), "holding")
        assert next_look_in(shop) <= 2


def test_a_hold_past_its_deadline_is_left_to_its_job(shop, monkeypatch):
    with watching(shop):
        hold(shop)
        end = shop.sandbox.now() + 62 * 60
        shop.sandbox.until(lambda: shop.sandbox.now() >= end, 63 * 60)
        monkeypatch.setattr(shop.app.waker, "fingerprints", lambda plan: pytest.fail("it was compared"))
        shop.app.waker.wake_changed()

import pytest
from prometheus_client.parser import text_string_to_metric_families
from sqlalchemy import Engine, event

from bot.runtime.metrics import MetricsCollector
from tests.support.rig import ADMIN, VIEWER


@pytest.fixture
def bot(practice_bot):
    practice_bot.sandbox.deploy("cart")
    return practice_bot


def scrape(figures):
    families = text_string_to_metric_families(figures.text().decode())
    return {
        " ".join((sample.name.removeprefix("muster_"), *sample.labels.values())): sample.value
        for family in families
        for sample in family.samples
    }


def test_a_task_is_counted_by_its_state_and_then_once_by_its_outcome(bot):
    bot.run("scale cart to 3")
    card = bot.say("scale cart to 4")
    figures = MetricsCollector(bot.app)
    assert [scrape(figures)[name] for name in ("tasks planned", "tasks_finished_total done")] == [1, 0]
    bot.reaches(bot.tap(card, "confirm"), "done")
    bot.say("scale cart to 5", VIEWER)
    for _ in range(2):
        now = scrape(figures)
        assert (now["tasks planned"], now["tasks_finished_total done"], now["tasks_finished_total refused"]) == (
            0,
            1,
            1,
        )


def test_an_undo_is_overdue_from_its_deadline_until_it_is_done(bot):
    card, figures = bot.run("scale cart to 3 for 60s", until="holding"), MetricsCollector(bot.app)
    assert scrape(figures)["undo_overdue_seconds"] == 0
    with bot.app.store.read() as tx:
        bot.sandbox.sleep(tx.tasks.get(1).progress.deadline + 40 - tx.now)
    unattended = scrape(figures)
    assert (unattended["undo_overdue_seconds"], unattended["lane_backlog undo"]) == (pytest.approx(40), 1)
    with bot.sandbox.outage():
        bot.wait(5)
        assert scrape(figures)["undo_overdue_seconds"] == pytest.approx(45, abs=1)
    bot.reaches(card, "done")
    assert scrape(figures)["undo_overdue_seconds"] == 0


def test_an_undo_that_was_asked_for_early_is_overdue_from_then(bot):
    card = bot.run("scale cart to 3 for 1h", until="holding")
    with bot.sandbox.outage():
        bot.tap(card, "recover")
        bot.sandbox.sleep(100)
        assert scrape(MetricsCollector(bot.app))["undo_overdue_seconds"] == pytest.approx(100, abs=1)


def test_work_that_waits_is_counted_by_queue_and_cards_by_platform(bot):
    figures = MetricsCollector(bot.app)
    for _ in range(2):
        bot.deliver(bot.slack.mention("status cart", ADMIN))
        bot.sandbox.sleep(10)
    assert [scrape(figures)[name] for name in ("lane_backlog message", "lane_wait_seconds message")] == [2, 20]
    bot.slack.throttle(120, times=2)
    bot.drain()
    bot.sandbox.sleep(30)
    names = ("lane_backlog message", "cards_undelivered slack", "card_wait_seconds slack")
    assert [scrape(figures)[name] for name in names] == [0, 2, 30]
    bot.sandbox.sleep(100)
    bot.drain()
    assert [scrape(figures)[name] for name in names] == [0, 0, 0]


def test_a_scrape_says_which_parts_are_up_even_without_the_database(bot):
    figures = MetricsCollector(bot.app, lambda: {"queue": True, "slack": False})
    assert [scrape(figures)[f"up {part}"] for part in ("store", "queue", "slack")] == [1, 1, 0]
    bot.app.store.close()
    (bot.folder / "data").rename(bot.folder / "unmounted")
    without = scrape(figures)
    assert (without["up store"], without["up queue"], "tasks planned" in without) == (0, 1, False)


def test_no_query_of_a_scrape_goes_through_a_table_that_grows(bot):
    bot.run("scale cart to 3 for 60s", until="holding")
    bot.sandbox.sleep(70)
    plans = []

    def explain(_connection, cursor, statement, parameters, *_):
        plans.extend(row[3] for row in cursor.connection.execute(f"EXPLAIN QUERY PLAN {statement}", parameters))

    event.listen(Engine, "before_cursor_execute", explain)
    try:
        MetricsCollector(bot.app).text()
    finally:
        event.remove(Engine, "before_cursor_execute", explain)
    ways = {tuple(plan.split()[:2]) for plan in plans}
    growing = ("tasks", "outbox", "traces", "model_calls")
    assert {way for way in ways if way[-1] in growing} == {("SEARCH", table) for table in growing}

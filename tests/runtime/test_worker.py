"""A worker goes through its queue with few transactions, and in an order that holds up no undo."""

from collections import Counter
from threading import Event

import pytest
from sqlalchemy import Engine, event

from bot.runtime.worker import run_queue


@pytest.fixture
def bot(practice_bot):
    for name in ("cart", "ledger", "search"):
        practice_bot.sandbox.deploy(name, replicas=2, namespace=practice_bot.staging)
    return practice_bot


@pytest.fixture
def counts():
    counts = Counter()

    def committed(_connection):
        counts["commits"] += 1

    event.listen(Engine, "commit", committed)
    yield counts
    event.remove(Engine, "commit", committed)


def work(bot, *queues):
    for queue in queues:
        run_queue(bot.app, queue, Event())


def test_a_backlog_takes_one_transaction_for_each_job(bot, counts):
    asked = [bot.slack.mention("whoami") for _ in range(10)]
    for each in asked:
        bot.deliver(each)
    counts.clear()
    work(bot, "message", "card-slack")
    threads = [card.thread for card in bot.slack.shown()]
    assert (len(set(threads)), threads) == (10, sorted(threads))
    assert counts["commits"] == 2 * (1 + 10)


def test_a_worker_that_is_stopping_claims_nothing(bot):
    bot.deliver(bot.slack.mention("whoami"))
    stopping = Event()
    stopping.set()
    run_queue(bot.app, "message", stopping)
    assert bot.step("message")


def test_each_undo_is_written_before_the_next_begins_and_all_before_any_is_verified(bot):
    for name in ("cart", "ledger"):
        bot.run(f"scale {name} to 3 for 1m", until="holding")
    ended = bot.run("scale search to 3 for 1h", until="holding")
    bot.sandbox.sleep(90)
    bot.deliver(bot.slack.tap(ended, "recover"))
    steps = []

    def note(_connection, _cursor, statement, values, *_):
        if statement.startswith("INSERT INTO traces") and values[3] in ("did", "decided"):
            steps.append((values[0], values[3]))

    event.listen(Engine, "before_cursor_execute", note)
    try:
        work(bot, "undo")
    finally:
        event.remove(Engine, "before_cursor_execute", note)
    assert steps[:5] == [(3, "did"), (1, "decided"), (1, "did"), (2, "decided"), (2, "did")]


def test_a_look_that_finds_nothing_new_stores_no_version(bot):
    bot.run("scale cart to 3 for 1h", until="holding")

    def look():
        with bot.app.store.write() as tx:
            tx.jobs.hasten("task", 1)
        assert bot.step("task")
        with bot.app.store.read() as tx:
            return tx.tasks.version(1), tx.jobs.due_at("task", 1) > tx.now

    (first, _), (second, comes_again) = look(), look()
    assert (second, comes_again) == (first, True)

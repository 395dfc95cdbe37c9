"""Transactions that meet on a real PostgreSQL. The first is held open while the second runs, or waits for a lock."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial

import pytest
from sqlalchemy import make_url

from bot.model.card import Card
from bot.model.chat import Posted
from bot.runtime.worker import run_job
from bot.store import audit
from bot.store.audit import Audit
from bot.store.database import Store
from bot.store.inbox import Inbox
from bot.store.jobs import Jobs
from tests.store.test_store import MESSAGE, ROOM, new_task
from tests.support.alerts import Monitor, alert
from tests.support.fake_slack import CHANNEL
from tests.support.postgres import query
from tests.support.process import eventually
from tests.support.rig import ADMIN, OTHER_ADMIN

pytestmark = pytest.mark.postgres
BURN = "inject 50% cpu into {} in staging for 10m"


@pytest.fixture
def url(postgres):
    return postgres.new_database()


@pytest.fixture
def bot(practice_bot, url):
    for name in ("shop", "till"):
        practice_bot.sandbox.deploy(name, 4, namespace=practice_bot.staging)
    practice_bot.start(database_url=url)
    return practice_bot


@pytest.fixture
def race(url, monkeypatch):
    def race(first, second, after=(Audit, "record")):
        """Hold `first` once it has called `after`. Return whether `second` had to wait for it."""
        reached, go_on, method = threading.Event(), threading.Event(), getattr(*after)

        def held(*arguments, **named):
            result = method(*arguments, **named)
            if not reached.is_set():
                reached.set()
                go_on.wait(30)
            return result

        with monkeypatch.context() as patch, ThreadPoolExecutor(2) as pool:
            patch.setattr(*after, held)
            one = pool.submit(first)
            assert reached.wait(30), one.result()
            other = pool.submit(second)
            eventually(lambda: other.done() or query(url, "SELECT 1 FROM pg_locks WHERE NOT granted"))
            waited = not other.done()
            go_on.set()
        one.result(), other.result()
        return waited

    return race


@pytest.fixture
def race_writes(store, race):
    def write(name, work):
        with store.write("test", name) as tx:
            results[name] = work(tx)
            tx.audit.record("request", name)

    def race_writes(first, second, **where):
        """Each in a transaction about something of its own. Return their results."""
        race(partial(write, "first", first), partial(write, "second", second), **where)
        return results["first"], results["second"]

    results = {}
    return race_writes


def tapping(bot, card, button, user=ADMIN):
    return partial(bot.deliver, bot.slack.tap(card, button, user))


def working(bot, number):
    return partial(run_job, bot.app, "task", number)


def states(bot):
    with bot.app.store.read() as tx:
        return [task.state for task in reversed(tx.tasks.latest(9))]


def test_a_whole_request_is_carried_out_while_another_tasks_transaction_is_open(bot, race):
    card = bot.say("scale shop to 5 in staging")
    other_request = partial(bot.run, "scale till to 5 in staging", user=OTHER_ADMIN)
    assert not race(tapping(bot, card, "confirm"), other_request)
    bot.reaches(card, "done")


def test_the_first_writes_of_two_changes_are_stored_side_by_side(bot, race):
    for card in [bot.say(f"scale {name} to 5 in staging") for name in ("shop", "till")]:
        tapping(bot, card, "confirm")()
    working(bot, 1)(), working(bot, 2)()
    assert not race(working(bot, 1), working(bot, 2), after=(Jobs, "release"))
    assert [bot.replicas(name, bot.staging) for name in ("shop", "till")] == [5, 5]


def test_of_two_confirmations_on_one_workload_one_is_refused(bot, race):
    scale, restart = bot.say("scale shop to 5 in staging"), bot.say("restart shop in staging", OTHER_ADMIN)
    race(tapping(bot, scale, "confirm"), tapping(bot, restart, "confirm", OTHER_ADMIN))
    assert states(bot) == ["running", "planned"]
    assert "E1" in bot.audit(kind="tap")[-1]["refused"]


def test_of_two_taps_on_one_task_the_later_meets_the_result_of_the_earlier(bot, race):
    card = bot.say("scale shop to 5 in staging")
    race(tapping(bot, card, "reject"), tapping(bot, card, "confirm", OTHER_ADMIN))
    assert states(bot) == ["rejected"]
    assert ["refused" in entry for entry in bot.audit(kind="tap")] == [False, True]


def test_of_two_drills_that_begin_together_one_is_planned_again_with_the_sum(bot, race):
    cards = [bot.say(BURN.format("shop")) for _ in range(2)]
    # A confirmed drill keeps its workload. Drills on different ones overlap through a node, which is not simulated.
    tapping(bot, cards[0], "confirm")()
    with bot.app.store.write() as tx:
        second = tx.tasks.get(2)
        second.start(tx.tasks.get(1).confirmation)
        tx.tasks.save(second)
        tx.jobs.schedule("task", 2, tx.now)
    race(working(bot, 1), working(bot, 2), after=(Jobs, "release"))
    assert states(bot) == ["running", "asking"]
    assert "Hits 2 of 4" in bot.shows(cards[1], "overlaps with drill E1").text


def test_a_stop_ends_a_drill_that_is_being_confirmed(bot, race):
    card = bot.say(BURN.format("shop"))
    bot.deliver(bot.slack.mention("stop", OTHER_ADMIN))
    race(tapping(bot, card, "confirm"), partial(bot.step, "message"))
    assert states(bot) == ["rejected"]


def test_an_incident_keeps_both_of_two_changes_that_are_stored_together(bot, race):
    monitor = Monitor(bot, f"slack:{CHANNEL}")
    monitor.send(alert(bot.sandbox.now(), namespace=bot.staging, deployment="shop"))

    def attempt(name):
        with bot.app.store.write("task", name) as tx:
            (incident,) = tx.incidents.open()
            incident.summary += name
            tx.incidents.save([incident])
            tx.audit.record("incident", name)

    race(partial(attempt, " one"), partial(attempt, " two"))
    assert monitor.incidents()[0].summary.endswith(" one two")


def test_a_message_that_reaches_two_replicas_is_answered_once(bot, race):
    deliver = partial(bot.deliver, bot.slack.mention("whoami", ADMIN))
    race(deliver, deliver, after=(Inbox, "add"))
    bot.drain()
    assert len(bot.audit(kind="request")) == 1


def test_a_persons_second_message_is_not_stored_without_their_first(race_writes):
    def second(tx):
        return tx.inbox.is_behind(tx.inbox.add(MESSAGE.but(key="second"), "E1"))

    assert race_writes(lambda tx: tx.inbox.add(MESSAGE, "E1"), second) == (1, True)


def test_a_persons_messages_are_settled_one_at_a_time(store, race_writes):
    def settle(number, tx):
        tx.inbox.mark_handled(number)
        return tx.inbox.next_of_sender(number)

    with store.write() as tx:
        first, second = (tx.inbox.add(MESSAGE.but(key=key), "E1") for key in "ab")
    assert race_writes(partial(settle, first), partial(settle, second)) == (second, None)


def test_one_replica_gets_a_socket_and_one_a_models_probe(store, clock, race_writes):
    holding = [lambda tx, holder=holder: tx.memos.hold("socket", holder, 10) for holder in "ab"]
    assert race_writes(*holding) == (True, False)
    with store.write() as tx:
        tx.breakers.disappointed("model", failed=True, wasted_tokens=10**6)
    clock.sleep(61)
    assert race_writes(*[lambda tx: tx.breakers.admit("model")] * 2) == (True, False)


def test_two_edits_of_a_card_are_two_versions(store, race_writes):
    def edit(title, tx):
        card_id = tx.outbox.put(Posted(key="k", conversation=ROOM, card=Card(title=title)), replace=True)
        return tx.outbox.unsent(card_id).version

    with store.write() as tx:
        edit("first", tx)
    assert race_writes(partial(edit, "second"), partial(edit, "third")) == (2, 3)


def test_a_job_that_two_writers_add_is_one_job(store, race_writes):
    race_writes(*[lambda tx: tx.jobs.schedule("digest", 0, tx.now)] * 2)
    with store.read() as tx:
        assert len(tx.jobs.due(9)) == 1


def test_a_job_that_is_scheduled_as_it_is_released_runs_again(store, race_writes):
    def claim():
        with store.write() as tx:
            return tx.jobs.claim("task", 1)

    def schedule(tx):
        tx.jobs.schedule("task", 1, tx.now)

    with store.write() as tx:
        schedule(tx)
    lease = claim()
    race_writes(schedule, lambda tx: tx.jobs.release(lease))
    lease = claim()
    race_writes(lambda tx: tx.jobs.release(lease), schedule)
    assert claim()


def test_a_switch_is_not_set_under_a_writer_that_relies_on_it(store, race):
    def write(name, work):
        with store.write("test", name) as tx:
            work(tx.switches)
            tx.audit.record("stop", name)

    assert race(partial(write, "a", lambda on: on.get("stop")), partial(write, "b", lambda on: on.set("stop", "E1")))


def test_a_task_that_is_committed_after_a_later_one_is_still_counted(store, race_writes):
    def rejected(tx):
        tx.tasks.save(new_task().model_copy(update={"state": "rejected"}))

    def second(_tx):
        with store.write("test", "later") as tx:
            rejected(tx)
        with store.read() as tx:
            return tx.figures.finished_since(start)

    with store.read() as tx:
        start = tx.figures.bookmark()
    _, (counted, bookmark) = race_writes(rejected, second)
    with store.read() as tx:
        assert (counted, tx.figures.finished_since(bookmark)[0]) == ({"rejected": 1}, {"rejected": 1})


@pytest.mark.parametrize("isolation", ["read committed", "repeatable read"])
def test_the_audit_chain_holds_under_writers_of_several_replicas(store, url, clock, isolation):
    def write(name):
        with closing(Store(url, clock)) as replica:
            for _ in range(20):
                with replica.write("task", name) as tx:
                    tx.audit.record("tap", name)
                    tx.audit.record("write", name)

    query(url, f"ALTER DATABASE {make_url(url).database} SET default_transaction_isolation = '{isolation}'")
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(write, "abcd"))
    with store.read() as tx:
        assert audit.verify(iter(tx.audit.page(0))).number == 160


def test_work_that_deadlocks_is_done_again_and_only_once_stored(store):
    def crossing(names):
        def work(tx):
            tx.audit.record("tap", names)
            if names not in tried:
                tried.add(names)
                both_hold_one.wait(10)
            tx.lock("task", names[1])

        store.run(work, "task", names[0])

    tried, both_hold_one = set(), threading.Barrier(2)
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(crossing, ["ab", "ba"]))
    with store.read() as tx:
        assert sorted(entry.staff for entry in tx.audit.page(0)) == ["ab", "ba"]

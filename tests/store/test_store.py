from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import NullPool, create_engine, exc, text

from bot.config.errors import SetupError
from bot.model.card import Card
from bot.model.chat import Posted
from bot.model.errors import StoreUnavailable
from bot.model.intent import Intent
from bot.model.message import Conversation, Message, Sender
from bot.model.staff import Actor
from bot.model.task import Task
from bot.store import audit
from bot.store.database import Store
from bot.store.jobs import LEASE_S, Job, LeaseLost
from bot.store.tables import metadata

ROOM = Conversation(platform="slack", channel="C1")
MESSAGE = Message(key="k", sender=Sender(user_id="U1"), conversation=ROOM, text="重启 \x00 '; --", sent_at=0)


def new_task():
    authors = [Actor(id="E1", label="E1")]
    return Task(
        conversation=ROOM, language="en", authors=authors, intent=Intent(action="restart"), revised_at=0, expires_at=1
    )


def sql(url):
    return create_engine(url, poolclass=NullPool).begin()


def claim(store):
    with store.write() as tx:
        return tx.jobs.claim("task", 1)


def test_the_migrations_build_the_tables_that_the_code_uses(store, url):
    store.migrate()
    with sql(url) as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_a_database_from_a_newer_release_is_not_touched(store, url):
    with sql(url) as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(SetupError, match="newer Muster"):
        store.migrate()


def test_of_many_processes_with_one_delivery_one_stores_it(store, url, clock):
    def receive(_):
        with closing(Store(url, clock)) as own, own.write() as tx:
            tx.audit.record("request", "E1")
            return tx.inbox.add(MESSAGE, "E1")

    with ThreadPoolExecutor(4) as pool:
        (stored,) = filter(None, pool.map(receive, range(8)))
    with store.read() as tx:
        assert tx.inbox.unhandled(stored).arrival == MESSAGE
        assert audit.verify(iter(tx.audit.page(0))).number == 8


def test_a_message_is_handled_once(store):
    with store.write() as tx:
        tx.inbox.mark_handled(stored := tx.inbox.add(MESSAGE, "E1"))
    with pytest.raises(LeaseLost), store.write() as tx:
        tx.inbox.mark_handled(stored)


def test_a_stale_writer_is_fenced_and_its_whole_transaction_is_undone(store, rung):
    with store.write() as tx:
        tx.tasks.save(task := new_task())
        stale = tx.tasks.get(task.number)
        tx.tasks.save(task)

    def write_stale():
        with store.write() as tx:
            tx.jobs.schedule("task", stale.number, tx.now)
            tx.tasks.save(stale)

    with pytest.raises(LeaseLost):
        write_stale()
    with store.read() as tx:
        assert (tx.jobs.due(10), rung, tx.tasks.get(10**12)) == ([], [], None)
        assert tx.tasks.in_states(["asking"]) == [task]


def test_a_job_has_one_holder_until_its_lease_runs_out(store, clock):
    with store.write() as tx:
        tx.jobs.schedule("task", 1, tx.now + 5)
    assert claim(store) is None
    clock.sleep(5)
    first = claim(store)
    assert claim(store) is None
    clock.sleep(LEASE_S)
    assert claim(store) is not None
    with pytest.raises(LeaseLost), store.write() as tx:
        tx.jobs.renew(first)
    with store.write() as tx:
        tx.jobs.release(first)
    assert claim(store) is None


def test_a_job_that_is_scheduled_while_it_runs_is_rung_when_it_is_released(store, rung):
    with store.write() as tx:
        tx.jobs.schedule("task", 1, tx.now)
    lease = claim(store)
    rung.clear()
    with store.write() as tx:
        tx.jobs.schedule("task", 1, tx.now, undo_at=tx.now)
    assert rung == []
    with store.write() as tx:
        tx.jobs.release(lease)
    assert rung == [Job("task", 1, "undo")]


def test_no_wake_up_is_lost_between_a_writer_and_workers_that_take_no_turn(store, url, clock):
    def work(replica):
        with replica.write("queue", "task") as tx:
            lease = tx.jobs.claim("task", 1)
        if lease:
            with replica.read() as tx:
                seen.add(tx.memos.get("news"))
            with replica.write("task", 1) as tx:
                tx.jobs.release(lease)

    def tell(news):
        with store.write("memo", "news") as tx:
            tx.memos.put("news", news, 60)
            tx.jobs.schedule("task", 1, tx.now)

    seen = set()
    with closing(Store(url, clock)) as replica, ThreadPoolExecutor(3) as pool:
        for news in map(str, range(40)):
            tell("old")
            for each in [pool.submit(work, replica), pool.submit(tell, news), pool.submit(work, replica)]:
                each.result()
            work(replica)
            assert news in seen


def test_undos_come_before_any_backlog(store):
    with store.write() as tx:
        for subject in range(1, 5):
            tx.jobs.schedule("message", subject, tx.now - 100)
        tx.jobs.schedule("task", 1, tx.now, undo_at=tx.now)
        assert [job.queue for job in tx.jobs.due(1)] == ["undo", "message"]


def test_only_the_latest_state_of_a_card_waits_to_be_sent(store):
    def put(title):
        with store.write() as tx:
            return tx.outbox.put(Posted(key="k", conversation=ROOM, card=Card(title=title)), replace=True)

    card_id = put("first")
    assert (put("first"), put("second")) == (None, card_id)
    with store.write() as tx:
        unsent = tx.outbox.unsent(card_id)
        assert unsent.posted.card.title == "second"
        tx.outbox.mark_sent(unsent, "handle", "stage")
        assert tx.outbox.unsent(card_id) is None


@pytest.mark.parametrize("statement", ["UPDATE audit SET staff = 'E2'", "DELETE FROM audit"])
def test_the_audit_record_only_grows(store, url, statement):
    with store.write() as tx:
        tx.audit.record("request", "E1", text="重启 \x00")
    with pytest.raises(exc.DBAPIError, match="append-only"), sql(url) as connection:
        connection.execute(text(statement))


def test_a_changed_or_missing_entry_breaks_the_chain(store):
    with store.write() as tx:
        for staff in ("E1", "E2", "E3"):
            tx.audit.record("tap", staff)
        first, second, third = tx.audit.page(0)
    forged = replace(second, staff="E9")
    rehashed = replace(forged, hash=forged.chained_to(first.hash))
    for entries, problem in (
        ([first, forged, third], "entry 2 does not match"),
        ([first, rehashed, third], "entry 3 does not match"),
        ([first, third], "entry 2 is missing"),
    ):
        with pytest.raises(audit.BrokenChain, match=problem):
            audit.verify(iter(entries))


def test_a_writer_that_cannot_get_its_turn_is_told_so(store, url, clock):
    with store.write(), closing(Store(url, clock)) as other, pytest.raises(StoreUnavailable), other.write():
        pass


def test_workers_that_share_a_queue_each_claim_another_job_of_it(store, url, clock):
    with store.write() as tx:
        for subject in range(1, 41):
            tx.jobs.schedule("task", subject, tx.now, undo_at=tx.now if subject > 30 else None)
        tx.jobs.schedule("task", 41, tx.now + 1)

    def claim_all(_):
        claimed = []
        with closing(Store(url, clock)) as own:
            while True:
                with own.write("claim", id(own)) as tx:
                    if (lease := tx.jobs.claim_next("task")) is None:
                        return claimed
                claimed.append(lease.subject)

    with ThreadPoolExecutor(3) as pool:
        shares = list(pool.map(claim_all, range(3)))
    assert all(share == sorted(share) for share in shares)
    assert sorted(subject for share in shares for subject in share) == list(range(1, 31))


@pytest.mark.parametrize("url", [pytest.param("postgresql", marks=pytest.mark.postgres)], indirect=True)
def test_a_repeat_does_not_wait_for_a_worker_that_is_settling_the_first(store, url):
    with store.write() as tx:
        tx.inbox.add(MESSAGE, "E1")
    with sql(url) as worker:
        worker.execute(text("UPDATE inbox SET handled = true"))
        with store.write("account", "U1") as tx:
            assert tx.inbox.add(MESSAGE, "E1") is None

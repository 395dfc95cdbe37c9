"""Writers that queue for SQLite share a commit, and each still succeeds or fails by itself."""

import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from sqlalchemy import Engine, event

from bot.model.errors import StoreUnavailable
from bot.store import batches

FULL = 2


@pytest.fixture
def url(tmp_path, monkeypatch):
    monkeypatch.setattr(batches, "LONGEST_GATHERING_S", 60)
    return f"sqlite:///{tmp_path}/muster.db"


@pytest.fixture
def on_disk(tmp_path):
    def keys():
        with closing(sqlite3.connect(tmp_path / "muster.db")) as outsider:
            return {key for (key,) in outsider.execute("SELECT key FROM memos")}

    return keys


def together(store, *writers):
    """Have them all queue behind one who stores "first". Return what each returned or raised, that one first."""

    def lead():
        with store.write() as tx:
            tx.memos.put("first", "", 60)
            followers.extend(pool.submit(writer) for writer in writers)
            time.sleep(0.3)

    followers = []
    with ThreadPoolExecutor(len(writers) + 1) as pool:
        return [pool.submit(lead).exception(), *(each.exception() or each.result() for each in followers)]


def putting(store, key, then=lambda tx: None, afterwards=lambda: None):
    def write():
        with store.write() as tx:
            tx.memos.put(key, "", 60)
            then(tx)
        return afterwards()

    return write


def test_they_commit_once_and_none_returns_before_that(store, on_disk):
    commits, keys = [], set("abcdef")
    event.listen(Engine, "commit", count := lambda connection: commits.append(connection))
    try:
        _, *seen = together(store, *(putting(store, key, afterwards=on_disk) for key in keys))
    finally:
        event.remove(Engine, "commit", count)
    assert (len(commits), seen) == (1, [keys | {"first"}] * 6)


def waits_for_the_disk(store, **how):
    with store.locked(**how) as (connection, _):
        return connection.exec_driver_sql("PRAGMA synchronous").scalar() == FULL


def test_a_write_waits_for_the_disk_whatever_the_one_before_did(store):
    assert [waits_for_the_disk(store, durable=each) for each in (False, True)] == [False, True]
    with pytest.raises(ZeroDivisionError), store.write(durable=False):
        raise ZeroDivisionError
    assert waits_for_the_disk(store)


def test_nobody_joins_a_write_that_does_not_wait_for_the_disk(store):
    with ThreadPoolExecutor(1) as pool, store.write(durable=False):
        follower = pool.submit(waits_for_the_disk, store)
        time.sleep(0.3)
    assert follower.result()


def test_one_that_fails_takes_back_only_its_own(store, on_disk):
    ends = together(store, putting(store, "a"), putting(store, "b", lambda tx: 1 / 0), putting(store, "c"))
    assert [type(end) for end in ends] == [type(None), type(None), ZeroDivisionError, type(None)]
    assert on_disk() == {"first", "a", "c"}


def test_when_a_full_disk_undoes_the_transaction_all_are_told_and_no_job_is_enqueued(store, on_disk, rung):
    def fill():
        with store.locked() as (connection, _):
            pages = connection.exec_driver_sql("PRAGMA page_count").scalar()
            connection.exec_driver_sql(f"PRAGMA max_page_count = {pages}")
            connection.exec_driver_sql("INSERT INTO switches VALUES ('big', zeroblob(1000000))")

    def schedule(tx):
        tx.jobs.schedule("task", 1, tx.now)

    ends = together(store, putting(store, "a", schedule), fill, putting(store, "b", schedule))
    assert all(isinstance(end, StoreUnavailable) for end in ends)
    assert (on_disk(), rung) == (set(), [])
    putting(store, "later")()
    assert on_disk() == {"later"}

"""A statement on the driver's own cursor fails as one that SQLAlchemy runs."""

import pytest
from sqlalchemy import text

from bot.model.errors import StoreUnavailable
from bot.store import prepared
from bot.store.database import StatementRefused


def test_a_broken_constraint_is_refused_without_its_values(store):
    with pytest.raises(StatementRefused) as refused, store.write() as tx:
        tx.memos.put("hunter2", None, 60)
    assert "hunter2" not in str(refused.value)


@pytest.mark.parametrize("url", [pytest.param("postgresql", marks=pytest.mark.postgres)], indirect=True)
def test_a_connection_that_is_cut_is_an_outage_and_is_replaced(store, caplog):
    with pytest.raises(StoreUnavailable), store.locked("task", 1) as (connection, _):
        prepared.run(connection, text("SELECT pg_terminate_backend(pg_backend_pid())"), {})
    store.try_a_write()
    assert not caplog.records


@pytest.mark.parametrize("url", [pytest.param("postgresql", marks=pytest.mark.postgres)], indirect=True)
def test_a_connection_that_is_cut_after_its_last_read_is_an_outage_too(store, caplog):
    others = "SELECT pg_terminate_backend(pid, 2000) FROM pg_stat_activity WHERE state = 'idle in transaction'"

    def read_and_be_cut():
        with store.read() as tx:
            tx.memos.get("anything")
            with store.locked("task", 1) as (connection, _):
                connection.exec_driver_sql(others)

    with pytest.raises(StoreUnavailable):
        read_and_be_cut()
    assert not caplog.records

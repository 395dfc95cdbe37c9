"""Copies an installation from SQLite to PostgreSQL, in one transaction there. The SQLite file is left as it was."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from alembic.runtime.migration import MigrationContext
from sqlalchemy import Connection, NullPool, RowMapping, Table, create_engine, exc, func, insert, select

from bot.config.errors import SetupError
from bot.store import audit, tables
from bot.store.database import WAIT_S, Store, upgrade

BATCH = 1000
TABLES = tables.metadata.sorted_tables


def copy_database(file: Path, store: Store) -> tuple[dict[str, int], audit.Entry | None]:
    """Return the number of rows in each table and the last audit entry, both as read back before the commit."""
    with _source(file) as source, store.locked() as (target, _):
        _prepare(target)
        counts = {table.name: _copy_table(source, target, table) for table in TABLES}
        chain = select(tables.audit).order_by(tables.audit.c.number).execution_options(yield_per=BATCH)
        try:
            with target.execute(chain) as rows:
                return counts, audit.verify(audit.Entry(*row) for row in rows)
        except audit.BrokenChain as error:
            raise SetupError(f"the audit chain is broken: {error}") from None


@contextmanager
def _source(file: Path) -> Iterator[Connection]:
    """The file, closed to every other process, and migrated in a transaction that is never committed."""
    engine = create_engine("sqlite://", creator=lambda: sqlite3.connect(file, timeout=WAIT_S), poolclass=NullPool)
    try:
        with engine.connect() as source:
            # In this mode the lock is refused even by a process that only has the file open.
            source.exec_driver_sql("PRAGMA locking_mode = EXCLUSIVE")
            source.exec_driver_sql("BEGIN EXCLUSIVE")
            if MigrationContext.configure(source).get_current_revision() is None:
                raise SetupError(f"{file}: this is not a database of Muster's")
            upgrade(source)
            yield source
    except exc.DBAPIError as error:
        in_use = getattr(error.orig, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY
        raise SetupError(f"{file}: {'it is in use; stop Muster first' if in_use else error.orig}") from None


def _prepare(target: Connection) -> None:
    target.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")
    if (encoding := target.exec_driver_sql("SHOW server_encoding").scalar()) != "UTF8":
        raise SetupError(f"database_url: its encoding is {encoding}; create a database with ENCODING 'UTF8'")
    upgrade(target)
    if used := [table.name for table in TABLES if _count(target, table)]:
        raise SetupError(f"database_url: it has rows already, in {', '.join(used)}; name an empty database")


def _copy_table(source: Connection, target: Connection, table: Table) -> int:
    for rows in _batches(source, table):
        _insert(target, table, rows)
    if (key := table.autoincrement_column) is not None:
        target.execute(select(func.setval(func.pg_get_serial_sequence(table.name, key.name), func.max(key))))
    if (copied := _count(target, table)) != (expected := _count(source, table)):
        raise SetupError(f"{table.name}: {copied} of {expected} rows arrived")
    return copied


def _batches(source: Connection, table: Table) -> Iterator[Sequence[RowMapping]]:
    try:
        yield from source.execute(select(table)).mappings().partitions(BATCH)
    except exc.DBAPIError as error:
        cause = str(error.orig).partition(" with text ")[0]
        raise SetupError(f"{table.name}: SQLite cannot read it: {cause}") from None


def _insert(target: Connection, table: Table, rows: Sequence[RowMapping]) -> None:
    """If PostgreSQL refuses them, find the row that it objects to."""
    try:
        with target.begin_nested():
            target.execute(insert(table), [dict(row) for row in rows])
    except exc.DBAPIError as error:
        if error.connection_invalidated:
            raise
        if len(rows) == 1:
            which = ", ".join(f"{key.name} = {rows[0][key.name]!r:.80}" for key in table.primary_key)
            cause = str(error.orig).partition("\n")[0]
            raise SetupError(f"{table.name}: PostgreSQL refuses the row with {which}: {cause}") from None
        for row in rows:
            _insert(target, table, [row])


def _count(connection: Connection, table: Table) -> int:
    return connection.execute(select(func.count()).select_from(table)).scalar_one()

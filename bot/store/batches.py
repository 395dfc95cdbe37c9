"""Commits together the writers that queue for SQLite at the same time, so that they wait for the disk once.

They still run one at a time, and none returns or raises before the commit: what it read may be another's change.
"""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass, field

from sqlalchemy import Connection, text

from bot.model.errors import StoreUnavailable
from bot.store import prepared

LONGEST_GATHERING_S = 0.02

_BEGIN, _SAVEPOINT = text("BEGIN IMMEDIATE"), text("SAVEPOINT writer")


@dataclass
class _Batch:
    connection: Connection
    committed: Future[bool] = field(default_factory=Future)
    is_sound: bool = True
    """An error such as a full disk undoes the whole transaction, and not only the statement."""


class Batches:
    def __init__(self, connect: Callable[[], Connection], wait_s: float) -> None:
        self._connect, self._wait_s = connect, wait_s
        # Threads queue here, which is fairer and quicker than SQLite's own sleep and retry.
        self._turn = threading.Condition(threading.Lock())
        self._waiting: set[int] = set()
        self._open: _Batch | None = None
        self._kept: Connection | None = None

    def close(self) -> None:
        kept, self._kept = self._kept, None
        if kept:
            kept.close()

    @contextmanager
    def write(self) -> Iterator[Connection]:
        self._waiting.add(threading.get_ident())
        has_turn = self._turn.acquire(timeout=self._wait_s)
        self._waiting.remove(threading.get_ident())
        if not has_turn:
            raise StoreUnavailable("the database is busy")
        batch = self._open
        try:
            yield from self._join(batch) if batch else self._lead()
        finally:
            if not self._waiting:
                self._turn.notify()
            self._turn.release()
            if batch and not batch.committed.result():
                raise StoreUnavailable("the commit failed")

    def _lead(self) -> Iterator[Connection]:
        """Begin a transaction, and commit it once those who are waiting have had their turn in it."""
        with self._connection() as connection:
            connection.begin()  # which sends SQLite nothing
            prepared.run(connection, _BEGIN, {})
            yield connection
            batch = self._open = _Batch(connection)
            committed = False
            try:
                self._turn.wait_for(lambda: not self._waiting, LONGEST_GATHERING_S)
                _require_sound(batch)
                connection.commit()
                committed = True
            finally:
                self._open = None
                batch.committed.set_result(committed)

    @contextmanager
    def _connection(self) -> Iterator[Connection]:
        """The one connection of all writers, since SQLite drops a connection's cached pages when another writes."""
        connection, self._kept = self._kept or self._connect(), None
        try:
            yield connection
        except BaseException:
            connection.close()  # which rolls back
            raise
        self._kept = connection

    def _join(self, batch: _Batch) -> Iterator[Connection]:
        """Write under a savepoint, so that a writer who fails takes back only its own changes."""
        _require_sound(batch)
        batch.is_sound = False
        prepared.run(batch.connection, _SAVEPOINT, {})
        try:
            yield batch.connection
        except BaseException:
            batch.connection.exec_driver_sql("ROLLBACK TO writer")
            batch.is_sound = True
            raise
        batch.is_sound = True


def _require_sound(batch: _Batch) -> None:
    if not batch.is_sound:
        raise StoreUnavailable("the commit failed")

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
from bot.store.kept_connections import KeptConnections

LONGEST_GATHERING_S = 0.02

_BEGIN, _SAVEPOINT = text("BEGIN IMMEDIATE"), text("SAVEPOINT writer")
_SYNCHRONOUS = {True: text("PRAGMA synchronous = FULL"), False: text("PRAGMA synchronous = NORMAL")}


@dataclass
class _Batch:
    connection: Connection
    committed: Future[bool] = field(default_factory=Future)
    is_sound: bool = True
    """An error such as a full disk undoes the whole transaction, and not only the statement."""


class Batches:
    def __init__(self, connect: Callable[[], Connection], wait_s: float) -> None:
        # One for all writers, since SQLite drops a connection's cached pages when another writes.
        self._connections, self._wait_s = KeptConnections(connect, 1), wait_s
        # Threads queue here, which is fairer and quicker than SQLite's own sleep and retry.
        self._turn = threading.Condition(threading.Lock())
        self._waiting: set[int] = set()
        self._open: _Batch | None = None

    def close(self) -> None:
        self._connections.close()

    @contextmanager
    def write(self, *, durable: bool) -> Iterator[Connection]:
        self._waiting.add(threading.get_ident())
        has_turn = self._turn.acquire(timeout=self._wait_s)
        self._waiting.remove(threading.get_ident())
        if not has_turn:
            raise StoreUnavailable("the database is busy")
        batch = self._open
        try:
            if batch:
                yield from self._join(batch)
            else:
                yield from self._lead() if durable or self._waiting else self._write_unsynced()
        finally:
            if not self._waiting:
                self._turn.notify()
            self._turn.release()
            if batch and not batch.committed.result():
                raise StoreUnavailable("the commit failed")

    def _lead(self) -> Iterator[Connection]:
        """Begin a transaction, and commit it once those who are waiting have had their turn in it."""
        with self._connections.lend() as connection:
            _begin(connection, durable=True)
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

    def _write_unsynced(self) -> Iterator[Connection]:
        """Commit without waiting for the disk, and so let nobody join. The next durable commit takes it along."""
        with self._connections.lend() as connection:
            _begin(connection, durable=False)
            yield connection
            connection.commit()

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


def _begin(connection: Connection, *, durable: bool) -> None:
    connection.begin()  # which sends SQLite nothing
    if connection.info.get("durable") is not durable:
        prepared.run(connection, _SYNCHRONOUS[durable], {})
        connection.info["durable"] = durable
    prepared.run(connection, _BEGIN, {})


def _require_sound(batch: _Batch) -> None:
    if not batch.is_sound:
        raise StoreUnavailable("the commit failed")

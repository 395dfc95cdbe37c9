"""The real store on a SQLite file of its own, which can fail around any transaction and be emptied for the next run."""

import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import NamedTuple

from bot.model.errors import StoreUnavailable
from bot.model.ports import Clock
from bot.rehearsal.injector import Injector
from bot.store.database import WAIT_S, Store, Transaction
from bot.store.jobs import Kind


class Appointment(NamedTuple):
    kind: Kind
    subject: int
    due_at: float
    leased_until: float


class StorePort(Store):
    def __init__(self, file: Path, now: Clock) -> None:
        super().__init__(f"sqlite:///{file}", now)
        self.injector: Injector | None = None
        self._open = 0
        self.migrate()
        self._direct = sqlite3.connect(file, check_same_thread=False)
        self._empty = sqlite3.connect(":memory:", check_same_thread=False)
        self._direct.backup(self._empty)

    def empty(self) -> None:
        """The engine stays, and with it the statements that it has compiled."""
        self._empty.backup(self._direct)

    def appointments(self) -> list[Appointment]:
        """Those in the future too, so that the clock can jump."""
        rows = self._direct.execute("SELECT kind, subject, due_at, leased_until FROM jobs")
        return [Appointment(*row) for row in rows]

    @contextmanager
    def write(self, *, one_row: bool = False) -> Iterator[Transaction]:
        with self._exposed("store.write", super().write(one_row=one_row)) as transaction:
            yield transaction

    @contextmanager
    def read(self) -> Iterator[Transaction]:
        with self._exposed("store.read", super().read()) as transaction:
            yield transaction

    def close(self) -> None:
        self._direct.close()
        self._empty.close()
        super().close()

    @contextmanager
    def _exposed(self, point: str, real: AbstractContextManager[Transaction]) -> Iterator[Transaction]:
        # Inside another transaction, a delay would let a second worker in on this thread's lock.
        injector = None if self._open else self.injector
        fault = injector.at(point) if injector else None
        if injector and fault:
            if fault.do == "reset":
                raise StoreUnavailable("the connection was reset")
            injector.before(fault, WAIT_S, StoreUnavailable("the database did not answer in time"))
        self._open += 1
        try:
            with real as transaction:
                yield transaction
        finally:
            self._open -= 1
        if injector and fault:
            injector.after(fault, WAIT_S, StoreUnavailable("the answer to a commit was lost"))

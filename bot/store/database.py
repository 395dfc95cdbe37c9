"""Opens the database and its transactions. A writer runs alone, unless it says what it is about."""

import secrets
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Generic, TypeVar

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.util import CommandError
from sqlalchemy import Connection, Engine, create_engine, event, exc, make_url

from bot.config.errors import SetupError
from bot.model.base import Json
from bot.model.errors import StoreUnavailable
from bot.model.ports import Clock
from bot.store.audit import Audit
from bot.store.batches import Batches
from bot.store.changes import Changes
from bot.store.figures import Figures
from bot.store.inbox import Calls, Inbox
from bot.store.incidents import Incidents, Outcomes
from bot.store.jobs import Job, Jobs
from bot.store.journal import Journal, Releases
from bot.store.kept_connections import KeptConnections
from bot.store.llm import Breakers, Candidates, ModelCalls
from bot.store.locks import Locks
from bot.store.memos import MemoTable, Switches
from bot.store.outbox import Outbox
from bot.store.pruning import Pruning
from bot.store.repository import Bodies, Repository
from bot.store.schedules import Heartbeats, Schedules
from bot.store.tasks import Tasks, Traces
from bot.store.tokens import Tokens

# A chat platform waits 3 s for its answer. Better to say "try again" than to answer after it has given up.
WAIT_S = 2
# More than a request writes, so that a disk with no room for one has none for this.
PROBE_BYTES = 64 * 1024
# Of each process, on PostgreSQL. They fit in the pool, so that a burst opens no connections.
WRITERS = 8
KEPT_READERS = 4
MIGRATIONS = str(Path(__file__).with_name("migrations"))
DEADLOCK = "40P01"

Result = TypeVar("Result")
Part = TypeVar("Part", bound=Repository)


class StatementRefused(StoreUnavailable):
    """The database is there, and would refuse the same again."""


class Deadlock(StoreUnavailable):
    """It took its locks out of order, and PostgreSQL has undone it so that another can go on."""


class _OnFirstUse(Generic[Part]):
    """A repository of a transaction. Most transactions use two or three, so each is made when it is asked for."""

    def __init__(self, repository: type[Part]) -> None:
        self._repository = repository

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, transaction: "Transaction", owner: type) -> Part:
        made = vars(transaction)[self._name] = self._repository(*transaction.parts)
        return made


class Transaction:
    jobs = _OnFirstUse(Jobs)
    inbox = _OnFirstUse(Inbox)
    tasks = _OnFirstUse(Tasks)
    outbox = _OnFirstUse(Outbox)
    memos = _OnFirstUse(MemoTable)
    switches = _OnFirstUse(Switches)
    breakers = _OnFirstUse(Breakers)
    model_calls = _OnFirstUse(ModelCalls)
    schedules = _OnFirstUse(Schedules)
    heartbeats = _OnFirstUse(Heartbeats)
    incidents = _OnFirstUse(Incidents)
    outcomes = _OnFirstUse(Outcomes)
    traces = _OnFirstUse(Traces)
    candidates = _OnFirstUse(Candidates)
    pruning = _OnFirstUse(Pruning)
    tokens = _OnFirstUse(Tokens)
    calls = _OnFirstUse(Calls)
    journal = _OnFirstUse(Journal)
    releases = _OnFirstUse(Releases)
    figures = _OnFirstUse(Figures)
    audit = _OnFirstUse(Audit)

    def __init__(self, connection: Connection, now: float, bodies: Bodies, locks: Locks) -> None:
        self.changed: set[str] = set()
        self.parts = connection, now, bodies, locks, self.changed
        self.now = now
        self.lock = locks.take
        self.after_commit: list[Callable[[], None]] = []


class Store:
    def __init__(self, url: str, now: Clock, enqueue: Callable[[Job], None] = lambda job: None) -> None:
        """`enqueue` is called with each job that a transaction made due, once that has committed."""
        self._engine = _engine(url)
        self._is_sqlite = self._engine.dialect.name == "sqlite"
        self._now = now
        self._enqueue = enqueue
        self.bodies = Bodies()
        self.changes = Changes()
        self._batches = Batches(self._engine.connect, WAIT_S)
        self._readers = KeptConnections(self._engine.connect, KEPT_READERS)
        self._writers = threading.Semaphore(WRITERS)

    def migrate(self, revision: str = "head") -> None:
        with self.locked() as (connection, _):
            upgrade(connection, revision)

    def revision(self) -> str | None:
        """The schema's revision. It is read under the write lock, which proves that the lock can be had."""
        with self.locked() as (connection, _):
            return MigrationContext.configure(connection).get_current_revision()

    def try_a_write(self) -> None:
        """Raise `StoreUnavailable` unless the database takes a write. A full disk still answers reads."""
        with self.write("memo", "write probe") as transaction:
            transaction.memos.put("write probe", secrets.token_hex(PROBE_BYTES // 2), keep_s=0)

    def may_create_tables(self) -> bool:
        with _plain_errors(), self._engine.connect() as connection:
            query = "SELECT has_schema_privilege(current_schema(), 'CREATE')"
            return self._is_sqlite or bool(connection.exec_driver_sql(query).scalar())

    @contextmanager
    def write(self, *about: object, durable: bool = True) -> Iterator[Transaction]:
        """Other writers wait meanwhile, so make no outside call in here.

        On PostgreSQL, one that names what it is about, as `write("task", 7)` or `write(lease.kind, lease.subject)`,
        holds up only those that need one of its locks. `bot/store/locks.py` has their order.

        A power cut may take back a write to SQLite that is not `durable`. That is for what would simply be done again.
        """
        with self.locked(*about, durable=durable) as (connection, locks):
            transaction = Transaction(connection, self._now(), self.bodies, locks)
            yield transaction
            transaction.audit.append()
        for job in transaction.jobs.made_due:
            self._enqueue(job)
        self.changes.committed(transaction.changed)
        for call in transaction.after_commit:
            call()

    def run(self, work: Callable[[Transaction], Result], *about: object) -> Result:
        """Like `write`, for someone who waits for the answer. After a deadlock, `work` is done again, alone."""
        with suppress(Deadlock), self.write(*about) as transaction:
            return work(transaction)
        with self.write() as transaction:
            return work(transaction)

    @contextmanager
    def read(self) -> Iterator[Transaction]:
        with _plain_errors(), self._readers.lend() if self._is_sqlite else self._engine.connect() as connection:
            connection.begin()  # SQLAlchemy sees no prepared statement, and would not roll back
            yield Transaction(connection, self._now(), self.bodies, Locks(connection))
            connection.rollback()

    def close(self) -> None:
        self._batches.close()
        self._readers.close()
        self._engine.dispose()

    @contextmanager
    def locked(self, *about: object, durable: bool = True) -> Iterator[tuple[Connection, Locks]]:
        """A write transaction as a bare connection."""
        if self._is_sqlite:
            with _plain_errors(), self._batches.write(durable=durable) as connection:
                yield connection, Locks(connection)
            return
        if not self._writers.acquire(timeout=WAIT_S):
            raise StoreUnavailable("the database is busy")
        try:
            with _plain_errors(), self._engine.connect() as connection:
                locks = Locks(connection)
                locks.begin(*about)
                yield connection, locks
                connection.commit()
        finally:
            self._writers.release()


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except exc.TimeoutError as error:
        raise StoreUnavailable("no database connection is free") from error
    except exc.DBAPIError as error:
        cause = str(error.orig).partition("\n")[0]
        if isinstance(error, exc.DataError | exc.IntegrityError | exc.ProgrammingError):
            raise StatementRefused(cause) from error
        raise (Deadlock if getattr(error.orig, "sqlstate", "") == DEADLOCK else StoreUnavailable)(cause) from error


def upgrade(connection: Connection, revision: str = "head") -> None:
    """Migrate the schema within the connection's transaction."""
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", MIGRATIONS.replace("%", "%%"))
    try:
        command.upgrade(config, revision)
    except CommandError as error:
        raise SetupError(f"the database was written by a newer Muster ({error})") from None


def _engine(address: str) -> Engine:
    url = make_url(address)
    shared: Json = {"hide_parameters": True, "pool_size": 10, "max_overflow": 40, "pool_timeout": WAIT_S}
    if url.get_backend_name() == "sqlite":
        engine = create_engine(url, connect_args={"timeout": WAIT_S}, pool_use_lifo=True, **shared)
        event.listen(engine, "connect", _prepare_sqlite)
        return engine
    # A process that freezes inside a transaction must not keep its locks from the others.
    options = f"-c lock_timeout={WAIT_S}s -c idle_in_transaction_session_timeout=5s"
    arguments = {"connect_timeout": WAIT_S, "options": options, "client_encoding": "utf8"}
    # Under a stricter level, a writer that has waited for a lock would still read what was there before.
    shared |= {"isolation_level": "READ COMMITTED", "pool_pre_ping": True}
    return create_engine(url.set(drivername="postgresql+psycopg"), connect_args=arguments, **shared)


def _prepare_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.execute("PRAGMA journal_mode = WAL")
    connection.execute("PRAGMA secure_delete = ON")

"""Opens the database and its transactions. Writers run one at a time, so what one reads stays true until it commits.

The statements that every request runs are module constants: SQLAlchemy takes longer to build one than to run it.
"""

import secrets
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.util import CommandError
from sqlalchemy import Connection, Engine, create_engine, event, exc, make_url

from bot.config.errors import SetupError
from bot.model.errors import StoreUnavailable
from bot.model.ports import Clock
from bot.store.audit import Audit
from bot.store.figures import Figures
from bot.store.inbox import Calls, Inbox
from bot.store.incidents import Incidents, Outcomes
from bot.store.jobs import Job, Jobs
from bot.store.llm import Breakers, Candidates, ModelCalls
from bot.store.memos import MemoTable, Switches
from bot.store.outbox import Outbox
from bot.store.pruning import Pruning
from bot.store.repository import Bodies
from bot.store.schedules import Heartbeats, Schedules
from bot.store.tasks import Tasks, Traces
from bot.store.tokens import Tokens

# A chat platform waits 3 s for its answer. Better to say "try again" than to answer after it has given up.
WAIT_S = 2
# More than a request writes, so that a disk with no room for one has none for this.
PROBE_BYTES = 64 * 1024
POSTGRES_LOCK = 0x4D555354
MIGRATIONS = str(Path(__file__).with_name("migrations"))


class StatementRefused(StoreUnavailable):
    """The database is there, and would refuse the same again."""


class Transaction:
    def __init__(self, connection: Connection, now: float, bodies: Bodies) -> None:
        self.now = now
        self.after_commit: list[Callable[[], None]] = []
        self.jobs = Jobs(connection, now, bodies)
        self.inbox = Inbox(connection, now, bodies)
        self.tasks = Tasks(connection, now, bodies)
        self.outbox = Outbox(connection, now, bodies)
        self.memos = MemoTable(connection, now, bodies)
        self.switches = Switches(connection, now, bodies)
        self.breakers = Breakers(connection, now, bodies)
        self.model_calls = ModelCalls(connection, now, bodies)
        self.schedules = Schedules(connection, now, bodies)
        self.heartbeats = Heartbeats(connection, now, bodies)
        self.incidents = Incidents(connection, now, bodies)
        self.outcomes = Outcomes(connection, now, bodies)
        self.traces = Traces(connection, now, bodies)
        self.candidates = Candidates(connection, now, bodies)
        self.pruning = Pruning(connection, now, bodies)
        self.tokens = Tokens(connection, now, bodies)
        self.calls = Calls(connection, now, bodies)
        self.figures = Figures(connection, now, bodies)
        self.audit = Audit(connection, now, bodies)


class Store:
    def __init__(self, url: str, now: Clock, enqueue: Callable[[Job], None] = lambda job: None) -> None:
        """`enqueue` is called with each job that a transaction made due, once that has committed."""
        self._engine = _engine(url)
        self._is_sqlite = self._engine.dialect.name == "sqlite"
        self._now = now
        self._enqueue = enqueue
        self.bodies = Bodies()
        # Threads queue here, which is fairer and quicker than SQLite's own sleep and retry.
        self._writer = threading.Lock()

    def migrate(self, revision: str = "head") -> None:
        config = Config()
        config.set_main_option("script_location", MIGRATIONS.replace("%", "%%"))
        try:
            with self._locked() as connection:
                config.attributes["connection"] = connection
                command.upgrade(config, revision)
        except CommandError as error:
            raise SetupError(f"the database was written by a newer Muster ({error})") from None

    def revision(self) -> str | None:
        """The schema's revision. It is read under the write lock, which proves that the lock can be had."""
        with self._locked() as connection:
            return MigrationContext.configure(connection).get_current_revision()

    def try_a_write(self) -> None:
        """Raise `StoreUnavailable` unless the database takes a write. A full disk still answers reads."""
        with self.write() as transaction:
            transaction.memos.put("write probe", secrets.token_hex(PROBE_BYTES // 2), keep_s=0)

    def may_create_tables(self) -> bool:
        with self._connection() as connection:
            query = "SELECT has_schema_privilege(current_schema(), 'CREATE')"
            return self._is_sqlite or bool(connection.exec_driver_sql(query).scalar())

    @contextmanager
    def write(self, *, one_row: bool = False) -> Iterator[Transaction]:
        """Every other writer waits meanwhile, so make no outside call in here.

        A conditional update of `one_row` needs no global lock on PostgreSQL, where the row's own lock orders it.
        """
        with self._connection() if one_row and not self._is_sqlite else self._locked() as connection:
            transaction = Transaction(connection, self._now(), self.bodies)
            yield transaction
            connection.commit()
        for job in transaction.jobs.made_due:
            self._enqueue(job)
        for call in transaction.after_commit:
            call()

    @contextmanager
    def read(self) -> Iterator[Transaction]:
        with self._connection() as connection:
            yield Transaction(connection, self._now(), self.bodies)

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def _locked(self) -> Iterator[Connection]:
        if not self._writer.acquire(timeout=WAIT_S):
            raise StoreUnavailable("the database is busy")
        try:
            with self._connection() as connection:
                connection.exec_driver_sql(
                    "BEGIN IMMEDIATE" if self._is_sqlite else f"SELECT pg_advisory_xact_lock({POSTGRES_LOCK})"
                )
                yield connection
                connection.commit()
        finally:
            self._writer.release()

    @contextmanager
    def _connection(self) -> Iterator[Connection]:
        try:
            with self._engine.connect() as connection:
                yield connection
        except exc.TimeoutError as error:
            raise StoreUnavailable("no database connection is free") from error
        except exc.DBAPIError as error:
            refused = isinstance(error, exc.DataError | exc.IntegrityError | exc.ProgrammingError)
            raise (StatementRefused if refused else StoreUnavailable)(str(error.orig).partition("\n")[0]) from error


def _engine(address: str) -> Engine:
    url = make_url(address)
    shared = {"hide_parameters": True, "pool_size": 10, "max_overflow": 40, "pool_timeout": WAIT_S}
    if url.get_backend_name() == "sqlite":
        engine = create_engine(url, connect_args={"timeout": WAIT_S}, **shared)
        event.listen(engine, "connect", _prepare_sqlite)
        return engine
    # A process that freezes inside a transaction must not keep the lock from the others.
    options = f"-c lock_timeout={WAIT_S}s -c idle_in_transaction_session_timeout=5s"
    arguments = {"connect_timeout": WAIT_S, "options": options}
    return create_engine(url.set(drivername="postgresql+psycopg"), connect_args=arguments, pool_pre_ping=True, **shared)


def _prepare_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.execute("PRAGMA journal_mode = WAL")
    connection.execute("PRAGMA synchronous = FULL")
    connection.execute("PRAGMA secure_delete = ON")

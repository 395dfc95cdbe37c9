"""`muster db copy`, as a process, to a real PostgreSQL. `tests/upgrade` carries on from a copy of each release."""

import shutil
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import NullPool, create_engine, select

from bot.model.change import Change, Release
from bot.store.database import Store
from bot.store.tables import metadata
from tests.support.postgres import query
from tests.support.process import Running, eventually, muster

RELEASE = Path(__file__).parents[1] / "upgrade/5d6bbd4/muster.db"
PASSWORD = "hunter2-of-the-database"

pytestmark = pytest.mark.postgres


class Move:
    def __init__(self, bot, url):
        self.bot, self.file = bot, bot.folder / "data" / "muster.db"
        self.url = url.replace("muster@", f"muster:{PASSWORD}@")

    def copy(self, *options, url=None):
        self.bot.write_config(database_url=url or self.url)
        done = muster("db", "copy", "--config", self.bot.file, *options)
        assert PASSWORD not in done.stdout + done.stderr
        assert "Traceback" not in done.stderr
        return done

    def refused(self, *options, url=None):
        before, done = self.file.read_bytes(), self.copy(*options, url=url)
        assert (done.returncode, self.file.read_bytes() == before) == (2, True)
        return done.stderr

    def edit(self, script):
        with closing(sqlite3.connect(self.file)) as connection:
            connection.executescript(script)

    def target_is_untouched(self):
        return query(self.url, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'") == []


@pytest.fixture
def move(practice_bot, postgres):
    """An installation that has stopped with a hold in force."""
    practice_bot.sandbox.deploy("cart", 2, namespace=practice_bot.staging)
    moving = Move(practice_bot, postgres.new_database())
    moving.card = practice_bot.run("scale cart to 3 in staging for 10m", until="holding")
    with practice_bot.app.store.write() as tx:
        cart = {"place": practice_bot.app.site.places[1], "kind": "Deployment", "name": "cart", "at": tx.now}
        tx.journal.add([Change(**cart, field="replicas", before="2", after="3", versions=(2**40, 2**40 + 1))])
        tx.releases.add(Release(**cart, title="整理配置", commit="a1b2", files=("db/pool.py",), staff="E1001"))
    practice_bot.close()
    return moving


def contents(url):
    with create_engine(url, poolclass=NullPool).connect() as connection:
        return {table.name: set(connection.execute(select(table))) for table in metadata.sorted_tables}


def test_every_value_arrives_and_the_hold_is_undone_from_postgresql(move):
    bot, before = move.bot, contents(f"sqlite:///{move.file}")
    assert "the audit chain is intact" in move.copy().stdout
    assert contents(move.url) == before
    move.file.unlink()
    bot.start()
    bot.sandbox.sleep(600)
    bot.reaches(move.card, "done")
    assert bot.replicas("cart", bot.staging) == 2
    assert bot.run("restart cart in staging").task == "E2"
    assert muster("audit", "--verify", "--config", bot.file).returncode == 0


def test_every_id_goes_on_after_the_highest(move):
    move.edit("""
        INSERT INTO tokens VALUES (7, 'E1001', '', 'hash', 0, NULL, NULL);
        INSERT INTO schedules VALUES (8, 1, 1, '');
        INSERT INTO model_calls VALUES (9, 0, 1, '', '', '', 0, 0, 0, 0);
    """)
    assert move.copy().returncode == 0
    names = ("tokens_number", "schedules_number", "model_calls_id", "trials_id")
    assert [query(move.url, f"SELECT nextval('{name}_seq')")[0][0] for name in names] == [8, 9, 10, 1]


def test_the_file_of_a_release_is_left_as_that_release_can_open_it(move, tmp_path):
    old = Path(shutil.copy(RELEASE, tmp_path / "old.db"))
    assert move.copy("--from", old).returncode == 0
    assert old.read_bytes() == RELEASE.read_bytes()


def test_a_target_with_rows_keeps_them_and_gets_no_more(move):
    with closing(Store(move.url, time.time)) as store:
        store.migrate()
        with store.write() as tx:
            tx.tokens.create("E1001", "theirs", None)
    before = contents(move.url)
    assert "it has rows already, in tokens" in move.refused()
    assert contents(move.url) == before


def test_a_source_that_is_being_served_is_refused(move):
    with Running(move.bot.folder, "serve") as server:
        server.address()
        assert "it is in use; stop Muster first" in move.copy().stderr
        assert move.target_is_untouched()
    assert move.copy().returncode == 0  # with what the killed process left in the write-ahead log


def test_a_copy_that_is_killed_leaves_nothing_and_can_be_repeated(move):
    move.edit("""
        WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 10000)
        INSERT INTO traces SELECT 99, i, 0, 'read', '' FROM n
    """)
    move.bot.write_config(database_url=move.url)
    with Running(move.bot.folder, "db", "copy"):
        eventually(lambda: query(move.url, "SELECT 1 FROM pg_stat_activity WHERE query LIKE 'INSERT INTO traces%'"))
    assert move.target_is_untouched()
    assert move.copy().returncode == 0
    assert query(move.url, "SELECT count(*) FROM traces WHERE task = 99") == [(10000,)]


@pytest.mark.parametrize(
    ("damage", "error"),
    [
        ("UPDATE inbox SET key = 'a' || char(0) WHERE id = 2", "inbox: PostgreSQL refuses the row with id = 2: "),
        ("UPDATE inbox SET key = hex(randomblob(4000)) WHERE id = 2", "inbox: PostgreSQL refuses the row with id = 2"),
        ("UPDATE tasks SET version = 1 << 40", "tasks: PostgreSQL refuses the row with number = 1: "),
        ("UPDATE tasks SET body = CAST(x'ff' AS TEXT)", "tasks: SQLite cannot read it: Could not decode to UTF-8"),
        ("DROP TRIGGER audit_no_update; UPDATE audit SET staff = 'E9' WHERE number = 2", "entry 2 does not match"),
        ("UPDATE alembic_version SET version_num = '9999'", "written by a newer Muster"),
        ("DROP TABLE alembic_version", "this is not a database of Muster's"),
    ],
)
def test_what_cannot_be_copied_is_named_and_nothing_is(move, damage, error):
    move.edit(damage)
    assert error in move.refused()
    assert move.target_is_untouched()


def test_a_wrong_source_or_target_is_told_its_cause(move, postgres):
    assert "set database_url" in muster("db", "copy", "--config", move.bot.file).stderr
    assert "there is no database here" in move.refused("--from", "absent.db")
    assert "file is not a database" in move.refused("--from", move.bot.file)
    assert "does not exist" in move.refused(url=move.url.replace("/test_", "/absent_"))
    assert "write it as postgresql://" in move.refused(url=f"postgresql://muster:{PASSWORD}@127.0.0.1:port/muster")
    latin = postgres.new_database("TEMPLATE template0 ENCODING 'LATIN1' LOCALE 'C'")
    assert "its encoding is LATIN1" in move.refused(url=latin)
    ascii_only = postgres.new_database("TEMPLATE template0 ENCODING 'SQL_ASCII' LOCALE 'C'")
    assert "its encoding is SQL_ASCII" in move.refused(url=ascii_only)

"""The store and the queue."""

import os
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from alembic.script import ScriptDirectory
from redis import Redis, RedisError

from bot.cli.doctor.findings import Finding
from bot.config.file import Config
from bot.model.errors import StoreUnavailable
from bot.runtime.embedded_redis import EmbeddedRedis
from bot.store.database import MIGRATIONS, Store

REDIS_TIMEOUT_S = 5


def has_tables(config: Config) -> bool:
    # Connecting to a missing SQLite file would create it.
    if not config.database_url and not config.sqlite_file.exists():
        return False
    with closing(Store(config.store_url, time.time)) as store:
        return store.revision() is not None


def check_store(config: Config) -> Iterator[Finding]:
    if not config.database_url and not os.path.exists(config.sqlite_file):  # noqa: PTH110 - false, if it is shut off
        yield _room_for(config.sqlite_file)
        return
    where = "PostgreSQL" if config.database_url else f"SQLite at {config.sqlite_file}"
    try:
        with closing(Store(config.store_url, time.time)) as store:
            yield _schema(where, store)
    except StoreUnavailable as error:
        server = "check the host, user, password and database in database_url, and that the server lets this machine in"
        local = "let this user write to the file and its folder, or restore the file from a backup if it is damaged"
        yield Finding("store", "failed", f"{where}: {error}", server if config.database_url else local)


def _room_for(file: Path) -> Finding:
    nearest = next(folder for folder in file.parents if os.path.exists(folder))  # noqa: PTH110
    if nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK):
        return Finding("store", "ok", f"the first start will make {file}")
    fix = "set data_dir to a folder that this user may write to"
    return Finding("store", "failed", f"{file} cannot be made, since {nearest} is not a writable folder", fix)


def _schema(where: str, store: Store) -> Finding:
    migrations, revision = ScriptDirectory(MIGRATIONS), store.revision()
    if revision == migrations.get_current_head():
        return Finding("store", "ok", f"{where}, up to date")
    if revision and revision not in {each.revision for each in migrations.walk_revisions()}:
        return Finding("store", "failed", f"{where} was written by a newer Muster", "upgrade this Muster")
    if not store.may_create_tables():
        fix = "as the database's owner, run: GRANT CREATE ON SCHEMA public TO the user in database_url"
        return Finding("store", "failed", f"{where} does not let this user create Muster's tables", fix)
    return Finding("store", "ok", f"{where}; the next start will {'migrate' if revision else 'create'} the tables")


def check_queue(config: Config) -> Iterator[Finding]:
    try:
        if config.redis_url:
            _try_a_write(config.redis_url.get_secret_value())
            yield Finding("queue", "ok", "Redis takes writes")
            return
        with closing(EmbeddedRedis()) as embedded:
            embedded.keep_running()
            _try_a_write(embedded.url)
        yield Finding("queue", "ok", "the embedded Redis runs on this machine")
    except (RedisError, ValueError, OSError) as error:
        fix = "set redis_url to a Redis that this machine can reach and write to, and check its port and password"
        yield Finding("queue", "failed", f"Redis: {error}", fix)


def _try_a_write(url: str) -> None:
    """One that changes nothing. A read-only replica would answer a ping."""
    with Redis.from_url(url, socket_timeout=REDIS_TIMEOUT_S, socket_connect_timeout=REDIS_TIMEOUT_S) as redis:
        redis.delete("muster:no-such-key")

"""Opens a store for a command, an installation's existing one or a scratch one, and reads the audit record."""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.cli.options import loading
from bot.config.errors import SetupError
from bot.config.file import Config
from bot.store.audit import Entry
from bot.store.database import Store


def existing_store(config: Config) -> closing[Store]:
    if config.lacks_database:  # an empty record would pass for a true one
        raise SetupError(f"{config.sqlite_file}: there is no database here")
    return closing(Store(config.store_url, time.time))


def migrated_store(config: Config, file: Path) -> closing[Store]:
    with loading():
        from bot.runtime.wiring import open_store

    return closing(open_store(config, file, time.time))


def audit_entries(config: Config, **filters: str) -> Iterator[Entry]:
    """Read the audit record page by page, so that a slow reader holds no transaction."""
    with existing_store(config) as store:
        after = 0
        while True:
            with store.read() as tx:
                page = tx.audit.page(after, **filters)
            if not page:
                return
            yield from page
            after = page[-1].number


@contextmanager
def scratch_store() -> Iterator[Store]:
    with TemporaryDirectory() as folder, closing(Store(f"sqlite:///{folder}/scratch.db", time.time)) as store:
        store.migrate()
        yield store

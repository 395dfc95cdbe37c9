"""Opens a store for a command: an installation's existing one, or a scratch one."""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from tempfile import TemporaryDirectory

from bot.config.errors import SetupError
from bot.config.file import Config
from bot.store.database import Store


def existing_store(config: Config) -> Store:
    # Opening a missing SQLite file would create it, and an empty record would then pass for a true one.
    if not config.database_url and not config.sqlite_file.is_file():
        raise SetupError(f"{config.sqlite_file}: there is no database here")
    return Store(config.store_url, time.time)


@contextmanager
def scratch_store() -> Iterator[Store]:
    with TemporaryDirectory() as folder, closing(Store(f"sqlite:///{folder}/scratch.db", time.time)) as store:
        store.migrate()
        yield store

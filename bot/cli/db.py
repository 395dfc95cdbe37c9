"""`muster db`: moves an installation from SQLite to PostgreSQL."""

import time
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.options import DEFAULT_CONFIG, ConfigFile, loading
from bot.config.errors import SetupError
from bot.config.file import load_config
from bot.model.errors import StoreUnavailable

commands = typer.Typer(name="db", help="Move an installation from SQLite to PostgreSQL.", no_args_is_help=True)


@commands.command()
def copy(
    file: ConfigFile = DEFAULT_CONFIG,
    source: Annotated[Path | None, typer.Option("--from", help="The SQLite file, if not the one in data_dir.")] = None,
) -> None:
    """Copy all of SQLite's data to the empty database of database_url, and verify it there. Stop Muster first."""
    with loading():
        from bot.runtime.wiring import store_at
        from bot.store.copy import copy_database

    config = load_config(file)
    source = source or config.sqlite_file
    if not config.database_url:
        raise SetupError(f"{file}: set database_url to the PostgreSQL database that is to take the copy")
    if not source.is_file():
        raise SetupError(f"{source}: there is no database here")
    with closing(store_at(config, file, time.time)) as store:
        try:
            counts, last = copy_database(source, store)
        except SetupError as error:
            raise SetupError(f"{error}. Nothing was copied.") from None
        except StoreUnavailable as error:
            raise SetupError(f"{file}: database_url: {error}") from None
    for table, count in counts.items():
        print(f"{count:>9,}  {table}")
    print(f"Every row has arrived, and the audit chain is intact, head {last.hash if last else 'none'}.")
    print(f"Start Muster again. Keep {source} as a backup, and do not serve from it.")

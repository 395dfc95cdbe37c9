"""What every command shares."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

ConfigFile = Annotated[Path, typer.Option("--config", envvar="MUSTER_CONFIG", help="The configuration file.")]
OptionalConfigFile = Annotated[
    Path | None,
    typer.Option("--config", envvar="MUSTER_CONFIG", help="The configuration file. With none, the shipped skills."),
]
AsJson = Annotated[bool, typer.Option("--json")]
DEFAULT_CONFIG = Path("muster.yaml")


@contextmanager
def plain_errors() -> Iterator[None]:
    from bot.config.errors import SetupError
    from bot.model.errors import StoreUnavailable

    try:
        yield
    except (SetupError, StoreUnavailable) as error:
        # A key or a cell that the message quotes may hold terminal escapes.
        text = "".join(char if char.isprintable() or char == "\n" else ascii(char)[1:-1] for char in str(error))
        print(f"muster: {text}", file=sys.stderr)
        raise typer.Exit(2) from None

"""What commands share: options, quick imports, and text made safe for a terminal."""

import gc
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
Url = Annotated[str, typer.Option(envvar="MUSTER_URL", help="Where `muster serve` listens.")]
DEFAULT_URL = "http://127.0.0.1:8080"


@contextmanager
def loading() -> Iterator[None]:
    """Import without collecting garbage. Modules are never garbage, and the search would be a third of the time."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def printable(text: str, keep: str = "\n\t") -> str:
    """Escape control characters, so that someone else's text cannot move the cursor or reverse a line."""
    return "".join(char if char.isprintable() or char in keep else ascii(char)[1:-1] for char in text)

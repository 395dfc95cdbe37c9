"""The commands that run Muster, and the one that clears up without it."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from bot.cli.options import DEFAULT_CONFIG, AsJson, ConfigFile, plain_errors

commands = typer.Typer()


@contextmanager
def _as_a_service() -> Iterator[None]:
    # Modules are never garbage, and searching them for some would be a third of the time that they take to load.
    gc.disable()
    from bot.runtime.process import prepare_process

    gc.freeze()
    gc.enable()
    with plain_errors():
        prepare_process()
        yield


@commands.command()
def demo(port: Annotated[int, typer.Option(min=0, max=65535, help="By default, any free port.")] = 0) -> None:
    """Open a chat room on a simulated cluster. Needs no cluster, chat app or key."""
    with _as_a_service():
        from bot.runtime import process

        process.demo(port)


@commands.command()
def serve(config: ConfigFile = DEFAULT_CONFIG) -> None:
    """Run the ingress, the workers and the clock."""
    with _as_a_service():
        from bot.runtime import process

        process.serve(config)


@commands.command()
def worker(config: ConfigFile = DEFAULT_CONFIG) -> None:
    """Run more workers beside `muster serve`, on the same database and Redis."""
    with _as_a_service():
        from bot.runtime import process

        process.work_only(config)


@commands.command()
def recover(
    force: Annotated[bool, typer.Option("--force", help="Required: this passes no guard and is not audited.")] = False,
    config: ConfigFile = DEFAULT_CONFIG,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False,
    as_json: AsJson = False,
) -> None:
    """Find and undo Muster's temporary changes from the cluster alone. Exit 1 if any is left."""
    from bot.cli.recover import recover_everything

    if not force:
        raise typer.BadParameter("add --force. While Muster runs, say `recover E7` in chat instead.")
    with plain_errors():
        if not recover_everything(config, lambda: yes or typer.confirm("Undo these?", err=True), as_json):
            raise typer.Exit(1)

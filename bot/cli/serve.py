"""`muster demo`, `serve` and `worker`. Each loads the rest of Muster only after `_prepare_to_serve`."""

from typing import Annotated

import typer

from bot.cli.options import DEFAULT_CONFIG, ConfigFile, loading

commands = typer.Typer()


@commands.command()
def demo(port: Annotated[int, typer.Option(min=0, max=65535, help="By default, any free port.")] = 0) -> None:
    """Open a chat room on a simulated cluster. Needs no cluster, chat app or key."""
    _prepare_to_serve()
    from bot.runtime import process

    process.demo(port)


@commands.command()
def serve(config: ConfigFile = DEFAULT_CONFIG) -> None:
    """Run the ingress, the workers and the clock."""
    _prepare_to_serve()
    from bot.runtime import process

    process.serve(config)


@commands.command()
def worker(config: ConfigFile = DEFAULT_CONFIG) -> None:
    """Run more workers beside `muster serve`, on the same database and Redis."""
    _prepare_to_serve()
    from bot.runtime import process

    process.work_only(config)


def _prepare_to_serve() -> None:
    with loading():
        from bot.runtime.process import prepare_process

    prepare_process()

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Literal

import typer

cli = typer.Typer(
    help="Change Kubernetes, or break it on purpose, from one sentence and one tap.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

ConfigFile = Annotated[Path, typer.Option("--config", envvar="MUSTER_CONFIG", help="The configuration file.")]
DEFAULT_CONFIG = Path("muster.yaml")


@contextmanager
def _plain_errors() -> Iterator[None]:
    from bot.model.errors import SetupError, StoreUnavailable

    try:
        yield
    except (SetupError, StoreUnavailable) as error:
        print(f"muster: {error}", file=sys.stderr)
        raise typer.Exit(2) from None


@cli.command()
def demo(port: Annotated[int, typer.Option(min=0, max=65535, help="By default, any free port.")] = 0) -> None:
    """Open a chat room on a simulated cluster. Needs no cluster, chat app or key."""
    from bot.runtime import process

    process.prepare_process()
    with _plain_errors():
        process.demo(port)


@cli.command()
def serve(config: ConfigFile = DEFAULT_CONFIG) -> None:
    """Run the ingress, the workers and the clock."""
    from bot.runtime import process

    process.prepare_process()
    with _plain_errors():
        process.serve(config)


@cli.command()
def worker(config: ConfigFile = DEFAULT_CONFIG) -> None:
    """Run more workers beside `muster serve`, on the same database and Redis."""
    from bot.runtime import process

    process.prepare_process()
    with _plain_errors():
        process.work_only(config)


@cli.command()
def parse(catalogue: Annotated[Path, typer.Option(help="A YAML file of services, clusters and namespaces.")]) -> None:
    """Read {"text", "previous"?} JSON lines, and print the intent of each."""
    from bot.cli.parse import parse_lines

    with _plain_errors():
        parse_lines(catalogue, sys.stdin.buffer, sys.stdout)


@cli.command()
def audit(
    config: ConfigFile = DEFAULT_CONFIG,
    staff: Annotated[str, typer.Option(help="Only this staff id.")] = "",
    task: Annotated[str, typer.Option(help="Only this task, such as E7.")] = "",
    kind: Annotated[
        Literal["request", "verdict", "tap", "break-glass", "write", "undo", "outcome", "stop", "resume", "skill"]
        | None,
        typer.Option(),
    ] = None,
    since: Annotated[str, typer.Option(help="From this date or time, in the configured time zone.")] = "",
    until: Annotated[str, typer.Option(help="Up to this time, or through this date.")] = "",
    form: Annotated[Literal["text", "jsonl", "csv"], typer.Option("--format")] = "text",
    as_json: Annotated[bool, typer.Option("--json", help="The same as --format jsonl.")] = False,
    verify: Annotated[
        bool, typer.Option("--verify", help="Check the whole hash chain. Exit 1 if it is broken.")
    ] = False,
) -> None:
    """List, export or verify the audit record."""
    from bot.cli import audit as report

    form = "jsonl" if as_json else form
    with _plain_errors():
        if not verify:
            report.export(config, form, since, until, staff=staff, task=task.upper(), kind=kind or "")
        elif not report.verify(config, as_json=form == "jsonl"):
            raise typer.Exit(1)

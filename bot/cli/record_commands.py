"""The commands that read what Muster has recorded."""

from typing import Annotated, Literal

import typer

from bot.cli.options import DEFAULT_CONFIG, AsJson, ConfigFile, plain_errors
from bot.model.audit_kind import AuditKind

TaskId = Annotated[str, typer.Argument(help="Such as E7.")]

commands = typer.Typer()


@commands.command()
def audit(
    config: ConfigFile = DEFAULT_CONFIG,
    staff: Annotated[str, typer.Option(help="Only this staff id.")] = "",
    task: Annotated[str, typer.Option(help="Only this task, such as E7.")] = "",
    kind: Annotated[AuditKind | None, typer.Option()] = None,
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
    with plain_errors():
        if not verify:
            report.export(config, form, since, until, staff=staff, task=task.upper(), kind=kind or "")
        elif not report.verify(config, as_json=form == "jsonl"):
            raise typer.Exit(1)


@commands.command()
def tasks(
    config: ConfigFile = DEFAULT_CONFIG, limit: Annotated[int, typer.Option(min=1)] = 20, as_json: AsJson = False
) -> None:
    """List the latest tasks."""
    from bot.cli.traces import list_tasks

    with plain_errors():
        list_tasks(config, limit, as_json)


@commands.command()
def show(
    task: TaskId,
    config: ConfigFile = DEFAULT_CONFIG,
    form: Annotated[Literal["text", "json", "jsonl", "html"], typer.Option("--format")] = "text",
    as_json: AsJson = False,
) -> None:
    """Print a task's trace: what it heard, read, decided and did."""
    from bot.cli import traces

    with plain_errors():
        traces.show(config, task, "json" if as_json else form)


@commands.command()
def replay(
    task: TaskId,
    config: ConfigFile = DEFAULT_CONFIG,
    speed: Annotated[float, typer.Option(min=0.1, help="No pause is longer than 5 s.")] = 1,
    as_json: AsJson = False,
) -> None:
    """Play a task's trace back at its own pace. Nothing is run again."""
    from bot.cli import traces

    with plain_errors():
        traces.replay(config, task, speed, as_json)

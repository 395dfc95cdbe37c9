"""The commands for what Muster has recorded: the audit record, tasks and past incidents."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from bot.cli.options import DEFAULT_CONFIG, AsJson, ConfigFile
from bot.model.trace import AuditKind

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

    traces.replay(config, task, speed, as_json)


memory = typer.Typer(help="Import, export and forget past incidents.", no_args_is_help=True)


@memory.command("import")
def import_history(
    file: Annotated[Path | None, typer.Argument(help="Past incidents, as JSON lines, CSV or .xlsx.")] = None,
    sample: Annotated[bool, typer.Option("--sample", help="The shipped, synthetic history.")] = False,
    config: ConfigFile = DEFAULT_CONFIG,
    as_json: AsJson = False,
) -> None:
    """Add past incidents, none of them twice. Exit 1 if a row is bad; the good ones are imported."""
    from bot.cli.memory import import_file

    if sample == (file is not None):
        raise typer.BadParameter("give either a file or --sample.")
    if not import_file(config, file, as_json):
        raise typer.Exit(1)


@memory.command("export")
def export_history(
    config: ConfigFile = DEFAULT_CONFIG,
    form: Annotated[Literal["jsonl", "csv"], typer.Option("--format")] = "jsonl",
    as_json: Annotated[bool, typer.Option("--json", help="The same as --format jsonl.")] = False,
) -> None:
    """Print every incident, in the form that import reads."""
    from bot.cli.memory import export

    export(config, "jsonl" if as_json else form)


@memory.command("forget")
def forget_history(
    ids: Annotated[list[str] | None, typer.Argument(help="Such as INC-14.")] = None,
    service: Annotated[str, typer.Option(help="Only those of this service.")] = "",
    synthetic: Annotated[bool, typer.Option("--synthetic", help="Only those marked synthetic.")] = False,
    config: ConfigFile = DEFAULT_CONFIG,
    as_json: AsJson = False,
) -> None:
    """Erase incidents, and take them out of every count."""
    from bot.cli.memory import forget

    if not (ids or service or synthetic):
        raise typer.BadParameter("name incidents, or give --service or --synthetic.")
    forget(config, ids or (), service, synthetic, as_json)


@memory.command("experiment")
def memory_experiment(
    history: Annotated[Path | None, typer.Option(help="By default, the shipped, synthetic history.")] = None,
    as_json: AsJson = False,
) -> None:
    """Ask about one alert with the earliest 0, 5 and 20 incidents visible. Needs no configuration."""
    from bot.cli.memory import experiment

    experiment(history, as_json)

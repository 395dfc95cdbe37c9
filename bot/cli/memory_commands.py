"""The options of `muster memory`. Its work is imported only when it runs."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from bot.cli.options import DEFAULT_CONFIG, AsJson, ConfigFile, plain_errors

memory = typer.Typer(help="Import, export and forget past incidents.", no_args_is_help=True)


@memory.command("import")
def import_history(
    file: Annotated[Path | None, typer.Argument(help="Past incidents, as JSON lines, CSV or .xlsx.")] = None,
    sample: Annotated[bool, typer.Option("--sample", help="The shipped, synthetic history.")] = False,
    config: ConfigFile = DEFAULT_CONFIG,
    as_json: AsJson = False,
) -> None:
    """Add past incidents, none of them twice. Exit 1 if a row is bad; the good ones are imported."""
    from bot.cli.memory import bring_in

    if sample == (file is not None):
        raise typer.BadParameter("give either a file or --sample.")
    with plain_errors():
        if not bring_in(config, file, as_json):
            raise typer.Exit(1)


@memory.command("export")
def export_history(
    config: ConfigFile = DEFAULT_CONFIG,
    form: Annotated[Literal["jsonl", "csv"], typer.Option("--format")] = "jsonl",
    as_json: Annotated[bool, typer.Option("--json", help="The same as --format jsonl.")] = False,
) -> None:
    """Print every incident, in the form that import reads."""
    from bot.cli.memory import export

    with plain_errors():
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
    with plain_errors():
        forget(config, ids or (), service, synthetic, as_json)


@memory.command("experiment")
def memory_experiment(
    history: Annotated[Path | None, typer.Option(help="By default, the shipped, synthetic history.")] = None,
    as_json: AsJson = False,
) -> None:
    """Ask about one alert with the earliest 0, 5 and 20 incidents visible. Needs no configuration."""
    from bot.cli.memory import experiment

    with plain_errors():
        experiment(history, as_json)

"""The commands that try a sentence or a policy, and carry nothing out."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.options import DEFAULT_CONFIG, AsJson, ConfigFile, plain_errors

commands = typer.Typer()
policy = typer.Typer(help="Try a policy before it is put in force.", no_args_is_help=True)


@commands.command()
def parse(
    catalogue: Annotated[Path | None, typer.Option(help="A YAML file of services, clusters and namespaces.")] = None,
    config: Annotated[Path | None, typer.Option(help="Use its models, and without --catalogue its clusters.")] = None,
) -> None:
    """Read {"text", "previous"?, "expect"?} JSON lines, and print the intent of each."""
    from bot.cli.parse import parse_lines

    with plain_errors():
        parse_lines(catalogue, config, sys.stdin.buffer, sys.stdout)


@policy.command("diff")
def policy_diff(
    folder: Annotated[Path, typer.Argument(help="The candidate, in place of the configured folder of policies.")],
    config: ConfigFile = DEFAULT_CONFIG,
    days: Annotated[int, typer.Option(min=1, max=3650, help="How far back to go.")] = 30,
    as_json: AsJson = False,
) -> None:
    """List each recorded verdict that a candidate policy would change. Exit 1 if there is any."""
    from bot.cli.policy import diff

    with plain_errors():
        if not diff(config, folder, days, as_json):
            raise typer.Exit(1)

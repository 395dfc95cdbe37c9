"""Puts the `muster` command together. Each command imports its work only when it runs, to keep `--help` quick."""

import typer

from bot.cli import client_commands, record_commands, server_commands, trial_commands
from bot.cli.record_commands import memory
from bot.cli.skills_commands import skills
from bot.cli.trial_commands import rehearse

cli = typer.Typer(
    help="Change Kubernetes, or break it on purpose, from one sentence and one tap.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
cli.command()(rehearse)
for module in (server_commands, client_commands, record_commands, trial_commands):
    cli.add_typer(module.commands)
cli.add_typer(skills, name="skills")
cli.add_typer(trial_commands.policy, name="policy")
cli.add_typer(memory, name="memory")

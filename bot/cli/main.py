"""Puts the `muster` command together. Each command imports its work only when it runs, to keep `--help` quick."""

import sys
from typing import Any

import typer
from typer.core import TyperGroup

from bot.cli import client_commands, record_commands, server_commands, trial_commands
from bot.cli.options import printable
from bot.cli.skills_commands import skills


class _WithPlainErrors(TyperGroup):
    """Prints an error that is meant for the operator without a traceback, and exits with 2."""

    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except (typer.Exit, typer.Abort):
            raise  # `--help` ends here, and should not wait for the imports below
        except Exception as error:
            from bot.config.errors import SetupError
            from bot.model.errors import StoreUnavailable

            if not isinstance(error, SetupError | StoreUnavailable):
                raise
            # A key or a cell that the message quotes may hold terminal escapes.
            print("muster:", printable(str(error), keep="\n"), file=sys.stderr)
            raise typer.Exit(2) from None


cli = typer.Typer(
    cls=_WithPlainErrors,
    help="Change Kubernetes, or break it on purpose, from one sentence and one tap.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
cli.command()(trial_commands.rehearse)
for module in (server_commands, client_commands, record_commands, trial_commands):
    cli.add_typer(module.commands)
cli.add_typer(skills, name="skills")
cli.add_typer(trial_commands.policy, name="policy")
cli.add_typer(record_commands.memory, name="memory")

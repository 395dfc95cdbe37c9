"""Puts the `muster` command together. Only the chosen command's module is imported, to keep `--help` quick."""

import sys
from importlib import import_module
from typing import Any

import typer
from typer.core import TyperCommand, TyperGroup

from bot.cli.options import loading, printable

# httpx does without its own command line if that cannot be imported, and so without loading rich and Pygments.
sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]

# Each command's module, which declares it in a `Typer` called `commands`, and the first sentence of its help.
COMMANDS = {
    "rehearse": ("rehearse", "Run the real pipeline under seeded faults, offline and on a virtual clock."),
    "init": ("init.command", "Write a configuration, or add to one, and check it."),
    "doctor": ("doctor.command", "Check all that Muster depends on, and say how to fix what fails."),
    "demo": ("serve", "Open a chat room on a simulated cluster."),
    "serve": ("serve", "Run the ingress, the workers and the clock."),
    "worker": ("serve", "Run more workers beside `muster serve`, on the same database and Redis."),
    "recover": ("recover", "Find and undo Muster's temporary changes from the cluster alone."),
    "run": ("client.run", "Make one request as the holder of MUSTER_TOKEN, and follow it."),
    "chat": ("client.chat", "Talk to Muster in this terminal, as the holder of MUSTER_TOKEN."),
    "release": ("client.release", "Tell Muster a release's title, commit and changed files."),
    "token": ("tokens", "Personal tokens for the HTTP API, `muster run` and `muster chat`."),
    "audit": ("audit", "List, export or verify the audit record."),
    "db": ("db", "Move an installation from SQLite to PostgreSQL."),
    "tasks": ("traces", "List the latest tasks."),
    "show": ("traces", "Print a task's trace: what it heard, read, decided and did."),
    "replay": ("traces", "Play a task's trace back at its own pace."),
    "parse": ("parse", 'Read {"text", "previous"?, "expect"?} JSON lines, and print the intent of each.'),
    "skills": ("skills", "List, switch and install the faults that drills can use."),
    "policy": ("policy", "Try a policy before it is put in force."),
    "memory": ("memory", "Import, export and forget past incidents."),
}


def load_command(name: str) -> Any:
    holder = typer.Typer(rich_markup_mode=None)
    with loading():
        holder.add_typer(import_module(f"bot.cli.{COMMANDS[name][0]}").commands)
    return typer.main.get_group(holder).commands[name]


class _Muster(TyperGroup):
    """Lists the commands from the table, and loads one when it is chosen."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.commands = {name: TyperCommand(name, help=summary) for name, (_, summary) in COMMANDS.items()}

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        name, _, rest = super().resolve_command(ctx, args)
        return name, name and load_command(name), rest

    def invoke(self, ctx: Any) -> Any:
        """Print an error that is meant for the operator without a traceback, and exit with 2."""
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
    cls=_Muster,
    callback=lambda: None,  # makes it a group, though no command is registered
    help="Change Kubernetes, or break it on purpose, from one sentence and one tap.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

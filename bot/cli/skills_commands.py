"""The options of `muster skills`. Its work is imported only when it runs."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli.options import DEFAULT_CONFIG, AsJson, ConfigFile, OptionalConfigFile

skills = typer.Typer(help="List, switch and install the faults that drills can use.", no_args_is_help=True)


def _if_any(config: Path | None) -> Path | None:
    return config or (DEFAULT_CONFIG if DEFAULT_CONFIG.is_file() else None)


@skills.command("list")
def list_skills(
    config: OptionalConfigFile = None,
    as_json: AsJson = False,
    markdown: Annotated[bool, typer.Option("--markdown", help="The table of shipped skills, for the docs.")] = False,
) -> None:
    """List the skills, and whether each is enabled."""
    from bot.cli.skills import print_list, print_table

    if markdown:
        print_table()
    else:
        print_list(_if_any(config), as_json)


@skills.command("show")
def show_skill(name: str, config: OptionalConfigFile = None, as_json: AsJson = False) -> None:
    """Print one skill in full."""
    from bot.cli.skills import show

    show(_if_any(config), name, as_json)


@skills.command("reload")
def reload_skills(config: OptionalConfigFile = None) -> None:
    """Read every skill's file. Exit 1 if one is broken."""
    from bot.cli.skills import reload

    if not reload(_if_any(config)):
        raise typer.Exit(1)


@skills.command("enable")
def enable_skill(name: str, config: ConfigFile = DEFAULT_CONFIG) -> None:
    """Offer a skill."""
    from bot.cli.skills import set_enabled

    set_enabled(config, name, True)


@skills.command("disable")
def disable_skill(name: str, config: ConfigFile = DEFAULT_CONFIG) -> None:
    """Refuse new drills of a skill. One that is in force runs to its end."""
    from bot.cli.skills import set_enabled

    set_enabled(config, name, False)


@skills.command("install")
def install_skills(
    git_url: str,
    config: ConfigFile = DEFAULT_CONFIG,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False,
) -> None:
    """Show what the skills of a Git repository would do, and install them disabled."""
    from bot.cli.skills import install

    if not install(config, git_url, lambda question: yes or typer.confirm(question)):
        raise typer.Exit(1)

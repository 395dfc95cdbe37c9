import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Literal

import typer

from bot.cli.rehearse import rehearse

cli = typer.Typer(
    help="Change Kubernetes, or break it on purpose, from one sentence and one tap.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
skills = typer.Typer(help="List, switch and install the faults that drills can use.", no_args_is_help=True)
cli.add_typer(skills, name="skills")
policy = typer.Typer(help="Try a policy before it is put in force.", no_args_is_help=True)
cli.add_typer(policy, name="policy")
cli.command()(rehearse)
memory = typer.Typer(help="Import, export and forget past incidents.", no_args_is_help=True)
cli.add_typer(memory, name="memory")

ConfigFile = Annotated[Path, typer.Option("--config", envvar="MUSTER_CONFIG", help="The configuration file.")]
OptionalConfigFile = Annotated[
    Path | None,
    typer.Option("--config", envvar="MUSTER_CONFIG", help="The configuration file. With none, the shipped skills."),
]
AsJson = Annotated[bool, typer.Option("--json")]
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
def parse(
    catalogue: Annotated[Path | None, typer.Option(help="A YAML file of services, clusters and namespaces.")] = None,
    config: Annotated[Path | None, typer.Option(help="Use its models, and without --catalogue its clusters.")] = None,
) -> None:
    """Read {"text", "previous"?, "expect"?} JSON lines, and print the intent of each."""
    from bot.cli.parse import parse_lines

    with _plain_errors():
        parse_lines(catalogue, config, sys.stdin.buffer, sys.stdout)


@cli.command()
def audit(
    config: ConfigFile = DEFAULT_CONFIG,
    staff: Annotated[str, typer.Option(help="Only this staff id.")] = "",
    task: Annotated[str, typer.Option(help="Only this task, such as E7.")] = "",
    kind: Annotated[
        Literal[
            "request",
            "verdict",
            "tap",
            "break-glass",
            "write",
            "undo",
            "outcome",
            "stop",
            "resume",
            "skill",
            "schedule",
            "candidate",
            "incident",
        ]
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


@cli.command()
def recover(
    force: Annotated[bool, typer.Option("--force", help="Required: this passes no guard and is not audited.")] = False,
    config: ConfigFile = DEFAULT_CONFIG,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False,
    as_json: AsJson = False,
) -> None:
    """Find and undo Muster's temporary changes from the cluster alone. Exit 1 if any is left."""
    from bot.cli.recover import recover_everything

    if not force:
        raise typer.BadParameter("add --force. While Muster runs, say `recover E7` in chat instead.")
    with _plain_errors():
        if not recover_everything(config, lambda: yes or typer.confirm("Undo these?", err=True), as_json):
            raise typer.Exit(1)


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

    with _plain_errors():
        if markdown:
            print_table()
        else:
            print_list(_if_any(config), as_json)


@skills.command("show")
def show_skill(name: str, config: OptionalConfigFile = None, as_json: AsJson = False) -> None:
    """Print one skill in full."""
    from bot.cli.skills import show

    with _plain_errors():
        show(_if_any(config), name, as_json)


@skills.command("reload")
def reload_skills(config: OptionalConfigFile = None) -> None:
    """Read every skill's file. Exit 1 if one is broken."""
    from bot.cli.skills import reload

    with _plain_errors():
        if not reload(_if_any(config)):
            raise typer.Exit(1)


@skills.command("enable")
def enable_skill(name: str, config: ConfigFile = DEFAULT_CONFIG) -> None:
    """Offer a skill."""
    from bot.cli.skills import set_enabled

    with _plain_errors():
        set_enabled(config, name, True)


@skills.command("disable")
def disable_skill(name: str, config: ConfigFile = DEFAULT_CONFIG) -> None:
    """Refuse new drills of a skill. One that is in force runs to its end."""
    from bot.cli.skills import set_enabled

    with _plain_errors():
        set_enabled(config, name, False)


@skills.command("install")
def install_skills(
    git_url: str,
    config: ConfigFile = DEFAULT_CONFIG,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False,
) -> None:
    """Show what the skills of a Git repository would do, and install them disabled."""
    from bot.cli.skills import install

    with _plain_errors():
        if not install(config, git_url, lambda question: yes or typer.confirm(question)):
            raise typer.Exit(1)


@memory.command("import")
def import_history(
    file: Annotated[Path | None, typer.Argument(help="Past incidents, as JSON lines or CSV.")] = None,
    sample: Annotated[bool, typer.Option("--sample", help="The shipped, synthetic history.")] = False,
    config: ConfigFile = DEFAULT_CONFIG,
    as_json: AsJson = False,
) -> None:
    """Add past incidents, none of them twice. Exit 1 if a row is bad; the good ones are imported."""
    from bot.cli.memory import bring_in

    if sample == (file is not None):
        raise typer.BadParameter("give either a file or --sample.")
    with _plain_errors():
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

    with _plain_errors():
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
    with _plain_errors():
        forget(config, ids or (), service, synthetic, as_json)


@memory.command("experiment")
def memory_experiment(
    history: Annotated[Path | None, typer.Option(help="By default, the shipped, synthetic history.")] = None,
    as_json: AsJson = False,
) -> None:
    """Ask about one alert with the earliest 0, 5 and 20 incidents visible. Needs no configuration."""
    from bot.cli.memory import experiment

    with _plain_errors():
        experiment(history, as_json)


@cli.command()
def tasks(
    config: ConfigFile = DEFAULT_CONFIG, limit: Annotated[int, typer.Option(min=1)] = 20, as_json: AsJson = False
) -> None:
    """List the latest tasks."""
    from bot.cli.traces import list_tasks

    with _plain_errors():
        list_tasks(config, limit, as_json)


@cli.command()
def show(
    task: Annotated[str, typer.Argument(help="Such as E7.")],
    config: ConfigFile = DEFAULT_CONFIG,
    form: Annotated[Literal["text", "json", "jsonl", "html"], typer.Option("--format")] = "text",
    as_json: AsJson = False,
) -> None:
    """Print a task's trace: what it heard, read, decided and did."""
    from bot.cli import traces

    with _plain_errors():
        traces.show(config, task, "json" if as_json else form)


@cli.command()
def replay(
    task: Annotated[str, typer.Argument(help="Such as E7.")],
    config: ConfigFile = DEFAULT_CONFIG,
    speed: Annotated[float, typer.Option(min=0.1, help="No pause is longer than 5 s.")] = 1,
    as_json: AsJson = False,
) -> None:
    """Play a task's trace back at its own pace. Nothing is run again."""
    from bot.cli import traces

    with _plain_errors():
        traces.replay(config, task, speed, as_json)


@policy.command("diff")
def policy_diff(
    folder: Annotated[Path, typer.Argument(help="The candidate, in place of the configured folder of policies.")],
    config: ConfigFile = DEFAULT_CONFIG,
    days: Annotated[int, typer.Option(min=1, max=3650, help="How far back to go.")] = 30,
    as_json: AsJson = False,
) -> None:
    """List each recorded verdict that a candidate policy would change. Exit 1 if there is any."""
    from bot.cli.policy import diff

    with _plain_errors():
        if not diff(config, folder, days, as_json):
            raise typer.Exit(1)

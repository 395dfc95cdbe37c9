import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from bot.cli import client_commands, setup_commands
from bot.cli.memory_commands import memory
from bot.cli.options import DEFAULT_CONFIG, AsJson, ConfigFile, plain_errors
from bot.cli.rehearse import rehearse
from bot.cli.skills_commands import skills
from bot.model.audit_kind import AuditKind

cli = typer.Typer(
    help="Change Kubernetes, or break it on purpose, from one sentence and one tap.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
cli.add_typer(setup_commands.commands)
cli.add_typer(client_commands.commands)
cli.add_typer(skills, name="skills")
policy = typer.Typer(help="Try a policy before it is put in force.", no_args_is_help=True)
cli.add_typer(policy, name="policy")
cli.command()(rehearse)
cli.add_typer(memory, name="memory")


@cli.command()
def demo(port: Annotated[int, typer.Option(min=0, max=65535, help="By default, any free port.")] = 0) -> None:
    """Open a chat room on a simulated cluster. Needs no cluster, chat app or key."""
    from bot.runtime import process

    process.prepare_process()
    with plain_errors():
        process.demo(port)


@cli.command()
def serve(config: ConfigFile = DEFAULT_CONFIG) -> None:
    """Run the ingress, the workers and the clock."""
    from bot.runtime import process

    process.prepare_process()
    with plain_errors():
        process.serve(config)


@cli.command()
def worker(config: ConfigFile = DEFAULT_CONFIG) -> None:
    """Run more workers beside `muster serve`, on the same database and Redis."""
    from bot.runtime import process

    process.prepare_process()
    with plain_errors():
        process.work_only(config)


@cli.command()
def parse(
    catalogue: Annotated[Path | None, typer.Option(help="A YAML file of services, clusters and namespaces.")] = None,
    config: Annotated[Path | None, typer.Option(help="Use its models, and without --catalogue its clusters.")] = None,
) -> None:
    """Read {"text", "previous"?, "expect"?} JSON lines, and print the intent of each."""
    from bot.cli.parse import parse_lines

    with plain_errors():
        parse_lines(catalogue, config, sys.stdin.buffer, sys.stdout)


@cli.command()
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
    with plain_errors():
        if not recover_everything(config, lambda: yes or typer.confirm("Undo these?", err=True), as_json):
            raise typer.Exit(1)


@cli.command()
def tasks(
    config: ConfigFile = DEFAULT_CONFIG, limit: Annotated[int, typer.Option(min=1)] = 20, as_json: AsJson = False
) -> None:
    """List the latest tasks."""
    from bot.cli.traces import list_tasks

    with plain_errors():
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

    with plain_errors():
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

    with plain_errors():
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

    with plain_errors():
        if not diff(config, folder, days, as_json):
            raise typer.Exit(1)

"""The commands that set Muster up and run it, and the one that clears up without it."""

import gc
import sys
from typing import Annotated

import typer

from bot.cli.options import DEFAULT_CONFIG, AsJson, ConfigFile

commands = typer.Typer()


@commands.command()
def init(
    config: ConfigFile = DEFAULT_CONFIG,
    kubeconfig: Annotated[str | None, typer.Option(help="By default, KUBECONFIG or ~/.kube/config.")] = None,
    context: Annotated[str | None, typer.Option(help="Needed if the kubeconfig has several.")] = None,
    cluster: Annotated[str | None, typer.Option(help="Its name on cards. By default, the context's.")] = None,
    env: Annotated[str | None, typer.Option(help="prod, staging, test or dev. It is never guessed.")] = None,
    namespace: Annotated[list[str] | None, typer.Option(help="One to add. May be repeated.")] = None,
    admin: Annotated[str | None, typer.Option(help="The staff id of someone to make an sre-admin.")] = None,
    admin_name: Annotated[str | None, typer.Option(help="Their name.")] = None,
    admin_account: Annotated[str | None, typer.Option(help="Their user id on the platform.")] = None,
    platform: Annotated[
        str | None, typer.Option(help="console (the default), feishu, dingtalk, wecom or slack.")
    ] = None,
    setting: Annotated[
        list[str] | None, typer.Option("--set", help="KEY=VALUE for the platform, but no secret. May be repeated.")
    ] = None,
    model: Annotated[str | None, typer.Option(help="The name of a language model to add.")] = None,
    model_url: Annotated[str | None, typer.Option(help="Its OpenAI-compatible address.")] = None,
    model_key_env: Annotated[str | None, typer.Option(help="The variable that holds its key, or none.")] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Ask nothing.")] = False,
) -> None:
    """Write a configuration, or add to one, and check it. Exit 1 if a check fails."""
    from bot.cli.init import wizard
    from bot.cli.init.asking import Asker, Flags

    flags = Flags(
        *(kubeconfig, context, cluster, env, namespace or ()),
        *(admin, admin_name, admin_account, platform, setting or ()),
        *(model, model_url, model_key_env),
    )
    if not wizard.init(config, flags, Asker(interactive=sys.stdin.isatty() and not yes)):
        raise typer.Exit(1)


@commands.command()
def doctor(
    config: ConfigFile = DEFAULT_CONFIG,
    as_json: AsJson = False,
    send: Annotated[bool, typer.Option("--send", help="Have Muster post a test card, and wait for a tap.")] = False,
    to: Annotated[str | None, typer.Option(help="PLATFORM:ID for that card. By default, admin_channel.")] = None,
    wait: Annotated[int, typer.Option(min=1, max=3600, help="Seconds to wait for the tap.")] = 120,
    probe_image: Annotated[
        bool, typer.Option("--probe-image", help="Run the fault image in a short-lived pod on each cluster.")
    ] = False,
) -> None:
    """Check all that Muster depends on, and say how to fix what fails. Exit 1 if anything does."""
    from bot.cli.doctor import examine

    if to and not send:
        raise typer.BadParameter("--to goes with --send")
    if not examine.doctor(config, as_json=as_json, probe_image=probe_image, send=send, to=to, wait_s=wait):
        raise typer.Exit(1)


@commands.command()
def demo(port: Annotated[int, typer.Option(min=0, max=65535, help="By default, any free port.")] = 0) -> None:
    """Open a chat room on a simulated cluster. Needs no cluster, chat app or key."""
    _prepare_to_serve()
    from bot.runtime import process

    process.demo(port)


@commands.command()
def serve(config: ConfigFile = DEFAULT_CONFIG) -> None:
    """Run the ingress, the workers and the clock."""
    _prepare_to_serve()
    from bot.runtime import process

    process.serve(config)


@commands.command()
def worker(config: ConfigFile = DEFAULT_CONFIG) -> None:
    """Run more workers beside `muster serve`, on the same database and Redis."""
    _prepare_to_serve()
    from bot.runtime import process

    process.work_only(config)


@commands.command()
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
    if not recover_everything(config, lambda: yes or typer.confirm("Undo these?", err=True), as_json):
        raise typer.Exit(1)


def _prepare_to_serve() -> None:
    # Modules are never garbage, and searching them for some would be a third of the time that they take to load.
    gc.disable()
    from bot.runtime.process import prepare_process

    gc.freeze()
    gc.enable()
    prepare_process()

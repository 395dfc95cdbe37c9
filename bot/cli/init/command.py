"""The options of `muster init`."""

import sys
from typing import Annotated

import typer

from bot.cli.options import DEFAULT_CONFIG, ConfigFile, loading

commands = typer.Typer()


@commands.command()
def init(
    file: ConfigFile = DEFAULT_CONFIG,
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
    with loading():
        from bot.cli.init.asking import Asker, Flags
        from bot.cli.init.wizard import configure

    flags = Flags(
        *(kubeconfig, context, cluster, env, namespace or ()),
        *(admin, admin_name, admin_account, platform, setting or ()),
        *(model, model_url, model_key_env),
    )
    configure(file, flags, Asker(interactive=sys.stdin.isatty() and not yes))

"""The commands that use the HTTP API, and those that manage its tokens."""

from typing import Annotated, Any, Literal

import typer
from typer.core import TyperCommand

from bot.cli.options import DEFAULT_CONFIG, AsJson, ConfigFile

commands = typer.Typer()
token = typer.Typer(help="Personal tokens for the HTTP API, `muster run` and `muster chat`.", no_args_is_help=True)
commands.add_typer(token, name="token")

DEFAULT_URL = "http://127.0.0.1:8080"
Url = Annotated[str, typer.Option(envvar="MUSTER_URL", help="Where `muster serve` listens.")]


def _option(what: str, *names: str) -> Any:
    return typer.Option(*names, help=what, show_default=False)


class _WithSlots(TyperCommand):
    """Adds the flags of the declared slots when they are needed, since loading the declarations takes a while."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        own = {name for parameter in self.params for name in parameter.opts}
        if all(arg.partition("=")[0] in own for arg in args if arg.startswith("--")):
            return super().parse_args(ctx, args)
        from bot.cli.client.slots import slot_options

        self.params = [*self.params, *(slots := slot_options())]
        rest = super().parse_args(ctx, args)
        ctx.meta["slots"] = {slot.name: ctx.params.pop(slot.name) for slot in slots}
        return rest


@commands.command(cls=_WithSlots)
def run(
    context: typer.Context,
    sentence: Annotated[str | None, typer.Argument(help="As you would say it in chat. Or give --action.")] = None,
    yes: Annotated[bool, _option("Confirm the first plan, as the token's holder.", "--yes")] = False,
    as_json: Annotated[bool, _option("Print the result as JSON, and the progress on stderr.", "--json")] = False,
    until: Annotated[
        Literal["in-force", "end"] | None,
        _option("By default, a temporary change is followed until it is in force, and all else to its end."),
    ] = None,
    timeout: Annotated[str | None, _option("Give up after this long, such as 10m.")] = None,
    idempotency_key: Annotated[str | None, _option("A run with the same key takes up the same task.")] = None,
    url: Url = DEFAULT_URL,
    action: Annotated[str | None, _option("An operation or a question, in place of a sentence: scale, logs…")] = None,
    service: Annotated[str | None, _option("The workload's exact name.")] = None,
    node: Annotated[str | None, _option("For a fault on a node.")] = None,
    env: Annotated[str | None, _option("prod, staging, test or dev.")] = None,
    cluster: Annotated[str | None, _option("Its name in the configuration.")] = None,
    namespace: Annotated[str | None, _option("One of those that are listed.")] = None,
    duration: Annotated[str | None, _option("Undo it after this long, such as 90s or 1h.", "--for")] = None,
    param: Annotated[list[str] | None, _option("Any field as NAME=VALUE, such as pod=cart-0.")] = None,
    reason: Annotated[str | None, _option("A reason or a ticket, for the card and the record.")] = None,
    break_glass: Annotated[str | None, _option("Why a freeze should be broken.")] = None,
    dry_run: Annotated[bool, _option("Show the plan, and change nothing.", "--dry-run")] = False,
) -> None:
    """Make one request as the holder of MUSTER_TOKEN, and follow it.

    Exits 0 done, 1 failed, 2 wrong usage or token, 3 refused, 4 unclear, 5 unconfirmed, 6 rejected, 7 expired,
    8 unverified, 9 out of reach, 10 timed out, 11 altered by someone, 130 interrupted.
    """
    from bot.cli.client import run
    from bot.cli.client.run import RunOptions, run_once

    fields = {
        "action": action, "service": service, "node": node, "env": env, "cluster": cluster, "namespace": namespace,
        "reason": reason, "glass": break_glass, "dry_run": dry_run or None, **context.meta.get("slots", {}),
    }  # fmt: skip
    request = run.request_of(sentence, fields | {"duration_s": run.seconds(duration, "--for")}, param or [])
    terms = RunOptions(yes, until, run.seconds(timeout, "--timeout"), as_json)
    raise typer.Exit(run_once(url, request, run.key_of(idempotency_key), terms))


@commands.command()
def chat(url: Url = DEFAULT_URL) -> None:
    """Talk to Muster in this terminal, as the holder of MUSTER_TOKEN."""
    from bot.cli.client.chat import converse

    raise typer.Exit(converse(url))


@token.command("create")
def create_token(
    staff_id: Annotated[str, typer.Argument(help="Whom it acts as.")],
    name: Annotated[str, typer.Option(help="What it is for.")] = "",
    expires: Annotated[str, typer.Option(help="After how long, or never.")] = "90d",
    config: ConfigFile = DEFAULT_CONFIG,
    as_json: AsJson = False,
) -> None:
    """Print a new token, once. The first one turns the API on."""
    from bot.cli import tokens

    tokens.create(config, staff_id, name, expires, as_json)


@token.command("list")
def list_tokens(config: ConfigFile = DEFAULT_CONFIG, as_json: AsJson = False) -> None:
    """List the tokens, without their secrets."""
    from bot.cli import tokens

    tokens.show_all(config, as_json)


@token.command("revoke")
def revoke_token(
    token_id: Annotated[str, typer.Argument(help="Such as T1.")], config: ConfigFile = DEFAULT_CONFIG
) -> None:
    """Take a token back, at once."""
    from bot.cli import tokens

    tokens.revoke(config, token_id)

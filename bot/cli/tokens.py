"""`muster token`: creates, lists and revokes tokens, directly in the store."""

import json
import sys
from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.options import DEFAULT_CONFIG, AsJson, ConfigFile
from bot.cli.stored import existing_store, migrated_store
from bot.config.documents import validate
from bot.config.errors import SetupError
from bot.config.file import Config, load_config
from bot.config.staff import load_staff
from bot.ingress.api import tokens
from bot.model.base import Seconds
from bot.model.redaction import one_line
from bot.model.staff import Person
from bot.store.tokens import Token

LONGEST_LIFETIME_S = 3650 * 86400

commands = typer.Typer(
    name="token", help="Personal tokens for the HTTP API, `muster run` and `muster chat`.", no_args_is_help=True
)


@commands.command("create")
def create_token(
    staff_id: Annotated[str, typer.Argument(help="Whom it acts as.")],
    name: Annotated[str, typer.Option(help="What it is for.")] = "",
    expires: Annotated[str, typer.Option(help="After how long, or never.")] = "90d",
    file: ConfigFile = DEFAULT_CONFIG,
    as_json: AsJson = False,
) -> None:
    """Print a new token, once. The first one turns the API on."""
    config, lifetime_s = load_config(file), _lifetime(expires)
    staff = _staff(config, file)
    if (person := staff.get(staff_id)) is None:
        raise SetupError(f"{one_line(staff_id)} is not on the staff list of {file}")
    with migrated_store(config, file) as store, store.write() as tx:
        tokens.revoke_those_of_leavers(tx, staff)
        token, secret = tokens.create(tx, person, one_line(name.encode(errors="replace").decode(), 100), lifetime_s)
    row = _row(token, config, tx.now, on_staff=True)
    print(json.dumps(row | {"token": secret}) if as_json else secret)
    print(f"{token.id} acts as {person.label}, expires: {row['expires']}. It is not shown again.", file=sys.stderr)


@commands.command("list")
def list_tokens(file: ConfigFile = DEFAULT_CONFIG, as_json: AsJson = False) -> None:
    """List the tokens, without their secrets."""
    config = load_config(file)
    staff = _staff(config, file)
    with existing_store(config) as store, store.read() as tx:
        rows = [_row(token, config, tx.now, on_staff=token.staff in staff) for token in tx.tokens.all()]
    lines = [
        "{id:<5} {staff:<10} {state:<9} created {created}  expires {expires:<25}  {name}".format(**r) for r in rows
    ]
    print(json.dumps(rows) if as_json else "\n".join(lines) or "There are no tokens, so the API is off.")


@commands.command("revoke")
def revoke_token(
    token_id: Annotated[str, typer.Argument(help="Such as T1.")], file: ConfigFile = DEFAULT_CONFIG
) -> None:
    """Take a token back, at once."""
    with existing_store(load_config(file)) as store, store.write() as tx:
        if (token := next((each for each in tx.tokens.all() if each.id == token_id.upper()), None)) is None:
            raise SetupError("there is no such token; give an id from `muster token list`, such as T1")
        tokens.revoke(tx, token)
    print(f"{token.id} of {token.staff} is revoked.")


def _lifetime(expires: str) -> int | None:
    if expires == "never":
        return None
    seconds: int = validate(Seconds, expires, "--expires")
    if seconds > LONGEST_LIFETIME_S:
        raise SetupError("--expires: for more than ten years, write never")
    return seconds


def _staff(config: Config, file: Path) -> dict[str, Person]:
    return {person.id: person for person in load_staff(config.staff, file, config.chat).people}


def _row(token: Token, config: Config, now: float, *, on_staff: bool) -> dict[str, str]:
    def when(moment: float) -> str:
        return datetime.fromtimestamp(moment, config.timezone).isoformat(timespec="seconds")

    state = token.state(now)
    return {
        "id": token.id,
        "staff": token.staff,
        "name": token.name,
        "state": "not staff" if state == "valid" and not on_staff else state,
        "created": when(token.created_at),
        "expires": "never" if token.expires_at is None else when(token.expires_at),
    }

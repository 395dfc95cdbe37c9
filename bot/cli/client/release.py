"""`muster release`: a pipeline tells what it has released."""

import codecs
import re
import sys
from typing import Annotated

import typer
from pydantic import AwareDatetime

from bot.cli.client.connection import Connection, Declined, OutOfReach
from bot.cli.client.run import Exit
from bot.cli.options import DEFAULT_URL, AsJson, Url, printable
from bot.config.documents import validate
from bot.model.api import LONGEST_PATH, MOST_FILES, NewRelease
from bot.model.phrase import counted

commands = typer.Typer()


@commands.command()
def release(
    service: Annotated[str, typer.Option(help="The workload's exact name.")],
    title: Annotated[str, typer.Option(help="Such as the commit's subject.")],
    commit: Annotated[str, typer.Option(help="Its hash.")] = "",
    files_from: Annotated[
        typer.FileBinaryRead | None, typer.Option(help="A file that lists the changed files, or - for stdin.")
    ] = None,
    env: Annotated[str | None, typer.Option(help="prod, staging, test or dev.")] = None,
    cluster: Annotated[str | None, typer.Option(help="Its name in the configuration.")] = None,
    namespace: Annotated[str | None, typer.Option(help="One of those that are listed.")] = None,
    kind: Annotated[str | None, typer.Option(help="Such as StatefulSet, if two workloads share the name.")] = None,
    at: Annotated[str | None, typer.Option(help="When, if not now, such as 2027-01-02T15:04:05+08:00.")] = None,
    as_json: AsJson = False,
    url: Url = DEFAULT_URL,
) -> None:
    """Tell Muster a release's title, commit and changed files.

    It acts as the holder of MUSTER_TOKEN. Exits 0 stored, 2 wrong usage or token, 3 refused, 9 out of reach.
    """
    where = {"service": service, "env": env, "cluster": cluster, "namespace": namespace, "kind": kind}
    what = {"title": title, "commit": commit, "files": _files_in(files_from.read()) if files_from else []}
    when = {"at": validate(AwareDatetime, at, "--at").timestamp() if at else None}
    told = validate(NewRelease, where | what | when, "the options")
    try:
        stored = Connection(url, _warn).add_release(told)
    except (Declined, OutOfReach) as error:
        _warn(str(error))
        raise typer.Exit(Exit.REFUSED if isinstance(error, Declined) else Exit.OUT_OF_REACH) from None
    files, place = counted(len(stored.files), "file", "files"), f"{stored.cluster}/{stored.namespace}"
    said = f"Stored “{stored.title}” with {files}, for {stored.service} in {place}."
    print(stored.model_dump_json() if as_json else printable(said))


def _files_in(listing: bytes) -> list[str]:
    """Read one path a line, or as `git diff -z` parts them. Too many are cut, so that they fail no pipeline."""
    is_powershells = listing.startswith(codecs.BOM_UTF16_LE)
    text = listing.decode("utf-16" if is_powershells else "utf-8-sig", errors="replace")
    files = [line.strip()[-LONGEST_PATH:] for line in re.split(r"[\0\r\n]", text) if line.strip()]
    if len(files) > MOST_FILES:
        _warn(f"only the first {MOST_FILES} of {len(files)} files are sent")
    return files[:MOST_FILES]


def _warn(text: str) -> None:
    print("muster:", printable(text), file=sys.stderr)

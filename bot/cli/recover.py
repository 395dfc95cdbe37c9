"""`muster recover --force`: undoes what the cluster itself shows, with no database, queue or chat."""

import json
import sys
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.options import DEFAULT_CONFIG, AsJson, ConfigFile, loading
from bot.config.errors import SetupError
from bot.config.file import Config, load_config
from bot.execution.leftovers import REVISION_KINDS, Leftover, find_leftovers
from bot.model.errors import ClusterError, Conflict
from bot.model.ports import Cluster
from bot.model.redaction import redact

# Longer than a fault container may take to start.
WAIT_S = 100
LOOK_EVERY_S = 1

commands = typer.Typer()


@commands.command()
def recover(
    force: Annotated[bool, typer.Option("--force", help="Required: this passes no guard and is not audited.")] = False,
    file: ConfigFile = DEFAULT_CONFIG,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False,
    as_json: AsJson = False,
) -> None:
    """Find and undo Muster's temporary changes from the cluster alone. Exit 1 if any is left."""
    if not force:
        raise typer.BadParameter("add --force. While Muster runs, say `recover E7` in chat instead.")
    config = load_config(file)
    clusters, refused = _open(config, file)
    found, unread = _survey(config, clusters)
    listing = sys.stderr if as_json else sys.stdout
    for line in (*map(str, found), *refused, *unread):
        print(line, file=listing)
    left = found
    if found and (yes or typer.confirm("Undo these?", err=True)):
        left, unread = _undo(config, clusters, found)
    unread = [*refused, *unread]
    if as_json:
        print(json.dumps({"found": list(map(str, found)), "left": list(map(str, left)), "unknown": unread}))
    elif left or unread:
        print("\n  ".join(["NOT recovered:", *map(str, left), *unread]))
    else:
        print(
            "Nothing of Muster's is in force any more. Check the services themselves."
            if found
            else "Nothing was found."
        )
    if left or unread:
        raise typer.Exit(1)


def _open(config: Config, file: Path) -> tuple[dict[str, Cluster], list[str]]:
    """Open each cluster that can be, and describe the rest. One bad kubeconfig must not stop the others."""
    with loading():
        from bot.runtime.wiring import open_cluster

    clusters, refused = dict[str, Cluster](), []
    for name in config.clusters:
        try:
            clusters[name] = open_cluster(config, file, name)
        except SetupError as error:
            refused.append(f"{name} is unknown: {error}")
    return clusters, refused


def _survey(config: Config, clusters: Mapping[str, Cluster]) -> tuple[list[Leftover], list[str]]:
    found: dict[tuple[str, str], Leftover] = {}
    unread = []
    for place in (place for place in config.places if place.cluster in clusters):
        try:
            found |= {
                leftover.identity: leftover
                for leftover in find_leftovers(clusters[place.cluster], place.namespace, time.time())
            }
        except ClusterError as error:
            unread.append(redact(f"{place.cluster}/{place.namespace} is unknown: {error}"))
    return list(found.values()), unread


def _undo(config: Config, clusters: Mapping[str, Cluster], agreed: list[Leftover]) -> tuple[list[Leftover], list[str]]:
    """Undo only what was shown, and the broken revisions that this frees. A task that began since is left alone."""
    shown, deadline = {(leftover.identity, leftover.what) for leftover in agreed}, time.monotonic() + WAIT_S
    identities = {identity for identity, _ in shown}
    restored = {uid for uid, _ in identities}
    while True:
        found, unread = _survey(config, clusters)
        freed = [leftover for leftover in found if leftover.on.owners & restored and leftover.on.kind in REVISION_KINDS]
        left = [leftover for leftover in found if leftover.identity in identities or leftover in freed]
        if not left or time.monotonic() > deadline:
            return left, unread
        for leftover in left:
            allowed = (leftover.identity, leftover.what) in shown or leftover in freed or not leftover.needs_consent
            if leftover.undo and allowed:
                try:
                    leftover.undo()
                except Conflict:
                    continue  # another undo has just changed the object, and the next survey reads it afresh
                except ClusterError as error:
                    print(redact(f"{leftover.on.name}: {error}"), file=sys.stderr)
        time.sleep(LOOK_EVERY_S)

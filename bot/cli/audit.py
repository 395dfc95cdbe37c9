"""`muster audit`: reads the record, and changes nothing."""

import csv
import json
import sys
from collections.abc import Iterator
from dataclasses import asdict, fields
from datetime import datetime, timedelta
from typing import Annotated, Literal
from zoneinfo import ZoneInfo

import typer

from bot.cli.options import DEFAULT_CONFIG, ConfigFile
from bot.cli.stored import audit_entries
from bot.config.errors import SetupError
from bot.config.file import Config, load_config
from bot.config.spreadsheet import as_text
from bot.model.phrase import counted
from bot.model.trace import AuditKind
from bot.store import audit
from bot.store.audit import BrokenChain, Entry

commands = typer.Typer()


@commands.command("audit")
def read_record(
    file: ConfigFile = DEFAULT_CONFIG,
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
    config, form = load_config(file), "jsonl" if as_json else form
    if verify:
        _verify(config, as_json=form == "jsonl")
        return
    zone, equal = config.timezone, {"staff": staff, "task": task.upper(), "kind": kind or ""}
    entries = audit_entries(config, since=_bound(since, zone, "--since"), until=_bound(until, zone, "--until"), **equal)
    if form == "csv":
        _write_csv(entries)
        return
    for entry in entries:
        if form == "jsonl":
            print(json.dumps(asdict(entry), ensure_ascii=False))
        else:
            at = datetime.fromisoformat(entry.at).astimezone(zone)
            what = f"{entry.kind:<11} {entry.staff:<8} {entry.task:<5} {entry.details}"
            print(f"{entry.number:>5}  {at:%Y-%m-%d %H:%M:%S}  {what}")


def _verify(config: Config, as_json: bool) -> None:
    try:
        last = audit.verify(audit_entries(config))
    except BrokenChain as error:
        print(json.dumps({"intact": False, "problem": str(error)}) if as_json else f"The chain is BROKEN: {error}.")
        raise typer.Exit(1) from None
    count, head = (last.number, last.hash) if last else (0, "")
    report = {"intact": True, "entries": count, "head": head}
    entries = counted(count, "entry", "entries")
    print(json.dumps(report) if as_json else f"The chain is intact: {entries}, head {head or 'none'}.")


def _bound(text: str, zone: ZoneInfo, option: str) -> str:
    if not text:
        return ""
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise SetupError(f"{option}: write {text} as 2027-01-31 or '2027-01-31 22:00'") from None
    whole_day = option == "--until" and ":" not in text
    return audit.timestamp(moment.replace(tzinfo=moment.tzinfo or zone) + timedelta(days=whole_day))


def _write_csv(entries: Iterator[Entry]) -> None:
    # Excel needs the byte-order mark to read Chinese.
    with open(sys.stdout.fileno(), "w", encoding="utf-8-sig", newline="", closefd=False) as out:
        writer = csv.writer(out)
        writer.writerow(field.name for field in fields(Entry))
        writer.writerows([entry.number, *map(as_text, list(asdict(entry).values())[1:])] for entry in entries)

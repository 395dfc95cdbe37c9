"""`muster audit`: reads the record, and changes nothing."""

import csv
import json
import sys
from collections.abc import Iterator
from dataclasses import asdict, fields
from datetime import datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from bot.cli.stored import existing_store
from bot.config.errors import SetupError
from bot.config.file import Config, load_config
from bot.config.spreadsheet import as_text
from bot.model.phrase import counted
from bot.store import audit
from bot.store.audit import BrokenChain, Entry


def export(file: Path, form: str, since: str, until: str, **equal: str) -> None:
    config = load_config(file)
    zone = config.timezone
    entries = _entries(config, since=_bound(since, zone, "--since"), until=_bound(until, zone, "--until"), **equal)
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


def verify(file: Path, as_json: bool) -> bool:
    try:
        last = audit.verify(_entries(load_config(file)))
    except BrokenChain as error:
        print(json.dumps({"intact": False, "problem": str(error)}) if as_json else f"The chain is BROKEN: {error}.")
        return False
    count, head = (last.number, last.hash) if last else (0, "")
    report = {"intact": True, "entries": count, "head": head}
    entries = counted(count, "entry", "entries")
    print(json.dumps(report) if as_json else f"The chain is intact: {entries}, head {head or 'none'}.")
    return True


def _entries(config: Config, **filters: str) -> Iterator[Entry]:
    store, after = existing_store(config), 0
    while True:
        with store.read() as tx:
            page = tx.audit.page(after, **filters)
        if not page:
            return
        yield from page
        after = page[-1].number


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

"""`muster memory`: imports, exports and forgets past incidents, and shows how they change the advice."""

import csv
import getpass
import json
import sys
import textwrap
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from itertools import zip_longest
from pathlib import Path
from zoneinfo import ZoneInfo

from bot.cards.diagnosis import advice_lines
from bot.cards.locale import Locale
from bot.cli.stored import existing_store, scratch_store
from bot.config.errors import SetupError
from bot.config.file import load_config
from bot.config.spreadsheet import as_text
from bot.memory import recall
from bot.memory.history import BATCH, SAMPLE, History, every_incident, import_incidents, read_history
from bot.memory.records import COLUMNS, actions_cell, record_of
from bot.model.base import Json
from bot.model.incident import Incident, number_in
from bot.model.redaction import one_line
from bot.runtime.wiring import open_store
from bot.store.database import Store

VISIBLE = (0, 5, 20)
COLUMN_WIDTH = 36
FIXED_ALERT = Incident(
    started_at=int(datetime(2026, 12, 1, tzinfo=UTC).timestamp()),
    service="payment-gateway",
    alert="HighErrorRate",
    summary="12% of requests end in 5xx",
)


def import_file(file: Path, source: Path | None, as_json: bool) -> bool:
    """Import `source`, or else the sample. Return whether every row was good."""
    config = load_config(file)
    history = read_history(source or SAMPLE, config.timezone)
    with closing(open_store(config, file, time.time)) as store:
        imported = import_incidents(store, history.incidents)
        if imported:
            _record(store, action="import", file=(source or SAMPLE).name, imported=imported)
    known, bad = len(history.incidents) - imported, history.bad_rows
    if as_json:
        rows = [{"line": line, "problem": problem} for line, problem in bad.items()]
        report = {"imported": imported, "already_known": known, "bad_rows": rows, "unread_columns": history.unread}
        print(json.dumps(report, ensure_ascii=False))
    else:
        _name_unread(source, history)
        for line, problem in bad.items():
            print(f"{source}: line {line}: {problem}", file=sys.stderr)
        print(f"Imported: {imported}. Already known: {known}. Bad rows: {len(bad)}.")
    return not bad


def _name_unread(source: Path | None, history: History) -> None:
    if history.unread:
        headings = one_line(", ".join(history.unread), 1000)
        print(f"{source}: not understood, so not read: {headings}; see docs/incidents.md", file=sys.stderr)


def export(file: Path, form: str) -> None:
    # UTF-8 whatever the locale. Excel needs the byte-order mark to read Chinese.
    encoding = "utf-8-sig" if form == "csv" else "utf-8"
    with (
        _existing_store(file) as store,
        open(sys.stdout.fileno(), "w", encoding=encoding, newline="", closefd=False) as out,
    ):
        incidents = (incident for incident in every_incident(store) if not incident.is_of_a_drill)
        if form == "jsonl":
            out.writelines(f"{json.dumps(record_of(incident), ensure_ascii=False)}\n" for incident in incidents)
            return
        writer = csv.writer(out)
        writer.writerow(COLUMNS)
        for incident in incidents:
            record = record_of(incident) | {"actions": actions_cell(incident)}
            writer.writerow(as_text(str(cell)) for cell in record.values())


def forget(file: Path, ids: Sequence[str], service: str, synthetic: bool, as_json: bool) -> None:
    """Forget the incidents that meet every condition that is given."""
    with _existing_store(file) as store:
        chosen = [
            incident
            for incident in (_named(store, ids) if ids else every_incident(store))
            if service.lower() in ("", incident.service) and (incident.synthetic or not synthetic)
        ]
        for start in range(0, len(chosen), BATCH):
            with store.write() as tx:
                recall.forget(tx, [incident.number for incident in chosen[start : start + BATCH]])
        forgotten = [incident.id for incident in chosen]
        if forgotten:
            _record(store, action="forget", incidents=forgotten)
    print(json.dumps({"forgotten": forgotten}) if as_json else f"Forgotten: {len(forgotten)}.")


def _named(store: Store, ids: Sequence[str]) -> list[Incident]:
    with store.read() as tx:
        found = {name.upper(): tx.incidents.get(number_in(name) or 0) for name in ids}
    if missing := [name for name, incident in found.items() if incident is None]:
        raise SetupError(f"there is no incident {', '.join(missing)}, so nothing was forgotten")
    return list(filter(None, found.values()))


@contextmanager
def _existing_store(file: Path) -> Iterator[Store]:
    config = load_config(file)
    with closing(existing_store(config)) as store:
        yield store


def _record(store: Store, **details: object) -> None:
    with store.write() as tx:
        tx.audit.record("incident", f"cli:{getpass.getuser()}", "", **details)


def experiment(source: Path | None, as_json: bool) -> None:
    history = read_history(source or SAMPLE, ZoneInfo("UTC"))
    if history.bad_rows:
        raise SetupError("\n".join(f"{source}: line {line}: {why}" for line, why in history.bad_rows.items()))
    _name_unread(source, history)
    past = [incident for incident in history.incidents if incident.started_at < FIXED_ALERT.started_at]
    past.sort(key=lambda incident: incident.started_at)
    runs = [_ask(past[:count]) for count in VISIBLE]
    alert = {key: record_of(FIXED_ALERT)[key] for key in ("started_at", "service", "alert", "summary")}
    if as_json:
        print(json.dumps({"alert": alert, "runs": runs}, ensure_ascii=False))
        return
    print("{alert} on {service} at {started_at}: {summary}\n".format(**alert))
    columns = [
        [f"{run['visible']} incidents visible", "-" * COLUMN_WIDTH]
        + [row for line in run["advice"] for row in (*textwrap.wrap(line, COLUMN_WIDTH, break_on_hyphens=False), "")]
        for run in runs
    ]
    for row in zip_longest(*columns, fillvalue=""):
        print("   ".join(cell.ljust(COLUMN_WIDTH) for cell in row).rstrip())


def _ask(visible: Sequence[Incident]) -> Json:
    """Get advice on the fixed alert from a scratch store that holds only these incidents."""
    with scratch_store() as store:
        count = import_incidents(store, visible)
        with store.read() as tx:
            advice = recall.recall(tx, FIXED_ALERT.service, recall.trouble_in(FIXED_ALERT))
    locale = Locale("en", ZoneInfo("UTC"), FIXED_ALERT.started_at)
    return {
        "visible": count,
        "advice": [locale(line) for line, _ in advice_lines(advice) if line],
    } | advice.model_dump()

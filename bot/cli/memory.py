"""`muster memory`: imports, exports and forgets past incidents, and shows how they change the advice."""

import csv
import getpass
import json
import sys
import textwrap
from collections.abc import Sequence
from datetime import UTC, datetime
from itertools import zip_longest
from pathlib import Path
from typing import Annotated, Literal
from zoneinfo import ZoneInfo

import typer

from bot.cards.diagnosis import advice_lines
from bot.cards.locale import Locale
from bot.cli.options import DEFAULT_CONFIG, AsJson, ConfigFile
from bot.cli.stored import existing_store, migrated_store, scratch_store
from bot.config.errors import SetupError
from bot.config.file import load_config
from bot.config.spreadsheet import as_text
from bot.memory import recall
from bot.memory.history import BATCH, SAMPLE, History, every_incident, import_incidents, read_history
from bot.memory.records import COLUMNS, actions_cell, record_of
from bot.model.base import Json
from bot.model.incident import Incident, number_in
from bot.model.redaction import one_line
from bot.store.database import Store

VISIBLE = (0, 5, 20)
COLUMN_WIDTH = 36
FIXED_ALERT = Incident(
    started_at=int(datetime(2026, 12, 1, tzinfo=UTC).timestamp()),
    service="payment-gateway",
    alert="HighErrorRate",
    summary="12% of requests end in 5xx",
)

commands = typer.Typer(name="memory", help="Import, export and forget past incidents.", no_args_is_help=True)


@commands.command("import")
def import_history(
    file: Annotated[Path | None, typer.Argument(help="Past incidents, as JSON lines, CSV or .xlsx.")] = None,
    sample: Annotated[bool, typer.Option("--sample", help="The shipped, synthetic history.")] = False,
    config: ConfigFile = DEFAULT_CONFIG,
    as_json: AsJson = False,
) -> None:
    """Add past incidents, none of them twice. Exit 1 if a row is bad; the good ones are imported."""
    if sample == (file is not None):
        raise typer.BadParameter("give either a file or --sample.")
    settings = load_config(config)
    history = read_history(file or SAMPLE, settings.timezone)
    with migrated_store(settings, config) as store:
        imported = import_incidents(store, history.incidents)
        if imported:
            _record(store, action="import", file=(file or SAMPLE).name, imported=imported)
    known, bad = len(history.incidents) - imported, history.bad_rows
    if as_json:
        rows = [{"line": line, "problem": problem} for line, problem in bad.items()]
        report = {"imported": imported, "already_known": known, "bad_rows": rows, "unread_columns": history.unread}
        print(json.dumps(report, ensure_ascii=False))
    else:
        _name_unread(file, history)
        for line, problem in bad.items():
            print(f"{file}: line {line}: {problem}", file=sys.stderr)
        print(f"Imported: {imported}. Already known: {known}. Bad rows: {len(bad)}.")
    if bad:
        raise typer.Exit(1)


def _name_unread(source: Path | None, history: History) -> None:
    if history.unread:
        headings = one_line(", ".join(history.unread), 1000)
        print(f"{source}: not understood, so not read: {headings}; see docs/incidents.md", file=sys.stderr)


@commands.command("export")
def export_history(
    file: ConfigFile = DEFAULT_CONFIG,
    form: Annotated[Literal["jsonl", "csv"], typer.Option("--format")] = "jsonl",
    as_json: Annotated[bool, typer.Option("--json", help="The same as --format jsonl.")] = False,
) -> None:
    """Print every incident, in the form that import reads."""
    form = "jsonl" if as_json else form
    # UTF-8 whatever the locale. Excel needs the byte-order mark to read Chinese.
    encoding = "utf-8-sig" if form == "csv" else "utf-8"
    with (
        existing_store(load_config(file)) as store,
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


@commands.command("forget")
def forget_history(
    ids: Annotated[list[str] | None, typer.Argument(help="Such as INC-14.")] = None,
    service: Annotated[str, typer.Option(help="Only those of this service.")] = "",
    synthetic: Annotated[bool, typer.Option("--synthetic", help="Only those marked synthetic.")] = False,
    file: ConfigFile = DEFAULT_CONFIG,
    as_json: AsJson = False,
) -> None:
    """Erase incidents, and take them out of every count."""
    if not (ids or service or synthetic):
        raise typer.BadParameter("name incidents, or give --service or --synthetic.")
    with existing_store(load_config(file)) as store:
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


def _record(store: Store, **details: object) -> None:
    with store.write() as tx:
        tx.audit.record("incident", f"cli:{getpass.getuser()}", "", **details)


@commands.command("experiment")
def memory_experiment(
    history: Annotated[Path | None, typer.Option(help="By default, the shipped, synthetic history.")] = None,
    as_json: AsJson = False,
) -> None:
    """Ask about one alert with the earliest 0, 5 and 20 incidents visible. Needs no configuration."""
    read = read_history(history or SAMPLE, ZoneInfo("UTC"))
    if read.bad_rows:
        raise SetupError("\n".join(f"{history}: line {line}: {why}" for line, why in read.bad_rows.items()))
    _name_unread(history, read)
    past = [incident for incident in read.incidents if incident.started_at < FIXED_ALERT.started_at]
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

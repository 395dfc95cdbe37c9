"""Imports past incidents from JSON lines, CSV or .xlsx. A bad row is skipped, and nothing is imported twice."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from importlib.resources import files
from importlib.resources.abc import Traversable
from zoneinfo import ZoneInfo

from pydantic_core import from_json

from bot.config.errors import SetupError
from bot.config.spreadsheet import ParsedTable, csv_table, from_text, is_workbook, read_saved_text, read_table
from bot.memory.recall import remember
from bot.memory.records import HEADINGS, incident_of
from bot.model.base import Json
from bot.model.incident import Incident
from bot.store.database import Store, Transaction

SAMPLE = files(__package__) / "sample.jsonl"
# Every other writer waits for a batch, and a chat platform is waiting for some of them.
BATCH = 200
# New incidents count on from the largest, and have to stay short enough to type.
LARGEST_KEPT = 10**7

Rows = list[tuple[int, Json | str]]
"""Each line's record, or why it has none."""


@dataclass
class History:
    incidents: list[Incident] = field(default_factory=list)
    bad_rows: dict[int, str] = field(default_factory=dict)
    """The cause, by line."""
    unread: list[str] = field(default_factory=list)
    """The headings or keys that were not understood."""


def read_history(file: Traversable, zone: ZoneInfo) -> History:
    rows, unread = _rows(file)
    history, seen = History(unread=unread), dict[object, Incident]()
    for line, record in rows:
        try:
            if isinstance(record, str):
                raise ValueError(record)
            incident = incident_of(record, zone)
        except ValueError as error:
            history.bad_rows[line] = str(error)
            continue
        # A sheet may have a row for each thing that was tried.
        first = seen.setdefault((incident.likeness, incident.number, incident.ref), incident)
        if more := [attempt for attempt in incident.attempts if attempt not in first.attempts]:
            first.attempts, first.cause = first.attempts + more, first.cause or incident.cause
        else:
            history.incidents.append(incident)
    return history


def _rows(file: Traversable) -> tuple[Rows, list[str]]:
    """The rows, and the headings or keys that were not understood."""
    if is_workbook(file):
        return _table_rows(read_table(file, HEADINGS), file)
    text = read_saved_text(file)
    if not (file.name.lower().endswith((".jsonl", ".ndjson", ".json")) or text.lstrip().startswith("{")):
        return _table_rows(csv_table(text, file, HEADINGS), file)
    rows = list(_json_rows(text))
    shapes = dict.fromkeys(tuple(record) for _, record in rows if isinstance(record, dict))
    unread = (name for names in shapes for name, key in zip(names, HEADINGS.keys_of(names), strict=True) if not key)
    return rows, list(dict.fromkeys(unread))


def _json_rows(text: str) -> Iterator[tuple[int, Json | str]]:
    for number, line in enumerate(text.split("\n"), start=1):
        if not line.strip():
            continue
        try:
            record = from_json(line)
        except ValueError as error:
            yield number, f"this is not JSON ({str(error).replace('line 1 ', '')})"
        else:
            yield number, record if isinstance(record, dict) else "write one JSON object on each line"


def _table_rows(table: ParsedTable | None, file: Traversable) -> tuple[Rows, list[str]]:
    if table is None:
        raise SetupError(f"{file}: no row has the headings started_at and actions; see docs/incidents.md")
    return [
        (line, problem or {key: from_text(cell.strip()) for key, cell in cells.items()})
        for line, cells, problem in table.records
    ], table.unread


def import_incidents(store: Store, incidents: Sequence[Incident]) -> int:
    """Save the new incidents, and return how many. Each keeps its id if that is free, so those with one go first."""
    imported, unnumbered = 0, [incident for incident in incidents if not incident.number]
    for batch in _batches([incident for incident in incidents if incident.number]):
        with store.write() as tx:
            holders, keeping = tx.incidents.holders([incident.number for incident in batch]), []
            for incident in _new_among(tx, batch):
                if (
                    holders.get(incident.number, incident.likeness) == incident.likeness
                    and incident.number < LARGEST_KEPT
                ):
                    holders[incident.number] = None
                    keeping.append(incident)
                else:
                    unnumbered.append(incident.model_copy(update={"number": 0, "ref": incident.ref or incident.id}))
            remember(tx, *keeping)
        imported += len(keeping)
    for batch in _batches(unnumbered):
        with store.write() as tx:
            new = [incident.model_copy() for incident in _new_among(tx, batch)]
            remember(tx, *new)
        imported += len(new)
    return imported


def _batches(incidents: Sequence[Incident]) -> Iterator[Sequence[Incident]]:
    return (incidents[start : start + BATCH] for start in range(0, len(incidents), BATCH))


def _new_among(tx: Transaction, batch: Sequence[Incident]) -> Iterator[Incident]:
    """Yield the incidents that are not stored yet. Two that are alike are one, unless they came with different ids."""
    known = defaultdict[str, list[Incident]](list)
    for stored in tx.incidents.alike({incident.likeness for incident in batch}):
        known[stored.likeness].append(stored)
    # The summary of an open incident changes as its alert repeats.
    numbered = {
        (stored.number, stored.started_at, stored.alert)
        for stored in tx.incidents.numbered([new.number for new in batch])
    }
    for incident in batch:
        twins, ids = known[incident.likeness], _ids(incident)
        if (incident.number, incident.started_at, incident.alert) not in numbered and not any(
            not ids or ids & _ids(twin) for twin in twins
        ):
            twins.append(incident)
            yield incident


def _ids(incident: Incident) -> set[str]:
    return {incident.ref, incident.id if incident.number else ""} - {""}


def every_incident(store: Store) -> Iterable[Incident]:
    """Yield all incidents, a page at a time, so that a slow reader holds no transaction."""
    after = 0
    while True:
        with store.read() as tx:
            page = tx.incidents.page(after)
        if not page:
            return
        yield from page
        after = page[-1].number

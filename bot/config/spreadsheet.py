"""Reads tables as people save them, in CSV or .xlsx, and escapes cells for export."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from importlib.resources.abc import Traversable
from typing import NamedTuple

from charset_normalizer import from_bytes

from bot.config.errors import SetupError

LARGEST_MB = 100
MOST_CELLS = 2_000_000
# In order of preference. GB18030 includes GBK. Each further encoding makes a short file likelier to be misread.
ENCODINGS = ["utf_8", "utf_16", "gb18030"]
# Excel keeps 15 digits of a number.
_INEXACT_FROM = 10**15
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


class Row(NamedTuple):
    line: int
    cells: list[str]
    problem: str = ""


class Record(NamedTuple):
    line: int
    cells: dict[str, str]
    problem: str = ""


class ParsedTable(NamedTuple):
    records: list[Record]
    unread: list[str]
    """The headings that were not understood."""


@dataclass(frozen=True)
class Headings:
    """The spellings of each column's heading, in the form that `heading` gives."""

    usual: Mapping[str, Collection[str]]
    others: Mapping[str, Collection[str]]
    """Each of these counts only if no other column could have the same key."""
    required: Collection[Collection[str]]
    """The row of headings has one key of each of these groups."""

    def keys_of(self, headings: Iterable[str]) -> list[str | None]:
        plain = list(map(heading, headings))
        usual, others = ([keys.get(each) for each in plain] for keys in self._by_spelling)
        return [
            key or (other if other not in usual and others.count(other) == 1 else None)
            for key, other in zip(usual, others, strict=True)
        ]

    @cached_property
    def _by_spelling(self) -> list[dict[str, str]]:
        return [{each: key for key in table for each in table[key]} for table in (self.usual, self.others)]


def heading(text: str) -> str:
    """A heading without its case, its spacing, and any note that it has to be filled in."""
    plain = unicodedata.normalize("NFKC", text).casefold()
    return re.sub(r"\((?:必填|选填|required|optional)\)|[\W_]", "", plain)


def is_workbook(file: Traversable) -> bool:
    return file.name.lower().endswith((".xlsx", ".xlsm"))


def read_table(file: Traversable, headings: Headings) -> ParsedTable | None:
    """The records below the row of headings, if there is one."""
    if not is_workbook(file):
        return csv_table(read_saved_text(file), file, headings)
    sheets = read_sheets(file)
    tables = {name: table for name, rows in sheets.items() if (table := _table(iter(rows), file, headings))}
    # One might list those who have left.
    if len(filled := [name for name, table in tables.items() if table.records]) > 1:
        raise SetupError(f"{file}: the sheets {', '.join(filled)} each have such a table; keep one, or hide the others")
    return tables[filled[0]] if filled else next(iter(tables.values()), None)


def csv_table(text: str, source: object, headings: Headings) -> ParsedTable | None:
    # Excel writes semicolons where the comma is the decimal mark. The right one is the one that finds the headings.
    return next(filter(None, (_table(_csv_rows(text, each), source, headings) for each in ",;\t")), None)


def read_saved_text(file: Traversable) -> str:
    readings = from_bytes(_bytes_of(file), cp_isolation=ENCODINGS, threshold=0.3)
    if (text := min(readings, key=lambda reading: ENCODINGS.index(reading.encoding), default=None)) is None:
        raise SetupError(f'{file}: this is not text in UTF-8, UTF-16 or GBK; in Excel, save it as .xlsx or "CSV UTF-8"')
    return io.StringIO(str(text), newline=None).read()


def read_sheets(file: Traversable) -> dict[str, list[Row]]:
    """The rows that hold anything, of each sheet that is not hidden."""
    import openpyxl  # it takes longer to import than most commands take to run

    data, sheets, room = io.BytesIO(_bytes_of(file)), dict[str, list[Row]](), MOST_CELLS
    try:
        _require_small(file, sum(part.file_size for part in zipfile.ZipFile(data).infolist()))
        # Its warnings are about styles and drop-down lists, which are not read.
        with (
            warnings.catch_warnings(action="ignore"),
            closing(openpyxl.load_workbook(data, read_only=True, data_only=True, keep_links=False)) as book,
        ):
            for sheet in (sheet for sheet in book.worksheets if sheet.sheet_state == "visible"):
                sheet.reset_dimensions()  # exporters often state a wrong size
                for line, cells in enumerate(sheet.iter_rows(), start=1):
                    if (room := room - (len(cells) or 1)) < 0:
                        raise SetupError(f"{file}: it has over {MOST_CELLS:,} cells; keep only the table")
                    if any(texts := [_shown(cell.value, cell.number_format) for cell in cells]):
                        sheets.setdefault(sheet.title, []).append(Row(line, texts))
    except SetupError:
        raise
    except Exception as error:  # a damaged workbook fails wherever its parser stumbles
        cause = "this is not an .xlsx workbook, or it is damaged or has a password; save it again"
        raise SetupError(f"{file}: {cause}") from error
    return sheets


def _bytes_of(file: Traversable) -> bytes:
    try:
        with file.open("rb") as stream:
            data = stream.read(LARGEST_MB * 10**6 + 1)
    except OSError as error:
        raise SetupError(f"{file}: {error.strerror}") from None
    _require_small(file, len(data))
    return data


def _require_small(file: Traversable, size: int) -> None:
    if size > LARGEST_MB * 10**6:
        raise SetupError(f"{file}: it holds over {LARGEST_MB} MB, which is more than is read")


def _shown(value: object, number_format: str | None) -> str:
    """A cell's value as text, with the leading zeros that its format shows."""
    match value:
        case None:
            return ""
        case datetime():
            return value.isoformat(" ", "seconds").removesuffix(" 00:00:00")
        case bool():
            return str(value)
        case int() | float() if abs(value) >= _INEXACT_FROM:
            return f"{value:.5E}"
        case int() | float() if value == int(value):
            return str(int(value)).zfill(len(number_format or "") if set(number_format or "") == {"0"} else 0)
    return str(value)


def _csv_rows(text: str, delimiter: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    while True:
        line = reader.line_num + 1
        try:
            yield Row(line, next(reader))
        except StopIteration:
            return
        except csv.Error as error:
            yield Row(line, [], f"a quote is not closed, so nothing up to line {reader.line_num} is read ({error})")


def _table(rows: Iterator[Row], source: object, headings: Headings) -> ParsedTable | None:
    for line, cells, _ in rows:
        columns = headings.keys_of(cells)
        if any(set(group).isdisjoint(columns) for group in headings.required):
            continue
        if twice := next((key for key in columns if key and columns.count(key) > 1), None):
            both = ", ".join(cell.strip() for key, cell in zip(columns, cells, strict=True) if key == twice)
            raise SetupError(f"{source}: line {line}: more than one column could be the {twice} ({both})")
        unread = [cell.strip() for key, cell in zip(columns, cells, strict=True) if cell.strip() and not key]
        return ParsedTable([_record(row, columns) for row in rows if row.problem or "".join(row.cells).strip()], unread)
    return None


def _record(row: Row, columns: Sequence[str | None]) -> Record:
    if "".join(row.cells[len(columns) :]).strip():
        cause = (
            "there are more cells than headings; add a heading, or put quotes round a cell with a comma or semicolon"
        )
        return Record(row.line, {}, cause)
    return Record(row.line, {key: cell for key, cell in zip(columns, row.cells, strict=False) if key}, row.problem)


def as_text(cell: str) -> str:
    """Escape a cell that a spreadsheet would run as a formula (`=…`), or strip of its zeros (`00123`)."""
    return f"'{cell}" if _needs_apostrophe(cell) else cell


def from_text(cell: str) -> str:
    """The inverse of `as_text`."""
    return cell.removeprefix("'") if _needs_apostrophe(cell) else cell


def _needs_apostrophe(cell: str) -> bool:
    bare = cell.lstrip("'")
    return bare.startswith(_FORMULA_STARTS) or bare.isdigit()

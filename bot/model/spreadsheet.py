"""CSV as spreadsheets write it, and as they should be given it."""

import csv
import io
import re
import unicodedata
from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING

from bot.model.errors import SetupError

if TYPE_CHECKING:
    from _csv import Reader

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def heading(text: str) -> str:
    """The form in which a heading is looked up, whatever its case and spacing."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text)).casefold()


def find_table(
    text: str, source: object, keys: Mapping[str, str], required: Collection[str]
) -> "tuple[Reader, list[str | None]] | None":
    """A reader of the rows below the headings, and the key of each column. `keys` is by heading."""
    # Excel writes semicolons where the comma is the decimal mark. The right one is the one that finds the headings.
    for delimiter in ",;\t":
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            for cells in reader:
                columns = [keys.get(heading(cell)) for cell in cells]
                if not set(required) <= set(columns):
                    continue
                if twice := next((key for key in columns if key and columns.count(key) > 1), None):
                    raise SetupError(f"{source}: line {reader.line_num}: more than one column could be the {twice}")
                return reader, columns
        except csv.Error:
            continue
    return None


def as_text(cell: str) -> str:
    """A spreadsheet would run `=…` as a formula, and drop the zeros of `00123`."""
    return f"'{cell}" if _needs_mark(cell) else cell


def from_text(cell: str) -> str:
    """The inverse of `as_text`."""
    return cell.removeprefix("'") if _needs_mark(cell) else cell


def _needs_mark(cell: str) -> bool:
    bare = cell.lstrip("'")
    return bare.startswith(_FORMULA_STARTS) or bare.isdigit()

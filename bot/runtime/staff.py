"""The staff list: from the configuration, or from a CSV file as HR exports it."""

import csv
import re
import unicodedata
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from bot.model.base import Json
from bot.model.complaints import unknown_key
from bot.model.documents import read_text, validate
from bot.model.errors import SetupError
from bot.model.spreadsheet import find_table
from bot.model.staff import Person

if TYPE_CHECKING:
    from _csv import Reader

HEADINGS = {
    "id": ("id", "staffid", "employeeid", "employeenumber", "工号", "员工编号"),
    "name": ("name", "fullname", "姓名"),
    "email": ("email", "mail", "workemail", "邮箱", "企业邮箱"),
    "roles": ("roles", "role", "角色"),
    "teams": ("teams", "team", "团队"),
}
LISTS = ("roles", "teams")
# An account may be listed before its platform is configured.
PLATFORMS = {
    "slack": (),
    "feishu": ("飞书", "lark"),
    "dingtalk": ("钉钉",),
    "wecom": ("企业微信", "企微"),
    "console": (),
}


class _Row(NamedTuple):
    source: str
    """With the line, in a CSV file."""
    under: tuple[str, ...]
    cells: Json

    def at(self, key: str) -> str:
        return f"{self.source}: {'.'.join((*self.under, key))}"

    @property
    def place(self) -> str:
        return ".".join(self.under) or self.source.rpartition(": ")[2]


def load_staff(staff: object, config_file: Path, configured_platforms: Collection[str]) -> list[Person]:
    platforms = {*PLATFORMS, *configured_platforms} - HEADINGS.keys()
    if isinstance(staff, Path):
        rows = [_Row(where, (), cells) for where, cells in _csv_rows(staff, platforms)]
    else:
        entries = validate(list[Json], staff, config_file, ("staff",))
        rows = [_Row(str(config_file), ("staff", str(index)), entry) for index, entry in enumerate(entries)]
    if not rows:
        where = staff if isinstance(staff, Path) else f"{config_file}: staff"
        raise SetupError(f"{where}: the staff list has nobody on it")
    people = [_person(row, platforms) for row in rows]
    _require_distinct(rows, people)
    return people


def _person(row: _Row, platforms: Collection[str]) -> Person:
    known = [*HEADINGS, *sorted(platforms)]
    if unknown := [key for key in row.cells if key not in known]:
        raise SetupError("\n".join(f"{row.at(key)}: {unknown_key(key, known)}" for key in unknown))
    given = {key: value for key, value in row.cells.items() if value not in (None, "")}
    fields = {key: value for key, value in given.items() if key not in platforms}
    fields |= {key: _names(fields.get(key, [])) for key in LISTS}
    accounts = {key: value for key, value in given.items() if key in platforms}
    accounts = validate(dict[str, str], accounts, row.source, row.under)
    return validate(Person, fields | {"accounts": accounts}, row.source, row.under)


def _names(value: object) -> object:
    entries = [value] if isinstance(value, str) else value
    if not isinstance(entries, list) or not all(isinstance(entry, str) for entry in entries):
        return entries
    return [name.strip() for name in re.split(r"[,;|，；、\n]", ",".join(entries)) if name.strip()]


def _require_distinct(rows: list[_Row], people: list[Person]) -> None:
    """One account for two people, or two entries for one, would let someone be their own second person."""
    first_seen: dict[tuple[str, str], _Row] = {}
    for row, person in zip(rows, people, strict=True):
        # Excel drops leading zeros, so 123 and 00123 may well be one person.
        for kind, value in {"id": person.id, "email": person.email, **person.accounts}.items():
            folded = (value.lstrip("0") if kind == "id" else value).casefold()
            if value and (earlier := first_seen.setdefault((kind, folded), row)) is not row:
                raise SetupError(f"{row.at(kind)}: {value} is used already, at {earlier.place}")


def _csv_rows(file: Path, platforms: Collection[str]) -> Iterator[tuple[str, Json]]:
    text = read_text(file)
    keys = {spelling: key for key, spellings in HEADINGS.items() for spelling in spellings}
    for platform in platforms:
        names = (platform, *PLATFORMS.get(platform, ()))
        keys |= {f"{name}{suffix}": platform for name in names for suffix in ("", "id", "userid")}
    if (table := find_table(text, file, keys, ("id", "roles"))) is None:
        raise SetupError(
            f"{file}: no row has the headings id and roles; the others are name, teams and each platform's name"
        )
    return _records(file, *table)


def _records(file: Path, reader: "Reader", columns: list[str | None]) -> Iterator[tuple[str, Json]]:
    try:
        for cells in reader:
            where, values = f"{file}: line {reader.line_num}", [_cell(cell) for cell in cells]
            if any(values[len(columns) :]):
                raise SetupError(f"{where}: there are more cells than headings; put quotes round a cell with a comma")
            record = {key: value for key, value in zip(columns, values, strict=False) if key}
            _require_intact(where, record)
            if any(char.isalnum() for value in record.values() for char in value):
                yield (
                    where,
                    record | {"roles": re.sub(r"(?<=\w)[ _](?=admin|lead)", "-", record.get("roles", "").lower())},
                )
    except csv.Error as error:
        raise SetupError(f"{file}: line {reader.line_num}: a quote is not closed ({error})") from None


def _require_intact(where: str, record: dict[str, str]) -> None:
    for key, value in record.items():
        if re.fullmatch(r"\d([.,]\d+)?E\+\d+|\d+\.0+", value, re.IGNORECASE):
            raise SetupError(f"{where}: Excel has made a number of the {key} ({value}); format the column as text")
        if not (value.replace("\n", "") if key in LISTS else value).isprintable():
            raise SetupError(f"{where}: {key}: this holds a line break, a tab or a control character")


def _cell(text: str) -> str:
    """Without the marks that keep Excel from making a number of 00123."""
    plain = "".join(char for char in unicodedata.normalize("NFKC", text) if unicodedata.category(char) != "Cf").strip()
    return re.sub(r"""^(?:="(.*)"|'(\d.*))$""", lambda match: match[1] or match[2] or "", plain)

"""The staff list: from the configuration, or from a spreadsheet as HR exports it."""

import re
import unicodedata
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from bot.config.documents import validate
from bot.config.errors import SetupError, unknown_key
from bot.config.spreadsheet import Headings, ParsedTable, Record, read_table
from bot.model.base import Json
from bot.model.staff import Person

HEADINGS = {
    "id": ("id", "staffid", "employeeid", "employeenumber", "工号", "员工编号"),
    "name": ("name", "fullname", "姓名"),
    "email": ("email", "mail", "workemail", "邮箱", "企业邮箱"),
    "roles": ("roles", "role", "角色"),
    "teams": ("teams", "team", "团队"),
}
OTHER_HEADINGS = {
    "id": ("employeeno", "staffno", "staffnumber", "jobnumber", "员工工号", "员工号", "员工id", "人员编号"),
    "name": ("displayname", "employeename", "staffname", "员工姓名", "名字"),
    "email": ("emailaddress", "workemailaddress", "电子邮箱", "电子邮件", "邮件", "邮箱地址", "工作邮箱", "公司邮箱"),
    "roles": ("rolename", "musterrole", "musterroles", "用户角色", "角色名称", "权限角色", "所属角色"),
    "teams": ("teamname", "squad", "所属团队", "所在团队", "团队名称", "团队名", "所属小组", "小组"),
}
# What follows a platform's name in the heading of its accounts.
ACCOUNT_ENDINGS = ("", "id", "userid")
OTHER_ACCOUNT_ENDINGS = (
    "memberid",
    "openid",
    "staffid",
    "account",
    "accountid",
    "user",
    "账号",
    "帐号",
    "账户",
    "账号id",
    "用户id",
    "成员id",
)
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
    """With the line, in a spreadsheet."""
    under: tuple[str, ...]
    cells: Json

    def at(self, key: str) -> str:
        return f"{self.source}: {'.'.join((*self.under, key))}"

    @property
    def place(self) -> str:
        return ".".join(self.under) or self.source.rpartition(": ")[2]


class StaffList(NamedTuple):
    people: list[Person]
    unread: list[str]
    """The headings of a spreadsheet that were not understood."""


def load_staff(staff: object, config_file: Path, configured_platforms: Collection[str]) -> StaffList:
    platforms, unread = {*PLATFORMS, *configured_platforms} - HEADINGS.keys(), list[str]()
    if isinstance(staff, Path):
        records, unread = _table(staff, platforms)
        rows = [row for record in records if (row := _row(staff, record))]
    else:
        entries = validate(list[Json], staff, config_file, ("staff",))
        rows = [_Row(str(config_file), ("staff", str(index)), entry) for index, entry in enumerate(entries)]
    if not rows:
        where = staff if isinstance(staff, Path) else f"{config_file}: staff"
        raise SetupError(f"{where}: the staff list has nobody on it")
    people = [_person(row, platforms) for row in rows]
    _require_distinct(rows, people)
    return StaffList(people, unread)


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
    """Refuse a repeated id, email or account, which would let someone be their own second person."""
    first_seen: dict[tuple[str, str], _Row] = {}
    for row, person in zip(rows, people, strict=True):
        # Excel drops leading zeros, so 123 and 00123 may well be one person.
        for kind, value in {"id": person.id, "email": person.email, **person.accounts}.items():
            folded = (value.lstrip("0") if kind == "id" else value).casefold()
            if value and (earlier := first_seen.setdefault((kind, folded), row)) is not row:
                raise SetupError(f"{row.at(kind)}: {value} is used already, at {earlier.place}")


def _table(file: Path, platforms: Collection[str]) -> ParsedTable:
    def accounts(endings: Collection[str]) -> dict[str, tuple[str, ...]]:
        return {
            platform: tuple(name + ending for name in (platform, *PLATFORMS.get(platform, ())) for ending in endings)
            for platform in platforms
        }

    usual, others = HEADINGS | accounts(ACCOUNT_ENDINGS), OTHER_HEADINGS | accounts(OTHER_ACCOUNT_ENDINGS)
    if (table := read_table(file, Headings(usual, others, required=[["id"], ["roles"]]))) is None:
        raise SetupError(
            f"{file}: no row has the headings id and roles; the others are name, email, teams and each platform's name"
        )
    return table


def _row(file: Path, record: Record) -> _Row | None:
    """Clean a record up. Return None if it holds only punctuation, like a rule under the headings."""
    where, cells = f"{file}: line {record.line}", {key: _cell(cell) for key, cell in record.cells.items()}
    if record.problem:
        raise SetupError(f"{where}: {record.problem}")
    _require_intact(where, cells)
    if not any(char.isalnum() for value in cells.values() for char in value):
        return None
    roles = re.sub(r"(?<=\w)[ _](?=admin|lead)", "-", cells.get("roles", "").lower())
    return _Row(where, (), cells | {"roles": roles})


def _require_intact(where: str, record: dict[str, str]) -> None:
    for key, value in record.items():
        if re.fullmatch(r"\d([.,]\d+)?E\+\d+|\d+\.0+", value, re.IGNORECASE):
            raise SetupError(f"{where}: Excel has made a number of the {key} ({value}); format the column as text")
        if not (value.replace("\n", "") if key in LISTS else value).isprintable():
            raise SetupError(f"{where}: {key}: this holds a line break, a tab or a control character")


def _cell(text: str) -> str:
    """The cell without the quotes that keep Excel from making a number of 00123."""
    plain = "".join(char for char in unicodedata.normalize("NFKC", text) if unicodedata.category(char) != "Cf").strip()
    return re.sub(r"""^(?:="(.*)"|'(\d.*))$""", lambda match: match[1] or match[2] or "", plain)

"""The base of each repository, and the versioned JSON in which tasks, cards and the other bodies are stored."""

import logging
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import from_json
from sqlalchemy import ClauseElement, Connection

from bot.store import prepared
from bot.store.locks import SHARED, Locks
from bot.store.prepared import Row

log = logging.getLogger(__name__)
FORMAT = 1
"""A body that names no format has this one.

A reader ignores keys that it does not know, so a new key with a default keeps the format. Raise it for a change that
an older reader must not act on, and migrate the stored bodies.
"""

Table = Literal["task", "schedule", "incident", "message", "card", "trace"]
Model = TypeVar("Model", bound=BaseModel)


class RowId(NamedTuple):
    table: Table
    number: int | str


def encode(model: BaseModel) -> str:
    return f'{{"format":{FORMAT},{model.model_dump_json()[1:]}'


class Bodies:
    """Decodes stored bodies. One that cannot be read counts as absent, and is listed in `unreadable` with the cause."""

    def __init__(self) -> None:
        self.unreadable: dict[RowId, str] = {}
        self.reported: set[RowId] = set()

    def unreported(self) -> dict[RowId, str]:
        return {row: cause for row, cause in self.unreadable.copy().items() if row not in self.reported}

    def decode(self, shape: type[Model], table: Table, number: int | str, body: str) -> Model | None:
        row = RowId(table, number)
        try:
            model = _parse(shape, body)
        except ValueError as error:
            if row not in self.unreadable:
                log.error("the stored %s %s cannot be read: %s", table, number, _cause(error))
            self.unreadable[row] = _cause(error)
            return None
        self.unreadable.pop(row, None)
        return model

    def decode_all(self, shape: type[Model], table: Table, rows: Iterable[tuple[int, str]]) -> list[Model]:
        return [model for number, body in rows if (model := self.decode(shape, table, number, body))]


def _parse(shape: type[Model], body: str) -> Model:
    fields = from_json(body)
    if isinstance(fields, dict) and fields.get("format", FORMAT) != FORMAT:
        raise ValueError("it was written by a newer Muster")
    return shape.model_validate(fields, extra="ignore")


def _cause(error: ValueError) -> str:
    """Pydantic's own text would quote the values."""
    if not isinstance(error, ValidationError):
        return str(error)
    first = error.errors()[0]
    return f"{'.'.join(map(str, first['loc'])) or 'body'}: {first['type']}"


class Repository:
    """The queries of one table, or of a few that belong together, within one transaction."""

    takes_own_locks = False
    """Otherwise its first query takes the `SHARED` lock, so that what it reads stays true until the commit."""

    def __init__(self, connection: Connection, now: float, bodies: Bodies, locks: Locks, changed: set[str]) -> None:
        self._unlocked = connection
        self._now = now
        self._bodies = bodies
        self._locks = locks
        self._changed = changed
        """The topics to tell of, once the transaction has committed."""

    @property
    def _connection(self) -> Connection:
        if not self.takes_own_locks:
            self._locks.take(SHARED)
        return self._unlocked

    def _run(self, statement: ClauseElement, /, **values: object) -> list[Row]:
        """Run a statement that is built only once. One that is built for each call goes to `_connection`."""
        return prepared.run(self._connection, statement, values)

    def _first(self, statement: ClauseElement, /, **values: object) -> Row | None:
        return next(iter(self._run(statement, **values)), None)

    def _scalar(self, statement: ClauseElement, /, **values: object) -> Any:
        row = self._first(statement, **values)
        return row[0] if row else None

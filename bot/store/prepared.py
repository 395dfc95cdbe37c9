"""Runs the statements that every request needs on the driver's own cursor.

SQLAlchemy still writes their SQL, once for each database. Its way of running one costs several times the query.
"""

from collections import namedtuple
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple, cast

from sqlalchemy import ClauseElement, Connection, Dialect, exc
from sqlalchemy.sql.compiler import SQLCompiler

Row = Any
"""A named tuple of the driver's own values, so SQLite's booleans are 0 and 1."""


class _Compiled(NamedTuple):
    sql: str
    constants: Mapping[str, object]
    order: list[str] | None
    """Of the values, for a driver that takes them by position."""


def run(connection: Connection, statement: ClauseElement, values: Mapping[str, object]) -> list[Row]:
    """Run a statement that is built only once, and has no `IN` with a list."""
    dialect = connection.dialect
    sql, constants, order = _compiled(statement, dialect, tuple(values))
    named, driver = {**constants, **values}, connection.connection
    parameters = named if order is None else [named[name] for name in order]
    try:
        cursor = driver.cursor()
        connection.dispatch.before_cursor_execute(connection, cursor, sql, parameters, None, False)
        cursor.execute(sql, parameters)
        if (columns := cursor.description) is None:
            return []
        return list(map(_row_maker(*[column[0] for column in columns]), cursor.fetchall()))
    except dialect.loaded_dbapi.Error as error:
        if dialect.is_disconnect(error, driver, None):
            connection.invalidate(error)
        raise exc.DBAPIError.instance(sql, None, error, dialect.loaded_dbapi.Error) from error


@lru_cache(maxsize=512)
def _compiled(statement: ClauseElement, dialect: Dialect, names: tuple[str, ...]) -> _Compiled:
    """`names` are those of the values that it is given, and so also of the columns that it sets."""
    compiled = cast(SQLCompiler, statement.compile(dialect=dialect, column_keys=list(names)))
    return _Compiled(str(compiled), compiled.construct_params(dict.fromkeys(names)), compiled.positiontup)


@lru_cache(maxsize=512)
def _row_maker(*columns: str) -> Callable[[Iterable[object]], Row]:
    return namedtuple("Row", columns, rename=True)._make  # type: ignore[attr-defined, no-any-return]

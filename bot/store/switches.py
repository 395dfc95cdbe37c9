"""Settings that people flip while Muster runs, and that every process has to agree on."""

from sqlalchemy import Connection, bindparam, delete, insert, select

from bot.store.tables import switches

_ALL = select(switches)
_VALUE = select(switches.c.value).where(switches.c.name == bindparam("name"))


class Switches:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def get(self, name: str) -> str | None:
        value: str | None = self._connection.scalar(_VALUE, {"name": name})
        return value

    def all(self) -> dict[str, str]:
        return {row.name: row.value for row in self._connection.execute(_ALL)}

    def set(self, name: str, value: str | None) -> None:
        self._connection.execute(delete(switches).where(switches.c.name == name))
        if value is not None:
            self._connection.execute(insert(switches).values(name=name, value=value))

"""Settings that people flip while Muster runs, and that every process has to agree on."""

from sqlalchemy import Connection, delete, insert, select

from bot.store.tables import switches


class Switches:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def get(self, name: str) -> str | None:
        value: str | None = self._connection.scalar(select(switches.c.value).where(switches.c.name == name))
        return value

    def all(self) -> dict[str, str]:
        return {row.name: row.value for row in self._connection.execute(select(switches))}

    def set(self, name: str, value: str | None) -> None:
        self._connection.execute(delete(switches).where(switches.c.name == name))
        if value is not None:
            self._connection.execute(insert(switches).values(name=name, value=value))

from typing import Any

from sqlalchemy import Connection, Row, bindparam, insert, select

from bot.model.phrase import Bilingual
from bot.model.trace import Event
from bot.store.bodies import Bodies
from bot.store.tables import traces

_ADD = insert(traces)
_LAST = select(traces).where(traces.c.task == bindparam("task")).order_by(traces.c.id.desc()).limit(1)


class Traces:
    def __init__(self, connection: Connection, bodies: Bodies) -> None:
        self._connection = connection
        self._bodies = bodies

    def add(self, task_number: int, event: Event) -> None:
        row = {"task": task_number, "id": event.id, "at": event.at, "kind": event.kind}
        self._connection.execute(_ADD, row | {"body": event.model_dump_json()})

    def last(self, task_number: int) -> Event | None:
        row = self._connection.execute(_LAST, {"task": task_number}).first()
        return self._event(row) if row else None

    def of(self, task_number: int) -> list[Event]:
        query = select(traces).where(traces.c.task == task_number).order_by(traces.c.id)
        return [self._event(row) for row in self._connection.execute(query)]

    def _event(self, row: Row[*tuple[Any, ...]]) -> Event:
        """An event that cannot be read keeps its place and its id, with no words."""
        if event := self._bodies.decode(Event, "trace", f"{row.id} of E{row.task}", row.body):
            return event
        lost = {"parent": None, "cause": None, "kind": "read", "state": "", "said": Bilingual(en="…", zh="…")}
        return Event.model_validate({"task": f"E{row.task}", "id": row.id, "at": row.at, **lost})

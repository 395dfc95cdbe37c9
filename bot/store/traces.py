from sqlalchemy import Connection, bindparam, insert, select

from bot.model.trace import Event
from bot.store.tables import traces

_ADD = insert(traces)
_LAST = select(traces.c.body).where(traces.c.task == bindparam("task")).order_by(traces.c.id.desc()).limit(1)


class Traces:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def add(self, task_number: int, event: Event) -> None:
        row = {"task": task_number, "id": event.id, "at": event.at, "kind": event.kind}
        self._connection.execute(_ADD, row | {"body": event.model_dump_json()})

    def last(self, task_number: int) -> Event | None:
        body = self._connection.scalar(_LAST, {"task": task_number})
        return Event.model_validate_json(body) if body else None

    def of(self, task_number: int) -> list[Event]:
        query = select(traces.c.body).where(traces.c.task == task_number).order_by(traces.c.id)
        return [Event.model_validate_json(body) for body in self._connection.scalars(query)]

from sqlalchemy import Connection, insert, select

from bot.model.trace import Event
from bot.store.tables import traces


class Traces:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def add(self, task_number: int, event: Event) -> None:
        row = {"task": task_number, "id": event.id, "at": event.at, "kind": event.kind}
        self._connection.execute(insert(traces), row | {"body": event.model_dump_json()})

    def last(self, task_number: int) -> Event | None:
        query = select(traces.c.body).where(traces.c.task == task_number).order_by(traces.c.id.desc()).limit(1)
        body = self._connection.scalar(query)
        return Event.model_validate_json(body) if body else None

    def of(self, task_number: int) -> list[Event]:
        query = select(traces.c.body).where(traces.c.task == task_number).order_by(traces.c.id)
        return [Event.model_validate_json(body) for body in self._connection.scalars(query)]

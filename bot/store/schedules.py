from sqlalchemy import Connection, insert, select, update

from bot.model.schedule import Schedule
from bot.store.agenda import LeaseLost
from bot.store.tables import schedules


class Schedules:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def save(self, schedule: Schedule) -> None:
        """Raise `LeaseLost` if the version that was read has been replaced. That is why two replicas fire once."""
        if not schedule.number:
            blank = insert(schedules).values(version=schedule.version, deleted=False, body="")
            schedule.number = self._connection.execute(blank.returning(schedules.c.number)).scalar_one()
        as_read = update(schedules).where(
            schedules.c.number == schedule.number, schedules.c.version == schedule.version
        )
        schedule.version += 1
        values = {"version": schedule.version, "deleted": schedule.state == "deleted"}
        if not self._connection.execute(as_read.values(body=schedule.model_dump_json(), **values)).rowcount:
            raise LeaseLost

    def get(self, number: int) -> Schedule | None:
        body = self._connection.scalar(
            select(schedules.c.body).where(schedules.c.number == number, ~schedules.c.deleted)
        )
        return Schedule.model_validate_json(body) if body else None

    def all(self) -> list[Schedule]:
        query = select(schedules.c.body).where(~schedules.c.deleted).order_by(schedules.c.number)
        return [Schedule.model_validate_json(body) for body in self._connection.scalars(query)]

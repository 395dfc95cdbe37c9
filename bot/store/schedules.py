from sqlalchemy import Connection, insert, select, update

from bot.model.schedule import Schedule
from bot.store.bodies import Bodies, encode
from bot.store.jobs import LeaseLost
from bot.store.tables import schedules


class Schedules:
    def __init__(self, connection: Connection, bodies: Bodies) -> None:
        self._connection = connection
        self._bodies = bodies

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
        if not self._connection.execute(as_read.values(body=encode(schedule), **values)).rowcount:
            raise LeaseLost

    def get(self, number: int) -> Schedule | None:
        body = self._connection.scalar(
            select(schedules.c.body).where(schedules.c.number == number, ~schedules.c.deleted)
        )
        return self._bodies.decode(Schedule, "schedule", number, body) if body is not None else None

    def all(self) -> list[Schedule]:
        query = select(schedules.c.number, schedules.c.body).where(~schedules.c.deleted).order_by(schedules.c.number)
        return self._bodies.decode_all(Schedule, "schedule", self._connection.execute(query))

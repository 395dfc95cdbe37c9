"""Stores schedules, and the heartbeats of recurring jobs."""

from dataclasses import dataclass

from sqlalchemy import insert, select, update

from bot.model.schedule import Schedule
from bot.store.jobs import LeaseLost
from bot.store.repository import Repository, encode
from bot.store.tables import heartbeats, schedules


class Schedules(Repository):
    def save(self, schedule: Schedule) -> None:
        """Store it, or raise `LeaseLost` if it has changed since it was read. So two replicas start a run once."""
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


@dataclass(frozen=True)
class Heartbeat:
    job: str
    expected_since: float
    ran_at: float = 0
    succeeded_at: float = 0
    reported: str = ""


class Heartbeats(Repository):
    def get(self, job: str) -> Heartbeat:
        row = self._connection.execute(select(heartbeats).where(heartbeats.c.job == job)).first()
        return Heartbeat(*row) if row else Heartbeat(job, self._now)

    def expect(self, job: str) -> None:
        """Start watching a job. Nothing that was due before now counts against it."""
        self._set(job, expected_since=self._now)

    def ran(self, job: str) -> None:
        self._set(job, ran_at=self._now)

    def succeeded(self, job: str) -> None:
        self._set(job, succeeded_at=self._now)

    def reported(self, job: str, grade: str) -> None:
        self._set(job, reported=grade)

    def _set(self, job: str, **values: object) -> None:
        if not self._connection.execute(update(heartbeats).where(heartbeats.c.job == job).values(values)).rowcount:
            self._connection.execute(insert(heartbeats).values(vars(Heartbeat(job, self._now)) | values))

"""When each recurring job last ran and last succeeded, and what people were last told of it."""

from dataclasses import dataclass

from sqlalchemy import Connection, insert, select, update

from bot.store.tables import heartbeats


@dataclass(frozen=True)
class Heartbeat:
    job: str
    expected_since: float
    ran_at: float = 0
    succeeded_at: float = 0
    reported: str = ""


class Heartbeats:
    def __init__(self, connection: Connection, now: float) -> None:
        self._connection = connection
        self._now = now

    def get(self, job: str) -> Heartbeat:
        row = self._connection.execute(select(heartbeats).where(heartbeats.c.job == job)).first()
        return Heartbeat(*row) if row else Heartbeat(job, self._now)

    def expect(self, job: str) -> None:
        """Nothing that was due before now counts against it."""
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

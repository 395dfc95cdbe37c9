"""Incidents, each stored whole. One is read and saved within one write transaction, so it needs no version."""

from collections.abc import Collection, Sequence

from sqlalchemy import ColumnElement, delete, func, insert, select, update

from bot.model.incident import Incident
from bot.store.bodies import encode
from bot.store.repository import Repository
from bot.store.tables import incidents

PAGE = 500


class Incidents(Repository):
    def save(self, batch: Sequence[Incident]) -> None:
        """Give a number to each that has none."""
        numbers = [incident.number for incident in batch]
        last = max([self.last_number(), *numbers])
        for number, incident in enumerate((each for each in batch if not each.number), start=last + 1):
            incident.number = number
        self._connection.execute(delete(incidents).where(incidents.c.number.in_(numbers)))
        if batch:
            self._connection.execute(insert(incidents), [_row(incident) for incident in batch])

    def erase(self, numbers: Collection[int]) -> None:
        """Blank these incidents. Their rows stay, so that an id in a chat or the audit record is never reused."""
        blank = {"state": "forgotten", "alert_group": None, "body": None}
        self._connection.execute(update(incidents).where(incidents.c.number.in_(numbers)).values(blank))

    def last_number(self) -> int:
        return int(self._connection.scalar(select(func.max(incidents.c.number))) or 0)

    def holders(self, numbers: Collection[int]) -> dict[int, str | None]:
        """The numbers that are taken. One that was forgotten comes with the likeness of the incident that had it."""
        rows = self._connection.execute(select(incidents).where(incidents.c.number.in_(numbers)))
        return {row.number: None if row.body else row.likeness for row in rows}

    def get(self, number: int) -> Incident | None:
        return next(iter(self.numbered([number])), None)

    def numbered(self, numbers: Collection[int]) -> list[Incident]:
        return self._where(incidents.c.number.in_(numbers))

    def alike(self, likenesses: Collection[str]) -> list[Incident]:
        return self._where(incidents.c.likeness.in_(likenesses))

    def open(self) -> list[Incident]:
        return self._where(incidents.c.state == "open")

    def latest_of(self, group: str) -> Incident | None:
        number = self._connection.scalar(select(func.max(incidents.c.number)).where(incidents.c.alert_group == group))
        return self.get(number) if number else None

    def page(self, after: int) -> list[Incident]:
        return self._where(incidents.c.number > after, limit=PAGE)

    def _where(self, condition: ColumnElement[bool], limit: int | None = None) -> list[Incident]:
        """Oldest first."""
        query = select(incidents.c.number, incidents.c.body).where(condition, incidents.c.body.is_not(None))
        rows = self._connection.execute(query.order_by(incidents.c.number).limit(limit))
        return self._bodies.decode_all(Incident, "incident", rows)


def _row(incident: Incident) -> dict[str, object]:
    return {
        "number": incident.number,
        "likeness": incident.likeness,
        "state": incident.state,
        "alert_group": incident.alerting.group if incident.alerting else None,
        "body": encode(incident),
    }

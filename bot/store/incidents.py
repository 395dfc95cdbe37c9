"""Stores incidents and what was tried in them. One is read and saved in one write transaction, so it has no version."""

import json
from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from sqlalchemy import ColumnElement, bindparam, delete, func, insert, select, text, update

from bot.model.incident import Incident
from bot.store.repository import Repository, encode
from bot.store.tables import incidents, outcomes, tallies

PAGE = 500
_AN_OPEN_ONE = select(incidents.c.number).where(incidents.c.state == "open").limit(1)
_BODIES = select(incidents.c.number, incidents.c.body).where(incidents.c.body.is_not(None)).order_by(incidents.c.number)
_OPEN = _BODIES.where(incidents.c.state == "open")
_COUNTED_IN_TALLY = [outcomes.c[key] == tallies.c[key] for key in ("topic", "action", "result")]
_IS_OWN = select(outcomes.c.incident).where(outcomes.c.incident == bindparam("without"), *_COUNTED_IN_TALLY).exists()
_TALLIES = select(tallies, _IS_OWN).where(tallies.c.topic == bindparam("topic"))
# SQLite and PostgreSQL spell this alike, but SQLAlchemy has a construct for each.
_ADD_TO_TALLY = text(
    "INSERT INTO tallies (topic, action, result, incidents, synthetic)"
    " VALUES (:topic, :action, :result, :incidents, :synthetic)"
    " ON CONFLICT (topic, action, result) DO UPDATE"
    " SET incidents = tallies.incidents + excluded.incidents, synthetic = tallies.synthetic + excluded.synthetic"
)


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
        # Every change asks, and should not queue for the lock when there is none.
        none = self._locks.beside_others and self._unlocked.scalar(_AN_OPEN_ONE) is None
        return [] if none else self._bodies.decode_all(Incident, "incident", self._run(_OPEN))

    def latest_of(self, group: str) -> Incident | None:
        number = self._connection.scalar(select(func.max(incidents.c.number)).where(incidents.c.alert_group == group))
        return self.get(number) if number else None

    def latest_on(self, service: str, limit: int) -> list[Incident]:
        """A service's latest incidents, whether or not anything was tried in them."""
        names_it = incidents.c.body.contains(f'"service":{json.dumps(service)}', autoescape=True)
        numbers = select(incidents.c.number).where(names_it).order_by(incidents.c.number.desc()).limit(limit)
        return [incident for incident in self._where(incidents.c.number.in_(numbers)) if incident.service == service]

    def page(self, after: int) -> list[Incident]:
        return self._where(incidents.c.number > after, limit=PAGE)

    def _where(self, condition: ColumnElement[bool], limit: int | None = None) -> list[Incident]:
        """Oldest first."""
        rows = self._connection.execute(_BODIES.where(condition).limit(limit))
        return self._bodies.decode_all(Incident, "incident", rows)


def _row(incident: Incident) -> dict[str, object]:
    return {
        "number": incident.number,
        "likeness": incident.likeness,
        "state": incident.state,
        "alert_group": incident.alerting.group if incident.alerting else None,
        "body": encode(incident),
    }


class RemedyOutcome(NamedTuple):
    topic: str
    action: str
    result: str
    incident: int
    synthetic: int


class Tally(NamedTuple):
    topic: str
    action: str
    result: str
    incidents: int
    synthetic: int


class Outcomes(Repository):
    """What was tried in each incident, by topic, with running totals so that counting never reads the history."""

    def replace(self, incidents: Collection[int], new: Sequence[RemedyOutcome]) -> None:
        """Make `new` all that is known of these incidents."""
        removal = delete(outcomes).where(outcomes.c.incident.in_(incidents)).returning(outcomes)
        old = [RemedyOutcome(*row) for row in self._connection.execute(removal)]
        if new:
            self._connection.execute(insert(outcomes), [outcome._asdict() for outcome in new])
        counts, synthetic = Counter[tuple[str, str, str]](), Counter[tuple[str, str, str]]()
        for sign, batch in ((-1, old), (1, new)):
            for outcome in batch:
                counts[outcome[:3]] += sign
                synthetic[outcome[:3]] += sign * outcome.synthetic
        if counts:
            self._connection.execute(
                _ADD_TO_TALLY, [Tally(*key, counts[key], synthetic[key])._asdict() for key in counts]
            )
        if old:
            emptied = (tallies.c.topic.in_({outcome.topic for outcome in old}), tallies.c.incidents == 0)
            self._connection.execute(delete(tallies).where(*emptied))

    def tallies(self, topics: Collection[str], without: int) -> list[Tally]:
        """The totals of these topics, less the incident `without`. One statement reads both, so that they agree."""
        rows = [row for topic in sorted(set(topics)) for row in self._run(_TALLIES, topic=topic, without=without)]
        return [Tally(row[0], row[1], row[2], row[3] - row[5], row[4]) for row in rows if row[3] > row[5]]

    def latest(self, tally: Tally, without: int, limit: int) -> list[int]:
        """The numbers of the latest incidents that the tally counts."""
        query = select(outcomes.c.incident).filter_by(topic=tally.topic, action=tally.action, result=tally.result)
        query = query.where(outcomes.c.incident != without).order_by(outcomes.c.incident.desc())
        return list(self._connection.scalars(query.limit(limit)))

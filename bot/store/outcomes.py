"""Stores what was tried in each incident, by topic, with running totals so that counting never reads the history."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from sqlalchemy import delete, insert, select, text

from bot.store.repository import Repository
from bot.store.tables import outcomes, tallies

# SQLite and PostgreSQL spell this alike, but SQLAlchemy has a construct for each.
_ADD = text(
    "INSERT INTO tallies (topic, action, result, incidents, synthetic)"
    " VALUES (:topic, :action, :result, :incidents, :synthetic)"
    " ON CONFLICT (topic, action, result) DO UPDATE"
    " SET incidents = tallies.incidents + excluded.incidents, synthetic = tallies.synthetic + excluded.synthetic"
)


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
            self._connection.execute(_ADD, [Tally(*key, counts[key], synthetic[key])._asdict() for key in counts])
        if old:
            emptied = (tallies.c.topic.in_({outcome.topic for outcome in old}), tallies.c.incidents == 0)
            self._connection.execute(delete(tallies).where(*emptied))

    def tallies(self, topics: Collection[str], without: int) -> list[Tally]:
        """The totals of these topics, less the incident `without`. One statement reads both, so that they agree."""
        keys = (tallies.c.topic, tallies.c.action, tallies.c.result)
        own = select(outcomes.c.incident).where(outcomes.c.incident == without)
        is_own = own.where(*(outcomes.c[key.name] == key for key in keys)).exists()
        rows = self._connection.execute(select(tallies, is_own).where(tallies.c.topic.in_(topics))).all()
        return [Tally(row[0], row[1], row[2], row[3] - row[5], row[4]) for row in rows if row[3] > row[5]]

    def latest(self, tally: Tally, without: int, limit: int) -> list[int]:
        """The numbers of the latest incidents that the tally counts."""
        query = select(outcomes.c.incident).filter_by(topic=tally.topic, action=tally.action, result=tally.result)
        query = query.where(outcomes.c.incident != without).order_by(outcomes.c.incident.desc())
        return list(self._connection.scalars(query.limit(limit)))

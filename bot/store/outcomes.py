"""What was tried in each incident, on shelves, with running totals. Counting never reads the history."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, select, text

from bot.store.tables import outcomes, tallies

# SQLite and PostgreSQL spell this alike, but SQLAlchemy has a construct for each.
_ADD = text(
    "INSERT INTO tallies (shelf, action, result, incidents, synthetic)"
    " VALUES (:shelf, :action, :result, :incidents, :synthetic)"
    " ON CONFLICT (shelf, action, result) DO UPDATE"
    " SET incidents = tallies.incidents + excluded.incidents, synthetic = tallies.synthetic + excluded.synthetic"
)


class RemedyOutcome(NamedTuple):
    shelf: str
    action: str
    result: str
    incident: int
    synthetic: int


class Tally(NamedTuple):
    shelf: str
    action: str
    result: str
    incidents: int
    synthetic: int


class Outcomes:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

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
            emptied = (tallies.c.shelf.in_({outcome.shelf for outcome in old}), tallies.c.incidents == 0)
            self._connection.execute(delete(tallies).where(*emptied))

    def tallies(self, shelves: Collection[str], without: int) -> list[Tally]:
        """As if the incident `without` had not been. One statement, so that the two cannot disagree."""
        keys = (tallies.c.shelf, tallies.c.action, tallies.c.result)
        own = select(outcomes.c.incident).where(outcomes.c.incident == without)
        is_own = own.where(*(outcomes.c[key.name] == key for key in keys)).exists()
        rows = self._connection.execute(select(tallies, is_own).where(tallies.c.shelf.in_(shelves))).all()
        return [Tally(row[0], row[1], row[2], row[3] - row[5], row[4]) for row in rows if row[3] > row[5]]

    def latest(self, tally: Tally, without: int, limit: int) -> list[int]:
        """The last incidents among those that it counts."""
        query = select(outcomes.c.incident).filter_by(shelf=tally.shelf, action=tally.action, result=tally.result)
        query = query.where(outcomes.c.incident != without).order_by(outcomes.c.incident.desc())
        return list(self._connection.scalars(query.limit(limit)))

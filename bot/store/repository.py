from sqlalchemy import Connection

from bot.store.bodies import Bodies


class Repository:
    """The queries of one table, or of a few that belong together, within one transaction."""

    def __init__(self, connection: Connection, now: float, bodies: Bodies) -> None:
        self._connection = connection
        self._now = now
        self._bodies = bodies

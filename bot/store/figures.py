from sqlalchemy import Connection


class Figures:
    def __init__(self, connection: Connection, now: float) -> None:
        self._connection = connection
        self._now = now

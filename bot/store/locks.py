"""The named locks that keep apart the write transactions which PostgreSQL runs side by side.

Each lasts until its transaction ends. The repositories take them, before they read what a write may depend on. No two
transactions wait for each other as long as both go in this order:

    account or message, sender, task (and then the one that it takes over from), workload, SHARED, audit

The lock of a card, a memo or another job is taken under its owner's, or by a transaction that then needs no other.
"""

from sqlalchemy import Connection, text

SHARED = "shared"
"""The one lock of all tables that have no finer ones."""

# Every writer holds this number: exclusively if it runs alone, and else shared.
_GATE = 0x4D555354
_ALONE = text(f"SELECT pg_advisory_xact_lock({_GATE})")
_NAMED = "pg_advisory_xact_lock(hashtextextended(:name, 0))"
_ENTER = text(f"SELECT pg_advisory_xact_lock_shared({_GATE}), {_NAMED}")
_TAKE = text(f"SELECT {_NAMED}")


class Locks:
    """Takes nothing in a transaction that only reads, or that runs alone."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._held: set[str] = set()

    @property
    def beside_others(self) -> bool:
        return bool(self._held)

    def begin(self, *about: object) -> None:
        """Begin to write: beside the writers that are about something else, or alone if it is about nothing."""
        if about:
            self._connection.execute(_ENTER, {"name": repr(about)})
            self._held.add(repr(about))
        else:
            self._connection.execute(_ALONE)

    def take_all(self) -> None:
        """Wait for the other writers, and go on alone."""
        if self._held:
            self._connection.execute(_ALONE)
            self._held.clear()

    def take(self, *name: object) -> None:
        if self._held and repr(name) not in self._held:
            self._connection.execute(_TAKE, {"name": repr(name)})
            self._held.add(repr(name))

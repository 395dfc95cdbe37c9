"""Stores the journal of changes and the releases, each within its bounds."""

import json
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import groupby
from typing import Any

from sqlalchemy import ColumnElement, Row, Table, bindparam, delete, func, insert, select, tuple_

from bot.model.base import Json, Place
from bot.model.change import Change, Release
from bot.store.repository import Repository
from bot.store.tables import journal, releases

# So a field that changes all the time pushes out only its own past, and an object only its own.
MOST_OF_A_FIELD = 10
MOST_OF_AN_OBJECT = 200
MOST_CHANGES = 50_000
CHANGES_KEPT_S = 30 * 86400
MOST_RELEASES_EACH = 200
RELEASES_KEPT_S = 366 * 86400
MOST_READ = 2000

Objects = Collection[tuple[str, str]]
"""Each as its kind and its name."""

_OBJECT = ("cluster", "namespace", "kind", "name")
_KNOWN = select(*journal.c["id", "field", "after", "since_version", "version"]).order_by(journal.c.id)
_KNOWN = _KNOWN.where(*(journal.c[name] == bindparam(name) for name in _OBJECT))
_ADD = insert(journal).inline()
_REMOVE = delete(journal).where(journal.c.id == bindparam("its_id"))


class Journal(Repository):
    takes_own_locks = True

    def add(self, changes: Sequence[Change]) -> None:
        """Add changes in the order in which they happened, but for those that another process has added."""
        self._locks.take("journal")
        for _, of_one_object in groupby(sorted(changes, key=_object_of), _object_of):
            self._add_to_object(list(of_one_object))
        last_too_many = select(journal.c.id).order_by(journal.c.id.desc()).offset(MOST_CHANGES).limit(1)
        self._connection.execute(delete(journal).where(journal.c.id <= last_too_many.scalar_subquery()))

    def _add_to_object(self, changes: Sequence[Change]) -> None:
        rows = self._run(_KNOWN, **dict(zip(_OBJECT, _object_of(changes[0]), strict=True)))
        known, new = [row._asdict() for row in rows], list[Json]()
        for row in map(_row, changes):
            if not any(_covers(earlier, row) for earlier in (*known, *new[-MOST_OF_AN_OBJECT:])):
                new.append(row)
        kept = _kept([row["field"] for row in (*known, *new)])
        for index, row in enumerate(known):
            if index not in kept:
                self._run(_REMOVE, its_id=row["id"])
        for index, row in enumerate(new, len(known)):
            if index in kept:
                self._run(_ADD, **row)

    def about(self, place: Place, objects: Objects | None, since: float) -> list[Change]:
        """The changes to these objects, or with None to any, newest first."""
        query = select(journal).where(*_about(journal, place, objects), journal.c.at >= since)
        rows = self._connection.execute(query.order_by(journal.c.at.desc(), journal.c.id.desc()).limit(MOST_READ))
        return [_change(place, row) for row in rows]


class Releases(Repository):
    def add(self, release: Release) -> None:
        row = release.model_dump(exclude={"place"}) | _where(release.place) | {"files": json.dumps(release.files)}
        self._connection.execute(insert(releases).values(row | {"added_at": self._now}))
        its_own = select(releases.c.id).where(*_about(releases, release.place, [(release.kind, release.name)]))
        surplus = its_own.order_by(releases.c.at.desc(), releases.c.id.desc()).offset(MOST_RELEASES_EACH)
        self._connection.execute(delete(releases).where(releases.c.id.in_(surplus)))

    def about(self, place: Place, workloads: Objects | None, since: float) -> list[Release]:
        """The releases of these workloads, or with None of any, newest first."""
        query = select(releases).where(*_about(releases, place, workloads), releases.c.at >= since)
        rows = self._connection.execute(query.order_by(releases.c.at.desc(), releases.c.id.desc()).limit(MOST_READ))
        return [Release(**_fields_of(Release, row) | {"place": place, "files": json.loads(row.files)}) for row in rows]

    def added_in_last_minute(self, staff: str) -> int:
        lately = releases.c.added_at.between(self._now - 60, self._now)
        return int(self._connection.scalar(select(func.count()).where(releases.c.staff == staff, lately)) or 0)


def _object_of(change: Change) -> tuple[str, ...]:
    return change.place.cluster, change.place.namespace, change.kind, change.name


def _covers(old: Json, new: Json) -> bool:
    """Whether two rows tell of one change. A process that had to list again knows only roughly when it happened."""
    overlap = old["version"] > new["since_version"] and old["since_version"] < new["version"]
    is_no_news = old["version"] >= new["version"] or old["after"] == new["after"]
    return bool(old["field"] == new["field"] and overlap and is_no_news)


def _kept(fields: Sequence[str]) -> set[int]:
    """Which of an object's changes stay, given their fields with the oldest first."""
    counts, kept = Counter[str](), set[int]()
    for index in reversed(range(len(fields))):
        counts[fields[index]] += 1
        if counts[fields[index]] <= MOST_OF_A_FIELD and len(kept) < MOST_OF_AN_OBJECT:
            kept.add(index)
    return kept


def _about(table: Table, place: Place, objects: Objects | None) -> list[ColumnElement[bool]]:
    there = [table.c.cluster == place.cluster, table.c.namespace == place.namespace]
    if objects is None:
        return there
    # SQLite uses the index for the names, and not for the pairs.
    names = table.c.name.in_({name for _, name in objects})
    return [*there, names, tuple_(table.c.kind, table.c.name).in_(list(objects))]


def _where(place: Place) -> Json:
    return {"cluster": place.cluster, "namespace": place.namespace}


def _row(change: Change) -> Json:
    since, version = change.versions
    packed = {"since_version": since, "version": version, "exact": json.dumps(change.exact)}
    return change.model_dump(exclude={"place", "versions"}) | _where(change.place) | packed


def _change(place: Place, row: Row[Any]) -> Change:
    unpacked = {"place": place, "versions": (row.since_version, row.version), "exact": json.loads(row.exact)}
    return Change(**_fields_of(Change, row) | unpacked)


def _fields_of(shape: type[Change | Release], row: Row[Any]) -> Json:
    return {name: value for name, value in row._asdict().items() if name in shape.model_fields}

"""Turns what the watches see into entries of the journal. The watches only queue them, and never wait for the store."""

import logging
from collections import deque
from collections.abc import Iterator
from itertools import islice

from bot.fleet.surroundings import config_maps_of
from bot.model.base import Json, Place
from bot.model.change import Change, Difference, Edit
from bot.model.differences import Field, object_differences
from bot.model.errors import StoreUnavailable
from bot.model.kinds import WORKLOAD_KINDS
from bot.model.kube import epoch
from bot.model.redaction import one_line
from bot.store.database import StatementRefused
from bot.tasks.context import TaskContext

log = logging.getLogger(__name__)

MOST_WAITING = 20_000
MOST_OF_AN_EDIT = 50
# Every other writer may be waiting for a batch.
BATCH = 100
# A write's own time has no fractions, so it is used only if the news is late.
LATE_S = 5
USED_CONFIG_MAPS_KEPT_S = 60


class Recorder:
    def __init__(self, app: TaskContext) -> None:
        self._app = app
        self._places = {(place.cluster, place.namespace): place for place in app.site.places}
        self._waiting = deque[Change](maxlen=MOST_WAITING)
        self._batch: list[Change] = []
        self._used: dict[Place, tuple[float, set[str]]] = {}
        """The ConfigMaps that the workloads of each place use, and when that was found."""

    def notice(self, edit: Edit) -> None:
        subject = edit.subject
        try:
            place = self._places[subject.cluster, subject.namespace]
            self._waiting.extend(list(islice(_changes_in(edit, place, self._app.now()), MOST_OF_AN_EDIT)))
        except Exception:  # the cache must not depend on the journal
            log.exception("a change to %s %s is missing from the journal", subject.kind, subject.name)

    def write(self) -> None:
        """Store what is waiting. While the store is away, it waits on."""
        while self._batch or self._waiting:
            try:
                self._batch = self._batch or self._next_batch()
                if self._batch:
                    with self._app.store.write("journal") as tx:
                        tx.journal.add(self._batch)
            except Exception as error:  # nor must the watches end with it
                if isinstance(error, StoreUnavailable) and not isinstance(error, StatementRefused):
                    return
                log.exception("some changes are missing from the journal")
            self._batch = []

    def _next_batch(self) -> list[Change]:
        taken = [self._waiting.popleft() for _ in range(min(BATCH, len(self._waiting)))]
        for place in {change.place for change in taken if change.kind in WORKLOAD_KINDS}:
            self._used.pop(place, None)
        return [change for change in taken if change.kind != "ConfigMap" or self._is_used(change)]

    def _is_used(self, change: Change) -> bool:
        """Whether a workload uses the ConfigMap, or may. That leaves out the locks that controllers keep in them."""
        found_at, used = self._used.get(change.place, (0, set()))
        if not 0 <= (now := self._app.now()) - found_at < USED_CONFIG_MAPS_KEPT_S:
            survey = self._app.fleet.survey([change.place])
            if survey.unknown:
                return True
            used = {name for target in survey.found for name in config_maps_of(target.workload.template)}
            self._used[change.place] = now, used
        return change.name in used


def _changes_in(edit: Edit, place: Place, now: float) -> Iterator[Change]:
    whole = Field("", ()), Difference(field="", before="" if edit.before else None, after="" if edit.after else None)
    for field, difference in object_differences(edit.before, edit.after) if edit.before and edit.after else [whole]:
        writer = _writer(edit, field, difference)
        written = writer.get("time", "")
        is_late = written > edit.last_written and epoch(written) < now - LATE_S
        yield Change(
            **dict(difference),
            place=place,
            kind=edit.subject.kind,
            name=edit.subject.name,
            at=epoch(written) if is_late else now,
            manager=one_line(writer.get("manager", ""), 60),
            versions=edit.versions,
        )


def _writer(edit: Edit, field: Field, difference: Difference) -> Json:
    """The entry of `managedFields` behind a change, or an empty one. A removal may leave no trace there."""
    owners = [entry for entry in edit.writers if _owns(entry.get("fieldsV1") or {}, field.path)]
    since_then = [entry for entry in owners or edit.writers if entry.get("time", "") > edit.last_written]
    # A scale has no time, and a second write within one second has the same.
    could_be = [entry for entry in owners if entry.get("time") in (None, edit.last_written) and difference.after]
    return max(since_then or could_be, key=lambda entry: entry.get("time", ""), default={})


def _owns(fields: Json, path: tuple[str, ...]) -> bool:
    """Whether a `fieldsV1` tree has the field, or has as a whole something that holds it."""
    return not path or (path[0] in fields and (not fields[path[0]] or _owns(fields[path[0]], path[1:])))

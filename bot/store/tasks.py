"""Stores tasks and their traces."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cache

from pydantic import JsonValue
from sqlalchemy import ClauseElement, ColumnElement, bindparam, delete, false, func, insert, or_, select, update

from bot.model.base import Json, Place
from bot.model.drill_result import DrillResult, Trial, results_of
from bot.model.errors import Refusal
from bot.model.kube import dig
from bot.model.phrase import Bilingual, say
from bot.model.plan import Plan
from bot.model.states import ACTIVE, State
from bot.model.task import Task
from bot.model.trace import Event
from bot.store.changes import topic
from bot.store.jobs import LeaseLost
from bot.store.prepared import Row
from bot.store.repository import Repository, RowId, encode
from bot.store.tables import drill_results, tasks, traces

LARGEST_NUMBER = 2**31 - 1

_IS = tasks.c.number == bindparam("its_number")
_BODY = select(tasks.c.body).where(_IS)
_VERSION = select(tasks.c.version).where(_IS)
_NEWEST_FIRST = select(tasks.c.number, tasks.c.body).order_by(tasks.c.number.desc())
_ADD = insert(tasks).values(body="").returning(tasks.c.number)
_ADD_EVENT = insert(traces)
_EVENTS = select(traces).where(traces.c.task == bindparam("task")).order_by(traces.c.id)
_LAST_EVENT = select(traces).where(traces.c.task == bindparam("task")).order_by(traces.c.id.desc()).limit(1)
_REPLACE = update(tasks).where(_IS, tasks.c.version == bindparam("as_read")).returning(tasks.c.number)
_ALIKE = (drill_results.c.name, drill_results.c.trial, drill_results.c.held)
_RESULTS = (
    select(*_ALIKE, func.max(drill_results.c.at).label("at"), func.max(drill_results.c.task).label("task"))
    .where(drill_results.c.cluster == bindparam("cluster"), drill_results.c.namespace == bindparam("namespace"))
    .where(drill_results.c.at >= bindparam("since"))
    .group_by(*_ALIKE)
)


class Tasks(Repository):
    """Reading one task locks it, and listing a workload's locks the workload. Any other list is only a glance."""

    takes_own_locks = True

    def save(self, task: Task) -> None:
        """Number a new task, or replace the version that was read. Raise `LeaseLost` if that has been replaced."""
        if not task.number:
            task.number = self._scalar(_ADD, version=task.version, state=task.state)
        self._locks.take("task", task.number)
        which = {"its_number": task.number, "as_read": task.version}
        task.version += 1
        row = {"version": task.version, "state": task.state, "body": encode(task), **_indexed(task)}
        if not self._run(_REPLACE, **which, **row):
            raise LeaseLost
        if results := result_rows(task):  # an alert can still change the verdict of a drill that has finished
            self._connection.execute(delete(drill_results).where(drill_results.c.task == task.number))
            self._connection.execute(insert(drill_results), results)
        self._changed.add(topic("task", task.number))

    def require_unchanged(self, task: Task) -> None:
        if self.version(task.number) != task.version:
            raise LeaseLost

    def version(self, number: int) -> int | None:
        self._locks.take("task", number)
        version: int | None = self._scalar(_VERSION, its_number=number)
        return version

    def get(self, number: int) -> Task | None:
        if not 0 < number <= LARGEST_NUMBER:
            return None
        self._locks.take("task", number)
        body = self._scalar(_BODY, its_number=number)
        return self._bodies.decode(Task, "task", number, body) if body is not None else None

    def named(self, number: int) -> Task | None:
        """Like `get`, for a person who names a task. One that cannot be read is refused, and not said to be absent."""
        task = self.get(number)
        if RowId("task", number) in self._bodies.unreadable:
            raise Refusal(say("refuse.unreadable_task", task=f"E{number}"))
        return task

    def unreadable_drills(self) -> list[int]:
        """The numbers of the drills in force whose rows cannot be read."""
        begun = select(tasks.c.number).where(tasks.c.state.in_(ACTIVE), tasks.c.drill_at.is_not(None))
        return [number for number in self._connection.scalars(begun).all() if self.get(number) is None]

    def in_states(self, states: Iterable[State], workload_uid: str | None = None) -> list[Task]:
        if workload_uid is None:
            return self._bodies.decode_all(Task, "task", self._run(_in_states(*states)))
        self._locks.take("workload", workload_uid)
        return self._where(tasks.c.state.in_(states), tasks.c.workload_uid == workload_uid)

    def latest(self, limit: int) -> list[Task]:
        return self._where(limit=limit)

    def before(self, number: int | None, states: Collection[State], limit: int) -> list[Task]:
        conditions = [tasks.c.number < number] if number else []
        conditions += [tasks.c.state.in_(states)] if states else []
        return self._where(*conditions, limit=limit)

    def begun_on(self, workload_uid: str, limit: int) -> list[Task]:
        on_workload = (tasks.c.state.in_((*ACTIVE, "done", "failed")), tasks.c.workload_uid == workload_uid)
        return [task for task in self._where(*on_workload, limit=limit) if task.progress and task.progress.applied]

    def of_schedule(self, number: int, limit: int = 50) -> list[Task]:
        return self._where(tasks.c.schedule == number, limit=limit)

    def drills_between(self, since: float, until: float) -> list[Task]:
        return self._where(tasks.c.drill_at >= since, tasks.c.drill_at < until)

    def ever_drilled(self) -> set[tuple[str, ...]]:
        """The workloads on which a fault has been seen to work, each as cluster, namespace and name."""
        names = self._connection.scalars(select(tasks.c.drilled).where(tasks.c.drilled.is_not(None)).distinct())
        return {tuple(name.rsplit("/", 2)) for name in names}

    def drill_results(self, place: Place, since: float) -> dict[str, list[DrillResult]]:
        """For each workload of a place, the latest result of each trial with each verdict."""
        found = defaultdict[str, list[DrillResult]](list)
        for row in self._run(_RESULTS, cluster=place.cluster, namespace=place.namespace, since=since):
            found[row.name].append(DrillResult(Trial.model_validate_json(row.trial), row.held, row.at, row.task))
        return found

    def _where(self, *conditions: ColumnElement[bool], limit: int | None = None) -> list[Task]:
        """Newest first. Rows that cannot be read do not count towards the limit."""
        query = _NEWEST_FIRST.where(*conditions)
        found: list[Task] = []
        while rows := self._connection.execute(query.limit(limit)).all():
            found += self._bodies.decode_all(Task, "task", rows)
            if limit is None or len(rows) < limit or len(found) >= limit:
                break
            query = query.where(tasks.c.number < rows[-1].number)
        return found[:limit]


@cache
def _in_states(*states: State) -> ClauseElement:
    return _NEWEST_FIRST.where(or_(false(), *(tasks.c.state == state for state in states)))


def _indexed(task: Task) -> dict[str, object]:
    plan, progress = task.plan, task.progress
    columns: dict[str, object] = {"workload_uid": plan and plan.workload.uid, "schedule": task.schedule}
    if plan and progress and plan.is_drill:
        drilled = f"{plan.place.cluster}/{plan.workload.namespace}/{plan.workload.name}" if progress.verified else None
        return columns | {"drill_at": progress.started_at, "drilled": drilled}
    # A parent that has begun counts through its children.
    was_skipped = task.outcome and not progress
    return columns | {"drill_at": task.announcement.starts_at if task.announcement and was_skipped else None}


def result_rows(task: Task) -> list[Json]:
    return [
        {"cluster": place.cluster, "namespace": place.namespace, "name": name}
        | result._asdict()
        | {"trial": result.trial.model_dump_json(exclude_none=True)}
        for (place, name), result in results_of(task).items()
    ]


class Traces(Repository):
    takes_own_locks = True  # a trace is written with its task, under that one's

    def add(self, task_number: int, event: Event) -> None:
        self._run(_ADD_EVENT, task=task_number, id=event.id, at=event.at, kind=event.kind, body=event.model_dump_json())

    def last(self, task_number: int) -> Event | None:
        row = self._first(_LAST_EVENT, task=task_number)
        return self._event(row) if row else None

    def of(self, task_number: int) -> list[Event]:
        return [self._event(row) for row in self._run(_EVENTS, task=task_number)]

    def _event(self, row: Row) -> Event:
        """An event that cannot be read keeps its place and its id, with no words."""
        if event := self._bodies.decode(Event, "trace", f"{row.id} of E{row.task}", row.body):
            return event
        lost = {"parent": None, "cause": None, "kind": "read", "state": "", "said": Bilingual(en="…", zh="…")}
        return Event.model_validate({"task": f"E{row.task}", "id": row.id, "at": row.at, **lost})


def without_templates(plan: Plan) -> Plan:
    """The plan without its pod templates, for a task that has ended. Their variables may be secrets."""
    return Plan.model_validate(erased(plan.model_dump(mode="json")))


def erased(node: JsonValue) -> JsonValue:
    """A stored plan, in which each fact and field change keeps only its plain values, and a Job no body."""
    if isinstance(node, list):
        return [erased(item) for item in node]
    if not isinstance(node, dict):
        return node
    if node.get("do") == "create" and dig(node, "target", "kind") == "Job":
        return node | {"body": {}}
    copied = ("value", "before", "after", "restore") if "path" in node else ("left_behind",)
    return {
        key: None if key in copied and isinstance(value, dict | list) else erased(value) for key, value in node.items()
    }

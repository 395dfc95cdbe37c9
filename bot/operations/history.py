"""The recent changes to a workload's Services and ConfigMaps: the journal's, and Muster's own that it missed."""

from collections.abc import Iterator, Sequence

from bot.fleet.lookup import Target
from bot.model.change import Change
from bot.model.differences import object_differences
from bot.model.kube import FIELD_MANAGER, KubeObject, with_fields
from bot.model.plan import SetFields, notes_on
from bot.model.task import Task
from bot.store.database import Store

RECENT_TASKS = 20


def changes_to(objects: Sequence[KubeObject], target: Target, store: Store) -> list[Change]:
    """Newest first. A process that dies as it writes never journals that write, so its task stands in."""
    with store.read() as tx:
        journal = tx.journal.about(target.place, [(each.kind, each.name) for each in objects], 0)
        tasks = tx.tasks.begun_on(target.workload.uid, RECENT_TASKS) if any(map(notes_on, objects)) else []
    missed = [
        own
        for live in objects
        for task in tasks
        for own in _written_by(task, live)
        if not any((each.name, each.field) == (own.name, own.field) and each.at >= own.at for each in journal)
    ]
    return sorted([*missed, *journal], key=lambda change: change.at, reverse=True)


def _written_by(task: Task, live: KubeObject) -> Iterator[Change]:
    """What the task changed, if the object's note proves that it did."""
    if not (task.plan and task.progress and any(note.mark == task.mark for note in notes_on(live).values())):
        return
    for step in task.plan.steps:
        if isinstance(step, SetFields) and step.target.uid == live.uid:
            before = with_fields(live.body, {change.path: change.before for change in step.changes})
            after = with_fields(live.body, {change.path: change.after for change in step.changes})
            versions = (KubeObject(live.cluster, live.kind, body) for body in (before, after))
            for _, difference in object_differences(*versions):
                yield Change(
                    **dict(difference),
                    place=task.plan.place,
                    kind=live.kind,
                    name=live.name,
                    at=task.progress.started_at,
                    manager=FIELD_MANAGER,
                )

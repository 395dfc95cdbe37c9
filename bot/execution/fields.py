"""The step that sets fields, by compare-and-set, and its undo."""

from dataclasses import dataclass

from pydantic import JsonValue

from bot.execution import ownership
from bot.execution.run import Run, StepFailed, StillInForce
from bot.model.base import Json
from bot.model.errors import ClusterError
from bot.model.kube import TEMPLATE, FieldPath, KubeObject, with_fields
from bot.model.phrase import Phrase, say
from bot.model.plan import DRILL_ANNOTATION, FieldChange, Note, SetFields, notes_on, undo_annotation
from bot.model.workload import version_of

LAST_CHANGE = "muster/last-change"
ANNOTATIONS: FieldPath = ("metadata", "annotations")
POD_SPEC: FieldPath = (*TEMPLATE, "spec")
CONTAINERS: FieldPath = (*POD_SPEC, "containers")
REQUEST_OVER_LIMIT = "must be less than or equal to"
DRILL_TAG: FieldPath = (*TEMPLATE, *ANNOTATIONS, DRILL_ANNOTATION)


@dataclass(frozen=True)
class Restoration:
    """What an undo does with each field. One that no longer holds our value is someone else's now."""

    restore: list[FieldChange]
    leave: list[FieldChange]

    @classmethod
    def of(cls, live: KubeObject, changes: tuple[FieldChange, ...]) -> "Restoration":
        if tag := drill_tag(changes):
            changes = tuple(_followed(live, change) if tag in str(change.after) else change for change in changes)
        pending = [change for change in changes if live[change.path] != change.restore]
        ours = [change for change in pending if change.holds(live[change.path])]
        return cls(ours, [change for change in pending if change not in ours])

    def applied_to(self, live: KubeObject, mark: str) -> Json:
        values: dict[FieldPath, JsonValue] = {change.path: change.restore for change in self.restore}
        return with_fields(live.body, values | {(*ANNOTATIONS, undo_annotation(mark)): None})


def apply(run: Run, step: SetFields) -> None:
    """Set the fields if they still have the values that the card showed, unless the note says that it is done."""
    live = run.read(step.target)
    if live is None:
        raise StepFailed(say("gone", name=step.target.name))
    if not _was_written(run, live):
        if run.obstacle:
            _shut_out_late_write(run, live)
            raise StepFailed(*run.obstacle)
        for change in step.changes:
            only_inherited = change.autoscaled and change.before == change.after
            if live[change.path] != change.before and not only_inherited:
                run.require_current(live)
                raise StepFailed(moved(change.path, change.before, live[change.path]))
        body = wanted(step, live, run.task.mark, run.progress.started_at, run.task.is_temporary)
        # What is added for good goes with the next release, as the card says. The rest goes with its undo.
        adopt = not run.task.is_temporary and any(_is_of_the_release(change.path) for change in step.changes)
        with run.applying():
            live = ownership.write(run.cluster, live, body, run.task.mark, adopt_template=adopt)
    ownership.give_back(run.cluster, live)
    summary = ", ".join(
        f"{name_of(change.path)} {shown(change.before)} → {shown(change.after)}" for change in step.changes
    )
    run.leave_event(step.target, run.plan.action.title().replace("-", ""), summary)


def _is_of_the_release(path: FieldPath) -> bool:
    return path == TEMPLATE or path[: len(POD_SPEC)] == POD_SPEC


def wanted(step: SetFields, live: KubeObject, mark: str, started_at: float, temporary: bool) -> Json:
    """The object's body with the step's fields and its note."""
    key = undo_annotation(mark) if temporary else LAST_CHANGE
    # A task that a restored database still holds has to find that it was taken over, whatever was changed since.
    replaced = notes_on(live).get(key)
    took_over = step.takes_over or (replaced.took_over if replaced else None)
    note = Note(mark=mark, written_at=started_at, took_over=took_over, changes=step.changes if temporary else ())
    values = {} if temporary else _notes_without(live, step.changes)
    values |= {change.path: change.after for change in step.changes if change.after != change.before}
    values[*ANNOTATIONS, key] = note.model_dump_json(exclude_defaults=True)
    if step.takes_over:
        values[*ANNOTATIONS, undo_annotation(step.takes_over)] = None
    return with_fields(live.body, values)


def _notes_without(live: KubeObject, permanent: tuple[FieldChange, ...]) -> dict[FieldPath, JsonValue]:
    """Edits that take these fields out of every undo note, also out of one whose task the database has lost."""
    paths, edits = {change.path for change in permanent}, dict[FieldPath, JsonValue]()
    for key, note in notes_on(live).items():
        rest = tuple(change for change in note.changes if change.path not in paths)
        if rest != note.changes:
            shortened = note.but(changes=rest).model_dump_json(exclude_defaults=True)
            edits[*ANNOTATIONS, key] = shortened if rest else None
    return edits


def undo(run: Run, step: SetFields, known_applied: bool) -> None:
    """Put back each field that still has the step's value, and remove the note. Follow it with `tidy_up`."""
    live = run.read(step.target)
    if live is None:
        run.progress.remark(say("gone", name=step.target.name), "gone")
    # The note alone does not decide: `kubectl rollout undo` wipes annotations and leaves the replicas.
    elif not known_applied and not _was_written(run, live):
        _shut_out_late_write(run, live)
    elif _was_taken_over(run, live):
        run.progress.remark(say("remark.taken_over"))
    elif run.progress.keep:
        notes = _notes_without(live, step.changes) | {(*ANNOTATIONS, undo_annotation(run.task.mark)): None}
        ownership.give_back(run.cluster, _write_undo(run, live, with_fields(live.body, notes)))
    else:
        restored = _restore(run, live, Restoration.of(live, step.changes))
        summary = ", ".join(f"{name_of(change.path)} back to {shown(change.restore)}" for change in restored)
        if summary or all(target != step.target for target, _ in run.progress.untidied):
            run.progress.untidied.append((step.target, summary))


def tidy_up(run: Run) -> None:
    """Give back the fields that undos have written, and leave their Events. No other undo has to wait for this."""
    for target, summary in list(run.progress.untidied):
        if live := run.read(target):
            if summary:
                run.leave_event(target, "Undo", summary)
            ownership.give_back(run.cluster, live)
        run.progress.untidied.pop(0)


def _restore(run: Run, live: KubeObject, restoration: Restoration) -> list[FieldChange]:
    """Return the changes that it has put back."""
    try:
        written = _write_undo(run, live, restoration.applied_to(live, run.task.mark))
    except ClusterError as error:
        is_crowded_out = restoration.leave or REQUEST_OVER_LIMIT in str(error)
        if not (error.permanent and restoration.restore and is_crowded_out):
            raise
        # Our old minimum or limit does not fit with someone's new maximum or request, so both are theirs.
        _restore(run, live, Restoration([], restoration.leave))
        for change in restoration.restore:
            run.progress.left.append(change.path)
            found, restore = shown(live[change.path]), shown(change.restore)
            run.progress.remark(say("undo.no_room", field=name_of(change.path), found=found, restore=restore))
        return []
    # A mutating webhook can accept a write and keep the field as it was.
    if why := _not_back(written, restoration.restore):
        raise StillInForce(why)
    for change in restoration.leave:
        run.progress.remark(say("remark.left", field=name_of(change.path), found=shown(live[change.path])))
    return restoration.restore


def _write_undo(run: Run, live: KubeObject, body: Json) -> KubeObject:
    if body == live.body:
        run.require_current(live)
        return live
    run.fence()
    return ownership.write(run.cluster, live, body, run.task.mark)


def _shut_out_late_write(run: Run, live: KubeObject) -> None:
    """Move the resourceVersion, so that a write that timed out, or whose worker froze, conflicts if it arrives."""
    run.fence()
    try:
        written = run.cluster.write(live, with_fields(live.body, {(*ANNOTATIONS, ownership.GIVEN_UP): run.task.mark}))
    except ClusterError as error:
        if not error.permanent:  # if this write is forbidden, so is that one
            raise
    else:
        ownership.give_back(run.cluster, written)


def is_a_copy(live: KubeObject, key: str) -> bool:
    """Whether `kubectl rollout undo` has brought this annotation back from an old ReplicaSet."""
    return "kubectl" in live.managers_of("metadata", "annotations", key)


def name_of(path: FieldPath) -> str:
    if path[-3::2] == ("env", "value"):
        return str(path[-2])
    return next(str(key) for key in reversed(path) if isinstance(key, str)).rpartition("/")[2]


def shown(value: JsonValue) -> str:
    """A value for a card. Maps, lists and files are left out, since they may hold secrets and would not fit."""
    return "…" if isinstance(value, dict | list) or "\n" in str(value) else "–" if value is None else str(value)


def moved(path: FieldPath, expected: JsonValue, found: JsonValue) -> Phrase:
    if path == TEMPLATE:
        return say("moved.template")
    if isinstance(expected, dict | list) or path[0] == "data":  # too long to show, and perhaps secret
        return say("moved.setting", field=name_of(path))
    return say("moved.field", field=name_of(path), expected=shown(expected), found=shown(found))


def drill_tag(changes: tuple[FieldChange, ...]) -> str | None:
    """The name that a fault on a pod template gives to what it writes."""
    return next((str(change.after) for change in changes if change.path == DRILL_TAG), None)


def tag_of(revision: KubeObject) -> str | None:
    """The drill's tag on a ReplicaSet or a ControllerRevision."""
    return revision[DRILL_TAG] or revision["data", *DRILL_TAG] or None


def _followed(live: KubeObject, change: FieldChange) -> FieldChange:
    """The change as it stands now: a deploy may have reordered the containers, or edited a list that it added to."""
    added = _additions(change)
    for path in _in_each_container(live, change.path):
        found = live[path]
        if found == change.after:
            return change.but(path=path)
        if isinstance(found, list) and any(item in found for item in added):
            rest = [item for item in found if item not in added]
            return FieldChange(path=path, before=change.before, after=found, restore=rest or None)
    return change


def _additions(change: FieldChange) -> list[JsonValue]:
    before, after = change.before or [], change.after
    if isinstance(before, list) and isinstance(after, list) and after[: len(before)] == before:
        return after[len(before) :]
    return []


def _in_each_container(live: KubeObject, path: FieldPath) -> list[FieldPath]:
    if path[: len(CONTAINERS)] != CONTAINERS:
        return [path]
    return [(*CONTAINERS, index, *path[len(CONTAINERS) + 1 :]) for index in range(len(live[CONTAINERS]))]


def has_note(run: Run, live: KubeObject) -> bool:
    key = undo_annotation(run.task.mark)
    return key in live.annotations and not is_a_copy(live, key)


def unrestored(run: Run, step: SetFields, live: KubeObject) -> Phrase | None:
    """Names a field that has the step's value after the undo, with no later task of ours to account for it."""
    if _was_taken_over(run, live) or _has_later_note(run, live):
        return None
    changes = tuple(change for change in step.changes if not change.autoscaled and change.path not in run.progress.left)
    return _not_back(live, Restoration.of(live, changes).restore)


def _not_back(live: KubeObject, restored: list[FieldChange]) -> Phrase | None:
    for change in restored:
        if live[change.path] == change.after != change.restore:
            found, expected = shown(change.after), shown(change.restore)
            return say("undo.not_back", field=name_of(change.path), found=found, expected=expected)
    return None


def was_reverted(run: Run, step: SetFields) -> bool:
    """Whether someone has taken the step back, with no later task of ours to account for it."""
    live = run.read(step.target)
    if live and drill_tag(step.changes):
        # A release replaces the broken field, perhaps with a new value, and leaves the tag.
        return all(change.path == DRILL_TAG for change in Restoration.of(live, step.changes).restore)
    made = [change for change in step.changes if change.before != change.after]
    if (
        live is None
        or not made
        or any(_without_restart_stamp(live[change.path]) != _without_restart_stamp(change.before) for change in made)
    ):
        return False
    return not _has_later_note(run, live)


def _without_restart_stamp(value: JsonValue) -> JsonValue:
    return version_of(value) if isinstance(value, dict) else value


def _was_written(run: Run, live: KubeObject) -> bool:
    return any(note.mark == run.task.mark for note in notes_on(live).values())


def _was_taken_over(run: Run, live: KubeObject) -> bool:
    return any(note.took_over == run.task.mark for note in notes_on(live).values())


def _has_later_note(run: Run, live: KubeObject) -> bool:
    return any(note.written_at > run.progress.started_at for note in notes_on(live).values())

"""Reads the earlier pod templates of a workload, and says which of them a rollback may go to."""

from copy import deepcopy
from dataclasses import dataclass

from bot.fleet.lookup import Target
from bot.model.base import Json
from bot.model.kube import TEMPLATE, FieldPath, KubeObject, dig, with_fields
from bot.model.plan import DRILL_ANNOTATION, UNDO_ANNOTATION_PREFIX, FieldChange, notes_on
from bot.model.workload import Workload, version_of


@dataclass(frozen=True)
class Revision:
    name: str
    number: int
    template: Json
    former_numbers: tuple[int, ...]
    """Its earlier numbers: a template that is rolled back to gets a new one."""
    created: str
    temporary: tuple[FieldChange, ...] = ()
    """The changes in its template that were made for a time."""

    @property
    def of_a_drill(self) -> bool:
        return dig(self.template, "metadata", "annotations", DRILL_ANNOTATION) is not None

    @property
    def version(self) -> Json:
        return version_of(self.template)

    @property
    def undone(self) -> Json:
        """Its version without its temporary changes."""
        return version_of(with_fields(self.template, {_in_template(each): each.restore for each in self.temporary}))

    def has_ended(self, revisions: "list[Revision]") -> bool:
        """Whether it has a temporary value that a later revision has put back."""
        later = [each.template for each in revisions if each.number > self.number]
        return any(dig(each, *_in_template(change)) == change.restore for change in self.temporary for each in later)

    def was_brought_back(self, earlier: "Revision | None") -> bool:
        """Whether it had run before, given the revision before it. If so, `created` is of its first rollout."""
        return bool(self.former_numbers or (earlier and self.created < earlier.created))


def revisions_of(target: Target) -> list[Revision]:
    """The workload's revisions, newest first."""
    workload = target.workload
    owned = workload.own_revisions(target.owned(workload.traits.revision_kind))
    return sorted((_revision(workload, each) for each in owned), key=lambda revision: revision.number, reverse=True)


def current_revision(target: Target) -> int | None:
    return next((revision.number for revision in revisions_of(target)), None)


def other_versions(workload: Workload, revisions: list[Revision]) -> list[Revision]:
    """The revisions that a rollback may go to: not a drill's, and not the current version under another restart.

    They are in the order in which they are preferred: newest first, and last those that differ from another only by
    a temporary change that has ended.
    """
    current = version_of(workload.template)
    others = [revision for revision in revisions if revision.version != current and not revision.of_a_drill]
    versions = [revision.version for revision in revisions]
    return sorted(others, key=lambda revision: revision.has_ended(revisions) and revision.undone in versions)


def safe_way_back(workload: Workload, revisions: list[Revision]) -> int | None:
    """The revision that a rollback would go to, unless that would undo an earlier rollback."""
    current = version_of(workload.template)
    earlier = next(iter(other_versions(workload, revisions)), None)
    return earlier.number if earlier and not was_rolled_away_from(earlier, current, revisions) else None


def was_rolled_away_from(wanted: Revision, current: Json, revisions: list[Revision]) -> bool:
    """Whether `wanted` first ran after the current version did, so that the current one is the result of a rollback."""
    ours, theirs = (
        [revision for revision in revisions if revision.version == version] for version in (current, wanted.version)
    )
    return bool(ours) and (_first_number(ours) < _first_number(theirs) or _first_made(ours) < _first_made(theirs))


def _first_number(revisions: list[Revision]) -> int:
    return min(number for revision in revisions for number in (revision.number, *revision.former_numbers))


def _first_made(revisions: list[Revision]) -> str:
    """The earliest creation time. It stands in for the former numbers that a ControllerRevision does not keep."""
    return min(revision.created for revision in revisions)


def _revision(workload: Workload, stored: KubeObject) -> Revision:
    """Read a ReplicaSet or a ControllerRevision."""
    if keys := workload.traits.replica_sets:
        template = deepcopy(stored[TEMPLATE])
        template["metadata"]["labels"].pop(keys.hash_label, None)
        former = stored.annotations.get(keys.history_annotation, "").split(",")
    else:
        template = {key: value for key, value in stored["data", *TEMPLATE].items() if key != "$patch"}
        former = []
    return Revision(
        name=stored.name,
        number=workload.revision_number(stored),
        template=template,
        former_numbers=tuple(int(number) for number in former if number.isdigit()),
        created=stored["metadata", "creationTimestamp"],
        temporary=_temporary(stored, template),
    )


def _temporary(stored: KubeObject, template: Json) -> tuple[FieldChange, ...]:
    """Read the undo notes that the controller has copied from the workload onto the revision."""
    notes = [note for key, note in notes_on(stored).items() if key.startswith(UNDO_ANNOTATION_PREFIX)]
    changes = [change for note in notes for change in note.changes if change.path[: len(TEMPLATE)] == TEMPLATE]
    return tuple(
        each for each in changes if each.after is not None and dig(template, *_in_template(each)) == each.after
    )


def _in_template(change: FieldChange) -> FieldPath:
    return change.path[len(TEMPLATE) :]

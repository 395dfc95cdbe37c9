"""All that a run is judged by: what the clusters received, what the chat shows, and what the store holds."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from pydantic import JsonValue

from bot.model.base import Json
from bot.model.card import Card
from bot.model.kube import REPLICAS, FieldPath, KubeObject, dig
from bot.model.plan import UNDO_ANNOTATION_PREFIX, notes_on
from bot.model.probe import PROBE_KEY
from bot.model.task import Pointer, Task
from bot.rehearsal.scenario import Press, Scenario
from bot.rehearsal.timeline import JobRun


def undo_notes(body: Json) -> set[str]:
    return {key for key in dig(body, "metadata", "annotations") or () if key.startswith(UNDO_ANNOTATION_PREFIX)}


def is_probe(body: Json) -> bool:
    return dig(body, "metadata", "labels", PROBE_KEY) is not None


def cuts_off(body: Json) -> bool:
    """Whether it is the pod that takes its node off the network."""
    return bool(dig(body, "spec", "hostNetwork"))


def _differing(old: JsonValue, new: JsonValue, path: FieldPath) -> Iterator[FieldPath]:
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            yield from _differing(old.get(key), new.get(key), (*path, key))
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, items in enumerate(zip(old, new, strict=True)):
            yield from _differing(*items, (*path, index))
    elif old != new:
        yield path


@dataclass(frozen=True)
class Effect:
    """A write that changed an object's spec or data, took a temporary change over, or made or removed an object."""

    at: float
    job_run: JobRun
    cluster: str
    name: str
    before: Json
    after: Json

    @property
    def task(self) -> int | None:
        return self.job_run.subject if self.job_run.kind == "task" else None

    @property
    def is_probe(self) -> bool:
        """Whether it makes or removes a probe's pod, which is no step of a plan."""
        return is_probe(self.before) or is_probe(self.after)

    @property
    def undoes(self) -> bool:
        """Whether it takes an undo off its object and puts no note on, or removes what a fault has made."""
        removes = self.before.get("kind") == "ReplicaSet" or cuts_off(self.before)
        return removes or (self._releases and not self.takes_over)

    @property
    def takes_over(self) -> bool:
        """Whether it puts a note of its own in place of another task's undo."""
        old, new = (dig(body, "metadata", "annotations") or {} for body in (self.before, self.after))
        return self._releases and any(key.startswith("muster/") and text != old.get(key) for key, text in new.items())

    @property
    def written(self) -> dict[FieldPath, JsonValue]:
        """The fields of the spec that it changed, and those that it took over, even if it left them as they were."""
        notes = notes_on(KubeObject(self.cluster, "", self.before))
        released = undo_notes(self.before) - undo_notes(self.after)
        taken_over = [change.path for key in released for change in notes[key].changes]
        changed = _differing(self.before.get("spec"), self.after.get("spec"), ("spec",))
        return {path: dig(self.after, *path) for path in (*changed, *taken_over)}

    @property
    def _releases(self) -> bool:
        return bool(undo_notes(self.before) - undo_notes(self.after))

    @property
    def resize(self) -> tuple[int, int] | None:
        """From and to how many replicas, unless it is an undo."""
        old, new = dig(self.before, *REPLICAS), dig(self.after, *REPLICAS)
        return None if self.undoes or old == new else (old, new)


@dataclass
class Copy:
    """One message in the chat."""

    thread: str | None
    key: str
    card: Card


@dataclass
class Tapped:
    at: float
    """When it first reached Muster."""
    request: int
    press: Press
    card: Card
    pointer: Pointer
    """A button may name another task than its card's: the drill that has to end first."""
    acknowledged_at: float | None = None


@dataclass
class Evidence:
    scenario: Scenario

    effects: list[Effect] = field(default_factory=list)
    workloads_before: dict[tuple[str, str], Json] = field(default_factory=dict)
    """With the autoscalers, CronJobs and nodes, by cluster and name."""
    workloads: dict[tuple[str, str], Json] = field(default_factory=dict)
    pods: list[Json] = field(default_factory=list)

    acknowledged: set[int] = field(default_factory=set)
    """The requests, counted from 1."""
    taps: list[Tapped] = field(default_factory=list)
    chat: list[Copy] = field(default_factory=list)
    early_retries: list[str] = field(default_factory=list)
    """The jobs that called again before a Retry-After was over."""

    tasks: dict[int, Task] = field(default_factory=dict)
    audited_taps: set[tuple[str, str, str]] = field(default_factory=set)
    """Each tap on the audit record, as task, staff id and action."""
    unfinished: list[str] = field(default_factory=list)

    resumed_after: list[tuple[str, float]] = field(default_factory=list)
    """Each job whose worker died, and how long it then lay due."""
    retries: dict[str, int] = field(default_factory=dict)
    """Each job's most runs in one minute with a call that failed."""
    crashes: list[str] = field(default_factory=list)

    def copies_of(self, task: Task) -> list[Card]:
        """The copies of a task's own card, oldest first. Only those name the asker, and announcements do not."""
        asker = task.authors[0].label
        cards = (copy.card for copy in self.chat if copy.card.task == task.id)
        return [card for card in cards if any(line.style == "muted" and asker in line.text for line in card.lines)]

    def changes_by(self, task: Task) -> list[Effect]:
        """For a parent, those of its children."""
        numbers = {task.number, *(child.number for child in self.children_of(task))}
        return [effect for effect in self.effects if effect.task in numbers and not (effect.undoes or effect.is_probe)]

    def children_of(self, task: Task) -> list[Task]:
        children = (each for each in self.tasks.values() if each.part_of and each.part_of.parent == task.number)
        return sorted(children, key=lambda child: child.number)


def thread_of(request: int) -> str:
    return f"request-{request}"

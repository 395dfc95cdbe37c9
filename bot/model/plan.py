"""A plan is data: the exact objects, the steps and their undo, the checks, and the blast radius."""

import math
from collections.abc import Iterable
from typing import Annotated, Literal, Self

from pydantic import Field, JsonValue, ValidationError

from bot.model.base import Frozen, Json, Place
from bot.model.checks import Check, Fact, Watch
from bot.model.kube import FieldPath, KubeObject, ObjectRef
from bot.model.phrase import Phrase, say
from bot.model.workload import UNSCHEDULABLE

UNDO_ANNOTATION_PREFIX = "muster/undo-"
DRILL_ANNOTATION = "muster/drill"
"""On a pod template that a drill has broken."""
TASK_LABEL = "muster/task"
"""On an object that a task has created."""
NAMESPACE_LABEL = "muster/namespace"
"""On such an object if it has no namespace itself: the one that its drill is for."""


def undo_annotation(mark: str) -> str:
    """The annotation that holds a temporary change's undo, so that it can be undone without the database."""
    return f"{UNDO_ANNOTATION_PREFIX}{mark}"


class FieldChange(Frozen):
    path: FieldPath
    before: JsonValue
    after: JsonValue
    restore: JsonValue = None
    """What the undo puts back. It differs from `before` when the field was taken over from another task."""
    autoscaled: bool = False
    """An autoscaler moves the field from here on, so a later value is not someone's decision."""

    def holds(self, value: JsonValue) -> bool:
        """Whether the field is still as this change left it. An autoscaler never goes to zero, so that was a person."""
        return value == self.after or (self.autoscaled and value != 0)


class Note(Frozen):
    """An annotation written with the fields, which proves the write. For a temporary change it holds the undo."""

    mark: str
    written_at: float
    took_over: str | None = None
    changes: tuple[FieldChange, ...] = ()


def notes_on(live: KubeObject) -> dict[str, Note]:
    notes = {}
    for key, text in live.annotations.items():
        if key.startswith("muster/"):
            try:
                notes[key] = Note.model_validate_json(text)
            except ValidationError:
                continue  # anyone who may edit the object may have edited this
    return notes


class SetFields(Frozen):
    do: Literal["set_fields"] = "set_fields"
    target: ObjectRef
    changes: tuple[FieldChange, ...]
    takes_over: str | None = None
    """The mark of the task whose undo on this object ends with this step."""


class Evict(Frozen):
    do: Literal["evict"] = "evict"
    target: ObjectRef
    even_if_ready: bool = False
    """Otherwise only a drill evicts a pod that has become ready."""
    past_budget: bool = False
    """While it is not ready it is deleted, which no disruption budget prevents."""


class Move(Frozen):
    """The pods of one owner that a drain evicts."""

    owner: ObjectRef
    controllers: tuple[str, ...]
    """The `controller_uid` of each of them."""
    pods: int
    ready_before: int
    ready_after: int
    """How many ready pods the workload has once they are replaced. It is 0 for any other owner."""
    budget: str = ""


class MovePods(Frozen):
    """Evicts pods from a cordoned node, over as many jobs as that takes."""

    do: Literal["move_pods"] = "move_pods"
    target: ObjectRef
    places: tuple[Place, ...]
    moves: tuple[Move, ...]
    spared: tuple[str, ...] = ()
    """The controllers whose pods the card said would stay."""
    staying: int = 0
    """How many pods are known to stay, also in namespaces that are not listed."""

    @property
    def total(self) -> int:
        return sum(move.pods for move in self.moves)

    @property
    def kubectl(self) -> str:
        return f"kubectl drain {self.target.name} --ignore-daemonsets --delete-emptydir-data --force"


class CutOff(Frozen):
    """Takes a node off the network. Nothing reaches it then, so only its own timer ends that."""

    do: Literal["cut_off"] = "cut_off"
    target: ObjectRef
    image: str
    seconds: int


class RunFault(Frozen):
    do: Literal["run_fault"] = "run_fault"
    target: ObjectRef
    """A pod to add the container to, or a node to give it a pod on."""
    container: str
    image: str
    command: tuple[str, ...]
    measure_script: str
    seconds: int
    capabilities: tuple[str, ...] = ()
    volumes: tuple[str, ...] = ()
    """The pod's volumes that it mounts read-only, to measure them."""
    variables: dict[str, str] = {}
    """For the command and for the measure."""
    afterwards: tuple[str, ...] = ()
    """A command that a second container runs once the first has ended, however it ended."""
    observes: bool = False
    """It only measures the fault of an engine."""

    @property
    def changes_network(self) -> bool:
        """Whether it adds network rules. They belong to the pod, and so outlive the container."""
        return "NET_ADMIN" in self.capabilities and not self.observes


class Create(Frozen):
    do: Literal["create"] = "create"
    target: ObjectRef
    """With no UID, as the object does not exist yet."""
    body: Json
    engine: str = ""


DrillStep = SetFields | Evict | RunFault | Create | MovePods | CutOff
Step = Annotated[DrillStep, Field(discriminator="do")]


def field_changes(steps: Iterable[Step]) -> list[tuple[ObjectRef, FieldChange]]:
    return [(step.target, change) for step in steps if isinstance(step, SetFields) for change in step.changes]


class Resize(Frozen):
    before: int
    after: int
    usual: int
    """The size from before any temporary change that this one replaces."""
    recent: int = 0
    """For a scale-down, the largest size that Muster has changed it from within the last hour."""
    ceiling: int = 0
    """The autoscaler's new maximum, if the plan raises it."""

    def headline(self, hold_s: int | None) -> Phrase:
        if hold_s is None:
            return say("scale.permanent", before=self.before, after=self.after)
        return say("scale.temporary", before=self.before, after=self.after, hold=hold_s)


class Allotment(Frozen):
    """A container's request or limit, as the guard judges it."""

    resource: Literal["cpu", "memory"]
    before: str
    after: str


class Radius(Frozen):
    hit: int
    ready: int
    budget: str | None = None
    budget_allows: int | None = None

    @property
    def over_half(self) -> bool:
        return self.hit > math.ceil(self.ready / 2)


class Reach(Frozen):
    """One workload that a drain or a fault on a node would reach."""

    workload: ObjectRef
    place: Place
    radius: Radius


class Plan(Frozen):
    action: str
    """The name of its operation."""
    place: Place
    workload: ObjectRef
    """For a change or a fault on a node, that node. For a zone, the first of its `nodes`."""
    zone: str = ""
    own_right: str = ""
    """The right of a drill that `inject` alone does not allow."""
    steps: tuple[Step, ...]
    checks: tuple[Check, ...]
    premises: tuple[Fact, ...]
    """What the card showed. A tap is void once any of them has moved."""
    hold_s: int | None = None
    """If set, the steps are undone this long after the first write."""
    recovery_checks: tuple[Check, ...] = ()
    resize: Resize | None = None
    allotment: Allotment | None = None
    revision: int | None = None
    """The revision that a rollback goes to."""
    left_revision: int | None = None
    """The revision that a rollback, or a change to a container, leaves."""
    radius: Radius | None = None
    reach: tuple[Reach, ...] = ()
    watch: Watch | None = None
    nodes: tuple[str, ...] = ()
    """The nodes that a drill runs on."""
    neighbours: tuple[str, ...] = ()
    """The workloads on the node, for a drain or a fault on one. Otherwise those that share what it changes."""
    others: tuple[tuple[Place, str], ...] = ()
    """The jobs and the lone pods on the nodes that a drill takes out."""
    overlapping: tuple[int, ...] = ()
    earlier_runs: tuple[int, ...] = ()
    """For a run of a job, the numbers of the tasks that had run it when the card was made."""
    incidents: tuple[str, ...] = ()
    """The incidents that are open on what a drill would hit."""
    second_person: Phrase | None = None
    """Why the adaptation table calls for a second person."""
    takes_over: int | None = None
    """The number of the task that the steps take over from."""
    managed: bool = False
    """A controller keeps the workload in step with something else, and may undo the change."""

    headline: Phrase
    undo: Phrase
    details: tuple[Phrase, ...] = ()
    context: tuple[Phrase, ...] = ()
    """How things stand, which matters for the decision and is stale after it."""
    warnings: tuple[Phrase, ...] = ()
    kubectl: tuple[str, ...] = ()

    @property
    def is_drill(self) -> bool:
        return self.action == "inject"

    @property
    def right(self) -> str:
        return self.own_right or self.action

    @property
    def subject_name(self) -> str:
        return self.zone or self.workload.name

    @property
    def on_node(self) -> bool:
        return self.workload.kind == "Node"

    @property
    def cordons(self) -> bool:
        return any(change.path == UNSCHEDULABLE and change.after for _, change in field_changes(self.steps))

    @property
    def drain(self) -> MovePods | None:
        return next((step for step in self.steps if isinstance(step, MovePods)), None)

    @property
    def cuts(self) -> list[CutOff]:
        return [step for step in self.steps if isinstance(step, CutOff)]

    @property
    def takes_nodes_out(self) -> bool:
        """Whether it is a drill that leaves the rest of the cluster to do its nodes' work."""
        return self.is_drill and bool(self.cuts or self.drain)

    @property
    def runs_its_course(self) -> bool:
        """Whether it is a drill that nothing ends once it is written: it cuts a node off, or starts a rollout."""
        return self.is_drill and bool(self.cuts or (self.hold_s is None and field_changes(self.steps)))

    @property
    def pods_aimed_at(self) -> int:
        """How many pods its own steps act on. Unlike `radius`, that leaves out the drills that are in force."""
        return len({step.target.uid for step in self.steps if step.target.kind == "Pod"})

    @property
    def can_be_stopped(self) -> bool:
        """Whether anyone may stop it at any step. Another change is finished, since half of one helps nobody."""
        return self.is_drill or self.drain is not None

    def lasting(self, hold_s: int | None) -> Self:
        """The plan with this lifetime in its headline, or with none."""
        change = self.headline.values["change"] if self.headline.key == "for_a_time" else self.headline
        return self.but(headline=change if hold_s is None else say("for_a_time", change=change, hold=hold_s))

    @property
    def subjects(self) -> list[tuple[Place, str]]:
        """The plan's own workload or nodes, and whatever has pods on those nodes."""
        own = [(self.place, name) for name in (self.nodes if self.zone else [self.workload.name])]
        reached = [(reach.place, reach.workload.name) for reach in self.reach]
        return [*own, *(reached or [(self.place, name) for name in self.neighbours]), *self.others]

    @property
    def changed_for(self) -> list[tuple[Place, str]]:
        """The subjects on each of which the plan's right is needed."""
        return self.subjects[:1] if self.is_drill and not self.own_right else self.subjects

    @property
    def unmeasured(self) -> list[tuple[Place, str]]:
        """For a fault on a node, the workloads there that have neither a bound nor a real probe."""
        if (watch := self.watch) is None:
            return []
        probed = {(probe.place, probe.workload) for probe in watch.probes if probe.is_real}
        return [
            (place, name) for place, name in self.subjects if name in watch.unbounded and (place, name) not in probed
        ]

    @property
    def radii(self) -> dict[str, Radius]:
        """The blast radius on each workload that is hit, by UID. It includes the drills that are in force already."""
        if self.on_node or self.radius is None:
            return {reach.workload.uid: reach.radius for reach in self.reach}
        return {self.workload.uid: self.radius}

    def overlaps(self, subject: ObjectRef, nodes: tuple[str, ...], reach: Iterable[Reach]) -> bool:
        """Whether this is a drill that shares a workload with another, or where either is on a node, a node."""
        shares_node = (self.on_node or subject.kind == "Node") and not set(self.nodes).isdisjoint(nodes)
        # With nodes taken out, the others have no strength to spare.
        shares_node |= self.takes_nodes_out and subject.kind == "Node" and subject.cluster == self.workload.cluster
        theirs = {subject.uid, *(reached.workload.uid for reached in reach)}
        return self.is_drill and (shares_node or not theirs.isdisjoint({self.workload.uid, *self.radii}))

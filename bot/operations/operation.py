"""What an operation declares, and what it is given to make its plan."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from bot.config.site import Site
from bot.fleet.lookup import Fleet, Survey, Target
from bot.model.action import WORKLOAD, Action
from bot.model.base import Json, Place
from bot.model.errors import Refusal
from bot.model.intent import Intent
from bot.model.kube import KubeObject, ObjectRef
from bot.model.peer import Peer
from bot.model.phrase import Phrase, say
from bot.model.plan import Plan
from bot.model.ports import Engine
from bot.model.task import Task
from bot.model.workload import Node, Pod
from bot.skills.adaptation import Adaptation
from bot.skills.skill import Skill
from bot.store.database import Store

CHANGE = WORKLOAD | {"dry_run", "reason", "glass"}


@dataclass(frozen=True)
class DrillSettings:
    """The skills, engines and defaults that a drill is planned with."""

    skills: Mapping[str, Skill]
    """The enabled skills."""
    unsimulated: Collection[str]
    """In the demo, the skills that the practice cluster cannot run."""
    engines: Mapping[str, Engine]
    adaptations: list[Adaptation]
    default_duration_s: int


@dataclass(frozen=True)
class Planning:
    """One request, and all that `Operation.plan` may read. Planning never writes."""

    intent: Intent
    now: float
    site: Site
    fleet: Fleet
    store: Store
    drills: DrillSettings
    odd_pods: Callable[[Target], Sequence[Pod]]
    """Diagnoses a workload, and returns the pods that fail while the others do not."""
    calls: Callable[[Target], Sequence[Peer]]
    """Returns the hosts that a workload's settings name."""
    called_from: Callable[[Target], Sequence[ObjectRef]]
    """Returns a workload and all that it is known to call, directly or through others."""
    active: Sequence[Task] = ()
    """The tasks that will be in force when this one starts."""
    tag: str = "muster"
    """The name for any object that the plan creates."""

    def active_on(self, subject: KubeObject) -> list[Task]:
        return [task for task in self.active if task.plan and subject.uid in _uids_of(task.plan)]


def _uids_of(plan: Plan) -> set[str]:
    return {plan.workload.uid, *(cut.target.uid for cut in plan.cuts)}


class Remedy(NamedTuple):
    """A use of an operation that incident memory counts and suggests."""

    words: str
    """A regular expression for what people call it, in both languages."""
    slots: Json = {}
    has_button: bool = True
    """False if it needs a value that only a person can give."""


class Operation(Action):
    """A change to a cluster. Subclass it in a module of this package, and implement `plan`.

    Its `name` is also the right that it needs.
    """

    takes = CHANGE
    also_needs: ClassVar[tuple[str, ...]] = ()
    """Other rights that the person must also have, so that a new operation widens no allow and passes no deny."""
    replaces_pods: ClassVar[bool] = False
    """It has pods made anew."""
    remedies: ClassVar[Mapping[str, Remedy]] = {}
    """By name, the uses of it that incident memory counts."""
    made_of: ClassVar[tuple[str, ...]] = ()
    """The operations that its parts may be. With these it has no plan and no right of its own: each part has."""

    def command(self, target: str | Phrase) -> Phrase:
        """Write the request as a sentence, without its place and duration."""
        return say(f"command.{self.name}", target=target)

    def search(self, fleet: Fleet, intent: Intent) -> Survey:
        """Find all that the request's `service` could mean."""
        return fleet.search(fleet.places(intent), intent.service, intent.kind)

    def plan(self, target: Target, planning: Planning) -> Plan:
        """Return the plan, or raise `Unclear` to ask the person, or `Refusal`."""
        raise Refusal(say("ask.node"))

    def plan_on_node(self, node: Node, places: list[Place], planning: Planning) -> Plan:
        """Like `plan`, for a request that names a node. `places` are those of its cluster, prod first."""
        raise Refusal(say("ask.target"))

    def way_back(self, plan: Plan) -> Intent | None:
        """The request that would undo this finished plan, without its place and subject. None if nothing would."""
        return None

    @classmethod
    def remedy_of(cls, plan: Plan) -> str | None:
        """The name of the remedy that this plan counts as."""
        return next(iter(cls.remedies), None)

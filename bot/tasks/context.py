"""What the use cases of a task work with, and where other features join in."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.cards.posting import ChatContext
from bot.diagnosis.causes.exits import odd_pods
from bot.diagnosis.examiner import Examiner
from bot.fleet.breaker import Bulkhead
from bot.fleet.lookup import Fleet, Target
from bot.guard.guard import Guard
from bot.model.base import Language, Place
from bot.model.intent import Intent
from bot.model.kube import ObjectRef
from bot.model.message import Conversation
from bot.model.peer import Peer
from bot.model.phrase import Phrase
from bot.model.plan import Plan
from bot.model.ports import Engine, Metrics
from bot.model.staff import Person
from bot.model.task import Task
from bot.model.workload import Pod
from bot.nlu.reader import Reader
from bot.operations.operation import DrillSettings, Planning
from bot.skills.skill import Skill
from bot.store.database import Transaction
from bot.tasks.waking import Waker


class Speaker(NamedTuple):
    """Who asks for something, where, and in which language."""

    person: Person
    conversation: Conversation
    language: Language


class Extension:
    """What a feature that builds on tasks, such as incidents, adds to their life. By default it adds nothing."""

    def complete(self, intent: Intent, speaker: Speaker) -> Intent:
        """Add the parts that a request only names or describes. It may raise `Refusal` or `Unclear`."""
        return intent

    def annotate(self, plan: Plan, intent: Intent, person: Person) -> Plan:
        """Add what the person should know before they confirm."""
        return plan

    def on_planned(self, task: Task, person: Person) -> None:
        """Called when the rules have allowed a plan. It may still raise `Refusal`."""

    def takes_confirmation(self, tx: Transaction, task: Task, person: Person) -> bool:
        """Handle a confirmation that does not start the plan, and return True. Otherwise return False."""
        return False

    def takes_job(self, task: Task) -> bool:
        """Do a worker's job on a waiting task that waits for no person, and return True. Otherwise return False."""
        return False

    def news_since(self, tx: Transaction, plan: Plan) -> Phrase | None:
        """Name something new that the card did not show. The plan is then made and confirmed again."""
        return None

    def on_unread_feedback(self, tx: Transaction, task: Task) -> None:
        """Called when a card asks what its feedback meant."""

    def on_first_write(self, tx: Transaction, task: Task) -> None:
        pass

    def on_hold(self, tx: Transaction, task: Task) -> None:
        """Called when a temporary change has been verified."""

    def on_end(self, tx: Transaction, task: Task) -> None:
        """Called when a task that had begun ends."""


@dataclass(kw_only=True)
class TaskContext(ChatContext):
    """What is needed to plan, judge and carry out a task."""

    fleet: Fleet
    reader: Reader
    waker: Waker
    guard: Guard
    """Replaced whole when the policy or the staff list changes."""
    skills: Mapping[str, Skill] = field(default_factory=dict)
    """Those that are enabled. Replaced whole when a file or a switch changes."""
    unsimulated: frozenset[str] = frozenset()
    engines: Mapping[str, Engine] = field(default_factory=dict)
    metrics: Mapping[str, Metrics] = field(default_factory=dict)
    """By cluster."""
    bulkheads: dict[str, Bulkhead] = field(default_factory=dict)
    """By cluster."""
    extensions: Sequence[Extension] = ()

    def planning(self, intent: Intent, active: Sequence[Task] = (), tag: str = "muster") -> Planning:
        policy = self.guard.policy
        drills = DrillSettings(
            self.skills, self.unsimulated, self.engines, policy.adaptations, policy.limits.default_drill
        )
        sources = self.site, self.fleet, self.store, drills, self._odd_pods, self._calls, self._called_from
        return Planning(intent, self.now(), *sources, active, tag)

    def _calls(self, target: Target) -> list[Peer]:
        resolver = Examiner(self.site, self.fleet, self.store, self.now()).resolver(target.place)
        return [Peer(*call.address) for call in resolver.dependencies(target.workload)]

    def _called_from(self, target: Target) -> list[ObjectRef]:
        examiner = Examiner(self.site, self.fleet, self.store, self.now())
        return [workload.ref for workload in examiner.called_from(target)]

    def _odd_pods(self, target: Target) -> list[Pod]:
        return odd_pods(Examiner(self.site, self.fleet, self.store, self.now()).of(target).snapshot)

    def places_of(self, intent: Intent | None, plan: Plan | None = None) -> list[Place]:
        """Where something runs, or while that is not known, where it might. A parent runs where its parts do."""
        if intent and intent.parts:
            return list(dict.fromkeys(place for part in intent.parts for place in self.places_of(part)))
        stated = intent.model_dump(include={"cluster", "namespace"}, exclude_none=True) if intent else {}
        return [plan.place] if plan else [at for at in self.site.places if stated.items() <= at.model_dump().items()]


Saving = Callable[[Transaction], None]
"""What a job has left to store. The worker calls it in the transaction that ends the job's lease."""

Deferred = Callable[[Transaction], Phrase]
"""Something that is done in the message's own transaction, and what to say of it."""

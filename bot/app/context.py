import threading
from collections.abc import Iterable, Mapping, MutableMapping
from dataclasses import dataclass, field
from functools import cache

from bot.app.breaker import Breaker, Bulkhead
from bot.app.reader import Reader
from bot.cards.voice import Voice
from bot.guard.guard import Guard
from bot.model.base import Language
from bot.model.chat import Abilities, Chat
from bot.model.engine import Engine
from bot.model.errors import DeliveryError, Refusal
from bot.model.intent import Intent
from bot.model.message import Conversation
from bot.model.phrase import say
from bot.model.plan import Plan
from bot.model.ports import Clock, Metrics
from bot.model.site import Place, Site
from bot.model.staff import Person
from bot.model.task import Task
from bot.nlu.llm.chain import Chain
from bot.planning.fleet import Fleet
from bot.skills.library import Library, Problem
from bot.skills.skill import Skill
from bot.store.database import Store


@dataclass
class Shelf:
    """The library of skills, and what this process last made of it."""

    library: Library
    skills: dict[str, Skill] = field(default_factory=dict)
    disabled: set[str] = field(default_factory=set)
    reported: set[Problem] = field(default_factory=set)
    lock: threading.RLock = field(default_factory=threading.RLock)


@dataclass
class App:
    """All that the use cases work with."""

    site: Site
    store: Store
    now: Clock
    fleet: Fleet
    shelf: Shelf
    reader: Reader
    guard: Guard
    """Replaced whole when the policy or the staff list changes."""
    engines: Mapping[str, Engine]
    metrics: Mapping[str, Metrics]
    """By cluster."""
    models: Chain | None
    simulated: bool = False
    unsimulated: frozenset[str] = frozenset()
    """In the demo, the skills that the practice cluster cannot run."""
    skills: MutableMapping[str, Skill] = field(default_factory=dict)
    """Those that are enabled. Replaced whole when a file or a switch changes."""
    chats: dict[str, Chat] = field(default_factory=dict)
    candidate: Chain | None = None
    breakers: dict[str, Breaker] = field(default_factory=dict)
    bulkheads: dict[str, Bulkhead] = field(default_factory=dict)
    """By cluster."""

    def breaker_of(self, platform: str) -> Breaker:
        name = f"platform:{platform}"
        return self.breakers.setdefault(name, Breaker(name, self.now, DeliveryError))

    def abilities(self, conversation: Conversation) -> Abilities:
        """A task may outlive its platform's place in the configuration."""
        chat = self.chats.get(conversation.platform)
        return chat.abilities if chat else Abilities()

    def require_sure_sender(self, conversation: Conversation) -> None:
        if not self.abilities(conversation).confirms:
            raise Refusal(say("refuse.unsigned"))

    def services_for(self, person: Person) -> list[str]:
        """The workloads whose names this person may learn."""
        return list(self.whereabouts_for(person, self.site.places))

    def whereabouts_for(self, person: Person, places: Iterable[Place]) -> dict[str, list[Place]]:
        """Where among `places` each of those was last seen."""
        # Rights go by team, and there are far fewer teams than workloads.
        allowed = cache(lambda place, team: "status" in self.guard.rights_of(person, place, team))
        found: dict[str, list[Place]] = {}
        for place in places:
            for name in self.reader.names.get(place, ()):
                if allowed(place, self.site.team_of(name)):
                    found.setdefault(name, []).append(place)
        return dict(sorted(found.items()))

    def places_of(self, intent: Intent | None, plan: Plan | None = None) -> list[Place]:
        """Where something runs, or while that is not known, where it might."""
        stated = intent.model_dump(include={"cluster", "namespace"}, exclude_none=True) if intent else {}
        return [plan.place] if plan else [at for at in self.site.places if stated.items() <= at.model_dump().items()]

    def may_see(self, person: Person, task: Task) -> bool:
        if (plan := task.last_plan) is None:
            return any(author.id == person.id for author in task.authors)
        return all(self.guard.allows(person, "status", place, name) for place, name in plan.subjects)

    def voice(self, language: Language, as_of: float | None = None) -> Voice:
        return Voice(language, self.site.timezone, self.now() if as_of is None else as_of)

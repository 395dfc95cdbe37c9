"""Which skills are on offer: those of the library, less those that someone has switched off."""

import threading
from dataclasses import dataclass, field

from bot.model.errors import Refusal
from bot.model.phrase import say
from bot.skills.library import BrokenFile, Library
from bot.skills.skill import Skill
from bot.store.database import Transaction

SWITCH = "skill disabled: "


def disabled_names(tx: Transaction) -> set[str]:
    return {key.removeprefix(SWITCH) for key in tx.switches.all() if key.startswith(SWITCH)}


def switch(tx: Transaction, name: str, by: str, *, enabled: bool, **details: str) -> None:
    tx.switches.set(SWITCH + name, None if enabled else by)
    tx.audit.record("skill", by, skill=name, enabled=enabled, **details)


def require_enabled(tx: Transaction, fault: str | None) -> None:
    """Refuse a skill that is switched off. Its file does not count, since a plan keeps the steps that it showed."""
    if fault and tx.switches.get(SWITCH + fault) is not None:
        raise Refusal(say("refuse.skill_disabled", name=fault))


@dataclass
class SkillSet:
    """The library of skills, and what this process last made of it."""

    library: Library
    skills: dict[str, Skill] = field(default_factory=dict)
    disabled: set[str] = field(default_factory=set)
    reported: set[BrokenFile] = field(default_factory=set)
    lock: threading.RLock = field(default_factory=threading.RLock)

"""What is made of a message: an intent, which may also be a decision on a task or a fixed command."""

from collections.abc import Callable
from typing import Literal

from bot.model.intent import Doubt, Intent
from bot.questions import QUESTIONS

WORKLOAD_QUESTIONS = tuple(name for name, question in QUESTIONS.items() if "service" in question.takes)
Decision = Literal["confirm", "reject", "recover", "extend", "keep", "run", "resume", "skip", "postpone"]
SkillsCommand = Literal["list", "show", "reload", "enable", "disable"]
SchedulesCommand = Literal["list", "pause", "resume", "run", "delete"]
IncidentsCommand = Literal["show", "try", "worked", "failed", "note", "close"]

_MOST_QUOTED = 80


class ReadingDoubt(Doubt):
    partial: "Reading | None" = None
    offers: "tuple[Reading, ...]" = ()


class Reading(Intent):
    doubt: ReadingDoubt | None = None

    task: str | None = None
    """The task that a decision names: `E7`."""
    task_revision: int | None = None
    undone: str | None = None
    """The operation that an `undo` is about, where it names no task."""
    everything: bool = False
    """The bare word "stop": every drill, and none after them."""
    cancels: bool = False
    """The `reason` of this `reject` came after "cancel", so it amends nothing."""
    command: SkillsCommand | SchedulesCommand | IncidentsCommand | None = None
    """What `skills` is to do with the skill that `fault` names, `schedules` with `schedule`, and so on."""
    fault: str | None = None
    incident: int | None = None
    remedy: str | None = None
    schedule: str | None = None

    @classmethod
    def of(cls, intent: Intent) -> "Reading":
        return intent if isinstance(intent, Reading) else cls.model_validate(intent.stated())

    @property
    def offers(self) -> "tuple[Reading, ...]":
        return self.doubt.offers if self.doubt else ()

    @property
    def choices(self) -> "tuple[Reading, ...]":
        """The readings that its buttons would hold, best first."""
        if (doubt := self.doubt) is None or (partial := doubt.partial) is None:
            return self.offers
        if doubt.candidates:
            return tuple(partial.but(service=name, corrected=f"{doubt.words} → {name}") for name in doubt.candidates)
        if count := partial.values.get("to_or_by"):
            step, sizeless = count if partial.values["direction"] == "up" else -count, partial.but(to_or_by=None)
            return sizeless.but(replicas_delta=step), sizeless.but(replicas=count, direction=None)
        return ()

    def each(self, change: "Callable[[Reading], Reading]") -> "Reading":
        """Change the request, or each one that its doubt holds."""
        if (doubt := self.doubt) is None:
            return change(self)
        offers = tuple(offer.each(change) for offer in doubt.offers)
        return self.but(doubt=doubt.but(partial=doubt.partial and change(doubt.partial), offers=offers))


def unsure(kind: str, words: str = "", action: str = "clarify", **details: object) -> Reading:
    """A message that cannot be taken as it stands."""
    doubt = ReadingDoubt.model_validate({"kind": kind, "words": words[:_MOST_QUOTED], **details})
    return Reading(action=action, doubt=doubt)


def understood(given: Intent | None) -> Reading | None:
    """The part of an intent that can be amended."""
    intent = Reading.of(given) if given else None
    if intent and intent.doubt:
        return intent.doubt.partial
    return intent if intent and intent.action not in ("none", "clarify", "help") else None

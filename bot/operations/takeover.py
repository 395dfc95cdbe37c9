"""What changes with a duration share: asking for it, and taking over from an earlier one that is still in force."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pydantic import JsonValue

from bot.fleet.lookup import Target
from bot.model.checks import Fact
from bot.model.intent import Intent
from bot.model.kube import FieldPath, KubeObject
from bot.model.phrase import Phrase, say
from bot.model.plan import FieldChange, SetFields, undo_annotation
from bot.model.task import Choice, Task, Unclear
from bot.operations.operation import Planning

DURATIONS_TO_OFFER_S = (1800, 3600, 4 * 3600)


def require_lifetime(intent: Intent, prompt: Phrase) -> None:
    """Ask for how long, if a change was said to be temporary and has no duration."""
    if intent.temporary and intent.duration_s is None:
        timed = [
            Choice(label=say("choice.hold", hold=hold), intent=intent.but(duration_s=hold))
            for hold in DURATIONS_TO_OFFER_S
        ]
        for_good = Choice(label=say("choice.permanent"), intent=intent.but(temporary=False))
        raise Unclear(prompt, *timed, for_good, wants="duration_s")


def temporary_in_force(target: Target, planning: Planning, *actions: str) -> Task | None:
    """The temporary task of one of these operations, which a new one takes over from."""
    active = [task for task in planning.active_on(target.workload) if task.is_temporary and task.state != "undoing"]
    return next((task for task in active if task.plan and task.plan.action in actions), None)


@dataclass(frozen=True)
class Held:
    """An object to be changed, with the step of an earlier temporary task that is still in force on it."""

    live: KubeObject
    held: SetFields | None
    holder: str | None

    @classmethod
    def under(cls, earlier: Task | None, live: KubeObject) -> "Held":
        for step in earlier.steps_in_force if earlier else ():
            if earlier and isinstance(step, SetFields) and step.target.uid == live.uid:
                return cls(live, step, earlier.mark)
        return cls(live, None, None)

    def baseline(self, path: FieldPath) -> Any:
        """The value from before any temporary change, unless someone has set another since."""
        for change in self.held.changes if self.held else ():
            if change.path == path and change.holds(self.live[path]):
                return change.restore
        return self.live[path]

    def set(self, wanted: Mapping[FieldPath, JsonValue], autoscaled: bool = False) -> list[SetFields]:
        """Make the step, if any is needed. An object that the earlier task holds always gets one, to take it over."""
        changes = tuple(
            FieldChange(
                path=path, before=self.live[path], after=value, restore=self.baseline(path), autoscaled=autoscaled
            )
            for path, value in wanted.items()
            if not value == self.live[path] == self.baseline(path)
        )
        return (
            [SetFields(target=self.live.ref, changes=changes, takes_over=self.holder)] if changes or self.held else []
        )

    def premises(self, *paths: FieldPath) -> list[Fact]:
        # The note goes when the earlier task ends, and with it the baseline that this plan inherits.
        notes = [("metadata", "annotations", undo_annotation(self.holder))] if self.holder else []
        return [Fact.of(self.live, path) for path in (*paths, *notes)]

"""What a finished drill has shown of one workload. It is stored apart, so that a ranking reads no task."""

from typing import NamedTuple

from bot.model.base import Frozen, Place
from bot.model.card import Held
from bot.model.held import final_held
from bot.model.task import Task

STRENGTHS = ("percent", "latency_ms", "pods", "pods_percent")


class Trial(Frozen):
    """A fault and how hard it was applied, in the slots of `inject`."""

    fault: str
    dependency: str | None = None
    percent: int | None = None
    latency_ms: int | None = None
    pods: int | None = None
    pods_percent: int | None = None

    def is_as_hard_as(self, other: "Trial") -> bool:
        """Both are to be of one fault."""
        return all(self._strength(slot) >= other._strength(slot) for slot in STRENGTHS)

    def _strength(self, slot: str) -> int:
        return int(getattr(self, slot) or (1 if slot == "pods" else 0))


class DrillResult(NamedTuple):
    trial: Trial
    held: Held
    at: float
    task: int


def results_of(task: Task) -> dict[tuple[Place, str], DrillResult]:
    """By the place and the name of each workload that was hit. Nothing, unless it is a drill that has finished.

    A fault on a node has one verdict for all that run there, so its `no` is held against a workload only if that was
    the only one, or had all its pods there.
    """
    plan, progress, held = task.plan, task.progress, final_held(task)
    if not (plan and progress and held and (slots := task.intent.stated()).get("fault")):
        return {}
    result = DrillResult(Trial.model_validate(slots, extra="ignore"), held, progress.started_at, task.number)
    if not plan.on_node:
        return {(plan.place, plan.workload.name): result}
    shared = result._replace(held="unknown") if held == "no" and len(plan.reach) > 1 else result
    return {
        (reach.place, reach.workload.name): result if reach.radius.hit >= reach.radius.ready else shared
        for reach in plan.reach
    }

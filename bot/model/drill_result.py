"""What a finished drill has shown of one workload. It is stored apart, so that a ranking reads no task."""

from typing import NamedTuple

from bot.model.base import Frozen, Place
from bot.model.card import Held
from bot.model.held import final_held
from bot.model.plan import Plan, Reach
from bot.model.task import Task

STRENGTHS = ("percent", "latency_ms", "pods", "pods_percent")


class Trial(Frozen):
    """A fault and how hard it was applied, in the slots of `inject`."""

    fault: str
    dependency: str | None = None
    container: str | None = None
    percent: int | None = None
    latency_ms: int | None = None
    bandwidth_kbps: int | None = None
    pods: int | None = None
    pods_percent: int | None = None
    duration_s: int | None = None
    """None for a fault that happens once."""

    def is_as_hard_as(self, other: "Trial") -> bool:
        """Both are to be of one fault."""
        is_as_narrow = (self.bandwidth_kbps or 0) <= (other.bandwidth_kbps or 0)
        is_as_strong = all(self._strength(slot) >= other._strength(slot) for slot in STRENGTHS)
        return self.container == other.container and is_as_narrow and is_as_strong

    def _strength(self, slot: str) -> int:
        return int(getattr(self, slot) or (1 if slot == "pods" else 0))


class DrillResult(NamedTuple):
    trial: Trial
    held: Held
    at: float
    task: int


def results_of(task: Task) -> dict[tuple[Place, str], DrillResult]:
    """By the place and the name of each workload that was hit. Nothing, unless it is a drill that has finished."""
    plan, progress, held = task.plan, task.progress, final_held(task)
    if not (plan and progress and held and (slots := task.intent.stated()).get("fault")):
        return {}
    if held == "yes" and progress.was_cut_short:
        held = "unknown"
    trial = Trial.model_validate(slots | {"duration_s": plan.hold_s}, extra="ignore")
    result = DrillResult(trial, held, progress.started_at, task.number)
    if not plan.on_node:
        return {(plan.place, plan.workload.name): result}
    return {
        (reach.place, reach.workload.name): result
        if _speaks_for(held, reach, plan)
        else result._replace(held="unknown")
        for reach in plan.reach
    }


def _speaks_for(held: Held, reach: Reach, plan: Plan) -> bool:
    """Whether the one verdict of a fault on a node says anything about one of the workloads there."""
    if held == "no":
        return len(plan.reach) == 1 or reach.radius.hit >= reach.radius.ready
    return (reach.place, reach.workload.name) not in plan.unmeasured

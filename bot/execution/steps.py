"""The closed set of steps and checks, and the code behind each."""

from bot.execution import convergence, effect, faults, fields
from bot.execution.reading import Reading
from bot.execution.run import Run, read
from bot.model.errors import Conflict
from bot.model.plan import Check, Converged, Evict, Plan, Replaced, Risen, RunFault, SetFields, Step, Subsided
from bot.model.ports import Cluster


def apply(run: Run, step: Step) -> None:
    """Write the step unless it has been written. Raise `StepFailed` if it never will be."""
    match step:
        case SetFields():
            fields.apply(run, step)
        case Evict():
            faults.evict(run, step)
        case RunFault():
            faults.start(run, step)


def undo(run: Run, step: Step, known_applied: bool) -> bool:
    """Return whether nothing of the step is in force any more."""
    match step:
        case SetFields():
            return fields.undo(run, step, known_applied)
        case Evict():
            return True
        case RunFault():
            return faults.stop(run, step)


def measure(run: Run, check: Check) -> Reading:
    match check:
        case Converged():
            return convergence.converged(run, check)
        case Replaced():
            return convergence.replaced(run, check)
        case Risen():
            return effect.risen(run, check.metric)
        case Subsided():
            return effect.subsided(run, check.metric)


def dry_run(plan: Plan, cluster: Cluster, now: float) -> None:
    """Let the API server try each step and keep nothing, so that rights and admission rules speak before the card."""
    for step in plan.steps:
        if (live := read(cluster, step.target)) is None:
            continue
        try:
            match step:
                case SetFields():
                    cluster.write(
                        live, fields.wanted(step, live, "dry-run", now, plan.hold_s is not None), dry_run=True
                    )
                case Evict():
                    cluster.evict(live, dry_run=True)
                case RunFault():
                    body = faults.with_fault(step, live, "dry-run", now, plan.hold_s or 0)
                    cluster.write(live, body, subresource="ephemeralcontainers", dry_run=True)
        except Conflict:
            continue  # a busy object is no reason to refuse; the real write is checked again

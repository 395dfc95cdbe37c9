"""Whether the service held during a drill: the one rule behind its card, its `held` and every report."""

from dataclasses import dataclass

from bot.model.card import Held
from bot.model.phrase import Phrase, say
from bot.model.probe import Probe, ProbeResult
from bot.model.task import Task


@dataclass(frozen=True)
class ServiceVerdict:
    held: Held
    answer: Phrase
    why_unknown: Phrase | None = None


def service_verdict(task: Task) -> ServiceVerdict | None:
    """The verdict up to now, or None for anything but a drill that has begun.

    Any evidence of harm makes it `no`. It is `yes` only if the fault took effect and requests were measured
    throughout: ready pods say nothing about callers.
    """
    if task.parts:
        return _of_a_parent(task)
    plan, progress = task.plan, task.progress
    if not (plan and plan.watch and progress):
        return None
    if not progress.applied:
        return _unknown(say("held.no_fault"))
    if progress.went_down:
        return ServiceVerdict("no", say("answer.down"))
    if progress.harm or (progress.halted and not progress.unmeasured):
        return ServiceVerdict("no", progress.harm or say("answer.halted"))
    if not progress.verified:
        return _unknown(say("held.no_fault"))
    if plan.watch.unbounded or not plan.watch.bounds:
        return _unknown(say("held.no_bound", services=", ".join(plan.watch.unbounded) or plan.workload.name))
    if progress.unmeasured:
        return _unknown(progress.unmeasured)
    if plan.incidents:
        return _unknown(say("held.in_incident", incident=plan.incidents[0]))
    if progress.failure or task.state == "failed" or not progress.bounds_were_read:
        return _unknown(say("held.cut_short"))
    bounds = ", ".join(dict.fromkeys(bound.name for bound in plan.watch.bounds))
    return ServiceVerdict("yes", say("held.yes", bounds=bounds) if task.outcome else say("held.so_far", bounds=bounds))


def _of_a_parent(parent: Task) -> ServiceVerdict | None:
    """It is `no` if any step's is, and `yes` only if every step ran to its end and held."""
    verdicts = [verdict for child in parent.children if (verdict := service_verdict(child))]
    answers = [verdict.held for verdict in verdicts]
    if not (verdicts and parent.progress):
        return None
    if "no" in answers:
        return ServiceVerdict("no", say("held.not_in_step", number=answers.index("no") + 1))
    if parent.progress.verified and set(answers) == {"yes"}:
        return ServiceVerdict("yes", say("held.every_step"))
    why = next((verdict.why_unknown for verdict in verdicts if verdict.why_unknown), None)
    if "yes" not in answers:
        return ServiceVerdict("unknown", say("held.unknown"), why)
    return ServiceVerdict("unknown", say("held.some_steps", held=answers.count("yes"), count=len(parent.parts)), why)


def probes_of(task: Task) -> list[tuple[Probe, ProbeResult]]:
    """Each probe of a drill that has begun, with what it has measured."""
    if not (task.plan and task.plan.watch and task.progress):
        return []
    return list(zip(task.plan.watch.probes, task.progress.probes, strict=False))


def final_held(task: Task) -> Held | None:
    """Whether the service held, for a drill that began and has finished."""
    return verdict.held if task.outcome and (verdict := service_verdict(task)) else None


def _unknown(why: Phrase) -> ServiceVerdict:
    return ServiceVerdict("unknown", say("held.unknown"), why)

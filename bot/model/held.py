"""Whether the service held during a drill: the one rule behind its card, its `held` and every report."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from operator import itemgetter

from bot.model.card import Held
from bot.model.checks import Risen, Watch
from bot.model.kube import ObjectRef
from bot.model.phrase import Phrase, say
from bot.model.plan import Plan
from bot.model.probe import Probe, ProbeResult
from bot.model.progress import Progress
from bot.model.task import Task

# What a fault has to have of its time, if it does not get all of it. Timeouts, retries and a scrape take about so long.
LEAST_S = 30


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
    if breach := next(filter(None, (_breach(task, *each) for each in probes_of(task))), None):
        return ServiceVerdict("no", say("held.breach", breach=breach))
    if progress.harm or (progress.halted and not progress.unmeasured):
        return ServiceVerdict("no", progress.harm or say("answer.halted"))
    if why := next(_doubts(task, plan, plan.watch, progress), None):
        return _unknown(why)
    labels = [probe.label for probe in plan.watch.probes if probe.can_pass]
    bounds = ", ".join(dict.fromkeys((*labels, *(each.name for each in plan.watch.bounds))))
    if not task.outcome:
        return ServiceVerdict("yes", say("held.so_far", bounds=bounds))
    answer = say("held.yes", bounds=bounds)
    for limit in _limits(task, plan, plan.watch, progress):
        answer = say("held.within", answer=answer, limit=limit)
    return ServiceVerdict("yes", answer)


def _breach(task: Task, probe: Probe, result: ProbeResult) -> Phrase | None:
    """A bound is broken only if the requests that are missing, or yet to come, could not mend it."""
    if task.outcome and (result.breach or not (result.lapse or result.was_slow)):
        tallies = (result.during, result.during + result.after)
        return next(filter(None, (probe.breach(each, is_timed=result.is_timed) for each in tallies)), result.breach)
    return result.breach


def _doubts(task: Task, plan: Plan, watch: Watch, progress: Progress) -> Iterator[Phrase]:
    """The reasons why a drill without harm is still no proof, the most telling first."""
    if not progress.verified:
        yield say("held.no_fault")
    yield from (say("probe.none", service=each.workload, why=each.why) for each in watch.unprobed if each.was_wanted)
    real = [(probe, result) for probe, result in probes_of(task) if probe.is_real]
    for probe, result in real:
        yield from filter(None, (result.unmeasured, result.was_slow, result.lapse, probe.blind_spot))
    if unwatched := _unwatched(plan, watch):
        yield from filter(None, (unrelated(probe, watch) for probe, _ in real))
        yield say("held.no_requests", service=unwatched[0], services=", ".join(unwatched))
    if progress.unmeasured:
        yield progress.unmeasured
    if plan.incidents:
        yield say("held.in_incident", incident=plan.incidents[0])
    if task.part_of and progress.was_cut_short:  # the hypothesis is about the whole of each step
        yield say("held.cut_short")
    if task.outcome and plan.hold_s and (ran_s := _shortened_to(plan, progress)) is not None and ran_s < LEAST_S:
        yield say("held.too_short", ran=ran_s, asked=plan.hold_s, least=LEAST_S)
    were_read = all(result.during.sent and (result.saw_recovery or not task.outcome) for _, result in real)
    if progress.failure or task.state == "failed" or not were_read or (watch.bounds and not progress.bounds_were_read):
        yield say("held.cut_short")


def _limits(task: Task, plan: Plan, watch: Watch, progress: Progress) -> Iterator[Phrase]:
    """What a `yes` does not cover, though a reader would take it to."""
    if plan.hold_s and (ran_s := _shortened_to(plan, progress)) is not None:
        yield say("held.part_of_the_time", ran=ran_s, asked=plan.hold_s)
    if unseen := dict.fromkeys(name for _, name in plan.unmeasured if name in watch.unreached):
        yield say("held.not_these", services=", ".join(unseen))
    few = (
        say("held.few_requests", sent=result.during.sent, share=f"{probe.min_success:g}")
        for probe, result in probes_of(task)
        if probe.can_pass and probe.are_too_few(result.during)
    )
    yield from islice(few, 1)


def _shortened_to(plan: Plan, progress: Progress) -> float | None:
    """The seconds that a fault is known to have been in effect, if it was ended early or began late."""
    hosts = [host for check in plan.checks if isinstance(check, Risen) for host in check.metric.hosts]
    if hosts and progress.injected_at is None:
        began_s, ended_s = _shortest_run(hosts, progress)
        was_late = ended_s < (plan.hold_s or 0) - LEAST_S
    else:
        began_s, ended_s = _span_of_the_hold(progress)
        began_at = progress.injected_at or progress.applied_at or progress.started_at
        was_late = began_at > progress.started_at + LEAST_S and not plan.drain  # a drain works while it is written
    return max(ended_s - began_s, 0) if progress.was_cut_short or was_late else None


def _shortest_run(hosts: list[ObjectRef], progress: Progress) -> tuple[float, float]:
    """When the fault began and ended in the container that had the least time, by that container's own clock."""
    logs = [progress.samples, *(progress.series[host.uid].samples for host in hosts if host.uid in progress.series)]
    ends = [{sample.phase: sample.seconds for sample in samples} for samples in logs if samples]
    return min(((each.get("before", 0), each.get("during", 0)) for each in ends), key=itemgetter(1), default=(0, 0))


def _span_of_the_hold(progress: Progress) -> tuple[float, float]:
    since, until = progress.holding_since, progress.undoing_since
    return (since, min(until, progress.deadline or until)) if since and until else (0, 0)


def unrelated(probe: Probe, watch: Watch) -> Phrase | None:
    """For a probe that cannot speak for what the drill hits, why not."""
    if not probe.is_unrelated:
        return None
    return say("probe.unrelated", service=probe.workload, hit=", ".join(watch.unreached))


def _unwatched(plan: Plan, watch: Watch) -> list[str]:
    """The workloads that were hit while nothing measured their callers. One said probe that reaches any is enough."""
    if any(probe.source == "said" and probe.can_pass for probe in watch.probes):
        return []
    has_measure = watch.bounds or any(probe.can_pass for probe in watch.probes)
    names = list(dict.fromkeys(name for _, name in plan.unmeasured))
    return names or ([] if has_measure else [plan.workload.name])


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

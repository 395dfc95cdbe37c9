"""Chooses the drills that would prove a workload's risks, of those that could run now."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.fleet.lookup import Target
from bot.guard.policy import Limits
from bot.model.drill_result import Trial
from bot.model.intent import Intent
from bot.model.phrase import Phrase, say
from bot.resilience.results import SHORTEST_PASS_S, title_of_trial
from bot.resilience.risks import drill
from bot.resilience.score import Assessment
from bot.skills.skill import Skill

HOLD_S = SHORTEST_PASS_S
HOLD_ON_NODES_S = 120
"""Kubernetes may take a minute to notice a silent node."""
MOST_TRIED = 10
"""Each is planned in full, which takes calls to the cluster."""
MOST_STEPS = 5
FOR_ANY_WORKLOAD = (drill("pod-kill"), drill("pod-cpu", percent=80))

WhyNot = Callable[[Intent], Phrase | None]
"""Says why a request would get no plan, or None if it would get one."""


class Proof(NamedTuple):
    label: Phrase
    intent: Intent


@dataclass
class Proposal:
    proofs: list[Proof] = field(default_factory=list)
    """For the failures to be tried again, then for the costliest risks, then for any workload."""
    refusals: list[Phrase] = field(default_factory=list)
    """Why each of the others cannot run."""

    def game_day(self, limits: Limits) -> tuple[Intent, ...]:
        """The likeliest to fail comes last, since a `no` ends the day. A node's fault would hit other services too."""
        own = [proof.intent for proof in self.proofs if proof.intent.service]
        return tuple(reversed(own[: min(MOST_STEPS, limits.max_steps, max(1, limits.longest_drill // HOLD_S))]))


def propose_drills(target: Target, assessment: Assessment, skills: Mapping[str, Skill], why_not: WhyNot) -> Proposal:
    proposal, tried = Proposal(), dict[tuple[str, str | None], bool]()

    def can_run(wanted: Intent) -> bool:
        trial = Trial.model_validate(wanted.stated(), extra="ignore")
        key = trial.fault, trial.dependency
        if key not in tried and trial.fault in skills and len(tried) < MOST_TRIED:
            proof = _proof(wanted, title_of_trial(trial, skills), skills[trial.fault], target)
            if why := why_not(proof.intent):
                proposal.refusals.append(say("weak.cannot_run", drill=proof.label, why=why))
            else:
                proposal.proofs.append(proof)
            tried[key] = why is None
        return tried.get(key, False)

    for alternatives in _wanted(assessment, skills):
        any(map(can_run, alternatives))
    return proposal


def _wanted(assessment: Assessment, skills: Mapping[str, Skill]) -> Iterator[Sequence[Intent]]:
    """Lists of drills, of each of which one will do."""
    for trial in (failure.result.trial for failure in assessment.failures):
        if trial.fault in skills and not skills[trial.fault].on_nodes:
            yield [drill(**trial.model_dump())]
    for finding in assessment.findings.values():
        yield from ([each] for each in finding.drills) if finding.needs_each else [finding.drills]
    yield from ([each] for each in FOR_ANY_WORKLOAD)


def _proof(wanted: Intent, title: Phrase, skill: Skill, target: Target) -> Proof:
    if skill.on_nodes:
        label = say("weak.trial", fault=title, detail=f"→ {wanted.target}")
        return Proof(label, wanted.but(cluster=target.place.cluster, duration_s=HOLD_ON_NODES_S))
    return Proof(title, target.pin(wanted).but(duration_s=None if skill.once else HOLD_S))

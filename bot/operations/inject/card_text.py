"""What the card of a drill says about its plan."""

from bot.fleet.surroundings import manager_warnings
from bot.model.base import Json
from bot.model.phrase import Phrase, say
from bot.model.plan import Radius, RunFault, SetFields, Step
from bot.model.ports import Engine
from bot.operations.inject.subject import Subject
from bot.skills.adaptation import Adapted
from bot.skills.expressions import evaluate
from bot.skills.skill import Skill

UNITS = {"percent": "%", "latency_ms": " ms"}


def headline(skill: Skill, values: Json, hold_s: int | None) -> Phrase:
    if hold_s is None:
        return say("drill.once", fault=skill.title.phrase)
    strength = "".join(f" {values[name]}{UNITS[name]}" for name in skill.parameters)
    return say("drill.held", fault=skill.title.phrase, strength=strength, hold=hold_s)


def undo(steps: list[Step], hold_s: int | None) -> Phrase:
    if hold_s is None:
        return say("undo.evict")
    return say("undo.by_muster") if _sets_fields(steps) else say("undo.fault")


def details(subject: Subject, skill: Skill, adapted: Adapted, radius: Radius | None) -> tuple[Phrase, ...]:
    # The rule for nodes takes the place of this reason on the card.
    node_overlap = [adapted.second_person] if adapted.second_person and skill.target == "node" else []
    return skill.effect.said(adapted.values), *_radius_lines(subject, skill, radius), *adapted.notes, *node_overlap


def context(skill: Skill, engine: Engine | None, radius: Radius | None) -> tuple[Phrase, ...]:
    how = say("detail.engine", engine=engine.title if engine else say("engine.native"), risk=say(f"risk.{skill.risk}"))
    if radius and radius.budget:
        return say("detail.budget", budget=radius.budget, allows=radius.budget_allows or 0), how
    return (how,)


def warnings(subject: Subject, skill: Skill, values: Json, steps: list[Step]) -> tuple[Phrase, ...]:
    cautions = [condition.say.said(values) for condition in skill.warn if evaluate(condition.when, values)]
    if subject.container_doubt and any(map(_aims_at_a_container, steps)):
        cautions.append(subject.container_doubt)
    return *cautions, *(manager_warnings(subject.main) if _sets_fields(steps) else ())


def _aims_at_a_container(step: Step) -> bool:
    paths = [change.path for change in step.changes] if isinstance(step, SetFields) else []
    return isinstance(step, RunFault) or any("containers" in path for path in paths)


def _sets_fields(steps: list[Step]) -> bool:
    return any(isinstance(step, SetFields) for step in steps)


def _radius_lines(subject: Subject, skill: Skill, radius: Radius | None) -> list[Phrase]:
    if radius is None or skill.target == "node":
        return subject.details
    if skill.target == "workload":
        return [
            say("detail.radius_at_most" if radius.hit else "detail.radius_none", hit=radius.hit, ready=radius.ready)
        ]
    return [say("detail.radius", hit=radius.hit, ready=radius.ready, pods=", ".join(pod.name for pod in subject.hosts))]

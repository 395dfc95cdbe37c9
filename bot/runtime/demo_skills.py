"""Finds the skills that the practice cluster cannot run, by trying each as a dry run on its workloads."""

from contextlib import suppress

from bot.execution.steps import dry_run
from bot.model.errors import ClusterError, Refusal
from bot.model.intent import Intent
from bot.operations.inject import Inject
from bot.operations.inject.subject import Share, Subject, workload_subject
from bot.requests.request import RequestContext
from bot.skills.skill import Skill


def unsimulated_skills(app: RequestContext) -> frozenset[str]:
    subjects = []
    for target in app.fleet.survey(app.site.places).found:
        with suppress(Refusal):  # one that is unhealthy
            subjects.append(workload_subject(Share(), target, set()))
    return frozenset(
        name for name, skill in app.skills.items() if not any(_can_run(app, skill, subject) for subject in subjects)
    )


def _can_run(app: RequestContext, skill: Skill, subject: Subject) -> bool:
    if (skill.target == "node") != (subject.main.kind == "Node"):
        return False
    strengths = {name: parameter.suggest[0] for name, parameter in skill.parameters.items()}
    intent = Intent(action=Inject.name).but(fault=skill.name, **strengths)
    try:
        plan = Inject.of(intent).plan_for(subject, app.planning(intent, tag="muster-trial"))
        dry_run(plan, app.fleet.clusters[subject.place.cluster], app.now())
    except (Refusal, ClusterError):
        return False
    return True

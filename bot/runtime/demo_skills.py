"""Finds the skills that the practice cluster cannot run, by trying each as a dry run on its workloads."""

from contextlib import suppress

from bot.app.context import App
from bot.execution.steps import dry_run
from bot.model.errors import ClusterError, Refusal
from bot.model.intent import Intent
from bot.planning.drill import DrillContext, plan_drill
from bot.planning.subject import Subject, workload_subject
from bot.skills.skill import Skill


def unsimulated_skills(app: App) -> frozenset[str]:
    subjects = []
    for target in app.fleet.survey(app.site.places).found:
        with suppress(Refusal):  # one that is unhealthy
            subjects.append(workload_subject(Intent(action="inject"), target, set()))
    return frozenset(
        name for name, skill in app.skills.items() if not any(_can_run(app, skill, subject) for subject in subjects)
    )


def _can_run(app: App, skill: Skill, subject: Subject) -> bool:
    if (skill.target == "node") != (subject.main.kind == "Node"):
        return False
    intent = Intent(action="inject").but(**{name: each.suggest[0] for name, each in skill.parameters.items()})
    context = DrillContext(
        image=app.site.faults.image,
        engine=app.site.faults.engine,
        engines=app.engines,
        default_duration_s=app.guard.limits.default_drill,
        adaptations=[],
        bounds=(),
        active=[],
        tag="muster-trial",
    )
    try:
        dry_run(plan_drill(intent, subject, skill, context), app.fleet.clusters[subject.place.cluster], app.now())
    except (Refusal, ClusterError):
        return False
    return True

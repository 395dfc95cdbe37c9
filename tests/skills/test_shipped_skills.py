from dataclasses import replace

import pytest

from bot.model.errors import Refusal
from bot.model.intent import Intent
from bot.model.kube import KubeObject
from bot.model.workload import Node
from bot.operations.inject import Inject
from bot.operations.inject.subject import Share, node_subject, workload_subject
from bot.skills.library import load_skills
from tests.support.manifests import autoscaler
from tests.support.sandbox import deployment


def workloads():
    """One with nothing optional, and one with all of it."""
    rich = deployment("rich", replicas=4)
    container = rich["spec"]["template"]["spec"]["containers"][0]
    container["resources"]["limits"] |= {"memory": "128Mi", "ephemeral-storage": "1Gi"}
    container["livenessProbe"] = container["readinessProbe"]
    return [deployment("bare", cpu_limit=None), rich]


def stand_in(kind, name, **parts):
    """For the kinds that the practice cluster cannot hold."""
    return KubeObject("staging", kind, {"metadata": {"name": name, "uid": name}, **parts})


@pytest.fixture
def subjects(bot):
    for manifest in (*workloads(), autoscaler("rich", 4, 6)):
        bot.sandbox.create(manifest, bot.staging)
    bot.sandbox.settle("rich", bot.staging)
    bot.sandbox.settle("bare", bot.staging)
    intents = [Intent(action="inject", service=name) for name in ("bare", "rich")]
    bare, rich = (workload_subject(Share(), bot.app.fleet.locate(intent, None), set()) for intent in intents)
    rich.facts["service"] = "rich"
    rich.related["service"] = stand_in("Service", "rich", spec={"selector": {"app": "rich"}})
    daemons = replace(bare, facts=bare.facts | {"kind": "DaemonSet", "max_unavailable": 1})
    status = {
        "capacity": {"cpu": "4", "memory": "8Gi", "ephemeral-storage": "50Gi"},
        "conditions": [{"type": "Ready", "status": "True"}],
    }
    node = Node.of(stand_in("Node", "practice-node", spec={}, status=status))
    return [bare, rich, daemons, node_subject(bot.app.fleet, [node], [bare.place])]


def plans(app, skill, subject, strength):
    values = {name: getattr(parameter, strength) for name, parameter in skill.parameters.items()}
    values |= {"dependency": "192.0.2.1:80"} if skill.needs_dependency else {}
    intent = Intent(action="inject", fault=skill.name, node=subject.main.name if skill.on_nodes else None)
    try:
        Inject(fault=skill.name, **values).plan_for(subject, app.planning(intent))
    except Refusal as refusal:
        if refusal.why.key == "refuse.broken_skill":
            pytest.fail(app.locale("en")(refusal.why))
        return False
    return True


def test_every_shipped_skill_plans_on_some_target_and_is_refused_cleanly_on_the_rest(bot, subjects):
    planned = {
        skill.name
        for skill in load_skills().values()
        for subject in subjects
        for strength in (("min", "max") if skill.parameters else ("min",))
        if skill.on_nodes == (subject.main.kind == "Node") and plans(bot.app, skill, subject, strength)
    }
    assert planned == load_skills().keys()

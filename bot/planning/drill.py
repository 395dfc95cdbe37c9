"""Plans a fault from its skill: which pods, which steps, and what should be measured."""

import math
import shlex
from typing import Any

from bot.model.base import Json
from bot.model.errors import Refusal
from bot.model.intent import Intent
from bot.model.kube import REPLICAS, dig
from bot.model.phrase import Bilingual, say
from bot.model.plan import Converged, Evict, Fact, Metric, Plan, Radius, Replaced, Risen, RunFault, Subsided
from bot.model.task import Choice, Unclear
from bot.model.workload import Pod, quantity
from bot.planning.fleet import Target
from bot.planning.surroundings import tightest_budget
from bot.skills.skill import RunFaultRecipe, Skill, evaluate, fill

UNITS = {"percent": "%", "latency_ms": " ms"}


def plan_drill(intent: Intent, target: Target, skill: Skill, image: str, default_duration_s: int) -> Plan:
    workload = target.workload
    parameters = _parameters(intent, target, skill)
    ready = [pod for pod in target.pods() if pod.ready]
    if not ready or len(ready) < workload.desired:
        raise Refusal(say("refuse.unhealthy", service=workload.name, readiness=f"{len(ready)}/{workload.desired}"))
    pods = _victims(intent, ready)
    container = pods[0].main_container
    limit = dig(container, "resources", "limits", "cpu")
    cpu_limit = math.ceil(quantity(limit) * 1000) if limit else None
    values = skill.work_out(parameters | {"container": container["name"], "cpu_limit": cpu_limit})

    (recipe,) = skill.steps
    if isinstance(recipe, RunFaultRecipe):
        hold_s = default_duration_s if intent.duration_s is None else intent.duration_s
        means = _by_fault_container(skill, recipe, values, pods, image, hold_s)
    else:
        means = _by_eviction(intent, skill, pods, len(ready))

    budget = tightest_budget(target)
    effect = Bilingual(en=fill(skill.effect.en, values), zh=fill(skill.effect.zh, values))
    ready_count = ("status", "numberReady" if workload.kind == "DaemonSet" else "readyReplicas")
    return Plan(
        action="inject",
        place=target.place,
        workload=workload.ref,
        premises=(
            *(Fact.of(workload, path) for path in (REPLICAS, ready_count)),
            *(Fact.of(pod, ("metadata", "deletionTimestamp")) for pod in pods),
            # The API server holds only an eviction to the budget.
            *([Fact.of(budget, budget.ALLOWS)] if budget else ()),
        ),
        radius=Radius(
            hit=len(pods),
            ready=len(ready),
            budget=budget.name if budget else None,
            budget_allows=budget.allows if budget else None,
        ),
        details=(
            effect.phrase,
            say("detail.radius", hit=len(pods), ready=len(ready), pods=", ".join(pod.name for pod in pods)),
            *([say("detail.budget", budget=budget.name, allows=budget.allows)] if budget else ()),
        ),
        **means,
    )


def _parameters(intent: Intent, target: Target, skill: Skill) -> Json:
    for name in UNITS:
        if getattr(intent, name) is not None and name not in skill.parameters:
            raise Refusal(say("refuse.no_such_parameter", fault=skill.title.phrase, value=_shown(intent, name)))
    for name, parameter in skill.parameters.items():
        value = getattr(intent, name)
        if value is None:
            options = [target.pin(intent).but(**{name: suggested}) for suggested in parameter.suggest]
            choices = [Choice(label=say("verbatim", text=_shown(option, name)), intent=option) for option in options]
            raise Unclear(say("ask.strength", fault=skill.title.phrase), *choices)
        if not parameter.min <= value <= parameter.max:
            allowed = f"{parameter.min}–{parameter.max}{UNITS[name]}"
            raise Refusal(say("refuse.range", fault=skill.title.phrase, value=_shown(intent, name), allowed=allowed))
    return {name: getattr(intent, name) for name in skill.parameters}


def _shown(intent: Intent, parameter: str) -> str:
    return f"{getattr(intent, parameter)}{UNITS[parameter]}"


def _victims(intent: Intent, ready: list[Pod]) -> list[Pod]:
    if intent.pod:
        candidates = [pod for pod in ready if pod.name == intent.pod]
        if not candidates:
            raise Refusal(say("refuse.no_pod", pod=intent.pod, pods=", ".join(pod.name for pod in ready)))
    else:
        candidates = sorted(ready, key=lambda pod: pod.name)
    count = 1 if intent.pods is None else intent.pods
    if intent.pods_percent is not None:
        # Rounded down, so that a share never takes more than was asked, unless that would be no pod at all.
        count = max(len(ready) * intent.pods_percent // 100, min(intent.pods_percent, 1))
    if not 0 < count <= len(candidates):
        raise Refusal(say("refuse.pod_count", asked=count, ready=len(candidates)))
    return candidates[:count]


def _by_fault_container(
    skill: Skill, recipe: RunFaultRecipe, values: Json, pods: list[Pod], image: str, hold_s: int
) -> dict[str, Any]:
    if not image:
        raise Refusal(say("refuse.no_fault_image"))
    command = tuple(fill(word, values) for word in recipe.command)
    measure, container = recipe.measure, values["container"]
    metric = Metric(
        pods=tuple(pod.ref for pod in pods),
        label=measure.label,
        unit=measure.unit,
        rise=evaluate(measure.rise, values),
        ceiling=evaluate(measure.ceiling, values),
    )
    strength = "".join(f" {values[name]}{UNITS[name]}" for name in skill.parameters)
    debug = f"--image={image} --target={container} -- timeout {hold_s} {shlex.join(command)}"
    return {
        "steps": [
            RunFault(target=pod.ref, container=container, image=image, command=command, measure_script=measure.script)
            for pod in pods
        ],
        "checks": [Risen(metric=metric)],
        "hold_s": hold_s,
        "recovery_checks": [Subsided(metric=metric), Converged()],
        "headline": say("drill.held", fault=skill.title.phrase, strength=strength, hold=hold_s),
        "undo": say("undo.fault"),
        "kubectl": [f"kubectl -n {pod.namespace} debug {pod.name} {debug}" for pod in pods],
    }


def _by_eviction(intent: Intent, skill: Skill, pods: list[Pod], ready: int) -> dict[str, Any]:
    if intent.duration_s is not None:
        prompt = say("ask.no_duration", fault=skill.title.phrase)
        raise Unclear(prompt, Choice(label=say("choice.once"), intent=intent.but(duration_s=None)))
    return {
        "steps": [Evict(target=pod.ref) for pod in pods],
        "checks": [Replaced(pods=tuple(pod.ref for pod in pods), ready_before=ready)],
        "headline": say("drill.once", fault=skill.title.phrase),
        "undo": say("undo.evict"),
        "kubectl": [f"kubectl -n {pod.namespace} delete pod {pod.name}" for pod in pods],
    }

"""Turns a skill's recipes into the steps of one plan, and the checks of their effect and of the recovery."""

import json
import shlex
from collections.abc import Iterator
from dataclasses import dataclass

from pydantic import JsonValue

from bot.model.base import Json
from bot.model.checks import (
    Check,
    Converged,
    Cutting,
    Emptied,
    Gauge,
    GaugeSource,
    Injected,
    Metric,
    Reaches,
    Replaced,
    Returns,
    Risen,
    Subsided,
    Whole,
)
from bot.model.errors import Refusal, unmet
from bot.model.kube import TEMPLATE, FieldPath, KubeObject, ObjectRef, dig
from bot.model.phrase import say
from bot.model.plan import (
    DRILL_ANNOTATION,
    Create,
    CutOff,
    DrillStep,
    Evict,
    FieldChange,
    MovePods,
    RunFault,
    SetFields,
    field_changes,
)
from bot.model.ports import Aim, Engine
from bot.model.workload import Pod, Workload
from bot.operations.inject.subject import Subject
from bot.operations.restart import restamp
from bot.skills.expressions import evaluate, fill, filled
from bot.skills.skill import CreateRecipe, EvictRecipe, OwnRecipe, RunFaultRecipe, SetFieldsRecipe, Skill

IDLE_MEASURE = "sleep 1; echo 0"


@dataclass(frozen=True)
class StepMaker:
    skill: Skill
    subject: Subject
    values: Json
    image: str
    now: float

    def native_steps(self) -> list[DrillStep]:
        steps: list[DrillStep] = []
        for recipe in self.skill.steps:
            match recipe:
                case RunFaultRecipe():
                    arguments = tuple(fill(word, self.values) for word in recipe.command)
                    command = (*self._shell(recipe.script), *arguments)
                    steps += self._fault_containers(command, recipe.capabilities, self._shell(recipe.afterwards))
                case EvictRecipe():
                    steps += [Evict(target=pod.ref) for pod in self.subject.hosts]
                case OwnRecipe(do="cut_off"):
                    image, seconds = self._image(), self.values["seconds"]
                    steps += [CutOff(target=node.ref, image=image, seconds=seconds) for node in self.subject.hosts]
                case OwnRecipe(do="restart"):
                    steps.append(
                        SetFields(target=self.subject.main.ref, changes=(restamp(self.subject.main, self.now),))
                    )
                case CreateRecipe():
                    metadata = {"name": self.values["tag"], "namespace": self.subject.place.namespace}
                    body = {"apiVersion": "v1", "kind": recipe.kind, "metadata": metadata}
                    steps.append(self._create(body | {"spec": filled(recipe.spec, self.values)}))
        return [*steps, *self._field_steps(), *filter(None, [self.subject.moves])]

    def _image(self) -> str:
        if not self.image:
            raise unmet(say("refuse.no_fault_image"))
        return self.image

    def engine_steps(self, name: str, engine: Engine) -> list[DrillStep]:
        """Start containers that only measure, then create the engine's object. Its status alone is no proof."""
        subject, on_node = self.subject, self.skill.target == "node"
        aim = Aim(
            namespace=subject.place.namespace,
            pods=() if on_node else tuple(pod.name for pod in subject.hosts),
            container=self.values["container"] or "",
            node=subject.main.name if on_node else "",
            seconds=self.values["seconds"],
        )
        body = engine.manifest(self.values["tag"], filled(self.skill.engines[name], self.values), aim)
        return [*self._fault_containers(("sleep", "86400"), (), observes=True), self._create(body, name)]

    def _shell(self, script: str) -> tuple[str, ...]:
        return ("sh", "-c", self.skill.whole_script(script), self.skill.name) if script else ()

    def _variables(self, host: KubeObject) -> dict[str, str]:
        statuses = Pod.of(host).statuses if host.kind == "Pod" else []
        own = next((status for status in statuses if status["name"] == self.values["container"]), {})
        values = self.values | {"container_id": own.get("containerID", "").rpartition("/")[2]}
        recipes = (recipe for recipe in self.skill.steps if isinstance(recipe, RunFaultRecipe))
        return {name: fill(template, values) for recipe in recipes for name, template in recipe.variables.items()}

    def _fault_containers(
        self,
        command: tuple[str, ...],
        capabilities: tuple[str, ...],
        afterwards: tuple[str, ...] = (),
        observes: bool = False,
    ) -> list[DrillStep]:
        measure = self.skill.measure
        return [
            RunFault(
                target=host.ref,
                container=self.values["container"] or "",
                image=self._image(),
                command=command,
                measure_script=self.skill.whole_script(measure.script) if measure else IDLE_MEASURE,
                capabilities=tuple(dict.fromkeys((*capabilities, *(measure.capabilities if measure else ())))),
                seconds=self.values["seconds"],
                volumes=tuple(self.values["tmpfs"] or ()) if measure and measure.mounts_tmpfs else (),
                variables=self._variables(host),
                afterwards=afterwards,
                observes=observes,
            )
            for host in self.subject.hosts
        ]

    def _create(self, body: Json, engine: str = "") -> Create:
        name, namespace = body["metadata"]["name"], body["metadata"].get("namespace", "")
        target = ObjectRef(
            cluster=self.subject.place.cluster, kind=body["kind"], namespace=namespace, name=name, uid=""
        )
        return Create(target=target, body=body, engine=engine)

    def _field_steps(self) -> list[DrillStep]:
        """One step for each object, so that its fields change together and under one undo."""
        wanted: dict[str, tuple[KubeObject, dict[FieldPath, JsonValue]]] = {}
        for recipe in self.skill.steps:
            if isinstance(recipe, SetFieldsRecipe):
                live, root = self._object_of(recipe)
                fields = wanted.setdefault(live.uid, (live, {}))[1]
                fields |= _leaves(root, filled(recipe.set, self.values))
                if root[: len(TEMPLATE)] == TEMPLATE:
                    fields[*TEMPLATE, "metadata", "annotations", DRILL_ANNOTATION] = self.values["tag"]
        return [_set_fields(live, fields) for live, fields in wanted.values()]

    def _object_of(self, recipe: SetFieldsRecipe) -> tuple[KubeObject, FieldPath]:
        subject = self.subject
        if recipe.of in ("autoscaler", "service"):
            if recipe.of not in subject.related:
                raise unmet(say(f"refuse.no_{recipe.of}", service=subject.main.name))
            return subject.related[recipe.of], ("spec",)
        if recipe.of in ("workload", "node"):
            return subject.main, ("spec",)
        rolls = (
            not subject.main["spec", "paused"]
            and dig(subject.main.body, "spec", "updateStrategy", "type") != "OnDelete"
        )
        if Workload.of(subject.main).traits.ordered or not rolls:
            raise unmet(say("refuse.template_drill", service=subject.main.name))
        if recipe.of == "container" and not subject.container_path:
            raise unmet(say("refuse.injected_container", container=self.values["container"]))
        inside: FieldPath = subject.container_path if recipe.of == "container" else ()
        return subject.main, (*TEMPLATE, "spec", *inside)


def _leaves(root: FieldPath, tree: Json) -> Iterator[tuple[FieldPath, JsonValue]]:
    for key, value in tree.items():
        yield from _leaves((*root, key), value) if isinstance(value, dict) else [((*root, key), value)]


def _set_fields(live: KubeObject, fields: dict[FieldPath, JsonValue]) -> SetFields:
    changes = [
        FieldChange(path=path, before=live[path], after=value, restore=live[path]) for path, value in fields.items()
    ]
    if all(change.before == change.after for change in changes):
        raise Refusal(say("refuse.already_so", name=live.name))
    return SetFields(target=live.ref, changes=tuple(change for change in changes if change.before != change.after))


def as_kubectl(step: DrillStep) -> str:
    target = step.target
    kubectl = f"kubectl -n {target.namespace}" if target.namespace else "kubectl"
    match step:
        case Evict():
            return f"{kubectl} delete pod {target.name}"
        case MovePods():
            return step.kubectl
        case CutOff():
            return f"{kubectl} debug node/{target.name} --profile=netadmin --image={step.image} -- nft -f cut-off.nft"
        case Create():
            return f"{kubectl} create -f - <<< {shlex.quote(json.dumps(step.body))}"
        case SetFields():
            pointers = {
                "".join(f"/{str(key).replace('/', '~1')}" for key in change.path): change.after
                for change in step.changes
            }
            patch = json.dumps([{"op": "add", "path": path, "value": value} for path, value in pointers.items()])
            return f"{kubectl} patch {target.kind.lower()}/{target.name} --type=json -p {shlex.quote(patch)}"
        case RunFault():
            where = f"{target.name} --target={step.container}" if step.container else f"node/{target.name}"
            variables = [f"--env={name}={value}" for name, value in step.variables.items()]
            options = shlex.join((f"--image={step.image}", *variables))
            return f"{kubectl} debug {where} {options} -- timeout {step.seconds} {shlex.join(step.command)}"


def checks_of(subject: Subject, skill: Skill, values: Json, steps: list[DrillStep]) -> tuple[list[Check], list[Check]]:
    """Return the checks of the fault's effect, and those of the recovery."""
    effect: list[Check] = [
        Injected(engine=step.engine, target=step.target) for step in steps if isinstance(step, Create) and step.engine
    ]
    recovery: list[Check] = []
    if measure := skill.measure:
        metric = Metric(
            hosts=tuple(host.ref for host in subject.hosts),
            label=measure.label,
            unit=measure.unit,
            rise=evaluate(measure.rise, values),
            ceiling=evaluate(measure.ceiling, values),
            tolerance=values["tolerance"],
        )
        effect, recovery = [*effect, Risen(metric=metric)], [Subsided(metric=metric)]
    for check in skill.checks:
        gauge = gauge_of(check.gauge, subject, steps, check.reasons)
        rises_by, at_most = evaluate(check.rises_by, values), evaluate(check.at_most, values)
        effect.append(Reaches(gauge=gauge, rises_by=rises_by, at_most=at_most, within_s=check.within_s))
        recovery.append(Returns(gauge=gauge))
    if evicted := tuple(step.target for step in steps if isinstance(step, Evict)):
        return [*effect, Replaced(pods=evicted, ready_before=values["ready"])], []
    if skill.does("cut_off", "drain"):
        return [*effect, Emptied() if subject.moves else Cutting()], [*recovery, Whole()]
    if skill.on_nodes:
        return effect, recovery
    whole = Converged(rollout=any(change.path[: len(TEMPLATE)] == TEMPLATE for _, change in field_changes(steps)))
    return ([*effect, whole], []) if skill.once else (effect, [*recovery, whole])


def gauge_of(source: GaugeSource, subject: Subject, steps: list[DrillStep], reasons: tuple[str, ...] = ()) -> Gauge:
    if source == "endpoints" and "service" not in subject.related:
        raise unmet(say("refuse.no_service", service=subject.main.name))
    target = subject.related["service"].ref if source == "endpoints" else subject.main.ref
    claims = [step.target for step in steps if isinstance(step, Create) and source == "pending_claims"]
    container = (subject.facts["container"] or "") if source == "restarts" else ""
    return Gauge(source=source, target=claims[0] if claims else target, reasons=reasons, container=container)

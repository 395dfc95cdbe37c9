"""Gives another value to a literal environment variable of a container, for good or for a time."""

import shlex
from difflib import get_close_matches

from pydantic import Field

from bot.fleet.lookup import Target
from bot.model.action import Name
from bot.model.base import Json
from bot.model.errors import Refusal, suppress_permanent
from bot.model.intent import Intent
from bot.model.kube import dig
from bot.model.masking import masked_setting
from bot.model.phrase import Phrase, say, verbatim
from bot.model.plan import Plan
from bot.model.redaction import MASK
from bot.model.task import MOST_CHOICES, Choice, Unclear
from bot.operations.containers import choose_container, container_paths, field_of, plan_field
from bot.operations.operation import CHANGE, Operation, Planning, Remedy
from bot.operations.rollback import Rollback
from bot.operations.rollout import require_rolling

LONGEST_VALUE = 300


class SetVariable(Operation):
    name = "set-variable"
    also_needs = ("restart",)
    takes = CHANGE | {"duration_s"}
    replaces_pods = True
    remedies = {"set-variable": Remedy("set[ -]?variable|修?改环境变量", has_button=False)}

    variable: str | None = Field(
        None, pattern=r"^[A-Za-z0-9_.-]+$", max_length=253, description="The name of an environment variable."
    )
    value: str | None = Field(None, min_length=1, max_length=LONGEST_VALUE, description="Its new value.")
    container: Name | None = Field(None, description="One of the pod's containers. By default, the service's own.")

    def command(self, target: str | Phrase) -> Phrase:
        name, value = self.variable or "NAME", masked_setting(self.variable or "", self.value or "VALUE")
        command = say("command.set-variable", target=target, variable=name, value=value)
        return say("command.container", command=command, container=self.container) if self.container else command

    def plan(self, target: Target, planning: Planning) -> Plan:
        name, value = self.variable, self.value
        if not (name and value):
            raise Refusal(say("refuse.no_variable"))
        if _looks_secret(name, value):
            raise Refusal(say("refuse.secret_variable", variable=name))
        if not _is_plain(value):
            raise Refusal(say("refuse.value", most=LONGEST_VALUE))
        workload = require_rolling(target)
        paths = container_paths(workload)
        having_it = [each for each, path in paths.items() if workload[*path, "env", name]]
        container = choose_container(target, planning.intent, self.container, having_it)
        _require_literal(target, workload[paths[container]], name, target.pin(planning.intent))
        return plan_field(
            target,
            planning,
            (*paths[container], "env", name, "value"),
            value,
            what=say("variable.of", variable=name, container=container),
            kubectl=f"set env {workload.kubectl_name} -c {container} {shlex.quote(f'{name}={value}')}",
        )

    def way_back(self, plan: Plan) -> Intent | None:
        container, (_, name, _), value = field_of(plan)
        if not (value and _is_plain(value)):
            return Rollback().way_back(plan)
        return Intent(action=self.name).but(container=container, variable=name, value=value)


def _looks_secret(name: str, value: str) -> bool:
    """A secret that was typed has been masked on its way here."""
    return MASK in value or masked_setting(name, value) != value


def _is_plain(value: str) -> bool:
    """Whether a card shows it exactly, and the container gets just that. `$(NAME)` would copy any secret into it."""
    return (
        value.isprintable()
        and value == value.strip()
        and len(value) <= LONGEST_VALUE
        and not ("$(" in value or "$$" in value)
    )


def _require_literal(target: Target, container: Json, name: str, request: Intent) -> None:
    """Refuse unless the container has the variable, with its value written out. Ask if it has one of a like name."""
    variable = dig(container, "env", name)
    if value_from := dig(variable, "valueFrom"):
        raise Refusal(_source(name, value_from))
    if variable is not None:
        if _looks_secret(name, variable.get("value", "")):
            raise Refusal(say("refuse.secret_variable", variable=name))
        return
    if source := _imported(target, container, name):
        raise Refusal(source)
    known = {each["name"].upper(): each["name"] for each in container.get("env") or ()}
    absent = say("variable.absent", variable=name, container=container["name"])
    if near := get_close_matches(name.upper(), known, MOST_CHOICES):
        choices = (Choice(label=verbatim(known[each]), intent=request.but(variable=known[each])) for each in near)
        raise Unclear(say("ask.variable", absent=absent), *choices)
    if secrets := [each["secretRef"]["name"] for each in container.get("envFrom") or () if "secretRef" in each]:
        raise Refusal(say("refuse.maybe_from_secret", absent=absent, sources=", ".join(secrets)))
    raise Refusal(say("refuse.variable_absent", absent=absent, known=", ".join(known.values()) or "–"))


def _source(name: str, value_from: Json) -> Phrase:
    if reference := value_from.get("configMapKeyRef"):
        return say("refuse.from_config_map", variable=name, config_map=reference["name"], item=reference["key"])
    if "secretKeyRef" in value_from:
        return say("refuse.from_secret", variable=name)
    return say("refuse.from_pod", variable=name)


def _imported(target: Target, container: Json, name: str) -> Phrase | None:
    """Say which ConfigMap gives the container this variable with all its other keys. Of several, the last counts."""
    for source in reversed(container.get("envFrom") or ()):
        prefix, config_map = source.get("prefix", ""), dig(source, "configMapRef", "name")
        if config_map and name.startswith(prefix):
            with suppress_permanent():
                found, item = (
                    target.cluster.get("ConfigMap", target.place.namespace, config_map),
                    name.removeprefix(prefix),
                )
                if found and found["data", item] is not None:
                    return say("refuse.from_config_map", variable=name, config_map=config_map, item=item)
    return None

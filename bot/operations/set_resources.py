"""Sets a container's request or limit of CPU or memory, for good or for a time."""

from decimal import Decimal
from typing import Literal, get_args

from pydantic import Field

from bot.fleet.lookup import Target
from bot.fleet.resources import Resized, Resource, written
from bot.fleet.surroundings import quantity
from bot.model.action import Name
from bot.model.base import Json
from bot.model.errors import Refusal
from bot.model.intent import Intent
from bot.model.kube import TEMPLATE, dig, with_fields
from bot.model.phrase import Phrase, say
from bot.model.plan import Allotment, Plan
from bot.model.task import Choice, Unclear
from bot.operations.amounts import MIB, multiplied, read_amount, resource_of, without_doubt
from bot.operations.containers import choose_container, container_paths, field_of, plan_field
from bot.operations.operation import CHANGE, Operation, Planning, Remedy
from bot.operations.rollback import Rollback
from bot.operations.rollout import require_rolling

Side = Literal["limit", "request"]
LEAST_MEMORY = 6 * MIB
"""Container runtimes start nothing under a lower limit."""
FACTORS_TO_OFFER = (1.5, 2, 4)
_NAMES: dict[Resource | None, dict[Side | None, str]] = {
    "cpu": {"limit": "resources.cpu.limit", "request": "resources.cpu.request", None: "resources.cpu.any"},
    "memory": {"limit": "resources.memory.limit", "request": "resources.memory.request", None: "resources.memory.any"},
    None: {"limit": "resources.any.limit", "request": "resources.any.request", None: "resources.any.any"},
}


class SetResources(Operation):
    name = "set-resources"
    also_needs = ("restart",)
    takes = CHANGE | {"duration_s"}
    exclusive = (("amount", "factor"),)
    replaces_pods = True
    remedies = {"set-resources": Remedy("set[ -]?resources|调整资源", has_button=False)}

    resource: Resource | None = Field(None, description="cpu or memory.")
    bound: Side | None = Field(None, description="limit or request.")
    amount: str | None = Field(None, min_length=1, max_length=30, description="The new amount, such as 1Gi or 500m.")
    factor: float | None = Field(None, gt=0, le=1000, description="What to multiply the amount by.")
    container: Name | None = Field(None, description="One of the pod's containers. By default, the service's own.")

    def command(self, target: str | Phrase) -> Phrase:
        what = _named(self.resource, self.bound)
        if self.factor:
            command = say("command.resources_times", target=target, what=what, factor=f"{self.factor:g}")
        else:
            command = say("command.set-resources", target=target, what=what, amount=self.amount or "N")
        return say("command.container", command=command, container=self.container) if self.container else command

    def plan(self, target: Target, planning: Planning) -> Plan:
        workload = require_rolling(target)
        container = choose_container(target, planning.intent, self.container)
        request, holder = target.pin(planning.intent), (*container_paths(workload)[container], "resources")
        resource = self._resource(request, container)
        side = self._side(request, resource, container, workload[holder] or {})
        path, what = (
            (*holder, f"{side}s", resource),
            say("resources.of", what=_named(resource, side), container=container),
        )
        # A request that is left out equals the limit.
        current = workload[path] or (workload[*holder, "limits", resource] if side == "request" else None)
        amount = self._amount(request, resource, current, what)
        before, after = quantity(current or 0), written(resource, amount)
        if workload[path] and quantity(after) == before:
            after = workload[path]
        if (resource, side) == ("memory", "limit") and amount < LEAST_MEMORY:
            raise Refusal(say("refuse.too_little", amount=after))
        template = dig(with_fields(workload.body, {path: after}), *TEMPLATE)
        context, warnings = Resized(target, template, container, resource).check(planning.fleet, planning.site)
        if (resource, side) == ("memory", "limit") and (not before or amount < before):
            warnings.append(say("warn.less_memory", amount=after))
        drags_request = side == "limit" and not workload[*holder, "requests", resource]
        plan = plan_field(
            target,
            planning,
            path,
            after,
            what=what,
            kubectl=f"set resources {workload.kubectl_name} -c {container} --{side}s={resource}={after}",
            details=[say("detail.request_follows", amount=after)] if drags_request else [],
            warnings=warnings,
        )
        allotment = Allotment(resource=resource, before=current or "0", after=after)
        return plan.but(context=(*plan.context, *context), allotment=allotment)

    def way_back(self, plan: Plan) -> Intent | None:
        container, (_, sides, _), amount = field_of(plan)
        if not (amount and plan.allotment and quantity(amount)):  # no request takes a field away
            return Rollback().way_back(plan)
        resource, side = plan.allotment.resource, str(sides).removesuffix("s")
        return Intent(action=self.name).but(
            container=container, resource=resource, bound=side, amount=without_doubt(resource, amount)
        )

    def _resource(self, request: Intent, container: str) -> Resource:
        if resource := self.resource or (resource_of(self.amount) if self.amount else None):
            return resource
        choices = (
            Choice(label=_named(each, self.bound), intent=request.but(resource=each)) for each in get_args(Resource)
        )
        raise Unclear(say("ask.resource", container=container), *choices)

    def _side(self, request: Intent, resource: Resource, container: str, resources: Json) -> Side:
        if self.bound:
            return self.bound
        limit, requested = (dig(resources, side, resource) or say("field.unset") for side in ("limits", "requests"))
        choices = (Choice(label=_named(resource, each), intent=request.but(bound=each)) for each in get_args(Side))
        raise Unclear(say("ask.bound", container=container, limit=limit, request=requested), *choices)

    def _amount(self, request: Intent, resource: Resource, current: str | None, what: Phrase) -> Decimal:
        if self.amount:
            return read_amount(resource, self.amount, current, request.but(factor=None))
        if not (current and quantity(current)):
            raise Refusal(say("refuse.no_amount", what=what))
        if self.factor:
            return multiplied(resource, current, self.factor)
        amounts = (written(resource, multiplied(resource, current, factor)) for factor in FACTORS_TO_OFFER)
        choices = (
            Choice(
                label=say("choice.size", before=current, after=each),
                intent=request.but(amount=without_doubt(resource, each)),
            )
            for each in amounts
        )
        raise Unclear(say("ask.new_amount", what=what, current=current), *choices)


def _named(resource: Resource | None, side: Side | None) -> Phrase:
    return say(_NAMES[resource][side])

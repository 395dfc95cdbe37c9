"""Chooses the container that a repair is for, and plans the change of one of its fields."""

from collections.abc import Collection, Sequence

from bot.fleet.lookup import Target
from bot.fleet.revisions import current_revision
from bot.model.checks import Converged, Fact
from bot.model.errors import Refusal
from bot.model.intent import Intent
from bot.model.kube import TEMPLATE, FieldPath
from bot.model.phrase import Phrase, say, verbatim
from bot.model.plan import FieldChange, Plan, field_changes
from bot.model.task import MOST_CHOICES, Choice, Task, Unclear
from bot.model.workload import CONTAINER_LISTS, Workload
from bot.operations.operation import Planning
from bot.operations.rollout import plan_rollout
from bot.operations.takeover import Held, require_lifetime


def container_paths(workload: Workload) -> dict[str, FieldPath]:
    """Where each container is. The paths go by name, so they outlast a release that reorders the containers."""
    return {
        container["name"]: (*TEMPLATE, "spec", section, container["name"])
        for section in CONTAINER_LISTS
        for container in workload.template["spec"].get(section) or ()
    }


def choose_container(target: Target, intent: Intent, named: str | None, likely: Collection[str] = ()) -> str:
    """The container that is named, or the only likely one, or the service's own. Otherwise ask."""
    workload = target.workload
    names, main = list(container_paths(workload)), workload.main_container
    if named in names:
        return str(named)
    if named is None and len(likely) == 1:
        return next(iter(likely))
    if named is None and not main.doubt and (main.name in likely or not likely):
        return main.name
    offered = [*likely, *(name for name in names if name not in likely)][:MOST_CHOICES]
    choices = [Choice(label=verbatim(name), intent=target.pin(intent).but(container=name)) for name in offered]
    raise Unclear(say("ask.which_container", service=workload.name, containers=", ".join(names)), *choices)


def plan_field(
    target: Target,
    planning: Planning,
    path: FieldPath,
    after: str,
    *,
    what: Phrase,
    kubectl: str,
    details: Sequence[Phrase] = (),
    warnings: Sequence[Phrase] = (),
) -> Plan:
    """Plan a new value for one field of a container, for good or for a time. `what` names the field on the card.

    It takes over from a temporary change of the same field, and so goes back to the value from before that.
    """
    workload, intent = target.workload, planning.intent
    earlier = next((task for task in planning.active_on(workload) if _holds(task, path)), None)
    held = Held.under(earlier, workload)
    before, baseline = workload[path], held.baseline(path)
    if after == before == baseline:
        raise Refusal(say("refuse.field_already", what=what, value=after))
    headline = say("set_field", what=what, before=_shown(before), after=after)
    require_lifetime(intent, say("ask.field_duration", change=headline))
    hold_s = intent.duration_s
    plan = plan_rollout(
        intent.action,
        target,
        FieldChange(path=path, before=before, after=after, restore=baseline),
        facts=[Fact(target=workload.ref, path=path, value=after)],
        headline=headline,
        undo=say("undo.field" if hold_s else "undo.field_permanent", baseline=_shown(baseline)),
        kubectl=kubectl,
        details=(*details, *([say("detail.takes_over", task=earlier.id)] if earlier else ())),
        warnings=warnings,
        takes_over=held.holder,
    )
    # Its end brings back the template from before, and with it any crash that the change has cured.
    steady_s = max(check.steady_s for check in plan.checks if isinstance(check, Converged))
    recovery = (
        earlier.plan.recovery_checks if earlier and earlier.plan else (Converged(rollout=True, steady_s=steady_s),)
    )
    return plan.lasting(hold_s).but(
        premises=(*plan.premises, *held.premises()),
        hold_s=hold_s,
        recovery_checks=recovery if hold_s else (),
        takes_over=earlier.number if earlier else None,
        left_revision=current_revision(target),
    )


def field_of(plan: Plan) -> tuple[str, FieldPath, str | None]:
    """The container of such a plan, the rest of the field's path, and the value that an undo would give it."""
    ((_, change),) = field_changes(plan.steps)
    container, *rest = change.path[len(TEMPLATE) + 2 :]
    return str(container), tuple(rest), None if change.restore is None else str(change.restore)


def _holds(task: Task, path: FieldPath) -> bool:
    in_force = task.is_temporary and not task.is_drill and task.state != "undoing"
    return in_force and any(change.path == path for _, change in field_changes(task.steps_in_force))


def _shown(value: str | None) -> Phrase:
    return say("field.unset") if value is None else verbatim(value)

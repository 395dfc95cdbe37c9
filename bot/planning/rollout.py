"""Plans the two changes that replace every pod: a restart and a rollback."""

from contextlib import suppress
from datetime import UTC, datetime

from bot.model.base import Json
from bot.model.checks import Converged, Fact
from bot.model.errors import ClusterError, Conflict, Refusal
from bot.model.intent import Intent
from bot.model.kube import REPLICAS, RESTARTED_AT, REVISION_LABEL, TEMPLATE, FieldPath, dig
from bot.model.phrase import Phrase, say
from bot.model.plan import Evict, FieldChange, Plan, SetFields
from bot.model.workload import Pod, Workload, images_of, version_of
from bot.planning.fleet import Target
from bot.planning.history import Revision, revisions_of, was_rolled_away_from
from bot.planning.surroundings import autoscaler_of, manager_warnings, most_unavailable, release_notice

STAMP: FieldPath = (*TEMPLATE, "metadata", "annotations", RESTARTED_AT)


def plan_restart(target: Target, now: float) -> Plan:
    workload = _rolling(target)
    if not workload.desired:
        raise Refusal(say("refuse.nothing_to_restart", service=workload.name))
    stamp = datetime.fromtimestamp(now, UTC).isoformat(timespec="milliseconds")
    facts = (Fact(target=workload.ref, path=STAMP, value=stamp), *_image_facts(workload, workload.template))
    context, warnings = _pace(workload)
    evictions, about_evictions = _unblocking(target)
    return Plan(
        action="restart",
        place=target.place,
        workload=workload.ref,
        steps=(
            SetFields(target=workload.ref, changes=(FieldChange(path=STAMP, before=workload[STAMP], after=stamp),)),
            *evictions,
        ),
        checks=(Converged(facts=facts, rollout=True),),
        premises=_premises(target),
        headline=say("restart", pods=workload.desired, images=workload.main_container.spec["image"]),
        undo=say("undo.restart"),
        context=context,
        warnings=(*warnings, *about_evictions),
        kubectl=(f"kubectl -n {workload.namespace} rollout restart {workload.kind.lower()}/{workload.name}",),
    )


def plan_rollback(intent: Intent, target: Target) -> Plan:
    workload = _rolling(target)
    revisions, current = revisions_of(target), version_of(workload.template)
    wanted = _wanted_revision(intent, workload, revisions)
    change = FieldChange(path=TEMPLATE, before=workload.template, after=wanted.template)
    context, warnings = _pace(workload)
    if was_rolled_away_from(wanted, current, revisions):
        warnings += (say("warn.rolled_away", revision=wanted.number),)
    managed = manager_warnings(workload)
    evictions, about_evictions = _unblocking(target, wanted)
    name = f"{workload.kind.lower()}/{workload.name}"
    return Plan(
        action="rollback",
        place=target.place,
        workload=workload.ref,
        steps=(SetFields(target=workload.ref, changes=(change,)), *evictions),
        checks=(Converged(facts=_image_facts(workload, wanted.template), rollout=True, left_behind=current),),
        premises=_premises(target),
        managed=bool(managed),
        revision=wanted.number,
        headline=say("rollback", before=revisions[0].number, after=wanted.number),
        undo=say("undo.rollback", revision=revisions[0].number),
        details=(
            *_differences(current, wanted.version),
            say("detail.config_stays"),
            *release_notice(workload, "template"),
        ),
        context=context,
        warnings=(*managed, *warnings, *about_evictions),
        kubectl=(f"kubectl -n {workload.namespace} rollout undo {name} --to-revision={wanted.number}",),
    )


def _rolling(target: Target) -> Workload:
    """The workload, if a new template would reach all its pods."""
    workload = target.workload
    if workload["spec", "paused"]:
        raise Refusal(say("refuse.paused", service=workload.name))
    if workload.strategy.get("type") == "OnDelete" or dig(workload.strategy, "rollingUpdate", "partition"):
        raise Refusal(say("refuse.not_rolling", service=workload.name))
    return workload


def _unblocking(target: Target, wanted: Revision | None = None) -> tuple[list[Evict], list[Phrase]]:
    """Evict the unready pods that a StatefulSet would wait for without end, or say that a person has to."""
    workload = target.workload
    settled, latest = workload["status", "currentRevision"], workload["status", "updateRevision"]
    # A pod that no unfinished rollout has reached still has the last template that is known to work.
    spared = ({settled} - {latest}) | ({wanted.name} if wanted else set())
    evictions, warnings = [], []
    for pod in target.pods() if workload.waits_for_each_pod else ():
        if pod.ready or pod.terminating or pod.labels.get(REVISION_LABEL) in spared:
            continue
        if _may_evict(target, pod):
            evictions.append(Evict(target=pod.ref))
            warnings.append(say("warn.evicts", pod=pod.name))
        else:
            warnings.append(say("warn.delete_pod", pod=pod.name, namespace=pod.namespace))
    return evictions, warnings


def _may_evict(target: Target, pod: Pod) -> bool:
    try:
        with suppress(Conflict):  # the pod has just changed, which is no objection
            target.cluster.evict(pod, dry_run=True)
    except ClusterError as error:
        if not error.permanent:
            raise
        return False
    return True


def _wanted_revision(intent: Intent, workload: Workload, revisions: list[Revision]) -> Revision:
    # A revision that differs only by a restart would bring back the very version that is to be left.
    others = [
        revision
        for revision in revisions
        if revision.version != version_of(workload.template) and not revision.of_a_drill
    ]
    if not others:
        raise Refusal(say("refuse.no_history", service=workload.name))
    if intent.revision is None:
        return others[0]
    offered = ", ".join(str(revision.number) for revision in others)
    for revision in revisions:
        if intent.revision in (revision.number, *revision.former_numbers):
            if revision not in others:
                raise Refusal(say("refuse.same_revision", revision=intent.revision, offered=offered))
            return revision
    raise Refusal(say("refuse.no_revision", service=workload.name, revision=intent.revision, offered=offered))


def _premises(target: Target) -> tuple[Fact, ...]:
    # Under an autoscaler the count moves all the time, and is not what the person decides on.
    paths = [TEMPLATE] if autoscaler_of(target) else [TEMPLATE, REPLICAS]
    return tuple(Fact.of(target.workload, path) for path in paths)


def _image_facts(workload: Workload, template: Json) -> tuple[Fact, ...]:
    return tuple(
        Fact(target=workload.ref, path=(*TEMPLATE, "spec", "containers", index, "image"), value=container["image"])
        for index, container in enumerate(template["spec"]["containers"])
    )


def _pace(workload: Workload) -> tuple[tuple[Phrase, ...], tuple[Phrase, ...]]:
    """Context and warnings: how many pods the rollout may take down at once."""
    down = most_unavailable(workload)
    if 0 < workload.desired <= down:
        return (), (say("warn.all_down", readiness=workload.readiness),)
    if down == 0:
        return (say("detail.pace_surge", readiness=workload.readiness),), ()
    return (say("detail.pace", readiness=workload.readiness, down=down),), ()


def _differences(before: Json, after: Json) -> list[Phrase]:
    """Images in full. Of other fields only the names, since their values may be secrets."""
    old, new = images_of(before), images_of(after)
    lines = [
        say("detail.image", container=name, before=old.get(name, "–"), after=new.get(name, "–"))
        for name in old | new
        if old.get(name) != new.get(name)
    ]
    old_fields, new_fields = _fields(before), _fields(after)
    changed = sorted(
        {key[-1] for key in old_fields | new_fields if old_fields.get(key) != new_fields.get(key)} - {"image"}
    )
    lines = lines or [say("detail.same_image", images=", ".join(old.values()))]
    return lines + ([say("detail.also_changes", fields=", ".join(changed))] if changed else [])


def _fields(template: Json) -> dict[tuple[str, ...], object]:
    spec = dict(template["spec"])
    containers = [*spec.pop("containers"), *(spec.pop("initContainers", None) or ())]
    fields: dict[tuple[str, ...], object] = {(key,): value for key, value in (spec | template["metadata"]).items()}
    return fields | {(container["name"], key): value for container in containers for key, value in container.items()}

"""Tells on a card who will put a changed field back, and what to commit so that it stays."""

import json
from collections.abc import Iterator, Sequence
from itertools import pairwise

from pydantic import JsonValue

from bot.model.base import Json
from bot.model.kube import REPLICAS, RESTARTED_AT, TEMPLATE, FieldPath, KubeObject, dig, with_fields
from bot.model.masking import masked_setting
from bot.model.phrase import Phrase, say
from bot.model.plan import FieldChange, Plan, SetFields
from bot.model.ports import Cluster
from bot.model.workload import CONTAINER_LISTS, version_of

LONGEST_SHOWN = 200
_GITOPS_KEYS = {
    "argocd.argoproj.io/tracking-id": "Argo CD",
    "argocd.argoproj.io/instance": "Argo CD",
    "kustomize.toolkit.fluxcd.io/name": "Flux",
    "helm.toolkit.fluxcd.io/name": "Flux",
}
_ARGO_FIELD_MANAGERS = {"argocd-controller", "argocd-application-controller"}


def with_drift(plan: Plan, cluster: Cluster, just_read: KubeObject) -> Plan:
    """Add what Helm, GitOps or an operator will do to each object that is changed. A drill has its own warning."""
    details, warnings = list[Phrase](), list[Phrase]()
    for step in () if plan.is_drill or plan.on_node else plan.steps:
        if not isinstance(step, SetFields) or not (changes := list(filter(_is_lasting, step.changes))):
            continue
        ref = step.target
        live = just_read if just_read.uid == ref.uid else cluster.get(ref.kind, ref.namespace, ref.name)
        if live is None:
            continue
        if tool := _gitops_tool(live):
            warnings.append(say("drift.sync", manager=tool))
        elif controller := _controller(live):
            warnings.append(say("warn.managed", manager=controller))
            continue  # what to change in the operator's own object is not known
        elif notice := _helm_notice(live, changes, for_good=plan.hold_s is None):
            details.append(notice)
        else:
            continue
        for line in (line for change in changes for line in _to_commit(change, plan.revision)):
            details.append(
                say(
                    "drift.keep_and_commit" if plan.hold_s else "drift.commit",
                    kind=live.kind,
                    name=live.name,
                    change=line,
                )
            )
    return plan.but(
        managed=plan.managed or bool(warnings),
        details=tuple(_once((*plan.details, *details))),
        warnings=tuple(_once((*warnings, *plan.warnings))),
    )


def manager_warnings(changed: KubeObject) -> tuple[Phrase, ...]:
    """Warn if GitOps or an operator manages the object, and so may revert a change."""
    manager = _gitops_tool(changed) or _controller(changed)
    return (say("warn.managed", manager=manager),) if manager else ()


def _once(lines: Sequence[Phrase]) -> Iterator[Phrase]:
    return (line for index, line in enumerate(lines) if line not in lines[:index])


def _is_lasting(change: FieldChange) -> bool:
    """Whether there is anything to put back. A restart has done its work once the pods are new."""
    return change.before != change.after and change.path[-1] != RESTARTED_AT


def _gitops_tool(live: KubeObject) -> str | None:
    metadata = live.labels | live.annotations
    for key, tool in _GITOPS_KEYS.items():
        if key in metadata:
            return f"{tool} ({metadata[key].partition(':')[0]})"
    # Argo CD 2 tracks by a label that every Helm chart sets too, so only its writes give it away.
    if (live.managers_of("spec") | live.managers_of("data")) & _ARGO_FIELD_MANAGERS:
        application = live.labels.get("app.kubernetes.io/instance")
        return f"Argo CD ({application})" if application else "Argo CD"
    return None


def _controller(live: KubeObject) -> str | None:
    owners = live["metadata", "ownerReferences"] or ()
    return next((f"{owner['kind']} {owner['name']}" for owner in owners if owner.get("controller")), None)


def _helm_notice(live: KubeObject, changes: Sequence[FieldChange], *, for_good: bool) -> Phrase | None:
    if not (release := live.annotations.get("meta.helm.sh/release-name")):
        return None
    entries = [entry for entry in live["metadata", "managedFields"] or () if "helm" in entry["manager"]]
    if not entries or any(_sets_again(entry, change, for_good) for entry in entries for change in changes):
        return say("detail.helm", release=release)
    # A chart leaves the size out so that others may set it.
    return None if all(change.path == REPLICAS for change in changes) else say("drift.not_in_chart", release=release)


def _sets_again(entry: Json, change: FieldChange, for_good: bool) -> bool:
    """Whether a `managedFields` entry owns the field, or will: whoever applies a template gets lasting additions."""
    is_added = for_good and change.before is None and change.path[: len(TEMPLATE)] == TEMPLATE
    if is_added and entry.get("operation") == "Apply":
        return True
    tree = entry.get("fieldsV1") or {}
    for key in change.path:
        tree = tree.get(f"f:{key}", tree.get(f'k:{{"name":"{key}"}}'))
        if not tree:  # an empty one is owned whole
            break
    return tree is not None


def _to_commit(change: FieldChange, revision: int | None) -> Iterator[Phrase]:
    if change.path == TEMPLATE and isinstance(change.before, dict) and isinstance(change.after, dict):
        yield from _of_a_rollback(change.before, change.after, revision or 0)
    else:
        yield _setting(change.path, change.after)


def _of_a_rollback(before: Json, after: Json, revision: int) -> Iterator[Phrase]:
    """Each image, and the revision's number if more than the images differs."""
    images: dict[FieldPath, JsonValue] = {
        ("spec", section, container["name"], "image"): container["image"]
        for section in CONTAINER_LISTS
        for container in after["spec"].get(section) or ()
        if dig(before, "spec", section, container["name"], "image") not in (None, container["image"])
    }
    yield from (_setting((*TEMPLATE, *path), image) for path, image in images.items())
    if version_of(with_fields(before, images)) != version_of(after):
        yield say("drift.template", revision=revision)


def _setting(path: FieldPath, value: JsonValue) -> Phrase:
    """A field as `containers[app].resources.limits.memory: "1Gi"`. A value that is long or secret is not repeated."""
    keys = path[len(TEMPLATE) + 1 :] if path[: len(TEMPLATE) + 1] == (*TEMPLATE, "spec") else path
    field = str(keys[0])
    for above, key in pairwise(keys):
        field += f"[{key}]" if above in (*CONTAINER_LISTS, "env") or "." in str(key) else f".{key}"
    if value is None:
        return say("drift.remove", field=field)
    text = json.dumps(value, ensure_ascii=False)
    if path[-1] == "image":
        return say("drift.image", field=field, image=str(value))
    is_secret = isinstance(value, str) and masked_setting(str(path[-1]), value) != value
    return (
        say("drift.unshown", field=field)
        if is_secret or len(text) > LONGEST_SHOWN
        else say("drift.set", field=field, value=text)
    )

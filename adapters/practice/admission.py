"""What the API server fills in, and what it refuses to store."""

import operator
import re
from collections.abc import Iterator
from typing import Any

from kubernetes.utils import parse_quantity

from adapters.practice.containers import environment, unsimulated_script
from adapters.practice.namespace import STORED_KINDS, ApiError, address_of, bad_request, name_of
from adapters.practice.selectors import matches_labels
from bot.model.base import Json
from bot.model.kube import dig
from bot.model.plan import DRILL_ANNOTATION, TASK_LABEL

NAME = re.compile(r"[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?")
CONTAINER_NAME = re.compile(r"[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?")
SHARE = re.compile(r"\d+|'\d+%'")
SHARE_FIELDS = ("minAvailable", "maxUnavailable", "maxSurge")
POD_DEFAULTS = {"restartPolicy": "Always", "terminationGracePeriodSeconds": 30}
SPEC_DEFAULTS: dict[str, Json] = {
    "Deployment": {
        "replicas": 1,
        "progressDeadlineSeconds": 600,
        "revisionHistoryLimit": 10,
        "strategy": {"type": "RollingUpdate", "rollingUpdate": {"maxSurge": "25%", "maxUnavailable": "25%"}},
        "template": {"spec": POD_DEFAULTS},
    },
    "HorizontalPodAutoscaler": {"minReplicas": 1},
    "Node": {},
    "Pod": POD_DEFAULTS,
    "PodDisruptionBudget": {},
    "ResourceQuota": {"hard": {}},
}


def merge(target: Any, patch: Any) -> Any:
    """Apply an RFC 7386 merge patch, leaving both arguments as they are."""
    if not isinstance(patch, dict):
        return patch
    merged = dict(target) if isinstance(target, dict) else {}
    for key, value in patch.items():
        if value is None:
            merged.pop(key, None)
        else:
            merged[key] = merge(merged.get(key), value)
    return merged


def admit(kind: str, body: Json, old: Json | None = None) -> Json:
    """The object as it would be stored."""
    if kind not in SPEC_DEFAULTS and kind not in STORED_KINDS:
        raise ApiError(405, "MethodNotAllowed", f"the practice cluster does not take writes to a {kind}")
    admitted: Json = merge({"spec": SPEC_DEFAULTS[kind]} if kind in SPEC_DEFAULTS else {}, body)
    if dig(admitted, "spec", "strategy", "type") == "Recreate":
        admitted["spec"]["strategy"] = {"type": "Recreate"}
    if kind == "Service" and not dig(admitted, "spec", "externalName"):
        admitted = merge({"spec": {"clusterIP": address_of(name_of(body), "10.96")}}, admitted)
    try:
        problem = next(_problems(kind, admitted, old), None)
    except (AttributeError, LookupError, TypeError) as error:
        raise bad_request(f"a field of the {kind} is missing or has the wrong type: {error}") from error
    if problem:
        raise invalid(kind, admitted, problem)
    return admitted


def invalid(kind: str, body: Json, problem: str) -> ApiError:
    return ApiError(422, "Invalid", f'{kind} "{name_of(body)}" is invalid: {problem}')


def _problems(kind: str, body: Json, old: Json | None) -> Iterator[str]:
    spec = body.get("spec", {})
    if not NAME.fullmatch(name_of(body)):
        yield "metadata.name: Invalid value: must be a lowercase RFC 1123 subdomain"
    shares = dig(spec, "strategy", "rollingUpdate") or spec
    for field in SHARE_FIELDS:
        if not SHARE.fullmatch(repr(shares.get(field, 0))):
            yield f"spec.{field}: Invalid value: must be a whole number or a percentage"
    marks = {*(dig(body, "metadata", "labels") or ()), *(spec.get("selector") or ())}
    if kind in STORED_KINDS and kind != "Job" and marks & {TASK_LABEL, DRILL_ANNOTATION}:
        yield f"Forbidden: the practice cluster does not simulate a drill on a {kind}"
    if kind == "Deployment":
        yield from _deployment_problems(spec, old["spec"] if old else spec)
    if kind == "Node" and old is None:
        yield "Forbidden: the practice cluster takes no new nodes"
    if kind == "Pod" and "MUSTER_MEASURE" in environment(spec["containers"][0]):
        yield "Forbidden: the practice cluster does not simulate load on a node"
    if kind == "Pod":
        yield from _pod_problems(spec, old["spec"] if old else {})
    if kind == "HorizontalPodAutoscaler" and not 1 <= spec["minReplicas"] <= spec["maxReplicas"]:
        yield "spec.minReplicas: Invalid value: must be between 1 and `maxReplicas`"


def _deployment_problems(spec: Json, old: Json) -> Iterator[str]:
    for field in ("replicas", "minReadySeconds", "progressDeadlineSeconds", "revisionHistoryLimit"):
        if operator.index(spec.get(field, 0)) < 0:
            yield f"spec.{field}: Invalid value: {spec[field]}: must be greater than or equal to 0"
    if spec["selector"] != old["selector"]:
        yield "spec.selector: Invalid value: field is immutable"
    if not matches_labels(spec["selector"], spec["template"]):
        yield "spec.template.metadata.labels: Invalid value: `selector` does not match template `labels`"
    yield from _pod_problems(spec["template"]["spec"], {})


def _pod_problems(spec: Json, old: Json) -> Iterator[str]:
    ephemeral = spec.get("ephemeralContainers", [])
    targets = [container["name"] for container in spec["containers"]]
    names = targets + [container["name"] for container in ephemeral]
    if not targets or not all(container.get("image") for container in spec["containers"] + ephemeral):
        yield "spec.containers: Required value: each needs an image"
    for resources in (container.get("resources") or {} for container in spec["containers"]):
        for name, limit in (resources.get("limits") or {}).items():
            if parse_quantity(dig(resources, "requests", name) or 0) > parse_quantity(limit):
                yield f"resources.requests: Invalid value: must be less than or equal to {name} limit of {limit}"
    if len(set(names)) < len(names) or not all(map(CONTAINER_NAME.fullmatch, names)):
        yield "spec.containers: Invalid value: names must be distinct RFC 1123 labels"
    if any(container not in ephemeral for container in old.get("ephemeralContainers", ())):
        yield "spec.ephemeralContainers: Forbidden: existing ephemeral containers may not be changed or removed"
    if any(container.get("targetContainerName", targets[0]) not in targets for container in ephemeral):
        yield "spec.ephemeralContainers.targetContainerName: Not found"
    for skill in filter(None, map(unsimulated_script, ephemeral)):
        yield f"spec.ephemeralContainers: Forbidden: the practice cluster does not simulate {skill}"

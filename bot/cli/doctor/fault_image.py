"""Checks that the fault image can be pulled and has its tools. That takes a pod, so it is done only on request."""

import re
import secrets

from bot.cli.doctor.findings import Finding, within
from bot.cli.doctor.rights import ClusterRights
from bot.execution.faults import NOBODY
from bot.model.base import Json
from bot.model.errors import ClusterError
from bot.model.kube import KubeObject
from bot.model.ports import Access

PROBE_S = 60
TOOLS = ("awk", "date", "sleep", "nc", "timeout", "wc", "stress-ng", "nft", "ip", "tc")
SCRIPT = """
for tool in "$@"; do command -v "$tool" >/dev/null || echo "lacks $tool"; done
touch /tmp/probe || echo "lacks a writable /tmp"
echo probed
"""
CANNOT_PULL = ("ErrImagePull", "ImagePullBackOff", "InvalidImageName", "ErrImageNeverPull")
REBUILD = "build it from deploy/faults.Dockerfile"


def check(rights: ClusterRights, image: str, *, probe: bool) -> Finding:
    name, cluster = f"{rights.name} fault image", rights.cluster
    if not probe:
        return Finding(
            name, "unknown", f"{image} was not run", "muster doctor --probe-image tries it in a short-lived pod"
        )
    usable = (
        at for at in rights.drilled_in if all(cluster.allows(verb, "", "pods", at) for verb in ("create", "delete"))
    )
    if (namespace := next(usable, None)) is None:
        fix = "try a short drill outside prod: it needs neither, and its card names whatever the image lacks"
        return Finding(name, "unknown", "a probe needs the rights create pods and delete pods", fix)
    pod_name = f"muster-doctor-{secrets.token_hex(4)}"
    try:
        try:
            cluster.create("Pod", namespace, _pod(pod_name, image))
            within(PROBE_S, lambda: _has_ended(cluster.get("Pod", namespace, pod_name)))
            return _judge(name, image, cluster, cluster.get("Pod", namespace, pod_name))
        finally:
            if left := cluster.get("Pod", namespace, pod_name):
                cluster.delete(left)
    except ClusterError as error:
        fix = f"if it is still there: kubectl -n {namespace} delete pod {pod_name}"
        return Finding(name, "unknown", f"the probe's pod did not run to its end: {error}", fix)


def _state(pod: KubeObject, state: str) -> Json:
    return pod["status", "containerStatuses", 0, "state", state] or {}


def _has_ended(pod: KubeObject | None) -> bool:
    return pod is None or bool(_state(pod, "terminated")) or _state(pod, "waiting").get("reason") in CANNOT_PULL


def _judge(name: str, image: str, cluster: Access, pod: KubeObject | None) -> Finding:
    if pod is None or not _has_ended(pod):
        return Finding(name, "unknown", f"the probe's pod did not run in {PROBE_S} s", "see the namespace's events")
    if waiting := _state(pod, "waiting"):
        fix = "correct faults.image, or push the image to a registry that the nodes can pull from"
        return Finding(name, "failed", f"{image} cannot be pulled: {waiting.get('message') or waiting['reason']}", fix)
    log = cluster.logs(pod, "probe")
    if "probed" not in log:
        return Finding(
            name, "failed", f"{image} cannot run sh: {_state(pod, 'terminated').get('message', log)}", REBUILD
        )
    if lacking := re.findall(r"^lacks (.+)$", log, re.MULTILINE):
        return Finding(name, "failed", f"{image} lacks {', '.join(lacking)}", REBUILD)
    return Finding(name, "ok", f"{image} ran in {pod.namespace}, and has {', '.join(TOOLS)} and a writable /tmp")


def _pod(name: str, image: str) -> Json:
    """The probe's pod. It passes the restricted Pod Security level, and a quota that asks for limits."""
    container = {
        "name": "probe",
        "image": image,
        "command": ["sh", "-c", SCRIPT, "probe", *TOOLS],
        "resources": {"limits": {"cpu": "100m", "memory": "64Mi"}},
        "securityContext": {
            "runAsNonRoot": True,
            "runAsUser": NOBODY,
            "allowPrivilegeEscalation": False,
            "capabilities": {"drop": ["ALL"]},
            "seccompProfile": {"type": "RuntimeDefault"},
        },
    }
    spec = {
        "restartPolicy": "Never",
        "activeDeadlineSeconds": 2 * PROBE_S,
        "automountServiceAccountToken": False,
        "terminationGracePeriodSeconds": 1,
        "containers": [container],
    }
    metadata = {"name": name, "annotations": {"sidecar.istio.io/inject": "false"}}
    return {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec}

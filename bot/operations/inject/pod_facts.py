"""What a skill may know about a pod and its main container, including the limits that hold a fault container."""

import math
from decimal import Decimal

from bot.fleet.resources import is_native_sidecar, peak_of_containers, quantity
from bot.model.base import Json
from bot.model.kube import dig
from bot.model.workload import Pod

MIB = 2**20
_UNITS = {"cpu": Decimal("0.001"), "memory": Decimal(MIB), "ephemeral-storage": Decimal(MIB)}


def pod_facts(pod: Pod, container: Json) -> Json:
    def patience(probe: str) -> int | None:
        """How long the probe may fail before the kubelet acts."""
        settings = container.get(probe)
        return settings and settings.get("periodSeconds", 10) * settings.get("failureThreshold", 3)

    def own_limit(resource: str) -> int | None:
        return _limit(container, resource) or _limit(pod.body["spec"], resource)

    volumes = {volume["name"]: volume for volume in pod["spec", "volumes"] or ()}
    writable = [volumes[mount["name"]] for mount in container.get("volumeMounts") or () if not mount.get("readOnly")]
    return {
        "container": container["name"],
        "image": container["image"],
        "sidecars": ", ".join(other["name"] for other in _long_running(pod) if other["name"] != container["name"]),
        "cpu_limit": own_limit("cpu"),
        "memory_limit": own_limit("memory"),
        "disk_limit": own_limit("ephemeral-storage"),
        "shared_cpu_limit": _pod_limit(pod, "cpu"),
        "shared_memory_limit": _pod_limit(pod, "memory"),
        "no_cpu_limit": ", ".join(_without_limit(pod, "cpu")),
        "no_memory_limit": ", ".join(_without_limit(pod, "memory")),
        "tmpfs": [name for name, volume in volumes.items() if _is_tmpfs(volume)],
        "writes_node_disk": not dig(container, "securityContext", "readOnlyRootFilesystem")
        or any("hostPath" in volume or ("emptyDir" in volume and not _is_tmpfs(volume)) for volume in writable),
        "writes_claims": any("persistentVolumeClaim" in volume or "ephemeral" in volume for volume in writable),
        "liveness_s": patience("livenessProbe"),
        "readiness_s": patience("readinessProbe"),
        "host_network": bool(pod["spec", "hostNetwork"]),
        "host_pid": bool(pod["spec", "hostPID"]),
        "shares_processes": bool(pod["spec", "hostPID"] or pod["spec", "shareProcessNamespace"]),
    }


def _limit(owner: Json, resource: str) -> int | None:
    """The limit of a container or of a pod's spec, in millicores or MiB."""
    amount = dig(owner, "resources", "limits", resource)
    return (math.ceil(quantity(amount) / _UNITS[resource]) or None) if amount else None


def _pod_limit(pod: Pod, resource: str) -> int | None:
    """The limit of the pod's cgroup, as the kubelet works it out. An ephemeral container is held by nothing else."""
    if (stated := _limit(pod.body["spec"], resource)) or _without_limit(pod, resource):
        return stated
    return int(peak_of_containers(pod.body["spec"], lambda container: _limit(container, resource) or 0))


def _without_limit(pod: Pod, resource: str) -> list[str]:
    """The containers with no limit. Any one leaves the pod without a limit, even a finished init container."""
    containers = (*(pod["spec", "initContainers"] or ()), *pod["spec", "containers"])
    return [container["name"] for container in containers if not _limit(container, resource)]


def _long_running(pod: Pod) -> list[Json]:
    return [*filter(is_native_sidecar, pod["spec", "initContainers"] or ()), *pod["spec", "containers"]]


def _is_tmpfs(volume: Json) -> bool:
    return bool(dig(volume, "emptyDir", "medium") == "Memory")

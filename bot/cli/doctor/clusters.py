"""Checks each cluster: the login, its namespaces and workloads, and what Muster may do there."""

import os
import shlex
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import combinations
from pathlib import Path

from bot.cli.doctor import fault_image
from bot.cli.doctor.findings import LIMIT_S, DoctorCheck, Finding
from bot.cli.doctor.rights import ClusterRights
from bot.config.errors import SetupError, did_you_mean
from bot.config.file import Config, adapter
from bot.config.site import ClusterSettings
from bot.model.base import Place
from bot.model.errors import ClusterError
from bot.model.kinds import WORKLOAD_KINDS
from bot.runtime.wiring import open_cluster, open_clusters

EACH_NAMESPACE_S = 2


def cluster_check(config: Config, file: Path, name: str, *, probe_image: bool = False) -> DoctorCheck:
    adapter("cluster", "kubernetes")  # imported here, since imports in several threads can deadlock
    limit_s = LIMIT_S + EACH_NAMESPACE_S * len(config.clusters[name].namespaces)
    limit_s += fault_image.PROBE_S if probe_image else 0
    return DoctorCheck(
        f"cluster {name}", partial(_examine, config, file, name, probe_image), limit_s, clears_up=probe_image
    )


def _examine(config: Config, file: Path, name: str, probe_image: bool) -> Iterator[Finding]:
    settings, cluster = config.clusters[name], open_cluster(config, file, name)
    try:
        rights = ClusterRights(name, cluster, cluster.user())
        sees_namespaces = cluster.allows("get", "", "namespaces", "")
    except ClusterError as error:
        yield Finding(f"cluster {name}", "failed", str(error), _login_fix(settings))
        yield Finding(f"{name} rights", "unknown", "they cannot be asked for until the cluster answers")
        return
    yield Finding(
        f"cluster {name}", "ok", f"{settings.env}; the API server answers{rights.user and ' to '}{rights.user}"
    )
    try:
        for namespace in dict.fromkeys(settings.namespaces):
            # Cluster-wide rights hold in a mistyped namespace too. Those from a Role show that its namespace exists.
            if sees_namespaces and cluster.get("Namespace", "", namespace) is None:
                fix = f"correct clusters.{name}.namespaces, or create it"
                yield Finding(f"{name}/{namespace}", "failed", "there is no such namespace", fix)
            else:
                yield from rights.of_namespace(namespace)
        yield rights.of_nodes(settings.namespaces[0])
        yield from _for_drills(config, rights, probe_image)
    except ClusterError as error:
        yield Finding(f"{name} rights", "unknown", f"the rest could not be asked for: {error}", _login_fix(settings))


def workloads_in(config: Config, file: Path, places: Iterable[Place]) -> dict[Place, dict[str, str]] | None:
    """Each workload's name by its UID. None unless every one of the places can be read."""
    try:
        clusters = open_clusters(config, file)
        return {
            at: {
                each.uid: each.name for kind in WORKLOAD_KINDS for each in clusters[at.cluster].find(kind, at.namespace)
            }
            for at in places
        }
    except (ClusterError, SetupError):
        return None


def workload_names(config: Config, file: Path) -> set[str] | None:
    found = workloads_in(config, file, config.places)
    return None if found is None else {name for listed in found.values() for name in listed.values()}


def check_envs(config: Config, file: Path) -> Iterator[Finding]:
    """Find a namespace that is listed under two envs, whose workloads could be changed under the laxer rules."""
    pairs = [(a, b) for a, b in combinations(config.places, 2) if a.namespace == b.namespace and a.env != b.env]
    found = workloads_in(config, file, {place for pair in pairs for place in pair}) if pairs else None
    for one, other in pairs:
        # By UID, since one address may lead to several clusters, and several to one.
        if found and found[one].keys() & found[other].keys():
            both = f"{one.cluster}, which is {one.env}, and {other.cluster}, which is {other.env}"
            fix = "correct the context of one of them, or list the namespace under only one"
            yield Finding("envs", "failed", f"the same namespace {one.namespace} is under {both}", fix)


def check_services(config: Config, file: Path) -> Iterator[Finding]:
    """Find a misspelt name under `services`, whose team's rules and halting bounds would apply to nothing."""
    if (workloads := workload_names(config, file)) is None:
        yield Finding("services", "unknown", "not every namespace's workloads can be read")
    elif absent := [name for name in config.services if name not in workloads]:
        detail = f"no listed namespace has {', '.join(absent)}{did_you_mean(absent[0], workloads)}"
        yield Finding("services", "failed", detail, "under services, write each workload's exact name, or remove it")
    else:
        yield Finding("services", "ok", f"all {len(config.services)} are workloads")


def _for_drills(config: Config, rights: ClusterRights, probe_image: bool) -> Iterator[Finding]:
    if not rights.drilled_in:
        return
    if config.faults.engine != "native":
        yield from rights.of_engine(config.faults.engine)
    if config.faults.image:
        yield fault_image.check(rights, config.faults.image, probe=probe_image)


def _login_fix(settings: ClusterSettings) -> str:
    if settings.kubeconfig is None:
        return "check that this pod may reach the API server, and has its ServiceAccount's token"
    context = ["--context", settings.context] if settings.context else []
    listed = str(settings.kubeconfig)
    # Only the variable takes several files.
    kubectl = (
        ["env", f"KUBECONFIG={listed}", "kubectl"] if os.pathsep in listed else ["kubectl", "--kubeconfig", listed]
    )
    command = shlex.join([*kubectl, *context, "auth", "whoami"])
    return f"correct the server's address or renew the login, until this works: {command}"

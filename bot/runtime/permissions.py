"""Every right that Muster uses on a cluster. `muster doctor` asks for each, and the shipped Roles are held to it."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from bot.model.kinds import CACHED_KINDS, WORKLOAD_KINDS

AccessLevel = Literal["read", "operate", "drill", "nodes", "chaosmesh", "chaosblade"]

LADDER: tuple[AccessLevel, ...] = ("read", "operate", "drill")
"""A namespace is given one of these, together with those before it."""


class Permission(NamedTuple):
    step: AccessLevel
    group: str
    resource: str
    """With its subresource, as a Role writes it: `pods/log`."""
    verb: str
    cluster_wide: bool = False
    only_if_served: bool = False
    """A cluster without that add-on needs no such right."""
    only_for: Literal["cache", "diagnosis", "usage", "repairs", "ranges", "probes"] | None = None
    """Without it Muster works, but more slowly, or says what it could not check, or refuses some repairs."""

    @property
    def name(self) -> str:
        plural, slash, subresource = self.resource.partition("/")
        return f"{self.verb} {plural}{'.' if self.group else ''}{self.group}{slash}{subresource}"


def _rule(step: AccessLevel, group: str, resources: str, verbs: str, *, cluster_wide: bool = False) -> list[Permission]:
    return [Permission(step, group, each, verb, cluster_wide) for each in resources.split() for verb in verbs.split()]


def _on_workloads(step: AccessLevel, verbs: str) -> list[Permission]:
    return [
        Permission(step, kind.group, kind.plural, verb, only_if_served=kind.add_on)
        for kind in WORKLOAD_KINDS.values()
        for verb in verbs.split()
    ]


_NEEDED = (
    *_rule("read", "", "pods pods/log events resourcequotas services", "get list"),
    *_on_workloads("read", "get list"),
    *_rule("read", "apps", "replicasets controllerrevisions", "get list"),
    *_rule("read", "autoscaling", "horizontalpodautoscalers", "get list"),
    *_rule("read", "policy", "poddisruptionbudgets", "get list"),
    Permission("read", "keda.sh", "scaledobjects", "list", only_if_served=True),  # a paused one has no autoscaler
    Permission("read", "metrics.k8s.io", "pods", "list", only_if_served=True, only_for="usage"),
    Permission("read", "", "limitranges", "list", only_for="ranges"),
    *_on_workloads("operate", "patch"),
    *_rule("operate", "autoscaling", "horizontalpodautoscalers", "patch"),
    *_rule("operate", "", "events", "create"),
    *_rule("drill", "", "pods/eviction", "create"),
    *_rule("drill", "", "pods/ephemeralcontainers", "patch"),
    *_rule("drill", "", "pods/exec", "get create"),  # only to end a fault container early
    *_rule("drill", "", "services", "patch"),
    *_rule("drill", "discovery.k8s.io", "endpointslices", "list"),
    *_rule("drill", "", "persistentvolumeclaims", "get list create delete"),
    *_rule("drill", "apps", "replicasets controllerrevisions", "delete"),  # the broken revision that a drill made
    *_rule("nodes", "", "nodes", "get list patch", cluster_wide=True),
    *_rule("nodes", "", "events", "create", cluster_wide=True),
    *_rule("nodes", "", "pods", "create delete"),  # only in a cluster's first namespace, where the fault's pod runs
    *_rule("chaosmesh", "chaos-mesh.org", "stresschaos networkchaos dnschaos", "create get list delete"),
    *_rule("chaosblade", "chaosblade.io", "chaosblades", "create get list delete", cluster_wide=True),
)

_FOR_DIAGNOSIS = (
    *_rule("read", "", "configmaps persistentvolumeclaims", "get list"),
    *_rule("read", "batch", "jobs cronjobs", "get list"),
    *_rule("read", "discovery.k8s.io", "endpointslices", "list"),
    *_rule("read", "networking.k8s.io", "ingresses networkpolicies", "get list"),
    *_rule("nodes", "", "persistentvolumes", "get list", cluster_wide=True),
    *_rule("nodes", "networking.k8s.io", "ingressclasses", "get list", cluster_wide=True),
    *_rule("nodes", "storage.k8s.io", "storageclasses", "get list", cluster_wide=True),
)

_FOR_REPAIRS = (
    *_rule("operate", "", "services configmaps", "patch"),
    *_rule("operate", "", "pods/eviction", "create"),
    *_rule("operate", "", "pods", "delete"),  # only an unready pod that its disruption budget would keep
    *_rule("operate", "batch", "cronjobs", "patch"),
    *_rule("operate", "batch", "jobs", "create"),
    *(right._replace(only_if_served=True) for right in _rule("operate", "keda.sh", "scaledobjects", "get patch")),
)


def _for_cache() -> Iterator[Permission]:
    for kind in CACHED_KINDS.values():
        step: AccessLevel = "read" if kind.namespaced else "nodes"
        for verb in ("list", "watch"):
            right = Permission(
                step, kind.group, kind.plural, verb, not kind.namespaced, kind.optional and kind.namespaced
            )
            if right not in (*_NEEDED, *_FOR_DIAGNOSIS):
                yield right._replace(only_for="cache")


PERMISSIONS = (
    *_NEEDED,
    *_for_cache(),
    *(right._replace(only_for="diagnosis") for right in _FOR_DIAGNOSIS),
    *(right._replace(only_for="repairs") for right in _FOR_REPAIRS),
    *(right._replace(only_for="probes") for right in _rule("drill", "", "pods", "create delete")),
)


def permissions_of(*steps: str) -> list[Permission]:
    """Those that these very steps add. For all that `operate` needs, ask for "read" and "operate"."""
    return [each for each in PERMISSIONS if each.step in steps]

"""Checks Muster's rights on a cluster. A level that is left out whole is a choice, and half of one a mistake."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from bot.cli.doctor.findings import Finding
from bot.model.ports import Access
from bot.runtime.permissions import LADDER, PERMISSIONS, Permission, permissions_of

PARALLEL_REVIEWS = 8
WITHOUT = {"operate": "so nothing is changed here", "drill": "so there are no drills here"}
DRAWBACKS = {
    "cache": "slowly, with no cache",
    "diagnosis": "a diagnosis cannot check everything",
    "repairs": "some repairs are refused",
    "probes": "drills have no probe, so only a halt bound can show that a service held",
    "ranges": "new requests and limits are not checked against LimitRanges",
    "usage": "CPU and memory use can come only from Prometheus",
}


@dataclass
class ClusterRights:
    name: str
    cluster: Access
    user: str
    drilled_in: list[str] = field(default_factory=list)
    """The namespaces that `of_namespace` found to be meant for drills."""

    def of_namespace(self, namespace: str) -> Iterator[Finding]:
        lacking = {step: self._lacking(permissions_of(step), namespace) for step in LADDER}
        meant = [step for step in LADDER if step == "read" or _is_meant(permissions_of(step), lacking[step])]
        self.drilled_in += [namespace] if "drill" in meant else []
        for step in LADDER:
            check = f"{self.name}/{namespace} {step}"
            if LADDER.index(step) > LADDER.index(meant[-1]):
                yield Finding(check, "off", f"not granted, {WITHOUT[step]}", missing=_names(lacking[step]))
                continue
            helm = f"access.namespaces.{namespace}={meant[-1]}"
            yield _verdict(
                check,
                permissions_of(step),
                lacking[step],
                f"{self._grant(namespace)} (deploy/role.yaml; with Helm, {helm})",
            )

    def of_nodes(self, namespace: str) -> Finding:
        """The rights in `namespace` are only for faults, and so count only if it is meant for drills."""
        has_faults = namespace in self.drilled_in
        needed = [each for each in permissions_of("nodes") if each.cluster_wide or has_faults]
        check, lacking = f"{self.name} nodes", self._lacking(needed, namespace)
        if not _is_meant([each for each in needed if each.cluster_wide], lacking):
            return Finding(
                check, "off", "not granted, so no node is cordoned, drained or drilled", missing=_names(lacking)
            )
        helm = "access.nodeFaults=true" if has_faults else "access.nodes=true"
        fix = f"bind deploy/node-role.yaml in {namespace} to {self._whom}; with Helm, {helm}"
        return _verdict(check, needed, lacking, fix)

    def of_engine(self, engine: str) -> Iterator[Finding]:
        needed, check = permissions_of(engine), f"{self.name} {engine}"
        if not needed:
            yield Finding(check, "unknown", "it is a plug-in, whose resources and rights Muster does not know")
            return
        resources = dict.fromkeys((each.group, each.resource) for each in needed)
        if absent := [f"{name}.{group}" for group, name in resources if not self.cluster.serves(group, name)]:
            fix = f"install {engine} on this cluster, or set faults.engine to native"
            yield Finding(check, "failed", f"the cluster does not serve {', '.join(absent)}", fix)
        else:
            yield Finding(check, "ok", "its resources are served; only a drill shows that its operator works")
        for namespace in [""] if all(each.cluster_wide for each in needed) else self.drilled_in:
            fix = f"{self._grant(namespace)} (docs/engines.md; with Helm, access.engine={engine})"
            where = f"{self.name}/{namespace}".rstrip("/")
            yield _verdict(f"{where} {engine} rights", needed, self._lacking(needed, namespace), fix)

    @property
    def _whom(self) -> str:
        return self.user or "Muster's user"

    def _grant(self, namespace: str) -> str:
        role = f"a Role in {namespace}" if namespace else "a ClusterRole"
        return f"put them in {role} that is bound to {self._whom}"

    def _lacking(self, needed: Sequence[Permission], namespace: str) -> list[Permission]:
        def allowed(each: Permission) -> bool:
            if self.cluster.allows(each.verb, each.group, each.resource, "" if each.cluster_wide else namespace):
                return True
            return each.only_if_served and not self.cluster.serves(each.group, each.resource)

        with ThreadPoolExecutor(PARALLEL_REVIEWS) as pool:
            return [each for each, granted in zip(needed, pool.map(allowed, needed), strict=True) if not granted]


def _is_meant(step: Sequence[Permission], lacking: Sequence[Permission]) -> bool:
    """Whether a level was granted on purpose: Muster has a right to write that only this level needs.

    A right to read may come from a general role such as `view`, and one that two levels share from the other.
    A right on an add-on tells nothing, since it never lacks where the add-on is not installed.
    """
    names = _names(PERMISSIONS)
    writes = [each for each in step if each.verb not in ("get", "list", "watch") and not each.only_if_served]
    return any(each not in lacking and names.count(each.name) == 1 for each in writes)


def _verdict(check: str, needed: Sequence[Permission], lacking: Sequence[Permission], fix: str) -> Finding:
    total = len(needed)
    if not lacking:
        return Finding(check, "ok", f"all {total} rights")
    what = f"lacks {len(lacking)} of {total}: {', '.join(_names(lacking))}"
    if all(each.only_for for each in lacking):
        drawbacks = ", and ".join(dict.fromkeys(DRAWBACKS[each.only_for] for each in lacking if each.only_for))
        return Finding(check, "off", f"works, but {drawbacks}; {what}", fix, _names(lacking))
    return Finding(check, "failed", what, fix, _names(lacking))


def _names(permissions: Sequence[Permission]) -> tuple[str, ...]:
    return tuple(each.name for each in permissions)

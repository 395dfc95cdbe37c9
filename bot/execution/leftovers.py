"""Finds what Muster has left on a cluster from the cluster alone, for the day that the database is gone."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from bot.execution import ownership
from bot.execution.faults import CLOCK_SKEW_S, KILLED, NAME_PREFIX, STOP, named
from bot.execution.fields import DRILL_TAG, Restoration, is_a_copy, name_of, shown, tag_of
from bot.model.errors import ClusterError
from bot.model.kinds import WORKLOAD_KINDS
from bot.model.kube import KubeObject, dig
from bot.model.plan import NAMESPACE_LABEL, TASK_LABEL, notes_on, undo_annotation
from bot.model.ports import Cluster
from bot.model.redaction import redact

CHANGED_KINDS = (*WORKLOAD_KINDS, "HorizontalPodAutoscaler", "ScaledObject", "Service", "ConfigMap", "CronJob", "Node")
CREATED_KINDS = ("PersistentVolumeClaim", "Pod", "ChaosBlade", "StressChaos", "NetworkChaos", "DNSChaos")
REVISION_KINDS = ("ReplicaSet", "ControllerRevision")
WITHOUT_NAMESPACE = ("Node", "ChaosBlade")
# An installation may lack the add-on, or the right to read these.
OPTIONAL_KINDS = (
    *WITHOUT_NAMESPACE,
    "StressChaos",
    "NetworkChaos",
    "DNSChaos",
    "PersistentVolumeClaim",
    "ScaledObject",
    "ConfigMap",
    "CronJob",
)


@dataclass(frozen=True)
class Leftover:
    on: KubeObject
    mark: str
    what: str
    undo: Callable[[], object] | None
    """None while it can only be waited for: a finalizer keeps it, or it has not started yet."""
    needs_consent: bool = True
    """False for what only finishes an undo, and changes nothing that runs."""

    @property
    def identity(self) -> tuple[str, str]:
        return self.on.uid, self.mark

    def __str__(self) -> str:
        place = "/".join(filter(None, (self.on.cluster, self.on.namespace)))
        return redact(f"{place} {self.on.kind} {self.on.name} (task {self.mark}): {self.what}")


def find_leftovers(cluster: Cluster, namespace: str, now: float, *, readable_only: bool = False) -> Iterator[Leftover]:
    """List what Muster has left in a namespace. With `readable_only`, kinds that may not be listed are skipped."""
    for kind in (*CHANGED_KINDS, *CREATED_KINDS, *REVISION_KINDS):
        for live in _listed(cluster, kind, namespace, optional=readable_only or kind in OPTIONAL_KINDS):
            if live.labels.get(NAMESPACE_LABEL, namespace) != namespace:
                continue  # it may be another installation's
            if kind in CHANGED_KINDS:
                yield from _changes_on(cluster, live)
            elif kind in CREATED_KINDS:
                yield from _creations(cluster, live)
                yield from _fault_containers(cluster, live, now)
            else:
                yield from _broken_revision(cluster, live)


def _listed(cluster: Cluster, kind: str, namespace: str, *, optional: bool) -> list[KubeObject]:
    try:
        return cluster.find(kind, "" if kind in WITHOUT_NAMESPACE else namespace)
    except ClusterError as error:
        if error.permanent and optional:
            return []
        raise


def _changes_on(cluster: Cluster, live: KubeObject) -> Iterator[Leftover]:
    if borrowed := ownership.borrowed_on(live):
        give_back = partial(ownership.give_back, cluster, live)
        yield Leftover(live, borrowed.mark, "give its fields back to their managers", give_back, needs_consent=False)
    for key, note in notes_on(live).items():
        # Whoever may edit the object may have written the note, so it reaches that object's spec and nothing else.
        if key == undo_annotation(note.mark) and all(change.path[:1] == ("spec",) for change in note.changes):
            restoration = Restoration.of(live, () if is_a_copy(live, key) else note.changes)
            parts = [
                f"remove {name_of(change.path)}"
                if change.restore is None
                else f"{name_of(change.path)} {shown(live[change.path])} → {shown(change.restore)}"
                for change in restoration.restore
            ]
            parts += [
                f"{name_of(change.path)} is left at someone else's {shown(live[change.path])}"
                for change in restoration.leave
            ]
            undo = partial(_restore, cluster, live, note.mark, restoration)
            yield Leftover(live, note.mark, ", ".join(parts) or "only its note is left", undo)


def _restore(cluster: Cluster, seen: KubeObject, mark: str, restoration: Restoration) -> None:
    """Write the undo that was shown. An object that has changed since then conflicts."""
    ownership.give_back(cluster, ownership.write(cluster, seen, restoration.applied_to(seen, mark), mark))


def _creations(cluster: Cluster, live: KubeObject) -> Iterator[Leftover]:
    if mark := live.labels.get(TASK_LABEL):
        finalizers = ", ".join(live["metadata", "finalizers"] or ())
        if live.terminating:
            yield Leftover(live, mark, f"is being deleted, and waits for {finalizers or 'its kubelet'}", None)
        else:
            yield Leftover(live, mark, "delete it", partial(cluster.delete, live))


def _fault_containers(cluster: Cluster, pod: KubeObject, now: float) -> Iterator[Leftover]:
    for container in pod["spec", "ephemeralContainers"] or ():
        settings = {variable["name"]: variable.get("value", "") for variable in container.get("env") or ()}
        start_by, end_by = (settings.get(name, "") for name in ("MUSTER_START_BY", "MUSTER_END_BY"))
        if not (container["name"].startswith(NAME_PREFIX) and start_by.isdecimal() and end_by.isdecimal()):
            continue
        mark = container["name"].removeprefix(NAME_PREFIX)
        state = dig(named(pod["status", "ephemeralContainerStatuses"], mark), "state") or {}
        has_rules = "NET_ADMIN" in (dig(container, "securityContext", "capabilities", "add") or ())
        if "running" in state:
            yield Leftover(pod, mark, "stop its fault container", partial(cluster.run, pod, container["name"], STOP))
        elif "terminated" not in state and now <= int(start_by) + CLOCK_SKEW_S:
            yield Leftover(pod, mark, "stop its fault container", None)
        elif has_rules and dig(state, "terminated", "exitCode") == KILLED and now <= int(end_by) + CLOCK_SKEW_S:
            yield Leftover(pod, mark, "has the network rules of a killed fault container; replace the pod", None)


def _broken_revision(cluster: Cluster, revision: KubeObject) -> Iterator[Leftover]:
    """A drill's revision that its workload has moved on from. Until then, its controller would make it again."""
    tag, owner = tag_of(revision), revision["metadata", "ownerReferences", 0]
    if tag and owner and not revision.terminating and not revision["status", "readyReplicas"]:
        workload = cluster.get(owner["kind"], revision.namespace, owner["name"])
        if workload and workload[DRILL_TAG] != tag:
            yield Leftover(revision, tag, "delete this broken revision", partial(cluster.delete, revision))

"""Takes the snapshots of workloads, and has each judged once. This is where a diagnosis reads."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property, partial

from bot.config.site import Site
from bot.diagnosis.dependencies import Resolver
from bot.diagnosis.health import Health
from bot.diagnosis.inventory import Inventory
from bot.diagnosis.log_patterns import Log
from bot.diagnosis.snapshot import Callee, Container, Snapshot
from bot.fleet.jobs import Batch
from bot.fleet.lookup import Fleet, Target
from bot.model.base import Place
from bot.model.cause import Suspect
from bot.model.change import Change
from bot.model.errors import ClusterError
from bot.model.incident import Incident
from bot.model.kube import dig
from bot.model.ports import Cluster
from bot.model.states import ACTIVE
from bot.model.task import Task
from bot.model.workload import Pod, Workload
from bot.store.database import Store

MOST_PODS_READ = 10
MOST_SICK_PODS_READ = 3
LONGEST_CHAIN = 8
JOURNAL_S = 7 * 86400
_readers = ThreadPoolExecutor(16, "logs")


@dataclass
class Examiner:
    """Serves one question or one alert, so that all it says is of one moment."""

    site: Site
    fleet: Fleet
    store: Store
    now: float
    may_see: Callable[[Place, str], bool] = lambda _place, _name: True
    with_logs: bool = True
    without_incident: int = 0
    _resolvers: dict[Place, Resolver] = field(default_factory=dict)
    _of_clusters: dict[str, Inventory] = field(default_factory=dict)
    _judged: dict[tuple[Place, str, bool], Health] = field(default_factory=dict)
    _pods: dict[tuple[Place, str], Sequence[Pod]] = field(default_factory=dict)
    _chain: list[str] = field(default_factory=list)

    @cached_property
    def incidents(self) -> list[Incident]:
        with self.store.read() as tx:
            return [incident for incident in tx.incidents.open() if incident.number != self.without_incident]

    @cached_property
    def _drills(self) -> list[Task]:
        with self.store.read() as tx:
            return [task for task in tx.tasks.in_states(ACTIVE) if task.is_drill]

    def know(self, place: Place, pods: Mapping[str, Sequence[Pod]], workloads: list[Workload] | None) -> None:
        """Take what has been read already: the pods of workloads by their UIDs, and perhaps all of the workloads."""
        self._pods |= {(place, uid): own for uid, own in pods.items()}
        if workloads is not None:
            self.resolver(place).here.workloads = workloads

    def of(self, target: Target) -> Health:
        """Raise `ClusterError` if its pods cannot be read. Anything else that cannot is noted as unchecked."""
        return self._judge(target, with_logs=self.with_logs)

    def behind(self, health: Health) -> Health:
        """The health of the workload in which the root of the first cause lies."""
        if not (callee := health.causes[0].root_callee if health.causes else None):
            return health
        return next(
            each
            for each in self._judged.values()
            if (each.place, each.workload.name, each.workload.kind) == (callee.place, callee.name, callee.kind)
        )

    def all_callees(self, health: Health) -> list[Suspect]:
        """The workloads that it calls, directly or through others."""
        found, calls = dict[str, Suspect](), list(health.snapshot.dependencies)
        for call in calls:
            for backend in call.backends:
                if call.home and backend.uid not in found:
                    found[backend.uid] = Suspect(place=call.home.place, name=backend.name, kind=backend.kind)
                    calls += self.resolver(call.home.place).dependencies(backend)
        return list(found.values())

    def resolver(self, place: Place) -> Resolver:
        if place not in self._resolvers:
            cluster = self.fleet.clusters[place.cluster]
            here = Inventory(place, cluster, self._of_clusters.setdefault(place.cluster, Inventory(place, cluster)))
            self._resolvers[place] = Resolver(here, partial(self._neighbour, place), self.site.dependencies_of)
        return self._resolvers[place]

    def called_from(self, target: Target) -> list[Workload]:
        """A workload and all that its settings lead to, directly or through others."""
        found, waiting = {target.workload.uid: target.workload}, [(target.place, target.workload)]
        while waiting:
            place, caller = waiting.pop()
            for call in self.resolver(place).dependencies(caller):
                for callee in call.backends:
                    if call.home and callee.uid not in found:
                        found[callee.uid] = callee
                        waiting.append((call.home.place, callee))
        return list(found.values())

    def forget(self) -> None:
        """Free what has been read, before going on to other namespaces."""
        self._resolvers, self._judged, self._pods = {}, {}, {}

    def _judge(self, target: Target, *, with_logs: bool) -> Health:
        place, workload = target.place, target.workload
        if (key := (place, workload.uid, with_logs)) not in self._judged:
            snapshot = self.snapshot(target)
            if with_logs:
                _read_logs(snapshot)
            incidents = [incident for incident in self.incidents if incident.may_be_about(place, workload.name)]
            self._chain.append(workload.uid)
            try:
                self._judged[key] = Health.of(snapshot, incidents)
            finally:
                self._chain.pop()
        return self._judged[key]

    def snapshot(self, target: Target) -> Snapshot:
        """A workload as it is, unjudged and without its logs."""
        place, workload, resolver = target.place, target.workload, self.resolver(target.place)
        if (place, workload.uid) not in self._pods:
            self._pods[place, workload.uid] = target.pods()
        pods = self._pods[place, workload.uid]
        if isinstance(workload, Batch):
            runs = workload.runs(resolver.here.jobs[workload.uid])
            uids = {run.uid for run in (runs.failed, *runs.active) if run}
            pods = [pod for pod in pods if pod.owners & uids and pod["status", "phase"] != "Succeeded"]
        return Snapshot(
            target=target,
            all_pods=pods,
            at=self.now,
            resolver=resolver,
            drills=[drill for drill in self._drills if drill.has_hit(place, workload.name)],
            journal=partial(self._changes, place),
            examine=self._callee,
            may_see=self.may_see,
        )

    def _neighbour(self, place: Place, namespace: str) -> Inventory | None:
        is_listed = namespace in self.site.clusters[place.cluster].namespaces
        return self.resolver(place.but(namespace=namespace)).here if is_listed else None

    def _changes(self, place: Place, kind: str, name: str) -> Sequence[Change]:
        with self.store.read() as tx:
            return tx.journal.about(place, [(kind, name)], self.now - JOURNAL_S)

    def _callee(self, home: Inventory, workload: Workload, is_suspected: bool) -> Callee:
        """Diagnose a dependency. Its logs are read only if it is suspected, or something is wrong without them."""
        if workload.uid in self._chain or len(self._chain) >= LONGEST_CHAIN:
            return Callee(workload, None)
        target = home.target(workload)
        try:
            health = self._judge(target, with_logs=False)
            if self.with_logs and (is_suspected or health.verdict != "good"):
                health = self._judge(target, with_logs=True)
        except ClusterError as error:
            return Callee(workload, None, unchecked={"Pod": str(error)})
        cause, snapshot = next(iter(health.causes), None), health.snapshot
        return Callee(workload, cause, health.has_errors, snapshot.is_asleep, snapshot.unchecked)


def _read_logs(snapshot: Snapshot) -> None:
    cluster, logs = snapshot.target.cluster, list[Log]()
    readings = [
        _readers.submit(_read_log, cluster, container, snapshot.at, previous)
        for container, previous in _worth_reading(snapshot)
    ]
    for reading in readings:
        try:
            logs += filter(None, [reading.result()])
        except ClusterError as error:
            snapshot.unchecked["pods/log"] = str(error)
    snapshot.logs = logs


def _read_log(cluster: Cluster, container: Container, now: float, previous: bool) -> Log | None:
    """None if the pod has gone since it was listed, as in any rollout."""
    pod = container.pod
    try:
        return Log.read(cluster, pod, container.status, now, previous=previous)
    except ClusterError as error:
        if error.permanent and ((live := cluster.get("Pod", pod.namespace, pod.name)) is None or live.terminating):
            return None
        raise


def _worth_reading(snapshot: Snapshot) -> Iterator[tuple[Container, bool]]:
    """The containers of a few sick pods and of the others, each with whether its previous run is meant."""
    sick = {pod.uid for pod in snapshot.sick_pods}
    well = [pod for pod in snapshot.pods if pod.uid not in sick]
    chosen = {pod.uid for pod in [*snapshot.sick_pods[:MOST_SICK_PODS_READ], *well][:MOST_PODS_READ]}
    for container in snapshot.containers:
        if container.pod.uid not in chosen or container.is_on_a_silent_node:
            continue
        if container.failure(snapshot.at):
            yield container, not dig(container.status, "state", "terminated")
        elif container.running_since and (container.is_init or container.name in snapshot.own_containers):
            yield container, False

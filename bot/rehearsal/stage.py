"""Builds the app once, and plays scenarios on it. Nothing of one run reaches the next."""

import atexit
import copy
import hashlib
import json
import logging
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from random import Random
from unittest.mock import patch

from bot.config.file import adapter
from bot.config.site import Site
from bot.fleet.breaker import ClusterBehindBreaker
from bot.fleet.names import NameKeeper
from bot.guard.guard import Guard
from bot.guard.policy import load_policy
from bot.model.base import Json
from bot.model.ports import Cluster
from bot.rehearsal.evidence import Evidence
from bot.rehearsal.invariants import Breach, judge
from bot.rehearsal.people import STAFF, People
from bot.rehearsal.ports import PLATFORM, Bench, ChatPort, ClusterPort, Injector, StorePort
from bot.rehearsal.scenario import PortFault, Scenario
from bot.rehearsal.timeline import START, Timeline
from bot.rehearsal.watches import WatchPort, cancel, step
from bot.rehearsal.workers import Workers
from bot.requests import skills
from bot.requests.receive import Receiver
from bot.runtime.wiring import bare_app
from bot.runtime.worker import run_job
from bot.tasks.waking import Waker

IN_MEMORY = Path("/dev/shm")
# Only once it has started does a fault container that came late show whether it runs its fault.
CONTAINER_STARTS_WITHIN_S = 10
WATCHES_BEGIN_BEFORE_S = 1
MOST_TASKS = 10_000
CHANGED_FOR_A_TIME = ("Deployment", "HorizontalPodAutoscaler", "CronJob", "Node")


@dataclass(frozen=True)
class RunResult:
    scenario: Scenario
    breaches: tuple[Breach, ...]
    struck: tuple[PortFault, ...]
    states: tuple[str, ...]
    """How each task ended."""
    writes: int
    extra_copies: int
    """Copies of tasks' cards, beyond the one that each should have."""
    most_retries: int
    slowest_resume_s: float
    virtual_s: float
    trace_sha256: str
    trace: str
    """JSON lines."""

    @classmethod
    def of(
        cls, evidence: Evidence, breaches: Sequence[Breach], struck: Sequence[PortFault], timeline: Timeline
    ) -> "RunResult":
        for breach in breaches:
            timeline.note("breach", invariant=breach.invariant, detail=breach.detail)
        timeline.note("end", tasks={task.id: task.state for task in evidence.tasks.values()})
        trace = "".join(json.dumps(event, sort_keys=True) + "\n" for event in timeline.trace)
        return cls(
            scenario=evidence.scenario,
            breaches=tuple(breaches),
            struck=tuple(struck),
            states=tuple(task.state for task in evidence.tasks.values()),
            writes=sum(not effect.is_probe for effect in evidence.effects),
            extra_copies=sum(len(evidence.copies_of(task)[1:]) for task in evidence.tasks.values()),
            most_retries=max(evidence.retries.values(), default=0),
            slowest_resume_s=max((seconds for _, seconds in evidence.resumed_after), default=0),
            virtual_s=timeline.now - START,
            trace_sha256=hashlib.sha256(trace.encode()).hexdigest(),
            trace=trace,
        )

    def breaks(self, invariant: str) -> bool:
        return any(breach.invariant == invariant for breach in self.breaches)

    @property
    def first_cause(self) -> str:
        """The first fault that struck. It is the cause only once the run has been shrunk."""
        return str(self.struck[0]) if self.struck else "no fault is needed"


def rehearse(scenario: Scenario) -> RunResult:
    """Play one scenario. Run only one at a time in a process: nonces are predictable while it lasts."""
    return _stage().play(scenario)


@cache
def _stage() -> "RehearsalStage":
    try:
        folder = tempfile.mkdtemp(prefix="muster-rehearsal-", dir=IN_MEMORY)
    except OSError:
        folder = tempfile.mkdtemp(prefix="muster-rehearsal-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    stage = RehearsalStage(Path(folder))
    atexit.register(stage.close)
    return stage


class RehearsalStage:
    def __init__(self, folder: Path) -> None:
        self._timeline = Timeline()
        self._bench: Bench = adapter("practice", "bench")(START)
        self._store = StorePort(folder / "muster.db", self._now)
        site = Site.model_validate(self._bench.site)
        self._clusters = {name: _cluster(name, partial(self._bench.answer, name, now=START)) for name in site.clusters}
        guard = Guard(site, STAFF, load_policy(None, site, STAFF))
        self._app = bare_app(site, folder / "skills", guard, self._store, self._now, self._clusters)
        self._app.simulated = True
        skills.keep_current(self._app)
        self._app.reader.discover()

    def close(self) -> None:
        self._store.close()

    def play(self, scenario: Scenario) -> RunResult:
        self._bench.reset()
        self._store.empty()
        timeline = self._timeline = Timeline()
        timeline.note("begin", version=1, scenario=scenario.model_dump(mode="json"))
        evidence = Evidence(scenario, workloads_before=self._workloads())
        app = replace(self._app, reader=copy.copy(self._app.reader), chats={}, breakers={}, unstored_waits={})
        app.reader.keeper = NameKeeper(app.fleet, app.site.places, self._now, app.reader.known)
        app.waker, watches = Waker(self._store, self._clusters, self._now), []
        workers = Workers(partial(run_job, app), self._store, timeline, evidence)
        injector = Injector(scenario.faults, timeline, workers.wait)
        people = People(Receiver(app), timeline, injector, evidence, workers.attempt)
        app.chats[PLATFORM] = ChatPort(timeline, injector, evidence, people.see)
        for name in self._clusters:
            cluster = _cluster(name, port := ClusterPort(name, self._bench, timeline, injector, evidence))
            streams = WatchPort(name, self._bench, port, timeline, injector)
            watches.append(cluster.watch(app.site.clusters[name].namespaces, streams))
            self._clusters[name] = guarded = ClusterBehindBreaker.of(name, cluster, self._now)
            app.breakers[guarded.breaker.name] = guarded.breaker

        def follow_clusters() -> None:
            step(watches)
            workers.attempt("waker", 0, app.waker.wake_changed)

        workers.between_jobs, self._store.injector = follow_clusters, injector
        try:
            with _repeatable(scenario.seed), _noting_crashes(timeline, evidence):
                timeline.now -= WATCHES_BEGIN_BEFORE_S
                step(watches)
                timeline.now = START
                workers.finish()
        finally:
            self._store.injector = None
            cancel(watches)
        self._collect_evidence(evidence)
        return RunResult.of(evidence, judge(evidence), injector.struck, timeline)

    def _now(self) -> float:
        return self._timeline.now

    def _workloads(self) -> dict[tuple[str, str], Json]:
        return {
            (cluster, body["metadata"]["name"]): body
            for cluster in self._clusters
            for kind in CHANGED_FOR_A_TIME
            for body in self._bench.objects(cluster, kind, self._now())
        }

    def _collect_evidence(self, evidence: Evidence) -> None:
        evidence.workloads = self._workloads()
        later = self._now() + CONTAINER_STARTS_WITHIN_S
        evidence.pods = [pod for name in self._clusters for pod in self._bench.objects(name, "Pod", later)]
        with self._store.read() as tx:
            evidence.tasks = {task.number: task for task in reversed(tx.tasks.latest(MOST_TASKS))}
            taps = tx.audit.page(0, kind="tap")
        evidence.audited_taps = {(each.task, each.staff, json.loads(each.details)["action"]) for each in taps}


def _cluster(name: str, transport: object) -> Cluster:
    cluster: Cluster = adapter("cluster", "kubernetes")(name, None, None, transport)
    return cluster


@contextmanager
def _repeatable(seed: int) -> Iterator[None]:
    """Seed or remove the pipeline's randomness: its nonces, and the order of a survey's parallel reads."""
    chance = Random(seed)
    with (
        patch("secrets.token_hex", lambda size=32: chance.randbytes(size).hex()),
        patch("bot.fleet.lookup.PARALLEL_READS", 1),
    ):
        yield


@contextmanager
def _noting_crashes(timeline: Timeline, evidence: Evidence) -> Iterator[None]:
    """Record each logged traceback as a crash. A worker survives any exception, and logs the unexpected ones."""

    class Listener(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            timeline.note("log", text=record.getMessage())
            if record.exc_info and (error := record.exc_info[1]):
                evidence.crashes.append(f"{timeline.job_runs[-1].job}: {type(error).__name__}: {error}")

    with ExitStack() as stack:
        for logger in map(logging.getLogger, ("bot", "adapters")):
            stack.callback(logger.setLevel, logger.level)
            logger.setLevel(logging.WARNING)
            stack.enter_context(patch.object(logger, "handlers", [Listener()]))
            stack.enter_context(patch.object(logger, "propagate", False))
        yield

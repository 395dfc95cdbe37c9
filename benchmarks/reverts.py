"""200 temporary changes end at the same moment."""

import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from statistics import median

from benchmarks.cluster import Direct, deployments, four_at_a_time
from benchmarks.figure import Figure, compared
from benchmarks.served import PATIENCE_S, PEOPLE, Served, served
from bot.model.base import Json
from tests.support.sandbox import Sandbox, deployment, open_real_sandbox

COUNT = 200
NAMESPACES = 10
HOLD_S = 40
ROUNDS = 3
USUAL, TEMPORARY = 1, 0


class Workloads:
    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox, self._direct = sandbox, Direct(sandbox)
        self.namespaces = [sandbox.another_namespace() for _ in range(NAMESPACES)]
        self.homes = {f"app{number}": self.namespaces[number % NAMESPACES] for number in range(COUNT)}
        for name, home in self.homes.items():
            manifest = deployment(name, USUAL)
            manifest["metadata"]["labels"] = {"run": sandbox.namespace}
            manifest["spec"]["paused"] = True
            self._direct.call("POST", deployments(home), manifest)

    def scale(self, replicas: int) -> None:
        def patch(name: str) -> None:
            self._direct.call("PATCH", f"{deployments(self.homes[name])}/{name}", {"spec": {"replicas": replicas}})

        four_at_a_time(patch, self.homes)

    def await_each(self, wanted: Callable[[Json], bool]) -> None:
        def all_are(home: str) -> bool:
            return all(map(wanted, self._direct.call("GET", deployments(home))["items"]))

        for home in self.namespaces:
            self._sandbox.until(lambda home=home: all_are(home), PATIENCE_S)

    @contextmanager
    def until_reverted(self) -> Iterator[None]:
        """Leaving waits until a watch has shown each at its usual size."""
        changes = self._direct.watch(f"/apis/apps/v1/deployments?labelSelector=run={self._sandbox.namespace}")
        yield
        left = set(self.homes)
        for body in changes:
            if body["spec"]["replicas"] == USUAL:
                left.discard(body["metadata"]["name"])
            if not left:
                return
        raise AssertionError(f"never reverted: {sorted(left)}")


def _freeze_until_due(muster: Served, workloads: Workloads) -> None:
    """Scale each workload for a time, and leave Muster frozen with every deadline passed."""
    cards = [
        muster.plan(f"scale {name} in namespace {home} to {TEMPORARY} for {HOLD_S}s")[0]
        for name, home in workloads.homes.items()
    ]
    freeze_at = time.monotonic() + HOLD_S - 1
    for card in cards:
        muster.send(muster.slack.tap(card, "confirm", PEOPLE[0]))
    for card in cards:
        muster.slack.card(card.thread, lambda shown: shown.state not in ("planned", "running"))
    last_due = time.monotonic() + HOLD_S
    assert time.monotonic() < freeze_at, "the first hold was over before the last had begun: is the machine busy?"
    time.sleep(max(0, freeze_at - time.monotonic()))
    muster.process.send_signal(signal.SIGSTOP)
    time.sleep(last_due - time.monotonic())
    workloads.await_each(lambda body: body["spec"]["replicas"] == TEMPORARY)


def _one_round() -> tuple[float, float]:
    """Muster's time, and the direct one. Muster has ended by then, since following the patches would slow them."""

    def timed(revert: Callable[[], None]) -> float:
        with workloads.until_reverted():
            began = time.perf_counter()
            revert()
        return time.perf_counter() - began

    with open_real_sandbox() as sandbox:
        workloads = Workloads(sandbox)
        with served(sandbox.kubeconfig, workloads.namespaces) as muster:
            _freeze_until_due(muster, workloads)
            ours = timed(lambda: muster.process.send_signal(signal.SIGCONT))
        theirs = []
        for _ in range(3):
            workloads.scale(TEMPORARY)
            theirs.append(timed(lambda: workloads.scale(USUAL)))
    return ours, median(theirs)


def written() -> Iterator[Figure]:
    """On the real cluster. The Deployments are paused from the start, so no pods compete for the two cores."""
    ours, theirs = zip(*(_one_round() for _ in range(ROUNDS)), strict=True)
    what = f"{COUNT} reverts due at once, until all are written, against the same patches sent directly, four at a time"
    yield compared(what, median(ours), median(theirs), goal=3, further=1.5)

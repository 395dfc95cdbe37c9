"""What `muster serve` costs while nobody talks to it."""

import http.client
from collections.abc import Iterator
from contextlib import ExitStack, closing
from itertools import cycle, islice
from statistics import median

from benchmarks.figure import Figure
from benchmarks.served import IN_AN_INCIDENT, Served, served
from tests.support.sandbox import open_real_sandbox

STARTS = 3
IDLE_S = 30
STREAMS = 200


def _idle_cpu(muster: Served, what: str, seconds: int) -> Figure:
    muster.settle()
    return Figure(what, f"of one core, over {seconds} s", 100 * muster.cpu_share(seconds), goal=3, unit="%")


def footprint(muster: Served, size: str) -> Iterator[Figure]:
    """It is asked a few things first, so that whatever it loads on demand is counted."""
    for text in IN_AN_INCIDENT:
        muster.ask(text)
    cpu, processes = _idle_cpu(muster, f"Idle CPU {size}", IDLE_S), muster.processes
    memory = sum(process.memory_full_info().pss for process in processes)
    yield Figure(f"Idle memory {size}", f"PSS of {len(processes)} processes", memory / 1e6, goal=250, unit=" MB")
    yield cpu


def event_streams() -> Iterator[Figure]:
    """All follow a card that waits for its confirmation. A stream that is refused makes it a miss."""
    with open_real_sandbox() as sandbox, ExitStack() as stack:
        sandbox.deploy("cart")
        muster = stack.enter_context(served(sandbox.kubeconfig, [sandbox.namespace]))
        task, refused = muster.plan("scale cart to 5")[0].task, 0
        for token in islice(cycle(muster.tokens()), STREAMS):
            stream = stack.enter_context(closing(http.client.HTTPConnection("127.0.0.1", muster.port)))
            stream.request("GET", f"/api/v1/tasks/{task}/events", headers={"authorization": f"Bearer {token}"})
            refused += stack.enter_context(stream.getresponse()).status != 200
        figure = _idle_cpu(muster, f"Idle CPU with {STREAMS} event streams open", IDLE_S // 2)
    yield figure._replace(failure=f"{refused} were refused") if refused else figure


def time_to_ready() -> Iterator[Figure]:
    starts = []
    with open_real_sandbox() as sandbox:
        for _ in range(STARTS):
            with served(sandbox.kubeconfig, [sandbox.namespace]) as muster:
                starts.append(muster.ready_after)
    yield Figure("Time to ready", f"median of {STARTS} first starts", median(starts), goal=5, unit=" s")

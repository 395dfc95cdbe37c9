"""What `muster serve` costs while nobody talks to it."""

import time
from collections.abc import Iterator
from statistics import median

import psutil

from benchmarks.figure import Figure
from benchmarks.served import served
from tests.support.sandbox import open_real_sandbox

STARTS = 3
IDLE_S = 60


def _cpu_seconds(processes: list[psutil.Process]) -> float:
    return sum(sum(process.cpu_times()[:2]) for process in processes)


def footprint() -> Iterator[Figure]:
    with open_real_sandbox() as sandbox:
        sandbox.deploy("cart")
        starts = []
        for _ in range(STARTS):
            with served(sandbox, [sandbox.namespace]) as muster:
                starts.append(muster.ready_after)
        with served(sandbox, [sandbox.namespace]) as muster:
            muster.ask("status cart")
            main = psutil.Process(muster.process.pid)
            processes = [main, *main.children(recursive=True)]
            before = _cpu_seconds(processes)
            time.sleep(IDLE_S)
            share = (_cpu_seconds(processes) - before) / IDLE_S
            memory = sum(process.memory_full_info().pss for process in processes)
    yield Figure("Idle memory", f"PSS of {len(processes)} processes", memory / 1e6, 250, unit=" MB")
    yield Figure("Idle CPU", f"of one core, over {IDLE_S} s", 100 * share, 3, unit="%")
    yield Figure("Time to ready", f"median of {STARTS} first starts", median(starts), 5, unit=" s")

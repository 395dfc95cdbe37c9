"""How times grow with the size of an installation."""

import sqlite3
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path

from benchmarks.figure import Figure, compared, in_turn
from benchmarks.latency import time_to_card
from benchmarks.served import served
from tests.support.sandbox import Sandbox, deployment, open_real_sandbox

# What a task leaves for good, and how each copy's key differs. Messages and cards are pruned.
KEPT = {
    "tasks": {"number": "copy", "workload_uid": "'old-' || (copy % 5000)"},
    "traces": {"task": "copy"},
    "audit": {"number": "(copy - 1) * (SELECT count(*) FROM sample.audit) + number", "task": "'E' || copy"},
}


def _one_finished_task(sandbox: Sandbox, namespace: str, sample: Path) -> None:
    databases: list[Path] = []
    with served(sandbox, [namespace], databases.append) as muster:
        muster.tap(muster.plan("scale cart to 3")[0], "confirm", until="done")
        with closing(sqlite3.connect(databases[0])) as database:
            database.execute("VACUUM INTO ?", [str(sample)])


def _fill(sample: Path, tasks: int, file: Path) -> None:
    file.write_bytes(sample.read_bytes())
    with closing(sqlite3.connect(file)) as database:
        database.executescript("PRAGMA journal_mode = OFF; PRAGMA cache_size = -1000000; DELETE FROM jobs")
        database.execute("ATTACH ? AS sample", [str(sample)])
        copies = "WITH RECURSIVE copies(copy) AS (SELECT 2 UNION ALL SELECT copy + 1 FROM copies WHERE copy < ?)"
        for table, changed in KEPT.items():
            columns = [name for _, name, *_ in database.execute(f"PRAGMA table_info({table})")]
            values = ", ".join(changed.get(name, name) for name in columns)
            database.execute(
                f"{copies} INSERT INTO {table} SELECT {values} FROM copies CROSS JOIN sample.{table}", [tasks]
            )
        database.commit()


def _namespace_of(sandbox: Sandbox, workloads: int) -> str:
    namespace = sandbox.another_namespace()
    sandbox.deploy("cart", namespace=namespace)
    idle = [deployment(f"team{number % 50}-service-{number}", replicas=0) for number in range(workloads - 1)]
    for manifest in idle:
        manifest["spec"]["paused"] = True  # so that the cluster has no ReplicaSets to make while it is timed
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda manifest: sandbox.create(manifest, namespace), idle))
    return namespace


def _await_controllers(sandbox: Sandbox, namespace: str) -> None:
    """They take new Deployments in order, and few a second."""
    sandbox.create(deployment("last", replicas=0), namespace)
    sandbox.until(lambda: sandbox.get("Deployment", "last", namespace)["status"], 1800)


def size() -> Iterator[Figure]:
    with open_real_sandbox() as sandbox, tempfile.TemporaryDirectory() as folder:
        sample, small = Path(folder) / "sample.db", _namespace_of(sandbox, 500)
        _await_controllers(sandbox, small)
        _one_finished_task(sandbox, small, sample)
        large = _namespace_of(sandbox, 5000)
        with (
            served(sandbox, [small], partial(_fill, sample, 100_000)) as few,
            served(sandbox, [large], partial(_fill, sample, 1_000_000)) as many,
        ):
            _await_controllers(sandbox, large)
            times = in_turn(60, lambda: time_to_card(many, "cart"), lambda: time_to_card(few, "cart"))
    what = "Message to card with 5,000 workloads and a million old tasks, against 500 and 100,000"
    yield compared(what, *times, goal=1.5)

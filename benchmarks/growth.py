"""An installation with 5,000 workloads and a long history. It is on the practice cluster, where pods cost nothing."""

import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

from benchmarks import idle
from benchmarks.cluster import Direct, deployments
from benchmarks.figure import Figure, compared, in_turn
from benchmarks.latency import CARDS, time_to_card
from benchmarks.served import served
from tests.support.sandbox import Sandbox, deployment, open_practice_sandbox

PER_NAMESPACE = 50
# What a task leaves for good, and how each copy's key differs. Messages and cards are pruned.
KEPT = {
    "tasks": {"number": "copy", "workload_uid": "'old-' || (copy % 5000)"},
    "traces": {"task": "copy"},
    "audit": {"number": "(copy - 1) * (SELECT count(*) FROM sample.audit) + number", "task": "'E' || copy"},
}


def _one_finished_task(sandbox: Sandbox, sample: Path) -> None:
    with served(sandbox.kubeconfig, [sandbox.namespace]) as muster:
        muster.tap(muster.plan("scale cart to 3")[0], "confirm", until="done")
        with closing(sqlite3.connect(muster.database)) as database:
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


def _fleet(sandbox: Sandbox, workloads: int) -> list[str]:
    """Each workload has two pods. Return the namespaces."""
    namespaces = [sandbox.namespace, *(sandbox.another_namespace() for _ in range(workloads // PER_NAMESPACE - 1))]
    direct = Direct(sandbox)
    for number in range(workloads):
        name = f"team{number % 40}-service-{number}" if number else "cart"
        direct.call("POST", deployments(namespaces[number // PER_NAMESPACE]), deployment(name))
    sandbox.settle(name, namespaces[-1])
    return namespaces


def large_installation() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder, open_practice_sandbox(Path(folder), wall_clock=True) as sandbox:
        sample, namespaces = Path(folder) / "sample.db", _fleet(sandbox, 5000)
        _one_finished_task(sandbox, sample)
        with served(sandbox.kubeconfig, namespaces, partial(_fill, sample, 100_000)) as many:
            with served(sandbox.kubeconfig, namespaces[:10], partial(_fill, sample, 10_000)) as few:
                times = in_turn(CARDS, lambda: time_to_card(many, "cart"), lambda: time_to_card(few, "cart"))
            what = "Message to card with 5,000 workloads and 100,000 old tasks, against a tenth of each"
            yield compared(what, *times, goal=1.5)
            yield from idle.footprint(many, "with those 5,000 workloads and their 10,000 pods")

"""An installation with 5,000 workloads and a long history. It is on the practice cluster, where pods cost nothing."""

import sqlite3
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from itertools import cycle
from pathlib import Path

from adapters.practice.api import Call, _create
from adapters.practice.controllers import Simulation
from adapters.practice.server import Server
from benchmarks import idle
from benchmarks.figure import Figure, compared, in_turn
from benchmarks.latency import CARDS, time_to_card
from benchmarks.served import PEOPLE, Served, served
from tests.support.process import eventually
from tests.support.sandbox import IMAGE, Sandbox, deployment, open_practice_sandbox

NAMESPACES = 60
WORKLOADS = 5000
OLD_TASKS = 100_000
RANKINGS = 3
# What a task leaves for good, and how each copy's key differs. Messages and cards are pruned.
KEPT = {
    "tasks": {"number": "copy", "workload_uid": "'old-' || (copy % 5000)"},
    "traces": {"task": "copy"},
    "audit": {"number": "(copy - 1) * (SELECT count(*) FROM sample.audit) + number", "task": "'E' || copy"},
}


def _one_finished_task(sandbox: Sandbox, sample: Path) -> None:
    with served(sandbox.kubeconfig, [sandbox.namespace]) as muster:
        card = muster.plan("scale cart to 3")[0]
        muster.send(muster.slack.tap(card, "confirm", PEOPLE[0]))
        eventually(lambda: len(sandbox.pods("cart")) == 3)
        sandbox.settle("cart")
        muster.slack.card(card.thread, lambda shown: shown.state == "done")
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


def _name(number: int) -> str:
    return f"team{number % 40}-service-{number}"


def _crowd(server: Server, namespace: str, numbers: range) -> None:
    """Add workloads of two pods each. Through the API, the controllers would go over the namespace after each one."""
    simulation = server.api._simulations[namespace] = Simulation(namespace, {IMAGE})
    simulation.advance(server.clock())
    for number in numbers:
        manifest = deployment(_name(number))
        manifest["spec"]["template"]["spec"]["containers"][0]["env"] += [
            {"name": f"SETTING_{each}", "value": f"the value {each} of service {number}"} for each in range(10)
        ]
        _create(simulation.namespace, Call("POST", "Deployment", namespace, body=manifest))


def _ranking(muster: Served, namespaces: list[str]) -> Figure:
    """With as many drill results as old tasks, of five faults and all recent enough to count."""
    results = (
        (
            task,
            namespaces[number % NAMESPACES],
            _name(number),
            f'{{"fault":"fault-{task // WORKLOADS % 5}"}}',
            time.time(),
        )
        for task, number in zip(range(OLD_TASKS), cycle(range(WORKLOADS)))
    )
    with closing(sqlite3.connect(muster.database)) as database, database:
        database.executemany("INSERT INTO drill_results VALUES (?, 'lab', ?, ?, ?, 'yes', ?)", results)

    def seconds_to_the_ranking() -> float:
        card, _, seconds = muster.ask("which services are weakest?")
        assert f"{WORKLOADS} passed a drill" in card.text, card.text
        return seconds

    times = in_turn(RANKINGS, seconds_to_the_ranking, lambda: muster.ask("what is unhealthy")[2])
    what = f"Ranking the weak spots of those workloads, with {OLD_TASKS:,} drill results, against `what is unhealthy`"
    return compared(what, *times, goal=1.5)


def large_installation() -> Iterator[Figure]:
    """The cluster's clock stands still during the timing, so that its controllers take none of the time."""
    with tempfile.TemporaryDirectory() as folder, open_practice_sandbox(Path(folder)) as sandbox:
        sample, namespaces = Path(folder) / "sample.db", [sandbox.another_namespace() for _ in range(NAMESPACES)]
        for first, namespace in enumerate(namespaces):
            _crowd(sandbox._server, namespace, range(first, WORKLOADS, NAMESPACES))
        sandbox.deploy("cart")
        _one_finished_task(sandbox, sample)
        for namespace in namespaces:
            assert sandbox.cluster.find("Deployment", namespace)[-1].body["status"]["availableReplicas"] == 2
        whole, tenth = ([sandbox.namespace, *namespaces[:count]] for count in (NAMESPACES, NAMESPACES // 10))
        with served(sandbox.kubeconfig, whole, partial(_fill, sample, OLD_TASKS)) as many:
            with served(sandbox.kubeconfig, tenth, partial(_fill, sample, OLD_TASKS // 10)) as few:
                times = in_turn(CARDS, lambda: time_to_card(many, "cart"), lambda: time_to_card(few, "cart"))
            what = f"Message to card with {WORKLOADS:,} workloads and {OLD_TASKS:,} old tasks, against a tenth of each"
            yield compared(what, *times, goal=1.5)
            yield from idle.footprint(many, f"with those workloads and their {2 * WORKLOADS:,} pods")
            yield _ranking(many, namespaces)

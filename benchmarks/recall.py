"""Times recall among many generated incidents: python benchmarks/recall.py [--incidents N] [--url EMPTY_DATABASE]"""

import argparse
import random
import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing

from bot.memory.history import import_incidents
from bot.memory.recall import recall, trouble_of
from bot.model.incident import Incident, RemedyAttempt
from bot.store.database import Store

WORDS = [
    *("5xx", "错误率飙升", "high latency", "请求超时", "crash looping", "内存溢出", "cpu throttled", "not ready"),
    *("too many connections", "disk full", "消息积压", "database timeouts", "redis is slow", "certificate expired"),
]
ACTIONS = ["rollback", "restart", "scale-up", "scale-down"]
SERVICES = 500
ROUNDS = 200


def history(count: int) -> Iterator[Incident]:
    """A third are one trouble of one service. One in twenty has an action in words of its own."""
    chance = random.Random(1)
    for number in range(count):
        is_hot = number % 3 == 0
        actions = chance.sample(ACTIONS, 2) + ([f"change setting {number}"] if chance.random() < 0.05 else [])
        yield Incident(
            started_at=number,
            service="hot" if is_hot else f"service-{chance.randrange(SERVICES)}",
            summary="5xx" if is_hot else ", ".join(chance.sample(WORDS, chance.randint(1, 3))),
            attempts=[RemedyAttempt(action=each, result=chance.choice(["worked", "failed"])) for each in actions],
        )


def measure(store: Store, service: str, summary: str) -> str:
    times = []
    for _ in range(ROUNDS):
        began = time.perf_counter()
        with store.read() as tx:
            advice = recall(tx, service, trouble_of("", summary, service))
        times.append(1000 * (time.perf_counter() - began))
    counted = max((count.worked + count.failed for count in advice.counts), default=0)
    median, p95 = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    return f"median {median:5.1f} ms   p95 {p95:5.1f} ms   largest count {counted}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--incidents", type=int, default=100_000)
    parser.add_argument("--url", help="By default, a temporary SQLite file.")
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Store(options.url or f"sqlite:///{folder}/recall.db", time.time)) as store,
    ):
        store.migrate()
        with store.read() as tx:
            if tx.incidents.last_number():
                parser.error("that database has incidents, and generated ones would mix with them")
        incidents, began = list(history(options.incidents)), time.perf_counter()
        print(f"{import_incidents(store, incidents)} incidents imported in {time.perf_counter() - began:.0f} s")
        for title, service, summary in [
            ("an ordinary service", "service-7", "5xx and timeouts"),
            ("the service with a third of them", "hot", "5xx"),
            ("a new service, from all others", "new", "5xx and timeouts"),
            ("an unrelated alert", "hot", "the fan is loud"),
        ]:
            print(f"{title:34} {measure(store, service, summary)}")


if __name__ == "__main__":
    main()

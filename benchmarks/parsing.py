"""How long it takes to read a request: `.venv/bin/python benchmarks/parsing.py`.

Times are the CPU time of this process, so other work on the machine does not count.
"""

import json
import statistics
import time
from itertools import islice, product
from pathlib import Path

import yaml

from bot.model.intent import Catalogue, Intent
from bot.nlu.parser import Parser
from bot.nlu.scanning import scan
from bot.skills.library import load_skills

SAMPLES = Path(__file__).parent.parent / "tests" / "nlu"
WORKLOADS = 5000
REPEATS = 5
LENGTHS = (250, 500, 1000, 2000, 4000)
# Each is an opening, and what is repeated after it.
LONG_TEXTS = {
    "English reasons": ("restart cart, ", "the queue is backing up, "),
    "Chinese reasons": ("重启购物车，", "连接池满了，"),
    "Chinese chatter": ("", "今天中午吃什么大家有想法吗"),
    "pasted log": ("why is cart failing\n", "2026-03-14 03:12:09 ERROR upstream timed out after 3000ms\n"),
    "many orders": ("", "scale cart to 5 and "),
    "one long order": ("kill ", "2 cart pods 50% "),
    "unknown names": ("restart ", "chekout "),
    "numerals": ("cart扩到", "九"),
    "one word": ("restart ", "a"),
    "open quotes": ("restart cart ", " 'a ```"),
    "punctuation": ("restart cart", ",?"),
}


def large_catalogue() -> Catalogue:
    listed = yaml.safe_load((SAMPLES / "catalogue.yaml").read_text(encoding="utf-8"))
    teams = ("payment", "order", "search", "user", "stock", "billing", "ads", "risk", "media", "mail")
    roles = ("api", "worker", "gateway", "cron", "cache", "sync", "admin", "export", "stream", "index")
    names = (f"{team}-{role}-s{shard}" for shard, team, role in product(range(WORKLOADS), teams, roles))
    listed["services"] |= {name: {} for name in islice(names, WORKLOADS - len(listed["services"]))}
    return Catalogue.model_validate({**listed, "faults": {name: skill.entry for name, skill in load_skills().items()}})


def milliseconds(parser: Parser, text: str, previous: Intent | None = None) -> float:
    times = []
    for _ in range(REPEATS):
        scan.cache_clear()
        start = time.process_time()
        parser.read(text, previous)
        times.append(time.process_time() - start)
    return statistics.median(times) * 1000


def report_requests(parser: Parser) -> None:
    cases = [json.loads(line) for line in (SAMPLES / "hard.jsonl").read_text(encoding="utf-8").splitlines()]
    times = [
        milliseconds(parser, case["text"], parser.read(case["previous"]) if "previous" in case else None)
        for case in cases
    ]
    median, p99 = statistics.median(times), statistics.quantiles(times, n=100)[-1]
    print(f"{len(cases)} requests: median {median:.2f} ms, p99 {p99:.2f} ms")


def report_lengths(parser: Parser) -> None:
    print(f"\n{'ms for this many characters':<28}" + "".join(f"{length:>8}" for length in LENGTHS))
    for name, (opening, piece) in LONG_TEXTS.items():
        times = [milliseconds(parser, (opening + piece * length)[:length]) for length in LENGTHS]
        print(f"{name:<28}" + "".join(f"{taken:>8.1f}" for taken in times))


def main() -> None:
    catalogue = large_catalogue()
    start = time.process_time()
    parser = Parser(catalogue)
    print(f"{len(catalogue.services)} workloads: built in {(time.process_time() - start) * 1000:.0f} ms")
    report_requests(parser)
    report_lengths(parser)


if __name__ == "__main__":
    main()

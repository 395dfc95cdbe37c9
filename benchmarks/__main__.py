"""Prints the table of docs/performance.md. Needs a disposable cluster in KUBECONFIG, and kubectl."""

import argparse

from benchmarks import bursts, growth, idle, latency, reverts
from benchmarks.figure import HEAD

# The largest comes last: the cluster is busy with its removal for minutes.
BENCHMARKS = {
    "help": latency.start_of_the_command,
    "ack": latency.acknowledgement,
    "card": latency.card,
    "change": latency.change,
    "stop": latency.stop_behind_a_backlog,
    "idle": idle.footprint,
    "burst": bursts.burst,
    "reverts": reverts.written,
    "recoveries": reverts.verified,
    "size": growth.size,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=BENCHMARKS, default=list(BENCHMARKS))
    names = parser.parse_args().only
    print(HEAD)
    for name in names:
        for figure in BENCHMARKS[name]():
            print(figure.row, flush=True)


main()

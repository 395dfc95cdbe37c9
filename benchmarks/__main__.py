"""Prints the table of docs/performance.md. Needs a disposable cluster in KUBECONFIG, and kubectl."""

import argparse

from benchmarks import bursts, fleet, growth, hold, idle, latency, reverts, ways_in
from benchmarks.figure import HEAD

# The fleet comes last, since the cluster is busy with its removal for a while.
BENCHMARKS = {
    "help": latency.start_of_the_command,
    "ack": latency.acknowledgement,
    "burst": bursts.burst,
    "card": latency.card,
    "ways": ways_in.cards,
    "change": latency.change,
    "stop": latency.stop_behind_a_backlog,
    "hold": hold.writes,
    "ready": idle.time_to_ready,
    "streams": idle.event_streams,
    "large": growth.large_installation,
    "reverts": reverts.written,
    "recoveries": reverts.verified,
    "fleet": fleet.sixty_namespaces,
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

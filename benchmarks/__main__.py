"""Prints the table of docs/performance.md. Needs a disposable cluster in KUBECONFIG, and kubectl."""

import argparse
import signal
import sys
import traceback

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
    "fleet": fleet.sixty_namespaces,
}


def _run(name: str) -> bool:
    """Print a benchmark's rows, and return whether it ran to its end. One that fails does not stop the others."""
    try:
        for figure in BENCHMARKS[name]():
            print(figure.row, flush=True)
    except Exception:  # noqa: BLE001
        traceback.print_exc()
        print(f"| `{name}` | | | | | **failed** |", flush=True)
        return False
    return True


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=BENCHMARKS, default=list(BENCHMARKS))
    names = parser.parse_args().only
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that it too removes namespaces and folders
    print(HEAD)
    finished = [_run(name) for name in names]
    sys.exit(0 if all(finished) else 1)


main()

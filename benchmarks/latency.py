"""How long a person waits, against the plain tool that does the same."""

import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.figure import Figure, compared, in_turn
from benchmarks.served import Caller, served
from tests.support.process import MUSTER, eventually, free_port
from tests.support.sandbox import open_real_sandbox

# Between rounds, so that one's tail is not timed with the next.
REST_S = 0.05


def _run(*command: str | Path) -> float:
    began = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - began


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def acknowledgement() -> Iterator[Figure]:
    def acknowledged(caller: Caller) -> float:
        time.sleep(REST_S)
        return caller.ask("whoami")[1]

    with open_real_sandbox() as sandbox, served(sandbox, [sandbox.namespace]) as muster:
        port, slack = free_port(), muster.slack.settings
        arguments = [str(port), slack["api_url"], slack["bot_token"], slack["signing_secret"]]
        with subprocess.Popen([sys.executable, "-m", "benchmarks.plain_bolt", *arguments]) as plain:
            try:
                eventually(lambda: _listens(port))
                bolt = Caller(muster.slack, port)
                times = in_turn(200, lambda: acknowledged(muster), lambda: acknowledged(bolt))
            finally:
                plain.terminate()
    yield compared("Acknowledgement, stored durably, against a plain slack-bolt app", *times, reach=2)


def time_to_card(caller: Caller, workload: str) -> float:
    card, seconds = caller.plan(f"scale {workload} to 5")
    caller.tap(card, "reject", until="rejected")
    time.sleep(REST_S)
    return seconds


def card() -> Iterator[Figure]:
    with open_real_sandbox() as sandbox:
        sandbox.deploy("cart")
        with served(sandbox, [sandbox.namespace]) as muster:
            get = ("kubectl", "-n", sandbox.namespace, "get", "deploy", "cart")
            times = in_turn(60, lambda: time_to_card(muster, "cart"), lambda: _run(*get))
    yield compared("Message to confirmation card, against `kubectl get deploy`", *times, reach=1)


def change() -> Iterator[Figure]:
    def back_to_two() -> None:
        sandbox.patch("Deployment", "cart", {"spec": {"replicas": 2}})
        sandbox.until(lambda: len(sandbox.cluster.find("Pod", sandbox.namespace)) == 2)
        sandbox.settle("cart")

    def by_muster() -> float:
        back_to_two()
        return muster.tap(muster.plan("scale cart to 5")[0], "confirm", until="done")

    def by_kubectl() -> float:
        back_to_two()
        kubectl = ("kubectl", "-n", sandbox.namespace)
        return _run(*kubectl, "scale", "deploy/cart", "--replicas=5") + _run(
            *kubectl, "rollout", "status", "deploy/cart"
        )

    with open_real_sandbox() as sandbox:
        sandbox.deploy("cart")
        with served(sandbox, [sandbox.namespace]) as muster:
            times = in_turn(15, by_muster, by_kubectl)
    yield compared("Tap to `done`, 2 to 5 replicas, against `kubectl scale` and `rollout status`", *times, reach=1.15)


def start_of_the_command() -> Iterator[Figure]:
    times = in_turn(30, lambda: _run(MUSTER, "--help"), lambda: _run(sys.executable, "-c", "pass"))
    yield compared("`muster --help`, against `python -c pass`", *times, reach=10)

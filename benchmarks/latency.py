"""How long a person waits, against the plain tool that does the same."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import cycle, islice
from pathlib import Path

from benchmarks.figure import Figure, compared, in_turn
from benchmarks.served import IN_AN_INCIDENT, PATIENCE_S, PEOPLE, Caller, plain_bolt, served
from bot.cli.main import COMMANDS
from tests.support.process import MUSTER, eventually
from tests.support.sandbox import IMAGE, open_real_sandbox

# Between rounds, so that one's tail is not timed with the next.
REST_S = 0.05
BACKLOG = 500
CARDS = 40
CARD_GOALS = {"goal": 0.5, "further": 0.3}


def time_command(*command: str | Path) -> float:
    began = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - began


def acknowledgement() -> Iterator[Figure]:
    def acknowledged(caller: Caller) -> float:
        time.sleep(REST_S)
        return caller.ask("whoami")[1]

    with (
        open_real_sandbox() as sandbox,
        served(sandbox.kubeconfig, [sandbox.namespace]) as muster,
        plain_bolt(muster.slack) as bolt,
    ):
        times = in_turn(150, lambda: acknowledged(muster), lambda: acknowledged(bolt))
    yield compared("Acknowledgement, stored durably, against a plain slack-bolt app", *times, goal=1.5, further=1)


def time_to_card(caller: Caller, workload: str) -> float:
    card, seconds = caller.plan(f"scale {workload} to 5")
    caller.tap(card, "reject", until="rejected")
    time.sleep(REST_S)
    return seconds


def kubectl_get(namespace: str) -> Callable[[], float]:
    return partial(time_command, "kubectl", "-n", namespace, "get", "deploy", "cart")


def card() -> Iterator[Figure]:
    with open_real_sandbox() as sandbox:
        sandbox.deploy("cart")
        with served(sandbox.kubeconfig, [sandbox.namespace]) as muster:
            times = in_turn(CARDS, lambda: time_to_card(muster, "cart"), kubectl_get(sandbox.namespace))
    yield compared("Message to confirmation card, against `kubectl get deploy`", *times, **CARD_GOALS)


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
        return time_command(*kubectl, "scale", "deploy/cart", "--replicas=5") + time_command(
            *kubectl, "rollout", "status", "deploy/cart"
        )

    with open_real_sandbox() as sandbox:
        sandbox.deploy("cart")
        with served(sandbox.kubeconfig, [sandbox.namespace]) as muster:
            times = in_turn(9, by_muster, by_kubectl)
    yield compared("Tap to `done`, 2 to 5 replicas, against `kubectl scale` and `rollout status`", *times, goal=1.15)


def stop_behind_a_backlog() -> Iterator[Figure]:
    """From sending the word until the cluster has the workload's own image back."""

    def image() -> str:
        return sandbox.get("Deployment", "cart")["spec"]["template"]["spec"]["containers"][0]["image"]

    for ending in ("stop", "recover E1"):
        with open_real_sandbox() as sandbox:
            sandbox.deploy("cart")
            with served(sandbox.kubeconfig, [sandbox.namespace]) as muster, ThreadPoolExecutor(16) as senders:
                muster.tap(muster.plan("inject a bad image into cart for 10m")[0], "confirm", until="holding")
                texts = islice(cycle(IN_AN_INCIDENT), BACKLOG)
                list(senders.map(muster.send, map(muster.slack.mention, texts, cycle(PEOPLE))))
                unanswered, began = BACKLOG + 1 - len(muster.slack.shown()), time.perf_counter()
                muster.send(muster.slack.mention(ending, PEOPLE[0]))
                eventually(lambda: image() == IMAGE, PATIENCE_S)
                seconds = time.perf_counter() - began
        what = f"`{ending}` to the undo's write, after {BACKLOG} messages"
        yield Figure(what, f"with {unanswered} of them unanswered", seconds, goal=1, unit=" s")


def start_of_the_command() -> Iterator[Figure]:
    times = in_turn(30, lambda: time_command(MUSTER, "--help"), lambda: time_command(sys.executable, "-c", "pass"))
    yield compared("`muster --help`, against `python -c pass`", *times, goal=10)
    seconds, name = max((min(time_command(MUSTER, name, "--help") for _ in range(2)), name) for name in COMMANDS)
    yield Figure("The slowest `muster COMMAND --help`", f"`{name}`", seconds, goal=0.5, unit=" s")

"""60 namespaces and 600 workloads, on the real cluster."""

import re
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import yaml

from benchmarks.bursts import late_acknowledgements
from benchmarks.cluster import Direct, deployments, four_at_a_time
from benchmarks.figure import Figure, compared, duration, in_turn
from benchmarks.latency import CARD_GOALS, CARDS, kubectl_get, time_to_card
from benchmarks.served import PATIENCE_S, Served, served
from tests.support.manifests import add_caller, add_service
from tests.support.process import eventually
from tests.support.sandbox import MISSING_IMAGE, Sandbox, deployment, open_real_sandbox

NAMESPACES = 60
WORKLOADS = 600
ASKED = 5


def _populate(sandbox: Sandbox) -> list[str]:
    """Only three workloads have pods, since two nodes have no room for more. Return the namespaces."""
    namespaces, direct = [sandbox.namespace], Direct(sandbox)
    four_at_a_time(lambda _: namespaces.append(sandbox.another_namespace()), range(NAMESPACES - 1))

    def create(number: int) -> None:
        manifest = deployment(f"team{number % 40}-service-{number}", replicas=0)
        manifest["spec"]["paused"] = True  # the controllers make only a few ReplicaSets a second
        direct.call("POST", deployments(namespaces[number % NAMESPACES]), manifest)

    four_at_a_time(create, range(3, WORKLOADS))
    sandbox.deploy("broken", image=MISSING_IMAGE, namespace=namespaces[1], wait=False)
    sandbox.deploy("cart", wait=False)
    # The controllers take Deployments in order, so they are idle once the last is up.
    sandbox.until(lambda: sandbox.pods("cart"), PATIENCE_S)
    sandbox.settle("cart")
    add_service(sandbox, "broken", namespaces[1])
    add_caller(sandbox, "caller", "broken", namespaces[1])
    return namespaces


@contextmanager
def _counting_proxy() -> Iterator[tuple[Path, Callable[[], int]]]:
    """A kubeconfig for `kubectl proxy`, and a count of the calls in its log that are not watches."""
    with tempfile.TemporaryDirectory() as folder:
        log, kubeconfig = Path(folder, "log"), Path(folder, "kubeconfig")

        def calls() -> int:
            return sum("watch=" not in url for url in re.findall(r'"Response" verb=\S+ url=(\S+)', log.read_text()))

        with (
            log.open("w") as output,
            subprocess.Popen(["kubectl", "proxy", "--port=0", "-v=6"], stdout=output, stderr=output) as proxy,
        ):
            try:
                address = eventually(lambda: re.search(r"serve on (\S+)\n", log.read_text()))[1]
                settings = {
                    "current-context": "proxy",
                    "contexts": [{"name": "proxy", "context": {"cluster": "proxy", "user": "proxy"}}],
                    "clusters": [{"name": "proxy", "cluster": {"server": f"http://{address}"}}],
                    "users": [{"name": "proxy", "user": {}}],
                }
                kubeconfig.write_text(yaml.safe_dump(settings))
                yield kubeconfig, calls
            finally:
                proxy.terminate()


def _calls_of_unhealthy(namespaces: list[str]) -> Figure:
    def calls_of_one() -> int:
        before = calls()
        card, _, seconds = muster.ask("what is unhealthy")
        assert "broken" in card.text, card.text
        times.append(seconds)
        time.sleep(0.1)  # for the log
        return calls() - before

    times: list[float] = []
    with _counting_proxy() as (kubeconfig, calls), served(kubeconfig, namespaces) as muster:
        (count,) = in_turn(ASKED, calls_of_one)
        assert calls(), "calls are not being counted"
    what = "API calls of `what is unhealthy` on that fleet, watches aside"
    return Figure(what, f"answered in {duration(median(times[1:]))}", count, goal=0, unit="")


def _diagnosis(muster: Served, namespace: str) -> Figure:
    def seconds_to_the_cause() -> float:
        card, _, seconds = muster.ask("what is wrong with caller?")
        assert (card.cause, MISSING_IMAGE in card.text) == ("dependency", True), card.text
        return seconds

    times = in_turn(CARDS, seconds_to_the_cause, kubectl_get(namespace))
    return compared("A diagnosis on that fleet, followed into a dependency, against the same", *times, goal=3)


def sixty_namespaces() -> Iterator[Figure]:
    with open_real_sandbox() as sandbox:
        namespaces = _populate(sandbox)
        with served(sandbox.kubeconfig, namespaces) as muster:
            times = in_turn(CARDS, lambda: time_to_card(muster, "cart"), kubectl_get(sandbox.namespace))
            what = (
                f"Message to card with {NAMESPACES} namespaces and {WORKLOADS} workloads, against `kubectl get deploy`"
            )
            yield compared(what, *times, **CARD_GOALS)
            yield _diagnosis(muster, sandbox.namespace)
            yield late_acknowledgements(muster)
        yield _calls_of_unhealthy(namespaces)

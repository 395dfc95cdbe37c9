"""Simulated requests: how a Service answers one, and what a probe's pod prints of those that it sends."""

import math
import random
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from adapters.practice.containers import Impairment, called_by, command_line
from adapters.practice.namespace import Namespace, is_ready
from bot.model.base import Json
from bot.model.kube import dig

OK, BAD_GATEWAY, NO_ANSWER = 200, 502, 0
WORK_MS = (8, 22)
RESEND_MS = (1000, 200, 200)
"""What the loss of each packet of an exchange costs. It doubles when the same one is lost again."""
CALLER_PATIENCE_MS = 1500
DEEPEST_CALL = 8
KEPT_REQUESTS = 2000


class Answer(NamedTuple):
    status: int
    took_ms: float


@dataclass(frozen=True)
class Traffic:
    """The Services of one namespace, as they are at this moment."""

    namespace: Namespace
    impairments: Callable[[Json, float], Iterable[Impairment]]
    """Of a pod, at a moment. Every simulated fault reaches requests through this."""

    def get(self, service: str, path: str, at: float, chance: random.Random, depth: int = 0) -> Answer:
        """One ready pod answers, after it has called each of its dependencies. Its health path calls none."""
        selector = dig(self.namespace.find("Service", service), "spec", "selector")
        pods = [
            pod
            for pod in self.namespace.all("Pod")
            if selector and is_ready(pod) and selector.items() <= pod["metadata"].get("labels", {}).items()
        ]
        if not pods:
            return Answer(NO_ANSWER, 1)
        pod = chance.choice(pods)
        container, impairments = pod["spec"]["containers"][0], list(self.impairments(pod, at))
        took_ms = chance.randint(*WORK_MS) + sum(_cost(each, chance) for each in impairments if not each.towards)
        is_health = path == dig(container, "readinessProbe", "httpGet", "path")
        for callee in () if is_health or depth == DEEPEST_CALL else called_by(container):
            status, call_ms = self.get(callee, "", at, chance, depth + 1)
            address = dig(self.namespace.find("Service", callee), "spec", "clusterIP")
            call_ms += sum(_cost(each, chance) for each in impairments if each.towards in (address, callee, "*"))
            took_ms += min(call_ms, CALLER_PATIENCE_MS)
            if status != OK or call_ms > CALLER_PATIENCE_MS:
                return Answer(BAD_GATEWAY, took_ms)
        return Answer(OK, took_ms)


def _cost(impairment: Impairment, chance: random.Random) -> float:
    """The milliseconds that it adds to one exchange."""
    if impairment.loss >= 1:
        return math.inf
    cost = impairment.delay_ms * chance.uniform(0.9, 1.1)
    for wait_ms in RESEND_MS:
        losses = 0
        while chance.random() < impairment.loss:
            losses += 1
        cost += wait_ms * (2**losses - 1)
    return cost


@dataclass
class Prober:
    """One run of `probe_runner.sh`."""

    started: int
    service: str
    path: str
    pause_s: float
    timeout_s: int
    lifetime_s: int
    sent: int = 0
    lines: deque[tuple[float, str]] = field(default_factory=lambda: deque(maxlen=KEPT_REQUESTS))

    @classmethod
    def of(cls, container: Json, started: int) -> "Prober | None":
        match command_line(container):
            case [_, _, _, "muster-probe", _, _, host, path, pause, timeout, lifetime]:
                return cls(started, host.partition(".")[0], path, float(pause), int(timeout), int(lifetime))
        return None

    @property
    def finished(self) -> int:
        return self.started + self.lifetime_s + self.timeout_s

    def send_until(self, moment: float, traffic: Traffic) -> None:
        while (sent_s := self.sent * self.pause_s) < min(moment - self.started, self.lifetime_s):
            at = self.started + sent_s
            status, took_ms = traffic.get(self.service, self.path, at, random.Random(at))
            if took_ms > 1000 * self.timeout_s:
                status, took_ms = NO_ANSWER, 1000 * self.timeout_s
            line = f"muster request {self.sent} {1000 * sent_s:.0f} {status} {took_ms:.0f}"
            self.lines.append((at + took_ms / 1000, line))
            self.sent += 1

    def output(self, now: float) -> list[tuple[float, str]]:
        """Each request is printed when it has ended."""
        return sorted(entry for entry in self.lines if entry[0] <= now)

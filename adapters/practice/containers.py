"""What simulated containers do. Nothing is executed: their output is worked out from their spec and the time.

A fault container prints what `fault_runner.sh` would.
"""

import math
import random
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from urllib.parse import urlsplit

from kubernetes.utils import parse_quantity

from adapters.practice.namespace import stamp
from bot.model.base import Json
from bot.model.kube import dig

EXIT = re.compile(r"\bexit (\d+)\s*$")
VARIABLE = re.compile(r"\$\$|\$\((\w+)\)")
RESTART_DELAYS_S = (1, 10, 20, 40, 80, 160)
LONGEST_RESTART_DELAY_S = 300
REQUEST_GAP_S = 5
KEPT_REQUESTS = 500
ROUTES = ("GET /healthz", "GET /api/v1/items", "GET /api/v1/orders", "POST /api/v1/orders")
STOP_COMMAND = ["sh", "-c", ": >/tmp/muster.stop"]
SHORT_DRILL_S = 15
SAMPLES_AFTER = 2
IDLE_MILLICORES = (8, 24)
IDLE_MIB = 20
SATURATED_DELAY_MS = 500


def environment(container: Json) -> dict[str, str]:
    """The container's variables, expanded as Kubernetes does: `$(NAME)` is an earlier one, and `$$` is `$`."""
    values: dict[str, str] = {}
    for entry in container.get("env", ()):
        text = entry.get("value", "")
        values[entry["name"]] = VARIABLE.sub(lambda found: values.get(found[1], found[0]) if found[1] else "$", text)
    return values


def command_line(container: Json) -> list[str]:
    return [*container.get("command", ()), *container.get("args", ())]


def exit_code(command: Sequence[str]) -> int | None:
    """The N of a command that ends in `exit N`, which it does at once. Any other command runs for ever."""
    found = EXIT.search(" ".join(command))
    return int(found[1]) if found else None


def cannot_start(container: Json) -> bool:
    """Whether its program is missing from the image, as only one that a drill has named after its tag is."""
    return any(program.startswith("/muster-") for program in container.get("command", ())[:1])


def latest_crash(first: int, now: float) -> tuple[int, int]:
    """How often a container that always exits has been restarted, and when it last ran."""
    moment = first
    for restarts, delay in enumerate(RESTART_DELAYS_S):
        if moment + delay > now:
            return restarts, moment
        moment += delay
    more = int(now - moment) // LONGEST_RESTART_DELAY_S
    return len(RESTART_DELAYS_S) + more, moment + more * LONGEST_RESTART_DELAY_S


def called_by(container: Json) -> list[str]:
    """The Services that it calls with each request: the hosts of its variables that end in `_URL`."""
    hosts = [urlsplit(value).hostname for name, value in environment(container).items() if name.endswith("_URL")]
    return list(filter(None, hosts))


def service_log(
    container: Json, started: int, now: float, after: float, down: Mapping[str, float]
) -> list[tuple[float, str]]:
    """Each line of a log, with its time: the value of `PRINTS` if there is one, and otherwise a web service's.

    `down` has the Services that it calls in vain, and since when.
    """
    if (prints := environment(container).get("PRINTS")) is not None:
        return [(started, line) for line in prints.split("\n")] if started >= after else []
    if cannot_start(container) or exit_code(command_line(container)) is not None:
        return []
    requests = range(started + REQUEST_GAP_S, int(now) + 1, REQUEST_GAP_S)
    lines = [(started, f"{stamp(started)} INFO {container['name']} is listening on :8080")]
    lines += [(moment, _request_line(moment, down)) for moment in requests[-KEPT_REQUESTS:] if moment >= after]
    return [(moment, line) for moment, line in lines[-KEPT_REQUESTS:] if moment >= after]


def _request_line(moment: int, down: Mapping[str, float]) -> str:
    if failing := [host for host, since in down.items() if since <= moment]:
        return f"{stamp(moment)} ERROR dial tcp {failing[0]}:8080: connect: connection refused"
    chance = random.Random(moment)
    return f"{stamp(moment)} INFO {chance.choice(ROUTES)} 200 {chance.randint(2, 60)}ms"


@dataclass(frozen=True)
class Impairment:
    """What a fault does to the requests that its pod serves or makes."""

    loss: float = 0
    """The share of packets that are lost. With 1, nothing is answered."""
    delay_ms: float = 0
    towards: str = ""
    """The address whose calls it hits, or "*" for all. With "", it hits the requests that the pod serves."""


@dataclass(frozen=True)
class Effect:
    """How a fault moves its measure."""

    adds: int = 0
    idle: tuple[int, int] = (0, 0)
    ceiling: float = math.inf
    reports_adds: bool = False
    """Only the container knows how much there is to add, and prints it."""
    kills: bool = False
    """It ends the main process of its target, once."""
    impairs: Impairment = Impairment()


def _burn(pod: Json, arguments: list[str]) -> Effect:
    options = dict(pairwise(arguments))
    limits = [dig(container, "resources", "limits", "cpu") for container in pod["spec"]["containers"]]
    ceiling = float(sum(map(parse_quantity, limits)) * 1000) if all(limits) else math.inf
    millicores = int(options.get("--cpu", 0)) * int(options.get("--cpu-load", 100)) * 10
    waiting = Impairment(delay_ms=SATURATED_DELAY_MS * min(millicores / ceiling, 1) ** 3)
    return Effect(millicores, IDLE_MILLICORES, ceiling, impairs=waiting)


def _hold_memory(_pod: Json, arguments: list[str]) -> Effect:
    mib, mode = arguments
    return Effect(int(mib) - (IDLE_MIB if mode == "reach" else 0), (IDLE_MIB, IDLE_MIB), reports_adds=True)


def _loss(percent: int, towards: str = "") -> Effect:
    return Effect(percent, impairs=Impairment(loss=percent / 100, towards=towards))


def _delay(ms: int) -> Effect:
    return Effect(ms, (0, 1), impairs=Impairment(delay_ms=ms))


# By the program, or for a script by its skill, which it has as $0.
EFFECTS: dict[str, Callable[[Json, list[str]], Effect]] = {
    "stress-ng": _burn,
    "sleep": lambda _pod, _arguments: Effect(idle=IDLE_MILLICORES),
    "container-kill": lambda _pod, _arguments: Effect(kills=True),
    "pod-cpu-throttle": lambda _pod, arguments: Effect(int(arguments[0]) * 1000 - int(arguments[1]), (0, 5)),
    "pod-memory": _hold_memory,
    "pod-disk-fill": lambda _pod, arguments: Effect(int(arguments[0])),
    "pod-disk-io": lambda _pod, arguments: Effect(int(arguments[0])),
    "pod-network-bandwidth": lambda _pod, _arguments: Effect(80, (0, 1), impairs=Impairment(delay_ms=80)),
    "dependency-cut": lambda _pod, _arguments: _loss(100),
    "dependency-delay": lambda _pod, arguments: _delay(int(arguments[1])),
    "dependency-loss": lambda _pod, arguments: _loss(int(arguments[1])),
    "process-freeze": lambda _pod, _arguments: Effect(1, impairs=Impairment(loss=1)),
    "pod-dns": lambda _pod, _arguments: _loss(100, towards="*"),
    "pod-network-delay": lambda _pod, arguments: _delay(int(arguments[1])),
    "pod-network-loss": lambda _pod, arguments: _loss(int(arguments[1])),
    "pod-network-partition": lambda _pod, _arguments: _loss(100),
}


def unsimulated_script(container: Json) -> str | None:
    """The skill of a fault container whose script has no effect here."""
    match command_line(container):
        case [_, _, _, "muster", "sh", "-c", _, skill, *_] if skill not in EFFECTS:
            return skill
    return None


@dataclass
class Fault:
    """One run of the fault runner. Each sample takes a second, and is printed when that second is over."""

    started: int
    seconds: int
    effect: Effect
    error: str | None
    stopped: float = math.inf

    @classmethod
    def of(cls, pod: Json, container: Json, started: int) -> "Fault | None":
        """The fault that an ephemeral container runs, or None if it is not the fault runner."""
        settings = environment(container)
        try:
            start_by, end_by, most = (int(settings[f"MUSTER_{name}"]) for name in ("START_BY", "END_BY", "SECONDS"))
            _sh, _flag, _runner, _name, *command = command_line(container)
            program, *arguments = command[3:] if command[:2] == ["sh", "-c"] else command
            effect = EFFECTS[program](pod, arguments) if program in EFFECTS else Effect()
        except (LookupError, ValueError):
            return None
        if dependency := settings.get("PROBE"):
            effect = replace(effect, impairs=replace(effect.impairs, towards=dependency.split()[0]))
        error = None
        if program not in EFFECTS:
            error = f"{program} is not in the fault image"
        elif started > start_by:
            error = "the container started too late, by the node's clock"
        elif effect.adds < 0:
            error = "it uses more already, so ask for more"
        return cls(started, min(end_by - started, most), effect, error)

    @property
    def finished(self) -> int:
        return self.started if self.error else self.started + len(self._phases())

    @property
    def kills_at(self) -> int | None:
        phases = self._phases()
        strikes = self.effect.kills and not self.error and "during" in phases
        return self.started + phases.index("during") if strikes else None

    def is_in_force(self, at: float) -> bool:
        phases, second = self._phases(), int(at - self.started)
        return not self.error and self.started <= at and phases[second : second + 1] == ["during"]

    def output(self, now: float) -> list[str]:
        if self.error:
            return [f"muster error {self.error}"]
        phases = self._phases()[: int(now - self.started)]
        samples = [f"muster {phase} {second} {self._sample(phase, second)}" for second, phase in enumerate(phases)]
        return [f"muster adds {self.effect.adds}", *samples] if self.effect.reports_adds else samples

    def _phases(self) -> list[str]:
        before = 1 if self.seconds < SHORT_DRILL_S else 3
        until = math.ceil(min(self.seconds, self.stopped - self.started))
        return ["before"] * before + ["during"] * (until - before) + ["after"] * SAMPLES_AFTER

    def _sample(self, phase: str, second: int) -> int:
        idle = random.Random(self.started + second).randint(*self.effect.idle)
        return int(min(idle + (self.effect.adds if phase == "during" else 0), self.effect.ceiling))

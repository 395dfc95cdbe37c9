"""What `bot/execution/fault_runner.sh` would print in a fault container, worked out from the time."""

import math
import random
from dataclasses import dataclass
from itertools import pairwise

from kubernetes.utils import parse_quantity

from adapters.practice.programs import command_line, environment
from bot.model.base import Json
from bot.model.kube import dig

STOP_COMMAND = ["sh", "-c", ": >/tmp/muster.stop"]
PROGRAMS = {"stress-ng", "sleep"}
SHORT_DRILL_S = 15
SAMPLES_AFTER = 2
BASELINE_MILLICORES = (8, 24)


@dataclass
class Fault:
    """One run of the runner. Each sample takes a second, and is printed when that second is over."""

    started: int
    seconds: int
    millicores: int
    ceiling: float
    error: str | None
    stopped: float = math.inf

    @classmethod
    def of(cls, pod: Json, container: Json, started: int) -> "Fault | None":
        """None for an ephemeral container that is not the runner."""
        settings = environment(container)
        try:
            start_by, end_by, most = (int(settings[f"MUSTER_{name}"]) for name in ("START_BY", "END_BY", "SECONDS"))
            _sh, _flag, _runner, _name, program, *arguments = command_line(container)
            millicores = _burn(arguments) if program == "stress-ng" else 0
        except (KeyError, ValueError):
            return None
        error = None
        if program not in PROGRAMS:
            error = f"{program} is not in the fault image"
        elif started > start_by:
            error = "the container started too late, by the node's clock"
        return cls(started, min(end_by - started, most), millicores, _cpu_limit(pod, container), error)

    @property
    def finished(self) -> int:
        return self.started if self.error else self.started + len(self._phases())

    def output(self, now: float) -> list[str]:
        if self.error:
            return [f"muster error {self.error}"]
        phases = self._phases()[: int(now - self.started)]
        return [f"muster {phase} {second} {self._sample(phase, second)}" for second, phase in enumerate(phases)]

    def _phases(self) -> list[str]:
        before = 1 if self.seconds < SHORT_DRILL_S else 3
        until = math.ceil(min(self.seconds, self.stopped - self.started))
        return ["before"] * before + ["during"] * (until - before) + ["after"] * SAMPLES_AFTER

    def _sample(self, phase: str, second: int) -> int:
        baseline = random.Random(self.started + second).randint(*BASELINE_MILLICORES)
        return int(min(baseline + (self.millicores if phase == "during" else 0), self.ceiling))


def _burn(arguments: list[str]) -> int:
    options = dict(pairwise(arguments))
    return int(options.get("--cpu", 0)) * int(options.get("--cpu-load", 100)) * 10


def _cpu_limit(pod: Json, container: Json) -> float:
    containers = {entry["name"]: entry for entry in pod["spec"]["containers"]}
    limit = dig(containers.get(container.get("targetContainerName")), "resources", "limits", "cpu")
    return float(parse_quantity(limit) * 1000) if limit else math.inf

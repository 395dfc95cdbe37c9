"""What an application container does. Nothing is executed: its spec is read for a few signs."""

import random
import re
from collections.abc import Sequence

from adapters.practice.namespace import stamp
from bot.model.base import Json

EXIT = re.compile(r"\bexit (\d+)\s*$")
VARIABLE = re.compile(r"\$\$|\$\((\w+)\)")
RESTART_DELAYS_S = (1, 10, 20, 40, 80, 160)
LONGEST_RESTART_DELAY_S = 300
REQUEST_GAP_S = 5
KEPT_REQUESTS = 500
ROUTES = ("GET /healthz", "GET /api/v1/items", "GET /api/v1/orders", "POST /api/v1/orders")


def environment(container: Json) -> dict[str, str]:
    """Expanded as Kubernetes does it: `$(NAME)` is an earlier variable, and `$$` is `$`."""
    values: dict[str, str] = {}
    for entry in container.get("env", ()):
        text = entry.get("value", "")
        values[entry["name"]] = VARIABLE.sub(lambda found: values.get(found[1], found[0]) if found[1] else "$", text)
    return values


def command_line(container: Json) -> list[str]:
    return [*container.get("command", ()), *container.get("args", ())]


def exit_code(command: Sequence[str]) -> int | None:
    """A shell script that ends in `exit N` does so at once. Anything else runs for ever."""
    found = EXIT.search(" ".join(command))
    return int(found[1]) if found else None


def cannot_start(container: Json) -> bool:
    """Every program is in the image, except one that a drill has named after its tag."""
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


def output(container: Json, started: int, now: float, after: float) -> list[str]:
    """The value of `PRINTS` if there is one, and otherwise the log of a web service."""
    if (prints := environment(container).get("PRINTS")) is not None:
        return prints.split("\n") if started >= after else []
    if cannot_start(container) or exit_code(command_line(container)) is not None:
        return []
    requests = range(started + REQUEST_GAP_S, int(now) + 1, REQUEST_GAP_S)
    lines = [f"{stamp(started)} INFO {container['name']} is listening on :8080"] if started >= after else []
    return (lines + [_request_line(moment) for moment in requests[-KEPT_REQUESTS:] if moment >= after])[-KEPT_REQUESTS:]


def _request_line(moment: int) -> str:
    chance = random.Random(moment)
    return f"{stamp(moment)} INFO {chance.choice(ROUTES)} 200 {chance.randint(2, 60)}ms"

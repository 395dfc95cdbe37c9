"""Whether Muster runs. A recent pulse may be a dead process's last, so each queue is asked for a new one."""

import socket
import time
from collections.abc import Callable, Iterator
from typing import TypeVar

from bot.cli.doctor.findings import Finding
from bot.cli.doctor.storage import has_tables
from bot.config.file import Config
from bot.model.errors import StoreUnavailable
from bot.model.task import ACTIVE
from bot.runtime import watchdog
from bot.store.database import Store

CHECK = "workers"
ANSWER_WITHIN_S = 5
POLL_S = 0.1
START = "start it with: muster serve"

T = TypeVar("T")


def within(seconds: float, probe: Callable[[], T]) -> T:
    """The first true answer, or else the last."""
    deadline = time.monotonic() + seconds
    while not (found := probe()) and time.monotonic() < deadline:
        time.sleep(POLL_S)
    return found


def check_workers(config: Config, store: Store) -> Iterator[Finding]:
    queues = watchdog.queue_names(config.chat, models=config.llm is not None)
    try:
        if not has_tables(config):
            yield Finding(CHECK, "off", "Muster has not run yet", START)
        elif called := _roll_call(store, queues):
            yield called
            return
        else:
            yield _stopped(store)
    except StoreUnavailable:
        yield Finding(CHECK, "unknown", "their pulses are in the store, which cannot be read")
    else:
        yield _address(*config.listen)


def _roll_call(store: Store, queues: list[str]) -> Finding | None:
    """None if Muster has long been stopped."""

    def pulses() -> dict[str, float]:
        with store.read() as tx:
            return watchdog.last_pulses(tx, queues)

    def silent() -> list[str]:
        return [queue for queue, at in pulses().items() if at == before[queue]]

    before = pulses()
    if (age := time.time() - max(before.values())) > watchdog.SILENT_FOR_S:
        return None
    with store.write() as tx:
        tx.jobs.bring_forward("pulse")
    within(ANSWER_WITHIN_S, lambda: not silent())
    if not (absent := silent()):
        return Finding(CHECK, "ok", f"Muster is running, and all {len(queues)} queues answer")
    if absent == queues:
        detail = f"none answers, and the last did {age:.0f} s ago: Muster has just stopped, or is stuck"
        return Finding(CHECK, "unknown", detail, f"if it runs, read its log; if not, {START}")
    if dead := [queue for queue in absent if time.time() - before[queue] > watchdog.SILENT_FOR_S]:
        fix = "restart muster serve, which reads new platforms and models only then; if it stays so, read its log"
        return Finding(CHECK, "failed", f"Muster is running, but nothing works on {', '.join(dead)}", fix)
    return Finding(CHECK, "unknown", f"{', '.join(absent)} did not answer in {ANSWER_WITHIN_S} s, and may be busy")


def _stopped(store: Store) -> Finding:
    with store.read() as tx:
        unfinished = ", ".join(task.id for task in tx.tasks.in_states(ACTIVE))
    if unfinished:
        detail = f"Muster is not running, so nothing will finish or undo {unfinished}"
        return Finding(CHECK, "failed", detail, f"{START}; if it cannot start: muster recover --force")
    return Finding(CHECK, "off", "Muster is not running", START)


def _address(host: str, port: int) -> Finding:
    try:
        # Bound as Muster binds it. It never listens, and so keeps out no Muster that starts meanwhile.
        with socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET) as trial:
            trial.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            trial.bind((host, port))
    except OSError as error:
        fix = "set listen to a free port of this machine; if a Muster is just starting there, try again"
        return Finding("listen", "failed", f"{host}:{port}: {error.strerror}", fix)
    return Finding("listen", "ok", f"{host}:{port} is free")

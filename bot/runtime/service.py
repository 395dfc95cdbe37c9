"""The workers and the clock, for as long as a `with` block lasts."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from redis import RedisError

from bot.app.context import App
from bot.app.work import work
from bot.model.errors import SetupError, StoreUnavailable
from bot.runtime.config import Config
from bot.runtime.embedded_redis import EmbeddedRedis
from bot.runtime.queue import WORKERS, Doorbell, run_worker
from bot.runtime.rulebook import Rulebook
from bot.runtime.wiring import build_app, open_store
from bot.store.agenda import Job

log = logging.getLogger(__name__)

TICK_S = 0.1
CHORES_EVERY_S = 0.5
RINGS_PER_TICK = 200
STOP_TIMEOUT_S = 8


@dataclass(frozen=True)
class Service:
    app: App
    doorbell: Doorbell
    threads: list[threading.Thread]

    def readiness(self) -> dict[str, bool]:
        return {
            "store": _succeeds(lambda: _due(self.app)),
            "queue": _succeeds(self.doorbell.check),
            "workers": all(thread.is_alive() for thread in self.threads),
        }


@contextmanager
def running(config: Config, file: Path, *, simulated: bool = False) -> Iterator[Service]:
    rulebook = Rulebook(file, config)
    guard = rulebook.load()
    with ExitStack() as stack:
        chores: list[Callable[[], None]] = []
        if config.redis_url:
            url = config.redis_url.get_secret_value()
        else:
            embedded = stack.enter_context(closing(EmbeddedRedis()))
            embedded.keep_running()
            url = embedded.url
            chores.append(embedded.keep_running)
        doorbell = _doorbell(url, file)
        store = stack.enter_context(closing(open_store(config, file, time.time, doorbell.ring)))
        app = build_app(config, file, guard, store, time.time)
        app.simulated = simulated
        chores.append(partial(rulebook.reload_if_changed, app))

        stopping = threading.Event()
        lanes = [lane for lane, count in WORKERS.items() for _ in range(count)]
        loops = [partial(run_worker, url, lane, partial(work, app), stopping) for lane in lanes]
        loops += [partial(_repeat, partial(_tick, app, doorbell), TICK_S, stopping)]
        loops += [partial(_repeat, chore, CHORES_EVERY_S, stopping) for chore in chores]
        threads = [threading.Thread(target=loop, daemon=True) for loop in loops]
        for thread in threads:
            thread.start()
        stack.callback(_stop, threads, stopping)
        yield Service(app, doorbell, threads)


def _doorbell(url: str, file: Path) -> Doorbell:
    try:
        doorbell = Doorbell(url)
        doorbell.check()
    except (RedisError, ValueError) as error:
        raise SetupError(f"{file}: redis_url: {error}") from None
    return doorbell


def _due(app: App) -> list[Job]:
    with app.store.read() as tx:
        return tx.agenda.due(RINGS_PER_TICK)


def _tick(app: App, doorbell: Doorbell) -> None:
    """The clock: ring for whatever is due, or has lost its lease."""
    for job in _due(app):
        doorbell.ring(job)
        if not doorbell.working:
            return


def _repeat(chore: Callable[[], None], every_s: float, stopping: threading.Event) -> None:
    last_error = None
    while not stopping.wait(every_s):
        try:
            chore()
            last_error = None
        except Exception as error:
            if str(error) != last_error:
                log.error("%s", error, exc_info=not isinstance(error, StoreUnavailable))
            last_error = str(error)


def _succeeds(probe: Callable[[], object]) -> bool:
    try:
        probe()
    except (StoreUnavailable, RedisError):
        return False
    return True


def _stop(threads: list[threading.Thread], stopping: threading.Event) -> None:
    """Let each worker finish its piece. One that cannot in time is covered by its lease."""
    stopping.set()
    deadline = time.monotonic() + STOP_TIMEOUT_S
    for thread in threads:
        thread.join(max(0, deadline - time.monotonic()))

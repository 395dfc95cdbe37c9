"""Runs the workers, the scheduler and the periodic chores, for as long as a `with` block lasts."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from redis import RedisError

from bot.config.errors import SetupError
from bot.config.file import Config
from bot.fleet import own_nodes
from bot.fleet.breaker import UNDO_WORKERS
from bot.model.errors import StoreUnavailable
from bot.requests import skills
from bot.requests.request import RequestContext
from bot.runtime import housekeeping, watchdog, watches
from bot.runtime.clock_steps import ClockWatch
from bot.runtime.demo import DemoAlert, unsimulated_skills
from bot.runtime.embedded_redis import EmbeddedRedis
from bot.runtime.presence import present
from bot.runtime.queues import Dispatcher, Scheduler, run_worker
from bot.runtime.relay import relaying
from bot.runtime.reloading import GuardLoader
from bot.runtime.sockets import Leadership, Loop, PlatformSocket
from bot.runtime.wiring import build_app, open_store
from bot.runtime.worker import run_queue
from bot.store.jobs import UNDO, URGENT, card_queue
from bot.tasks import untracked

log = logging.getLogger(__name__)

CHORES_EVERY_S = 0.5
SECOND_LOOK_AT_SKILLS_S = 0.25  # an edit has to be live within a second
RETRY_SILENT_PLACES_S = 30
LIST_UNWATCHED_EVERY_S = 240
ADOPT_HOLDS_EVERY_S = 15
READERS = 4  # they spend their time waiting for a model
STOP_TIMEOUT_S = 8

Chore = Callable[[], None]


@dataclass(frozen=True)
class Service:
    app: RequestContext
    dispatcher: Dispatcher
    threads: list[threading.Thread] = field(default_factory=list)
    sockets: dict[str, Callable[[], bool]] = field(default_factory=dict)

    def readiness(self) -> dict[str, bool]:
        return {
            "store": _succeeds(self.app.store.try_a_write),
            "queue": _succeeds(self.dispatcher.check),
            "workers": all(thread.is_alive() for thread in self.threads),
            **{platform: connected() for platform, connected in self.sockets.items()},
        }


@contextmanager
def running(config: Config, file: Path, *, connect: bool, simulated: bool = False) -> Iterator[Service]:
    loader = GuardLoader(file, config)
    guard = loader.load()
    with ExitStack() as stack:
        url, chores = _redis(config, stack)
        dispatcher = _dispatcher(url, file)
        scheduler = Scheduler(dispatcher)
        store = stack.enter_context(closing(open_store(config, file, time.time, scheduler.made_due.put)))
        stack.enter_context(present(config.data_dir, store))
        if config.redis_url:  # the embedded one has no other client
            stack.enter_context(relaying(url, store.changes))
        app = build_app(config, file, guard, store, time.time)
        app.simulated = simulated
        if simulated:
            app.unsimulated = unsimulated_skills(app)
            chores += [DemoAlert(app).evaluate]
        chores += [partial(loader.reload_if_changed, app), partial(_follow_skills, app), app.reader.follow]
        clock_watch = ClockWatch(app)
        clock_watch.check()
        chores += [clock_watch.check]
        housekeeping.start_heartbeats(app)
        housekeeping.start_pruning(app)

        stopping, service = threading.Event(), Service(app, dispatcher)
        # Not among the loops: a stop should not wait for a slow cluster.
        for loop in _cluster_loops(app, stopping):
            threading.Thread(target=loop, args=[stopping], daemon=True).start()
        loops = [*_timed_loops(app, config, scheduler, chores), *_worker_loops(service, url, connect, config.workers)]
        service.threads.extend(threading.Thread(target=loop, args=[stopping], daemon=True) for loop in loops)
        for thread in service.threads:
            thread.start()
        stack.callback(_stop, service.threads, stopping)
        yield service


def _redis(config: Config, stack: ExitStack) -> tuple[str, list[Chore]]:
    """The address of Redis, and the chore that keeps it running if it is the embedded one."""
    if config.redis_url:
        return config.redis_url.get_secret_value(), []
    embedded = stack.enter_context(closing(EmbeddedRedis()))
    embedded.keep_running()
    return embedded.url, [embedded.keep_running]


def _cluster_loops(app: RequestContext, stopping: threading.Event) -> list[Loop]:
    return [
        partial(_repeat, partial(watches.watch, app, stopping), RETRY_SILENT_PLACES_S, at_once=True),
        partial(_repeat, partial(watches.wake_tasks, app), 0),
        partial(_repeat, app.waker.adopt_holds, ADOPT_HOLDS_EVERY_S),
        partial(_repeat, app.reader.discover, LIST_UNWATCHED_EVERY_S),
        partial(_look_for_orphans, app),
    ]


def _timed_loops(app: RequestContext, config: Config, scheduler: Scheduler, chores: list[Chore]) -> list[Loop]:
    heartbeat_url = config.heartbeat_url.get_secret_value() if config.heartbeat_url else None
    return [
        partial(_repeat, partial(scheduler.tick, app.store), 0),
        partial(_repeat, partial(watchdog.check, app, heartbeat_url), watchdog.CHECK_EVERY_S),
        partial(_repeat, partial(own_nodes.announce, app.store), own_nodes.ANNOUNCE_EVERY_S, at_once=True),
        *(partial(_repeat, chore, CHORES_EVERY_S) for chore in chores),
    ]


def _worker_loops(service: Service, url: str, connect: bool, workers: int) -> list[Loop]:
    app = service.app
    counts = dict.fromkeys(housekeeping.COMMON_QUEUES, workers) | {UNDO: UNDO_WORKERS, URGENT: 1}
    return [
        *(loop for queue, count in counts.items() for loop in _workers(app, url, queue, count)),
        *_workers(app, url, "reading", READERS if app.models else 1),
        *_workers(app, url, "shadow", 1 if app.candidate else 0),
        *(loop for platform in app.chats for loop in _platform_loops(service, url, platform, connect, workers)),
    ]


def _workers(app: RequestContext, url: str, queue: str, count: int) -> list[Loop]:
    return [partial(run_worker, url, queue, partial(run_queue, app))] * count


def _platform_loops(service: Service, url: str, platform: str, connect: bool, workers: int) -> list[Loop]:
    """The loops that send a platform's cards and, with `connect`, keep its socket open."""
    app, chat = service.app, service.app.chats[platform]
    senders = _workers(app, url, card_queue(platform), workers)
    if chat.link is None or not connect:
        return [] if chat.abilities.one_connection else senders
    connection = PlatformSocket(platform, chat.link)
    if not chat.abilities.one_connection:
        service.sockets[platform] = lambda: connection.ready
        return [connection.keep_up, *senders]
    leadership = Leadership(app, platform, [connection.keep_up, *senders])
    service.sockets[platform] = lambda: connection.ready or leadership.elsewhere
    return [leadership.run_when_leading]


def _dispatcher(url: str, file: Path) -> Dispatcher:
    try:
        dispatcher = Dispatcher(url)
        dispatcher.check()
    except (RedisError, ValueError) as error:
        raise SetupError(f"{file}: redis_url: {error}") from None
    return dispatcher


def _follow_skills(app: RequestContext) -> None:
    skills.keep_current(app)
    if app.skill_set.library.is_changing:
        time.sleep(SECOND_LOOK_AT_SKILLS_S)
        skills.keep_current(app)


def _look_for_orphans(app: RequestContext, stopping: threading.Event) -> None:
    """Look for orphaned changes once in each place, as soon as it answers."""
    places = list(app.site.places)
    while places:
        with suppress(StoreUnavailable):
            places = untracked.report_orphans(app, places)
        if stopping.wait(RETRY_SILENT_PLACES_S):
            return


def _repeat(chore: Chore, every_s: float, stopping: threading.Event, *, at_once: bool = False) -> None:
    last_error, pause_s = None, 0 if at_once else every_s
    while not stopping.wait(pause_s):
        pause_s = every_s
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
    """Let each worker finish its job. One that cannot in time is covered by its lease."""
    stopping.set()
    deadline = time.monotonic() + STOP_TIMEOUT_S
    for thread in threads:
        thread.join(max(0, deadline - time.monotonic()))

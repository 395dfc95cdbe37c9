"""Keeps a platform's socket connected, for ever."""

import logging
import math
import random
import secrets
import threading
import time
from collections.abc import Callable

from bot.model.chat import Link
from bot.model.errors import StoreUnavailable
from bot.requests.request import RequestContext

log = logging.getLogger(__name__)

FIRST_BACKOFF_S = 0.5
LONGEST_BACKOFF_S = 60
STEADY_AFTER_S = 30
LEASE_S = 10
RENEW_EVERY_S = 2

Loop = Callable[[threading.Event], None]


class PlatformSocket:
    def __init__(self, platform: str, link: Link) -> None:
        self._platform = platform
        self._link = link
        self._connected_at = math.inf
        self.ready = False

    def keep_up(self, stopping: threading.Event) -> None:
        backoff = 0.0
        while not stopping.wait(backoff * random.uniform(0.5, 1)):
            self._connected_at, cause = math.inf, "it was closed"
            try:
                self._link(self._on_ready, stopping)
            except Exception as error:  # noqa: BLE001 - whatever broke it, the cure is the same
                cause = str(error) or type(error).__name__
            # Platforms recycle a socket every few hours. That is no outage, unless the next one fails.
            self.ready = steady = time.monotonic() - self._connected_at > STEADY_AFTER_S
            backoff = 0 if steady else min(max(backoff * 2, FIRST_BACKOFF_S), LONGEST_BACKOFF_S)
            if not stopping.is_set():
                log.log(logging.INFO if steady else logging.WARNING, "%s: connecting again: %s", self._platform, cause)

    def _on_ready(self) -> None:
        log.info("%s: connected", self._platform)
        self._connected_at, self.ready = time.monotonic(), True


class Leadership:
    """Runs some loops in one process at a time: whichever holds a lease in the database."""

    def __init__(self, app: RequestContext, name: str, loops: list[Loop]) -> None:
        self._app, self._key, self._loops = app, f"turn:{name}", loops
        self._holder = secrets.token_hex(8)
        self._held_until = 0.0
        self.elsewhere = False

    def run_when_leading(self, stopping: threading.Event) -> None:
        while not stopping.is_set():
            if self._hold(LEASE_S):
                self._run_while_held(stopping)
            stopping.wait(RENEW_EVERY_S)

    def _run_while_held(self, stopping: threading.Event) -> None:
        over = threading.Event()
        threads = [threading.Thread(target=loop, args=[over], daemon=True) for loop in self._loops]
        for thread in threads:
            thread.start()
        while not stopping.wait(RENEW_EVERY_S) and self._hold(LEASE_S):
            pass
        over.set()
        for thread in threads:
            thread.join()
        self._hold(0)

    def _hold(self, for_s: float) -> bool:
        began = time.monotonic()
        try:
            with self._app.store.write("memo", self._key) as tx:
                self.elsewhere = not tx.memos.hold(self._key, self._holder, for_s)
        except StoreUnavailable:
            # Stop while the lease that the others last saw still runs.
            return time.monotonic() < self._held_until - 2 * RENEW_EVERY_S
        self._held_until = 0 if self.elsewhere else began + for_s
        return not self.elsewhere

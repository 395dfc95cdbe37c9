import threading
from collections import defaultdict, deque

from bot.model.errors import DeliveryError
from bot.model.ports import Clock

CALLS_PER_WINDOW_S = {60: 30, 3600: 1000}


class Pace:
    """Keeps each chat within WeCom's rates. Only one process sends, so it can count in memory."""

    def __init__(self, now: Clock) -> None:
        self._now = now
        self._lock = threading.RLock()
        self._calls: defaultdict[str, deque[float]] = defaultdict(
            lambda: deque(maxlen=max(CALLS_PER_WINDOW_S.values()))
        )

    def count(self, chat: str) -> None:
        """For a call that cannot wait."""
        with self._lock:
            self._calls[chat].append(self._now())

    def admit(self, chat: str) -> None:
        with self._lock:
            calls, now = self._calls[chat], self._now()
            waits = (calls[-most] + window - now for window, most in CALLS_PER_WINDOW_S.items() if len(calls) >= most)
            if (wait := max(waits, default=0)) > 0:
                raise DeliveryError("This chat has had as many messages as WeCom allows", retry_after=wait)
            self.count(chat)

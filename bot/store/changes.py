"""Tells whoever waits for something in the store that a change to it has been committed."""

import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from typing import Literal

Wake = Callable[[], object]


def topic(kind: Literal["task", "call", "platform", "memo"], name: object) -> str:
    return f"{kind} {name}"


class Changes:
    def __init__(self) -> None:
        self.relay: Callable[[Collection[str]], object] = lambda topics: None
        """Passes this process's changes on to the others."""
        self._listeners: dict[str, list[Wake]] = {}
        self._lock = threading.Lock()

    def committed(self, topics: Collection[str]) -> None:
        if topics:
            self.tell(topics)
            self.relay(topics)

    def tell(self, topics: Collection[str] | None = None) -> None:
        """Wake those who listen for these topics, or everyone."""
        with self._lock:
            for name in self._listeners if topics is None else topics:
                for wake in self._listeners.get(name, ()):
                    wake()

    @contextmanager
    def listening(self, name: str, wake: Wake) -> Iterator[None]:
        """`wake` is called from the writer's thread, so it must not block."""
        with self._lock:
            self._listeners.setdefault(name, []).append(wake)
        try:
            yield
        finally:
            with self._lock:
                self._listeners[name].remove(wake)
                if not self._listeners[name]:
                    del self._listeners[name]

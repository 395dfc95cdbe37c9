"""Lets a request wait for a change in the store, with no thread and no polling."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress

from bot.store.changes import Changes


@contextmanager
def watching(changes: Changes, topic: str) -> Iterator[Callable[[float], Awaitable[None]]]:
    """Yield a wait, of at most so many seconds, for a change since the last one. Read only once inside the block."""
    loop, told = asyncio.get_running_loop(), asyncio.Event()

    async def change(seconds: float) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(told.wait(), seconds)
        told.clear()

    with changes.listening(topic, lambda: loop.call_soon_threadsafe(told.set)):
        yield change

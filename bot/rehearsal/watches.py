"""The `Streams` port on the virtual clock. The real watches run on it, one step each time that `step` is called."""

import json
import types
from asyncio import CancelledError
from collections.abc import AsyncGenerator, Callable, Coroutine, Generator, Iterable, Mapping
from contextlib import suppress
from typing import Any, TypeVar

from bot.model.errors import ClusterError
from bot.rehearsal.ports import Bench, ClusterPort, Injector
from bot.rehearsal.timeline import Timeline

EXPIRED = b'{"type": "ERROR", "object": {"kind": "Status", "code": 410, "message": "too old resource version"}}'

T = TypeVar("T")


@types.coroutine
def _next_step() -> Generator[None, None, None]:
    yield


def step(coroutines: Iterable[Coroutine[Any, Any, None]]) -> None:
    for coroutine in coroutines:
        coroutine.send(None)


def cancel(coroutines: Iterable[Coroutine[Any, Any, None]]) -> None:
    for coroutine in coroutines:
        with suppress(CancelledError, RuntimeError):  # the latter if it has crashed, and so ended already
            coroutine.throw(CancelledError())


class WatchPort:
    def __init__(self, name: str, bench: Bench, port: ClusterPort, timeline: Timeline, injector: Injector) -> None:
        self._name, self._bench, self._port, self._timeline, self._injector = name, bench, port, timeline, injector

    def now(self) -> float:
        return self._timeline.now

    async def sleep(self, seconds: float) -> None:
        until = self.now() + seconds
        while self.now() < until:
            await _next_step()

    async def call(self, blocking: Callable[[], T], *, urgent: bool = False) -> T:
        self._port.in_background = True
        try:
            return blocking()
        finally:
            self._port.in_background = False

    async def together(self, coroutines: Iterable[Coroutine[Any, Any, None]]) -> None:
        running = list(coroutines)
        try:
            while True:
                step(running)
                await _next_step()
        finally:
            cancel(running)

    async def lines(self, path: str, query: Mapping[str, object], limit_s: float) -> AsyncGenerator[bytes, None]:
        began, version = self.now(), int(str(query["resourceVersion"]))
        yield b""
        while True:
            events, version = self._bench.watch(self._name, path, query, version, self.now())
            for event in events:
                match fault.do if (fault := self._injector.at("watch")) else None:
                    case "dropped":
                        raise ClusterError("the watch broke")
                    case "stalled":
                        await self.sleep(began + limit_s - self.now())
                        raise ClusterError("the watch did not end in time")
                    case "410":
                        yield EXPIRED
                    case "truncated":
                        yield event[: len(event) // 2]
                yield event
            if self.now() >= began + int(str(query["timeoutSeconds"])):
                yield json.dumps({"type": "BOOKMARK", "object": {"metadata": {"resourceVersion": version}}}).encode()
                return
            await _next_step()

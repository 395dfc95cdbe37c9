"""The cluster, the chat and the store as a rehearsal sees them. The injector decides which of their calls fail."""

import json
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, NamedTuple, Protocol

from pydantic import BaseModel
from urllib3.exceptions import ProtocolError, TimeoutError

from bot.model.base import Frozen, Json
from bot.model.card import Card
from bot.model.chat import Abilities, Directory, Link, Posted, WebRequest, WebResponse
from bot.model.errors import DeliveryError, StoreUnavailable
from bot.model.kube import dig
from bot.model.ports import Clock
from bot.rehearsal.evidence import Copy, Effect, Evidence
from bot.rehearsal.scenario import PortFault
from bot.rehearsal.timeline import JobRun, Timeline
from bot.store.database import WAIT_S, Store, Transaction
from bot.store.jobs import Kind

Reply = tuple[int, bytes]

CLUSTER_TIMEOUT_S = 5
REFUSALS: dict[str, Reply] = {
    "409": (409, b'{"kind": "Status", "message": "the object has been modified"}'),
    "429": (429, b'{"kind": "Status", "message": "too many requests"}'),
    "5xx": (502, b"<html>Bad Gateway</html>"),
}
GARBAGE = (b"<html>Please sign in</html>", b"{}", b"null", b'{"items": [7], "metadata": 7}', b"\xff\xfe\x00")
PLATFORM = "rehearsal"
CHAT_TIMEOUT_S = 3


class Killed(BaseException):
    """Simulates `kill -9`: no `except Exception` handler catches it."""


class Injector:
    """Decides which call a fault strikes, and plays the faults that are the same at every port."""

    def __init__(self, faults: Sequence[PortFault], timeline: Timeline, wait: Callable[[float], None]) -> None:
        self._faults, self._timeline, self._wait = faults, timeline, wait
        self._calls: Counter[str] = Counter()
        self._lasts_until: dict[PortFault, float] = {}
        self.struck: list[PortFault] = []
        """The faults that have struck, in order."""

    def at(self, point: str) -> PortFault | None:
        """Count a call, and return the fault that strikes it. Of several, the first that is listed."""
        names, now = {point, point.partition(".")[0]}, self._timeline.now
        self._calls.update(names)
        here = [fault for fault in self._faults if fault.at in names]
        beginning = [fault for fault in here if fault.call == self._calls[fault.at]]
        self._lasts_until |= {fault: now + fault.lasting for fault in beginning if fault.lasting}
        fault = next((each for each in here if each in beginning or now < self._lasts_until.get(each, now)), None)
        if fault:
            self._timeline.note("fault", at=point, do=fault.do, call=self._calls[point])
            if fault not in self.struck:
                self.struck.append(fault)
        return fault

    def before(self, fault: PortFault, timeout_s: float, timed_out: Exception) -> None:
        if fault.do == "delay":
            self._wait(fault.seconds)
        elif fault.do == "die-before":
            raise Killed
        elif fault.do == "timeout-before":
            self._wait(timeout_s)
            raise timed_out

    def after(self, fault: PortFault, timeout_s: float, timed_out: Exception) -> None:
        if fault.do == "slow-reply":
            self._wait(fault.seconds)
        elif fault.do == "die-after":
            raise Killed
        elif fault.do in ("timeout-after", "late"):
            self._wait(timeout_s)
            raise timed_out


class Bench(Protocol):
    """The `bench` entry point of `muster.practice`."""

    site: Json

    def reset(self) -> None: ...

    def serves(self, path: str) -> bool: ...

    def answer(
        self, cluster: str, method: str, path: str, query: Mapping[str, object], body: Json | None, now: float
    ) -> Reply: ...

    def watch(
        self, cluster: str, path: str, query: Mapping[str, object], version: int, now: float
    ) -> tuple[list[bytes], int]: ...

    def objects(self, cluster: str, kind: str, now: float) -> list[Json]: ...


@dataclass(frozen=True)
class _Call:
    method: str
    path: str
    query: Mapping[str, object]
    body: Json | None
    job_run: JobRun

    @property
    def point(self) -> str:
        if self.method == "GET":
            return "cluster.exec" if self.path.endswith("/exec") else "cluster.read"
        if self.query.get("dryRun") or dig(self.body, "dryRun") or dig(self.body, "deleteOptions", "dryRun"):
            return "cluster.dry-run"
        return "cluster.event" if self.path.endswith("/events") else "cluster.write"

    @property
    def object_path(self) -> str:
        path = self.path.removesuffix("/eviction").removesuffix("/ephemeralcontainers")
        creates = self.method == "POST" and path == self.path
        return f"{path}/{dig(self.body, 'metadata', 'name')}" if creates else path


class ClusterPort:
    """The network between the real Kubernetes adapter and a practice cluster."""

    def __init__(self, name: str, bench: Bench, timeline: Timeline, injector: Injector, evidence: Evidence) -> None:
        self._name, self._bench = name, bench
        self._timeline, self._injector, self._evidence = timeline, injector, evidence
        self._replies: dict[str, list[Reply]] = {}
        self.in_background = False
        """The cache is listing. Its faults strike at the point `watch`."""

    def __call__(self, method: str, path: str, query: Mapping[str, object], body: Json | None) -> Reply:
        if self.in_background or not self._bench.serves(path):
            return self._bench.answer(self._name, method, path, query, body, self._timeline.now)
        call = _Call(method, path, query, body, self._timeline.job_runs[-1])
        fault = self._injector.at(call.point)
        call.job_run.failed_calls += 1
        code, data = self._under(fault, call) if fault else self._deliver(call)
        if code in (200, 201, 404) and not (fault and fault.do in ("truncated", "malformed")):
            call.job_run.failed_calls -= 1
        return code, data

    def _under(self, fault: PortFault, call: _Call) -> Reply:
        if fault.do in REFUSALS:
            return REFUSALS[fault.do]
        if fault.do == "reset":
            raise ProtocolError("Connection aborted.", ConnectionResetError())
        if fault.do in ("stale", "duplicate") and (earlier := self._replies.get(f"{call.path} {call.query}")):
            return earlier[0 if fault.do == "stale" else -1]
        self._injector.before(fault, CLUSTER_TIMEOUT_S, TimeoutError())
        if fault.do == "late":
            self._timeline.after(CLUSTER_TIMEOUT_S + fault.seconds, lambda: self._deliver(call))
            self._injector.after(fault, CLUSTER_TIMEOUT_S, TimeoutError())
        if fault.do == "twice":
            self._deliver(call)
        code, data = self._deliver(call)
        self._injector.after(fault, CLUSTER_TIMEOUT_S, TimeoutError())
        if fault.do == "malformed":
            return code, GARBAGE[(self._evidence.scenario.seed + fault.call) % len(GARBAGE)]
        return code, data[: len(data) // 2] if fault.do == "truncated" else data

    def _deliver(self, call: _Call) -> Reply:
        """Pass the call to the practice cluster, and record any change that it makes."""
        now, point = self._timeline.now, call.point
        before = self._look_at(call) if point == "cluster.write" else None
        reply = self._bench.answer(self._name, call.method, call.path, call.query, call.body, now)
        sent = {"body": call.body} if point == "cluster.write" else {}
        self._timeline.note(point, cluster=self._name, method=call.method, path=call.path, status=reply[0], **sent)
        if point == "cluster.read":
            self._replies.setdefault(f"{call.path} {call.query}", []).append(reply)
        if before is not None:
            name = call.object_path.rpartition("/")[2]
            effect = Effect(now, call.job_run, self._name, name, before, self._look_at(call))
            if effect.takes_over or _substance(before) != _substance(effect.after):
                self._evidence.effects.append(effect)
        return reply

    def _look_at(self, call: _Call) -> Json:
        code, data = self._bench.answer(self._name, "GET", call.object_path, {}, None, self._timeline.now)
        return dict(json.loads(data)) if code == 200 else {}


def _substance(body: Json) -> object:
    return body.get("spec"), body.get("data"), dig(body, "metadata", "deletionTimestamp")


class ChatPort:
    """A chat platform in memory."""

    Settings: ClassVar[type[BaseModel]] = Frozen
    abilities = Abilities()
    mount: str | None = None
    link: Link | None = None
    directory: Directory | None = None

    def __init__(
        self, timeline: Timeline, injector: Injector, evidence: Evidence, on_shown: Callable[[Copy], None]
    ) -> None:
        self._timeline, self._injector, self._evidence, self._on_shown = timeline, injector, evidence, on_shown
        self._told_to_wait: dict[str, float] = {}

    def entrance(self, base_url: str) -> str:
        return "no address is needed"

    def handle(self, request: WebRequest) -> WebResponse:
        return WebResponse(404)

    def post(self, posted: Posted) -> str:
        def add() -> str:
            chat = self._evidence.chat
            known = [index for index, copy in enumerate(chat) if copy.key == posted.key]
            if known and self._evidence.scenario.idempotent_posts:
                return str(known[0])
            chat.append(Copy(posted.conversation.thread, posted.key, posted.card))
            return self._show("chat.post", str(len(chat) - 1), posted.card)

        return self._call("chat.post", add)

    def update(self, handle: str, card: Card) -> None:
        self._call("chat.update", lambda: self._show("chat.update", handle, card))

    def _show(self, point: str, handle: str, card: Card) -> str:
        copy = self._evidence.chat[int(handle)]
        copy.card = card
        lines = [line.text for line in card.lines]
        self._timeline.note(point, message=handle, reference=card.reference, state=card.state, lines=lines)
        self._on_shown(copy)
        return handle

    def _call(self, point: str, effect: Callable[[], str]) -> str:
        job_run, now = self._timeline.job_runs[-1], self._timeline.now
        if now < self._told_to_wait.get(job_run.job, now):
            self._evidence.early_retries.append(job_run.job)
        if (fault := self._injector.at(point)) is None:
            return effect()
        job_run.failed_calls += 1
        if fault.do == "429":
            self._told_to_wait[job_run.job] = now + fault.seconds
            raise DeliveryError("HTTP 429", retry_after=fault.seconds)
        if fault.do in ("5xx", "reset"):
            raise DeliveryError("HTTP 503" if fault.do == "5xx" else "the connection was reset")
        timed_out = DeliveryError("no answer in time")
        self._injector.before(fault, CHAT_TIMEOUT_S, timed_out)
        if fault.do == "twice":
            effect()
        handle = effect()
        self._injector.after(fault, CHAT_TIMEOUT_S, timed_out)
        if fault.do in ("truncated", "malformed"):
            raise DeliveryError("the answer could not be read")
        job_run.failed_calls -= 1
        return handle


class QueuedJob(NamedTuple):
    kind: Kind
    subject: int
    due_at: float
    leased_until: float


class StorePort(Store):
    """The real store on its own SQLite file. It can fail around any transaction, and be emptied for the next run."""

    def __init__(self, file: Path, now: Clock) -> None:
        super().__init__(f"sqlite:///{file}", now)
        self.injector: Injector | None = None
        self._open = 0
        self.migrate()
        self._direct = sqlite3.connect(file, check_same_thread=False)
        self._empty = sqlite3.connect(":memory:", check_same_thread=False)
        self._direct.backup(self._empty)

    def empty(self) -> None:
        """Erase all rows. The engine stays, and with it the statements that it has compiled."""
        self._empty.backup(self._direct)

    def queued_jobs(self) -> list[QueuedJob]:
        """All jobs, including future ones, so that the clock can jump to them."""
        rows = self._direct.execute("SELECT kind, subject, due_at, leased_until FROM jobs")
        return [QueuedJob(*row) for row in rows]

    @contextmanager
    def write(self, *about: object, durable: bool = True) -> Iterator[Transaction]:
        with self._exposed("store.write", super().write(*about, durable=durable)) as transaction:
            yield transaction

    @contextmanager
    def read(self) -> Iterator[Transaction]:
        with self._exposed("store.read", super().read()) as transaction:
            yield transaction

    def close(self) -> None:
        self._direct.close()
        self._empty.close()
        super().close()

    @contextmanager
    def _exposed(self, point: str, real: AbstractContextManager[Transaction]) -> Iterator[Transaction]:
        # Inside another transaction, a delay would let a second worker in on this thread's lock.
        injector = None if self._open else self.injector
        fault = injector.at(point) if injector else None
        if injector and fault:
            if fault.do == "reset":
                raise StoreUnavailable("the connection was reset")
            injector.before(fault, WAIT_S, StoreUnavailable("the database did not answer in time"))
        self._open += 1
        try:
            with real as transaction:
                yield transaction
        finally:
            self._open -= 1
        if injector and fault:
            injector.after(fault, WAIT_S, StoreUnavailable("the answer to a commit was lost"))

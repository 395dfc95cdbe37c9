"""The network between the real Kubernetes adapter and a practice cluster."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol

from urllib3.exceptions import ProtocolError, TimeoutError

from bot.model.base import Json
from bot.model.kube import dig
from bot.rehearsal.evidence import Effect, Evidence
from bot.rehearsal.injector import Injector
from bot.rehearsal.scenario import Fault
from bot.rehearsal.timeline import Timeline, Turn

Reply = tuple[int, bytes]

TIMEOUT_S = 5
REFUSALS: dict[str, Reply] = {
    "409": (409, b'{"kind": "Status", "message": "the object has been modified"}'),
    "429": (429, b'{"kind": "Status", "message": "too many requests"}'),
    "5xx": (502, b"<html>Bad Gateway</html>"),
}
GARBAGE = (b"<html>Please sign in</html>", b"{}", b"null", b'{"items": [7], "metadata": 7}', b"\xff\xfe\x00")


class Bench(Protocol):
    """The `bench` entry point of `muster.practice`."""

    site: Json

    def reset(self) -> None: ...

    def serves(self, path: str) -> bool: ...

    def answer(
        self, cluster: str, method: str, path: str, query: Mapping[str, object], body: Json | None, now: float
    ) -> Reply: ...

    def objects(self, cluster: str, kind: str, now: float) -> list[Json]: ...


@dataclass(frozen=True)
class _Call:
    method: str
    path: str
    query: Mapping[str, object]
    body: Json | None
    turn: Turn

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
    def __init__(self, name: str, bench: Bench, timeline: Timeline, injector: Injector, evidence: Evidence) -> None:
        self._name, self._bench = name, bench
        self._timeline, self._injector, self._evidence = timeline, injector, evidence
        self._replies: dict[str, list[Reply]] = {}

    def __call__(self, method: str, path: str, query: Mapping[str, object], body: Json | None) -> Reply:
        # Nodes are asked for in no fixed order, and the bench has none, so those calls are not counted.
        if not self._bench.serves(path):
            return self._bench.answer(self._name, method, path, query, body, self._timeline.now)
        call = _Call(method, path, query, body, self._timeline.turns[-1])
        fault = self._injector.at(call.point)
        call.turn.failed_calls += 1
        code, data = self._under(fault, call) if fault else self._deliver(call)
        if code in (200, 201, 404) and not (fault and fault.do in ("truncated", "malformed")):
            call.turn.failed_calls -= 1
        return code, data

    def _under(self, fault: Fault, call: _Call) -> Reply:
        if fault.do in REFUSALS:
            return REFUSALS[fault.do]
        if fault.do == "reset":
            raise ProtocolError("Connection aborted.", ConnectionResetError())
        if fault.do in ("stale", "duplicate") and (earlier := self._replies.get(f"{call.path} {call.query}")):
            return earlier[0 if fault.do == "stale" else -1]
        self._injector.before(fault, TIMEOUT_S, TimeoutError())
        if fault.do == "late":
            self._timeline.after(TIMEOUT_S + fault.seconds, lambda: self._deliver(call))
            self._injector.after(fault, TIMEOUT_S, TimeoutError())
        if fault.do == "twice":
            self._deliver(call)
        code, data = self._deliver(call)
        self._injector.after(fault, TIMEOUT_S, TimeoutError())
        if fault.do == "malformed":
            return code, GARBAGE[(self._evidence.scenario.seed + fault.call) % len(GARBAGE)]
        return code, data[: len(data) // 2] if fault.do == "truncated" else data

    def _deliver(self, call: _Call) -> Reply:
        """The call reaches the cluster."""
        now, point = self._timeline.now, call.point
        before = self._look_at(call) if point == "cluster.write" else None
        reply = self._bench.answer(self._name, call.method, call.path, call.query, call.body, now)
        sent = {"body": call.body} if point == "cluster.write" else {}
        self._timeline.note(point, cluster=self._name, method=call.method, path=call.path, status=reply[0], **sent)
        if point == "cluster.read":
            self._replies.setdefault(f"{call.path} {call.query}", []).append(reply)
        if before is not None:
            name = call.object_path.rpartition("/")[2]
            effect = Effect(now, call.turn, self._name, name, before, self._look_at(call))
            if effect.takes_over or _substance(before) != _substance(effect.after):
                self._evidence.effects.append(effect)
        return reply

    def _look_at(self, call: _Call) -> Json:
        code, data = self._bench.answer(self._name, "GET", call.object_path, {}, None, self._timeline.now)
        return dict(json.loads(data)) if code == 200 else {}


def _substance(body: Json) -> object:
    return body.get("spec"), dig(body, "metadata", "deletionTimestamp")

"""A drill's probe: the request that it makes as a caller would, its bounds, and what came of those requests."""

import math
import re
from collections import Counter
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, WithJsonSchema

from bot.model.base import Frozen, Json, Place
from bot.model.card import Phase, Sample
from bot.model.phrase import Phrase, say

PROBE_KEY = "muster/probe"
"""The annotation in which a workload declares its probe, and the label of a probe's pod."""
REQUESTS_PER_S = 4
WINDOW = 100
"""The bounds hold for any so many requests in a row, so that a long drill does not hide a short outage."""
MOST_MOMENTS = 60
PATH = r"/[A-Za-z0-9._~!$&'()*+,;=:@%/?-]{0,199}"
_SHARE = r"(\d+(?:\.\d+)?) ?%"
_LATENCY = r"(\d+(?:\.\d+)?) ?(ms|s)"


def _path(text: str) -> str:
    if not re.fullmatch(PATH, text):
        raise ValueError("write a path as in a URL, such as /api/order?id=1, in at most 200 characters")
    return text


def _percent(value: object) -> float:
    if (match := re.fullmatch(_SHARE, str(value))) and 0 < float(match[1]) <= 100:
        return float(match[1])
    raise ValueError("write a share above 0% and up to 100%, such as 99%")


def _milliseconds(value: object) -> int:
    match = re.fullmatch(_LATENCY, str(value))
    if match and 1 <= (ms := float(match[1]) * (1000 if match[2] == "s" else 1)) <= 10_000:
        return round(ms)
    raise ValueError("write a latency from 1ms to 10s, such as 500ms")


ProbeSource = Literal["said", "configured", "annotated", "kubelet"]
PortName = Annotated[str, Field(pattern=r"^[a-z0-9-]*[a-z][a-z0-9-]*$")]
UrlPath = Annotated[str, AfterValidator(_path)]
Percent = Annotated[float, BeforeValidator(_percent), WithJsonSchema({"type": "string", "pattern": f"^{_SHARE}$"})]
Latency = Annotated[int, BeforeValidator(_milliseconds), WithJsonSchema({"type": "string", "pattern": f"^{_LATENCY}$"})]


class ProbeSettings(Frozen):
    """A service's `probe`, as its owner writes it."""

    path: UrlPath
    port: Annotated[int, Field(ge=1, le=65535)] | PortName | None = None
    status: Annotated[int, Field(ge=200, le=499)] | None = None
    min_success: Percent = 99
    max_latency: Latency = 1000


class Probe(Frozen):
    """One GET, repeated against one Service from a pod of its own."""

    workload: str
    place: Place
    service: str
    address: str
    port: int
    path: UrlPath
    source: ProbeSource
    statuses: tuple[int, int]
    """The lowest and the highest status that count as served."""
    min_success: float
    max_latency_ms: int
    image: str
    placement: Json = {}
    """The fields of the pod's spec that say where it may run, and how its image is pulled."""
    steered_by: str = ""
    """The setting by which its Service may keep it from the pods that are hit."""
    is_unrelated: bool = False
    """It was said, and its workload is not known to be, or to call, any that is hit."""

    @property
    def label(self) -> str:
        return f"{self.service} {self.path}"

    @property
    def is_real(self) -> bool:
        """Whether it stands for callers. A health path may answer while they fail, so it can only show harm."""
        return self.source != "kubelet"

    @property
    def can_pass(self) -> bool:
        """Whether its success says anything about what the drill hits."""
        return self.is_real and not self.is_unrelated

    @property
    def blind_spot(self) -> Phrase | None:
        return say("probe.steered", service=self.service, setting=self.steered_by) if self.steered_by else None

    @property
    def timeout_s(self) -> int:
        return max(2, math.ceil(2 * self.max_latency_ms / 1000))

    def are_too_few(self, tally: "Tally") -> bool:
        """Whether the share of requests that may fail comes to less than one of these."""
        return tally.sent < WINDOW and tally.sent * (100 - self.min_success) < 100

    def breach(self, tally: "Tally", *, out_of: int = 0, is_timed: bool = True) -> Phrase | None:
        """The bound that these requests break, even if more were to succeed at once until there are `out_of`."""
        spare = max(out_of - tally.sent, 0)
        if 100 * (tally.served + spare) < self.min_success * (tally.sent + spare):
            return say("probe.failed", probe=self.label, failed=tally.failed, sent=tally.sent)
        p95_ms = (tally + Tally(sent=spare, latencies={0: spare})).p95_ms
        if is_timed and p95_ms is not None and p95_ms > self.max_latency_ms:
            return say("probe.slow", probe=self.label, p95=p95_ms, allowed=self.max_latency_ms)
        return None


class Unprobed(Frozen):
    """A workload that a drill hits and does not probe."""

    workload: str
    why: Phrase
    was_wanted: bool = False
    """It has a `probe`, so no other measurement stands in for it."""


class Tally(Frozen):
    """Some requests."""

    sent: int = 0
    latencies: dict[int, int] = {}
    """How many were served in so many milliseconds."""

    @classmethod
    def of(cls, *latencies: int | None) -> "Tally":
        """None stands for a request that failed. Two digits of a latency are kept, so that a tally stays small."""
        served = (ms if ms < 100 else round(ms, 2 - len(str(ms))) for ms in latencies if ms is not None)
        return cls(sent=len(latencies), latencies=Counter(served))

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(sent=self.sent + other.sent, latencies=Counter(self.latencies) + Counter(other.latencies))

    @property
    def served(self) -> int:
        return sum(self.latencies.values())

    @property
    def failed(self) -> int:
        return self.sent - self.served

    @property
    def p95_ms(self) -> int | None:
        """Of the requests that were served."""
        ordered = sorted(Counter(self.latencies).elements())
        return ordered[math.ceil(0.95 * len(ordered)) - 1] if ordered else None


class Moment(BaseModel):
    """The requests of one point on a chart."""

    phase: Phase
    seconds: float
    sent: int
    served: int
    slowest_ms: int


class ProbeResult(BaseModel):
    """What one probe has measured so far. `progress.probes` has one for each of `plan.watch.probes`."""

    before: Tally = Tally()
    during: Tally = Tally()
    after: Tally = Tally()
    moments: list[Moment] = []
    breach: Phrase | None = None
    """The first bound that it broke after a good baseline."""
    unmeasured: Phrase | None = None
    """Why it gave no more requests, or none at all."""
    lapse: Phrase | None = None
    """How it first missed a part of the drill, though it went on."""
    has_baseline: bool = False
    """Enough of its requests were served before the fault."""
    was_slow: Phrase | None = None
    """How the service was too slow before the fault."""
    saw_recovery: bool = False
    status: int = 0
    """The latest status that was not the one wanted."""

    recent: list[int | None] = []
    """The latency of each of the last `WINDOW` requests since the baseline, or None if it failed."""
    unbroken: int = 0
    """How many of the latest requests were counted, with none left out between them."""
    step_s: int = 1
    """How long each of `moments` is."""
    next_number: int = 0
    behind_s: float = 0
    """How far it has lately fallen behind half its rate."""
    origin_ms: int = 0
    last_ms: int = 0
    """By the probe's own clock, when the last request of the baseline was sent, and the last of all."""
    read_at: float = 0
    heard_at: float = 0

    @property
    def is_timed(self) -> bool:
        """Of a service that was too slow already, only the failures are held against the drill."""
        return self.was_slow is None

    @property
    def seconds(self) -> float:
        """How far into the drill its requests are known."""
        return (self.last_ms - self.origin_ms) / 1000

    def latest(self, count: int) -> Tally:
        """At most so many of the last requests. Those from before one that was left out are no longer news."""
        return Tally.of(*self.recent[::-1][: min(count, self.unbroken)])

    def add(self, phase: Phase, latency_ms: int | None) -> None:
        """Count the request that was sent at `last_ms`."""
        tally = Tally.of(latency_ms)
        setattr(self, phase, getattr(self, phase) + tally)
        if phase != "before":
            self.recent = [*self.recent, latency_ms][-WINDOW:]
            self.unbroken += 1
        seconds = round(self.last_ms / 1000, 1)
        self._plot(Moment(phase=phase, seconds=seconds, sent=1, served=tally.served, slowest_ms=latency_ms or 0))
        while len(self.moments) > MOST_MOMENTS:
            finer, self.moments, self.step_s = self.moments, [], 2 * self.step_s
            for moment in finer:
                self._plot(moment)

    def _plot(self, moment: Moment) -> None:
        last = self.moments[-1] if self.moments else None
        if last and (last.phase, last.seconds // self.step_s) == (moment.phase, moment.seconds // self.step_s):
            last.sent += moment.sent
            last.served += moment.served
            last.slowest_ms = max(last.slowest_ms, moment.slowest_ms)
        else:
            self.moments.append(moment)

    @property
    def success(self) -> tuple[Sample, ...]:
        """The share of requests that were served, in percent, over time."""
        return tuple(
            Sample(phase=each.phase, seconds=each.seconds, value=round(100 * each.served / each.sent))
            for each in self.moments
        )

    @property
    def latency(self) -> tuple[Sample, ...]:
        """The slowest request that was served, in milliseconds, over time."""
        return tuple(
            Sample(phase=each.phase, seconds=each.seconds, value=each.slowest_ms)
            for each in self.moments
            if each.served
        )

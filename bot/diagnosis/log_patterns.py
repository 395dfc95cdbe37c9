"""Reads a container's log, groups its error lines into patterns, and tells which are still going on."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from bot.diagnosis.addresses import addresses_in, unresolved_in
from bot.diagnosis.error_lines import GRAVE, Signature, failure_in, is_a_frame, is_error
from bot.model.base import Json
from bot.model.card import CUT
from bot.model.cause import LogQuote
from bot.model.kube import dig, epoch
from bot.model.phrase import say
from bot.model.ports import Cluster
from bot.model.redaction import redact
from bot.model.workload import Pod

MOST_LINES = 300
WINDOW_S = 300
LONGEST_LINE = 1000
QUOTED_LINES = 4
LONGEST_QUOTED_LINE = 200
# A pattern has stopped once it has been silent for this long, and for longer than it ever was in between.
SHORTEST_SILENCE_S = 10
# Every service logs some errors. It is failing if it has this many, and they are this much of its log.
LEAST_ERRORS, FAILING_SHARE = 3, 0.25
# The same for 5xx answers, failed calls and exceptions, since a request that fails also logs ordinary lines.
LEAST_GRAVE_ERRORS, FAILING_GRAVE_SHARE = 5, 0.05
# Errors that are all worded differently are a pattern only if there are more than one mishap leaves.
LEAST_ASSORTED_ERRORS = 5

_STAMPED = re.compile(r"^(\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-][\d:]{5})) (.*\S)", re.MULTILINE)
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_OWN_TIME = re.compile(r"^\[?\d{4}[-/]\d\d[-/]\d\d[T ][\d:.,]+(?:Z|[+-][\d:]{4,5})?\]? ")
_VARIABLE = re.compile(r"\b[A-Za-z_]*+\d\w*", re.ASCII)


class Entry(NamedTuple):
    at: float
    text: str
    """Not redacted, which would cost more than all the rest. Only `Pattern.line` and `Log.last_words` are shown."""

    @property
    def head(self) -> str:
        return self.text[:LONGEST_LINE]


@dataclass(frozen=True, eq=False)
class Pattern:
    """Error lines that differ only in their numbers and IDs, or that tell of one kind of failure in varying words."""

    log: "Log"
    entries: Sequence[Entry]

    @cached_property
    def line(self) -> str:
        """The latest of them, redacted."""
        return redact(self.entries[-1].text)[:LONGEST_LINE]

    @cached_property
    def times(self) -> list[float]:
        return [entry.at for entry in self.entries]

    def shows(self, *signatures: Signature) -> bool:
        return any(signature.is_in(self.entries[-1].head) for signature in signatures)

    @property
    def is_grave(self) -> bool:
        return self.shows(GRAVE) or failure_in(self.entries[-1].head) is not None

    @property
    def quote(self) -> LogQuote:
        source = say(
            "diagnosis.log_pattern", pod=self.log.pod.name, container=self.log.container, count=len(self.times)
        )
        return LogQuote(source=source, text=_quoted(self.line))

    @property
    def began(self) -> float | None:
        """When it first appeared, unless that may have been before the part of the log that was read."""
        return self.times[0] if self.times[0] - self._longest_silence > self.log.complete_since else None

    def goes_on_at(self, now: float) -> bool:
        return now - self.times[-1] <= self._longest_silence

    @property
    def _longest_silence(self) -> float:
        return max([SHORTEST_SILENCE_S, *(2 * (later - earlier) for earlier, later in pairwise(self.times))])


@dataclass(frozen=True, eq=False)
class Log:
    """The end of one run of one container."""

    pod: Pod
    container: str
    lines: Sequence[Entry]
    read_at: float
    end: Json
    """How the run ended. Empty while it goes on."""

    @classmethod
    def read(cls, cluster: Cluster, pod: Pod, status: Json, now: float, *, previous: bool) -> "Log":
        end = dig(status, "lastState" if previous else "state", "terminated") or {}
        since_s = None if end or not pod.ready else WINDOW_S
        text = cluster.logs(pod, status["name"], lines=MOST_LINES, previous=previous, since_s=since_s, timestamps=True)
        lines = [Entry(epoch(stamp), line) for stamp, line in _STAMPED.findall(_COLOUR.sub("", text))]
        return cls(pod, status["name"], lines, now, end)

    @property
    def complete_since(self) -> float:
        """From when on no line of the pod's was left unread."""
        if len(self.lines) >= MOST_LINES or self.pod.restarts:
            return self.lines[0].at
        return self.read_at - WINDOW_S if self.pod.created_at < self.read_at - WINDOW_S else 0

    @cached_property
    def errors(self) -> list[Pattern]:
        """The patterns that count: all those of a run that has ended or is not ready, and else those that go on."""
        errors = [entry for entry in self._without_frames if is_error(entry.head)]
        patterns = self._grouped(errors, lambda line: _VARIABLE.sub("#", line))
        if self.end or not self.pod.ready:
            return [pattern for pattern in patterns if pattern.times[-1] >= self.lines[-1].at - WINDOW_S]
        return [pattern for pattern in self._recurring(patterns) if pattern.goes_on_at(self.read_at)]

    @cached_property
    def _without_frames(self) -> list[Entry]:
        return [entry for entry in self.lines if not is_a_frame(entry.head)]

    def _grouped(self, entries: Iterable[Entry], key: Callable[[str], Hashable]) -> list[Pattern]:
        groups = defaultdict[Hashable, list[Entry]](list)
        for entry in entries:
            groups[key(entry.head)].append(entry)
        return [Pattern(self, group) for group in groups.values()]

    def _recurring(self, patterns: Sequence[Pattern]) -> Iterator[Pattern]:
        """Those that repeat, and the single lines grouped by their kind: each may name another user or order."""
        yield from (pattern for pattern in patterns if len(pattern.entries) > 1)
        singles = [pattern.entries[0] for pattern in patterns if len(pattern.entries) == 1]
        yield from (each for each in self._grouped(singles, _kind_of) if len(each.entries) >= LEAST_ASSORTED_ERRORS)

    @property
    def error_count(self) -> int:
        return sum(len(pattern.times) for pattern in self.errors)

    def share_of(self, patterns: Sequence[Pattern]) -> float:
        """How much these are of the lines since the first of them."""
        began = min((pattern.times[0] for pattern in patterns), default=self.read_at)
        since = sum(entry.at >= began for entry in self._without_frames)
        return sum(len(pattern.times) for pattern in patterns) / max(1, since)

    @cached_property
    def is_failing(self) -> bool:
        """Whether it has more than everyday errors."""
        if self.error_count >= LEAST_ERRORS and self.share_of(self.errors) >= FAILING_SHARE:
            return True
        grave = [pattern for pattern in self.errors if pattern.is_grave]
        count = sum(len(pattern.times) for pattern in grave)
        return count >= LEAST_GRAVE_ERRORS and self.share_of(grave) >= FAILING_GRAVE_SHARE

    @cached_property
    def last_words(self) -> LogQuote | None:
        """Its last lines, after the most telling one if that came earlier, as above a stack trace."""
        # As a whole, since a secret may span lines.
        shown = redact("\n".join(entry.text for entry in self.lines)).splitlines()[-QUOTED_LINES:]
        telling = max(self.errors, key=lambda pattern: (pattern.shows(GRAVE), pattern.times[-1]), default=None)
        if telling and not any(line.startswith(telling.line) for line in shown):
            shown = [telling.line, *shown[1:]]
        pod, ended_at = self.pod.name, self.end.get("finishedAt")
        if ended_at:
            source = say("diagnosis.log", pod=pod, container=self.container, at=epoch(ended_at))
        else:
            source = say("logs.current", pod=pod, container=self.container)
        return LogQuote(source=source, text="\n".join(map(_quoted, shown))) if shown else None


def _kind_of(line: str) -> Hashable:
    """The failure that a line tells of, and the names that it is about."""
    if (failure := failure_in(line)) is None:
        return GRAVE.is_in(line)
    addresses = filter(None, [unresolved_in(line), *addresses_in(line)])
    return failure, frozenset(address.host for address in addresses if not address.is_numeric)


def _quoted(line: str) -> str:
    """A line without its own timestamp, and with both its ends if it is long: the point is often at the last."""
    line = _OWN_TIME.sub("", line)
    half = LONGEST_QUOTED_LINE // 2
    return line if len(line) <= LONGEST_QUOTED_LINE else f"{line[:half]}{CUT}{line[-half:]}"

"""Reads a workload's logs, groups their error lines into patterns, and tells which are still going on."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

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


def _any_of(*forms: str) -> re.Pattern[str]:
    return re.compile("|".join(forms), re.IGNORECASE)


NO_SUCH_NAME = _any_of(
    "bad address|no such host|name or service not known|failure in name resolution|name does not resolve",
    "enotfound|eai_again|unknownhost|nxdomain|servfail|host not found|nodename nor servname|server misbehaving",
    "(?:could not|couldn't|cannot|can't|unable to|failed to) (?:be )?(?:resolve|translate host)|nameresolutionerror",
    r"no servers could be reached|lookup \S+ on \S+:53|lookup \S+ i/o timeout|域名解析失败|无法解析",
)
REFUSED = _any_of(
    "connection (?:refused|reset|failed|error)|econnrefused|econnreset|ehostunreach|no route to host|unreachable",
    "(?:could not|couldn't|cannot|can't|unable to|failed to) (?:connect|reach|establish|dial)|connect(?:ing)? failed",
    "no (?:healthy|live) upstream|communications link failure|connectexception|连接失败|连接被拒|拒绝连接|无法连接",
)
TIMED_OUT = _any_of(
    r"timed out|i/o timeout|(?:connect(?:ion)?|read) ?timeout\b(?![=:] ?\d)|deadline exceeded|etimedout|超时"
)
SERVER_ERROR = _any_of(
    r"(?:status|code|http(?:/[\d.]+)?|returned|got|responded)[\"':= ]{1,4}5\d\d\b(?!\s?ms)",
    "internal server error|bad gateway|service (?:temporarily )?unavailable|gateway time-?out",
    r"\b(?:GET|POST|PUT|DELETE|PATCH) /\S* (?:-> )?5\d\d\b(?!\s?ms)",
)
NO_SPACE = _any_of("no space left|enospc|disk quota exceeded|disk (?:is )?full|not enough space|磁盘(?:已满|空间不足)")
PORT_TAKEN = _any_of(r"address (?:already )?in use|eaddrinuse|port \d+ (?:is |was )?already in use|端口.{0,8}被占用")
FORBIDDEN = _any_of(r"system:serviceaccount:.{0,200}cannot \w+|403 forbidden|\(403\)")
_KNOWN_FAILURES = (NO_SUCH_NAME, REFUSED, TIMED_OUT, SERVER_ERROR, NO_SPACE, PORT_TAKEN, FORBIDDEN)
_FAILURE = _any_of(*(failure.pattern for failure in _KNOWN_FAILURES))

_LEVEL = re.compile(
    r"\b(TRACE|DEBUG|INFO|NOTICE|WARN|WARNING|ERROR|ERR|SEVERE|CRITICAL|FATAL|PANIC)\b"
    r"|(?i:(?:\b(?:level|lvl|severity)\"?[=:] ?\"?|^|\[)"
    r"(trace|debug|info|notice|warn|warning|error|crit|emerg|fatal)\b)"
)
_QUIET_LEVELS = ("trace", "debug", "info", "notice")
_ERROR_WORD = _any_of(
    r"(?<![/\w-])(?<!\b0 )(?<!no )(?:\w*(?:error|exception)|fatal|panic|failed|traceback|denied)(?![\w/-])"
    r"(?!\"?[=:] ?(?:0|null|nil|none|false|\"\")\b)",
    r"(?<![无0])(?<!没有)(?<!0 [个条次])(?:错误|异常|失败)(?![数率次]{0,2} ?[=:：]? ?0\b)",
)
_OF_THE_CLIENT = _any_of(
    r"(?:status|code|http(?:/[\d.]+)?)[\"':= ]{1,4}4\d\d\b|client (?:closed|disconnected)|broken pipe"
)
_GRAVE = _any_of(r"fatal|panic|caused by|\w(?:error|exception):|emerg")
_OWN_TIME = re.compile(r"^\[?\d{4}[-/]\d\d[-/]\d\d[T ][\d:.,]+(?:Z|[+-][\d:]{4,5})?\]? ")
_VARIABLE = re.compile(r"\b[0-9a-f]{6,}\b|\d+")


def is_error(line: str) -> bool:
    """Whether a line reports a failure of the service, by its level if it has one, and otherwise by its words."""
    level = found[found.lastindex or 0].lower() if (found := _LEVEL.search(line)) else ""
    if level in _QUIET_LEVELS:
        return bool(SERVER_ERROR.search(line))
    if _FAILURE.search(line):
        return True
    if level.startswith("warn") or _OF_THE_CLIENT.search(line):
        return False
    return bool(level or _ERROR_WORD.search(line))


@dataclass(frozen=True)
class Pattern:
    """Error lines that differ only in their numbers."""

    log: "Log"
    line: str
    """The latest of them."""
    times: Sequence[float]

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
        return len(self.times) > 1 and now - self.times[-1] <= self._longest_silence

    @property
    def _longest_silence(self) -> float:
        return max([SHORTEST_SILENCE_S, *(2 * (later - earlier) for earlier, later in pairwise(self.times))])


@dataclass(frozen=True)
class Log:
    """The end of one run of one container, redacted."""

    pod: Pod
    container: str
    lines: Sequence[tuple[float, str]]
    read_at: float
    end: Json
    """How the run ended. Empty while it goes on."""

    @classmethod
    def read(cls, cluster: Cluster, pod: Pod, status: Json, now: float, *, previous: bool) -> "Log":
        end = dig(status, "lastState" if previous else "state", "terminated") or {}
        since_s = None if end or not pod.ready else WINDOW_S
        text = cluster.logs(pod, status["name"], lines=MOST_LINES, previous=previous, since_s=since_s, timestamps=True)
        return cls(pod, status["name"], list(_timed_lines(text)), now, end)

    @property
    def complete_since(self) -> float:
        """From when on no line of the pod's was left unread."""
        if len(self.lines) >= MOST_LINES or self.pod.restarts:
            return self.lines[0][0]
        return self.read_at - WINDOW_S if self.pod.created_at < self.read_at - WINDOW_S else 0

    @cached_property
    def errors(self) -> list[Pattern]:
        """The patterns that count: all those of a run that has ended or is not ready, and else those that go on."""
        grouped = defaultdict[str, list[tuple[float, str]]](list)
        for at, line in self.lines:
            grouped[_VARIABLE.sub("#", line)].append((at, line))
        # Numbers are part of what makes an error: one pattern may hold both a 200 and a 500.
        errors = [[entry for entry in group if is_error(entry[1])] for group in grouped.values()]
        patterns = [Pattern(self, group[-1][1], [at for at, _ in group]) for group in errors if group]
        if self.end or not self.pod.ready:
            return [pattern for pattern in patterns if pattern.times[-1] >= self.lines[-1][0] - WINDOW_S]
        return [pattern for pattern in patterns if pattern.goes_on_at(self.read_at)]

    @property
    def error_count(self) -> int:
        return sum(len(pattern.times) for pattern in self.errors)

    @property
    def error_share(self) -> float:
        """The share of errors among the lines since the first of them."""
        began = min((pattern.times[0] for pattern in self.errors), default=self.read_at)
        return self.error_count / max(1, sum(at >= began for at, _ in self.lines))

    @property
    def last_words(self) -> LogQuote | None:
        """Its last lines, after the most telling one if that came earlier, as above a stack trace."""
        lines = [line for _, line in self.lines]
        errors = sorted(self.errors, key=lambda pattern: (bool(_GRAVE.search(pattern.line)), pattern.times[-1]))
        shown = lines[-QUOTED_LINES:]
        if errors and errors[-1].line not in shown:
            shown = [errors[-1].line, *shown[1:]]
        pod, ended_at = self.pod.name, self.end.get("finishedAt")
        if ended_at:
            source = say("diagnosis.log", pod=pod, container=self.container, at=epoch(ended_at))
        else:
            source = say("logs.current", pod=pod, container=self.container)
        return LogQuote(source=source, text="\n".join(map(_quoted, shown))) if shown else None


def _quoted(line: str) -> str:
    """A line without its own timestamp, and with both its ends if it is long: the point is often at the last."""
    line = _OWN_TIME.sub("", line)
    half = LONGEST_QUOTED_LINE // 2
    return line if len(line) <= LONGEST_QUOTED_LINE else f"{line[:half]}{CUT}{line[-half:]}"


def _timed_lines(text: str) -> Iterator[tuple[float, str]]:
    """Redact the log as a whole, since a secret may span lines, and part each line from the kubelet's timestamp."""
    for row in redact(text).splitlines():
        if stamped := re.match(r"(\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-][\d:]{5})) (.*\S)", row):
            yield epoch(stamped[1]), stamped[2][:LONGEST_LINE]

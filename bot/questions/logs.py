"""Shows the logs of a service's pods, merged in time order and without their secrets."""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import NamedTuple

from pydantic import Field, StrictBool

from bot.cards.locale import Styled, title_of
from bot.fleet.lookup import PARALLEL_READS, Target
from bot.fleet.surroundings import is_native_sidecar
from bot.model.action import WORKLOAD, Count, Duration, Frame, Grep, Name
from bot.model.base import Json
from bot.model.card import CUT, Card
from bot.model.errors import ClusterError, Refusal
from bot.model.intent import Intent
from bot.model.kube import dig, epoch
from bot.model.phrase import Phrase, say, verbatim
from bot.model.redaction import redact
from bot.model.task import Choice, Unclear
from bot.model.workload import Pod
from bot.questions.question import Asked, Question, matching

DEFAULT_LINES = 30
MOST_LINES = 200
MOST_PODS = 32
MOST_NAMED = 3
SEARCHED_IN_A_POD = 5000
SEARCHED_IN_ALL = 20_000
# Read beyond what is shown, so that the start of a private key is seen and the whole of it redacted.
CONTEXT_LINES = 100
LONGEST_LINE = 1000


class _Run(NamedTuple):
    """One run of one container, whose log is to be read."""

    pod: Pod
    container: str
    previous: bool
    """The kubelet has to be asked for the run before the present one."""
    has_ended: bool
    is_failing: bool


class _LogLine(NamedTuple):
    at: float
    run: _Run
    text: str


class Logs(Question):
    name = "logs"
    rank = 2
    takes = WORKLOAD | {"pod"}
    examples = ("example.logs",)
    frames = (Frame("logs|lines", "last 50 log lines from cart"),)
    right = "logs"
    is_private = True
    reports_unread = True

    log_lines: Count | None = Field(None, ge=1, description="How many lines to show.")
    container: Name | None = Field(None, description="One of the pod's containers. By default, the service's own.")
    grep: Grep = None
    since_s: Duration | None = Field(None, description="Only the last so many seconds.")
    previous: StrictBool = Field(False, description="The log of the run before the last restart.")

    def answer(self, asked: Asked) -> Card:
        intent = asked.intent
        if not intent.service:
            raise Refusal(say("ask.target"))
        target = asked.target(self.right)
        pods = _pods_meant(target, intent)
        named = _named_container(self.container, target, intent, pods)
        runs = self._runs(target, pods, named)
        logs, failures = self._read(target, runs[:MOST_PODS])
        if not logs:
            raise Refusal(failures[0])

        read = list(heapq.merge(*logs, key=lambda line: line.at))
        found = [line for line in read if matching(self.grep, line.text)]
        shown = _newest(found, self._wanted)
        notes = [
            *_sources(runs[:MOST_PODS], shown),
            *(() if named else _container_notes(target, runs[0])),
            say("filter.since", within=self.since_s) if self.since_s else None,
            say("logs.searched", words=self.grep, found=len(found), read=len(read)) if self.grep else None,
            say("logs.newest", count=len(shown)) if len(found) > len(shown) and self._asks_for_more() else None,
        ]
        warnings = [
            *failures[:MOST_NAMED],
            say("more", count=len(failures) - MOST_NAMED) if len(failures) > MOST_NAMED else None,
            say("logs.some_pods", read=MOST_PODS, count=len(runs)) if len(runs) > MOST_PODS else None,
            say("answer.unread", words=intent.unread) if intent.unread not in ("", named) else None,
        ]
        lines: list[Styled] = [(note, "muted") for note in notes]
        lines.append((None if found else say("logs.empty"), "plain"))
        lines += [(warning, "warning") for warning in warnings]
        return Card(
            title=title_of(target.place, target.workload.name),
            lines=asked.locale.lines(lines),
            excerpt="\n".join(_written(line, marked=len(runs) > 1) for line in shown),
        )

    @property
    def _wanted(self) -> int:
        return min(self.log_lines or DEFAULT_LINES, MOST_LINES)

    def _asks_for_more(self) -> bool:
        return self.log_lines > self._wanted if self.log_lines else bool(self.since_s or self.grep)

    def _runs(self, target: Target, pods: Sequence[Pod], named: str | None) -> list[_Run]:
        """The container and the run that are meant in each pod, the failing ones first."""
        runs = []
        for pod in (pod for pod in pods if not named or named in _containers(pod)):
            main = target.workload.main_container_of(pod).name
            troubled = _troubled_container(pod, main, self.previous)
            container = named or troubled or main
            runs.append(_Run(pod, container, *_which_run(pod, container, self.previous), container == troubled))
        runs.sort(key=lambda run: (run.pod.terminating, not run.is_failing, not run.pod.ready, -run.pod.restarts))
        if not (meant := [run for run in runs if run.has_ended or not self.previous]):
            raise Refusal(say("logs.no_previous", pod=runs[0].pod.name, container=runs[0].container))
        return meant

    def _read(self, target: Target, runs: Sequence[_Run]) -> tuple[list[list[_LogLine]], list[Phrase]]:
        """The logs that could be read, and why each of the others could not."""
        limit = min(SEARCHED_IN_A_POD, SEARCHED_IN_ALL // len(runs)) if self.grep else self._wanted + CONTEXT_LINES

        def read(run: _Run) -> list[_LogLine]:
            if not run.pod["spec", "nodeName"]:  # the API server would answer with an empty log
                raise ClusterError("it is not scheduled to a node")
            text = target.cluster.logs(
                run.pod, run.container, lines=limit, previous=run.previous, since_s=self.since_s, timestamps=True
            )
            return _redacted_lines(run, text)

        logs, failures = [], []
        with ThreadPoolExecutor(PARALLEL_READS) as pool:
            for run, log in [(run, pool.submit(read, run)) for run in runs]:
                try:
                    logs.append(log.result())
                except ClusterError as error:
                    failures.append(say("logs.unreadable", pod=run.pod.name, why=str(error)))
        return logs, failures


def _pods_meant(target: Target, intent: Intent) -> list[Pod]:
    name = intent.pod or target.workload.name
    try:
        pods = [pod for pod in target.pods() if intent.pod in (None, pod.name)]
    except ClusterError as error:
        raise Refusal(say("logs.unreadable", pod=name, why=str(error))) from error
    if not pods:
        raise Refusal(say("logs.no_pods", service=name))
    return pods


def _redacted_lines(run: _Run, log: str) -> list[_LogLine]:
    """Redact before all else: a cut could part a secret from its label, and a search could be used to guess one."""
    stamped = list(_without_stamps(log))
    texts = redact("\n".join(text for _, text in stamped), keep_lines=True).split("\n")
    return [_LogLine(at, run, text) for (at, _), text in zip(stamped, texts, strict=False) if text.strip()]


def _without_stamps(log: str) -> Iterator[tuple[float, str]]:
    """The time and the text of each line. One with no stamp, such as the kubelet's own, has the time before it."""
    at = 0.0
    for line in log.split("\n"):
        stamp, _, text = line.partition(" ")
        with suppress(ValueError):
            at, line = epoch(stamp), text
        yield at, line


def _newest(lines: Sequence[_LogLine], count: int) -> list[_LogLine]:
    """The newest lines. Failing pods get two thirds, since the others would drown their last words.

    Theirs come last, which is the part that stays where a platform cuts the text.
    """
    failing, others = ([line for line in lines if line.run.is_failing is side] for side in (True, False))
    others = others[len(others) - min(len(others), max(count // 3, count - len(failing))) :]
    return others + failing[len(others) - count :]


def _sources(runs: Sequence[_Run], shown: Sequence[_LogLine]) -> Iterator[Phrase]:
    """Say whose lines these are."""
    if len(runs) == 1 or all(run.has_ended for run in runs):
        yield _source(runs)
    if len(runs) > 1:
        yield say("logs.merged", count=len(runs), container=_listed(run.container for run in runs))
    failing = [line.run for line in shown if line.run.is_failing]
    if failing and len(runs) > 1 and not all(run.has_ended for run in runs):
        yield say("logs.failing", count=len(failing), source=_source(failing))


def _source(runs: Sequence[_Run]) -> Phrase:
    key = "logs.crashed" if all(run.has_ended for run in runs) else "logs.current"
    return say(key, pod=_listed(run.pod.name for run in runs), container=_listed(run.container for run in runs))


def _listed(names: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(names))
    return ", ".join(distinct[:MOST_NAMED]) + (f", {CUT}" if len(distinct) > MOST_NAMED else "")


def _container_notes(target: Target, run: _Run) -> Iterator[Phrase | None]:
    main = target.workload.main_container_of(run.pod)
    yield main.doubt if run.container == main.name else None
    if others := ", ".join(other for other in _containers(run.pod) if other != run.container):
        yield say("logs.others", containers=others)


def _written(line: _LogLine, *, marked: bool) -> str:
    text = _shortened(line.text, LONGEST_LINE)
    return f"[{line.run.pod.name.rpartition('-')[2][-5:]}] {text}" if marked else text


def _named_container(named: str | None, target: Target, intent: Intent, pods: Sequence[Pod]) -> str | None:
    """Resolve a container's name, or ask. `init` and `sidecar` stand for the only such container."""
    names = list(dict.fromkeys(name for pod in pods for name in _containers(pod)))
    if named is None:
        return intent.unread if intent.unread in names else None  # "logs cart envoy"
    if named in names:
        return named
    init = [spec["name"] for spec in pods[0]["spec", "initContainers"] or () if not is_native_sidecar(spec)]
    sidecars = [name for name in names if name not in (*init, target.workload.main_container.name)]
    if len(meant := {"init": init, "sidecar": sidecars}.get(named, [])) == 1:
        return str(meant[0])
    prompt = say("ask.container", service=target.workload.name, name=named, containers=", ".join(names))
    raise Unclear(
        prompt, *(Choice(label=verbatim(name), intent=target.pin(intent).but(container=name)) for name in names)
    )


def _troubled_container(pod: Pod, main: str, previous: bool) -> str | None:
    """The container that is down after a crash, or the init container that the others are waiting for."""
    for status in sorted(pod.statuses, key=lambda status: status["name"] != main):
        is_backing_off = "waiting" in status["state"] and dig(status, "lastState", "terminated")
        if is_backing_off or dig(status, "state", "terminated", "exitCode"):
            return str(status["name"])
    if previous or "waiting" not in _status(pod, main).get("state", {}):
        return None
    running = [status for status in pod["status", "initContainerStatuses"] or () if "running" in status["state"]]
    return str(running[-1]["name"]) if running else None


def _which_run(pod: Pod, container: str, wants_previous: bool) -> tuple[bool, bool]:
    """Whether to ask the kubelet for the previous run, and whether the run that is read has ended."""
    status = _status(pod, container)
    if dig(status, "state", "terminated"):
        return False, True
    has_run_before = bool(dig(status, "lastState", "terminated"))
    previous = has_run_before and (wants_previous or "waiting" in status["state"])
    return previous, previous


def _containers(pod: Pod) -> list[str]:
    return [spec["name"] for spec in (*pod["spec", "containers"], *(pod["spec", "initContainers"] or ()))]


def _status(pod: Pod, container: str) -> Json:
    return next((status for status in pod.statuses if status["name"] == container), {})


def _shortened(line: str, limit: int) -> str:
    """Keep both ends of a long line: its time and level are at one, and often its point at the other."""
    return line if len(line) <= limit else f"{line[: limit * 2 // 3]}{CUT}{line[-(limit // 3) :]}"

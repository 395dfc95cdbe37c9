"""Shows a container's log, without its secrets."""

from collections.abc import Sequence
from typing import NamedTuple

from pydantic import Field, StrictBool

from bot.cards.locale import title_of
from bot.fleet.lookup import Target
from bot.fleet.surroundings import is_native_sidecar
from bot.model.action import WORKLOAD, Count, Duration, Frame, Grep, Name
from bot.model.base import Json
from bot.model.card import CUT, Card
from bot.model.errors import ClusterError, Refusal
from bot.model.intent import Intent
from bot.model.kube import dig
from bot.model.phrase import Phrase, say, verbatim
from bot.model.redaction import redact
from bot.model.task import Choice, Unclear
from bot.model.workload import Pod
from bot.questions.question import Asked, Question, matching

DEFAULT_LINES = 30
MOST_LINES = 200
SEARCHED_LINES = 5000
# Read beyond what is shown, so that the start of a private key is seen and the whole of it redacted.
CONTEXT_LINES = 100
LONGEST_LINE = 1000


class _LogSource(NamedTuple):
    pod: Pod
    container: str
    previous: bool
    named: str | None
    """The container, if the question named it."""
    notes: list[Phrase | None]
    """What the card says about the choice."""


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
        intent, locale = asked.intent, asked.locale
        if not intent.service:
            raise Refusal(say("ask.target"))
        target = asked.target(self.right)
        wanted = min(self.log_lines or DEFAULT_LINES, MOST_LINES)
        limit = SEARCHED_LINES if self.grep else wanted + CONTEXT_LINES
        try:
            source = self._choose_source(target, intent)
            text = target.cluster.logs(
                source.pod, source.container, lines=limit, previous=source.previous, since_s=self.since_s
            )
        except ClusterError as error:
            raise Refusal(say("logs.unreadable", pod=intent.pod or target.workload.name, why=str(error))) from error

        # Redacted first: a cut could part a secret from its label, and a search could be used to guess one.
        read = redact(text).strip().splitlines()
        found = [line for line in read if matching(self.grep, line)]
        notes = [
            *source.notes,
            say("filter.since", within=self.since_s) if self.since_s else None,
            say("logs.searched", words=self.grep, found=len(found), read=len(read)) if self.grep else None,
            say("logs.newest", count=wanted) if len(found) > wanted and self._asks_for_more(wanted) else None,
        ]
        lines = [locale.line(note, "muted") for note in notes if note]
        if not found:
            lines.append(locale.line(say("logs.empty")))
        if intent.unread not in ("", source.named):
            lines.append(locale.line(say("answer.unread", words=intent.unread), "warning"))
        excerpt = "\n".join(_shortened(line, LONGEST_LINE) for line in found[-wanted:])
        return Card(title=title_of(target.place, target.workload.name), lines=tuple(lines), excerpt=excerpt)

    def _choose_source(self, target: Target, intent: Intent) -> _LogSource:
        """Choose the pod, the container and the run whose log is meant."""
        pods = [pod for pod in target.pods() if intent.pod in (None, pod.name)]
        if not pods:
            raise Refusal(say("logs.no_pods", service=intent.pod or target.workload.name))
        named = _named_container(self.container, target, intent, pods)
        pod = _choose_pod([pod for pod in pods if not named or named in _containers(pod)], self.previous)
        main = target.workload.main_container_of(pod)
        container = named or _troubled_container(pod, main.name, self.previous) or main.name
        previous, has_ended = _which_run(pod, container, self.previous)

        which = say("logs.crashed" if has_ended else "logs.current", pod=pod.name, container=container)
        others = ", ".join(other for other in _containers(pod) if other != container)
        notes = [
            say("logs.one_of", source=which, count=len(pods)) if len(pods) > 1 else which,
            main.doubt if container == main.name and not named else None,
            say("logs.others", containers=others) if others and not named else None,
        ]
        return _LogSource(pod, container, previous, named, notes)

    def _asks_for_more(self, shown: int) -> bool:
        return self.log_lines > shown if self.log_lines else bool(self.since_s or self.grep)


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


def _choose_pod(pods: Sequence[Pod], previous: bool) -> Pod:
    """Choose a pod that has crashed, if any has, and otherwise a ready one."""
    return max(
        pods,
        key=lambda pod: (
            not pod.terminating,
            bool(pod.last_exit and (previous or pod.problem)),
            pod.ready,
            pod.restarts,
        ),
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
    if wants_previous and not has_run_before:
        raise Refusal(say("logs.no_previous", pod=pod.name, container=container))
    previous = has_run_before and (wants_previous or "waiting" in status["state"])
    return previous, previous


def _containers(pod: Pod) -> list[str]:
    return [spec["name"] for spec in (*pod["spec", "containers"], *(pod["spec", "initContainers"] or ()))]


def _status(pod: Pod, container: str) -> Json:
    return next((status for status in pod.statuses if status["name"] == container), {})


def _shortened(line: str, limit: int) -> str:
    """Keep both ends of a long line: its time and level are at one, and often its point at the other."""
    return line if len(line) <= limit else f"{line[: limit * 2 // 3]}{CUT}{line[-(limit // 3) :]}"

"""Chooses the pod and the container whose log a question means, and reads it without its secrets."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.model.base import Json
from bot.model.errors import ClusterError, Refusal
from bot.model.intent import Intent
from bot.model.kube import dig
from bot.model.log_text import matching, shortened
from bot.model.phrase import Phrase, say, verbatim
from bot.model.redaction import redact
from bot.model.task import Choice, Unclear
from bot.model.workload import Pod
from bot.planning.fleet import Target

DEFAULT_LINES = 30
MOST_LINES = 200
SEARCHED_LINES = 5000
# Read beyond what is shown, so that the start of a private key is seen and the whole of it redacted.
CONTEXT_LINES = 100
LONGEST_LINE = 1000


@dataclass(frozen=True)
class Log:
    lines: Sequence[str]
    notes: Sequence[Phrase]
    """Where the lines are from, and how they were chosen."""
    unread: str
    """The words of the question that had no effect."""


def read_log(target: Target, intent: Intent) -> Log:
    name = intent.pod or target.workload.name
    wanted = min(intent.log_lines or DEFAULT_LINES, MOST_LINES)
    try:
        pods = [pod for pod in target.pods() if intent.pod in (None, pod.name)]
        if not pods:
            raise Refusal(say("logs.no_pods", service=name))
        named = _named_container(target, intent, pods)
        pod = _most_telling([pod for pod in pods if not named or named in _containers(pod)], intent.previous)
        main = target.workload.main_container_of(pod)
        container = named or _troubled_container(pod, main.name, intent.previous) or main.name
        previous, has_ended = _which_run(pod, container, intent.previous)
        limit = SEARCHED_LINES if intent.grep else wanted + CONTEXT_LINES
        text = target.cluster.logs(pod, container, lines=limit, previous=previous, since_s=intent.since_s)
    except ClusterError as error:
        raise Refusal(say("logs.unreadable", pod=name, why=str(error))) from error
    # Redacted first: a cut could part a secret from its label, and a search could be used to guess one.
    read = redact(text).strip().splitlines()
    found = [line for line in read if matching(intent.grep, line)]
    source = say("logs.crashed" if has_ended else "logs.current", pod=pod.name, container=container)
    others = ", ".join(other for other in _containers(pod) if other != container)
    notes = [
        say("logs.one_of", source=source, count=len(pods)) if len(pods) > 1 else source,
        main.doubt if container == main.name and not named else None,
        say("logs.others", containers=others) if others and not named else None,
        say("filter.since", within=intent.since_s) if intent.since_s else None,
        say("logs.searched", words=intent.grep, found=len(found), read=len(read)) if intent.grep else None,
        say("logs.newest", count=wanted) if len(found) > wanted and _asks_for_more(intent, wanted) else None,
    ]
    unread = "" if intent.unread == named else intent.unread
    return Log([shortened(line, LONGEST_LINE) for line in found[-wanted:]], list(filter(None, notes)), unread)


def _asks_for_more(intent: Intent, shown: int) -> bool:
    return intent.log_lines > shown if intent.log_lines else bool(intent.since_s or intent.grep)


def _named_container(target: Target, intent: Intent, pods: Sequence[Pod]) -> str | None:
    """`init` and `sidecar` stand for the only such container. Ask about any other name that no container has."""
    names = list(dict.fromkeys(name for pod in pods for name in _containers(pod)))
    if intent.container is None:
        return intent.unread if intent.unread in names else None  # "logs cart envoy"
    if intent.container in names:
        return intent.container
    init = [spec["name"] for spec in pods[0]["spec", "initContainers"] or () if spec.get("restartPolicy") != "Always"]
    sidecars = [name for name in names if name not in (*init, target.workload.main_container.name)]
    if len(meant := {"init": init, "sidecar": sidecars}.get(intent.container, [])) == 1:
        return str(meant[0])
    prompt = say("ask.container", service=target.workload.name, name=intent.container, containers=", ".join(names))
    raise Unclear(
        prompt, *(Choice(label=verbatim(name), intent=target.pin(intent).but(container=name)) for name in names)
    )


def _most_telling(pods: Sequence[Pod], previous: bool) -> Pod:
    """One that has crashed, if any has."""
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
    """One that is down after a crash, or the init container that the others are waiting for."""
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

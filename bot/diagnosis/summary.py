"""Diagnoses a workload briefly enough for a phone: what changed, how it is, and the log of its last crash."""

from collections.abc import Iterator, Sequence

from bot.diagnosis.changes import what_changed
from bot.diagnosis.health import Health, restarts_of
from bot.fleet.lookup import Target
from bot.fleet.revisions import safe_way_back
from bot.model.errors import ClusterError
from bot.model.incident import Diagnosis
from bot.model.kube import KubeObject, dig, epoch, last_seen
from bot.model.phrase import Phrase, say
from bot.model.redaction import one_line, redact
from bot.model.workload import Pod
from bot.store.database import Store

MOST_WARNINGS = 2
LOG_LINES = 4
LONGEST_LINE = 160


def diagnose(store: Store, target: Target, health: Health, *, with_log: bool) -> Diagnosis:
    pods, now = health.pods, health.at
    events = target.events(pods)
    source, log = _crash_log(target, pods) if with_log else (None, "")
    return Diagnosis(
        at=now,
        changes=what_changed(store, target, pods, now),
        readiness=_readiness(target, pods),
        problems=(*(concern.what for concern in health.concerns), *_warnings(events)),
        symptoms=" ".join(sorted({symptom for pod in pods if (symptom := _symptom(pod))})),
        is_whole=health.verdict == "good",
        rollback_to=safe_way_back(target),
        log_source=source,
        log=log,
    )


def _symptom(pod: Pod) -> str:
    if pod.problem is None:
        return ""
    return "OOMKilled" if pod.last_exit.get("reason") == "OOMKilled" else pod.problem.reason


def _readiness(target: Target, pods: Sequence[Pod]) -> Phrase:
    ready = say("reading.ready", readiness=target.workload.readiness)
    return say("diagnosis.ready", ready=ready, restarts=restarts_of(pods))


def _warnings(events: Sequence[KubeObject]) -> Iterator[Phrase]:
    """The latest warning event of each reason. Many pods repeat the same one."""
    warnings = sorted((event for event in events if event.body.get("type") == "Warning"), key=last_seen)
    latest = {event.body.get("reason", ""): event for event in warnings}
    for reason, event in sorted(latest.items(), key=lambda entry: -last_seen(entry[1]))[:MOST_WARNINGS]:
        what = say("incident.alert", name=reason, summary=one_line(event.body.get("message", ""), LONGEST_LINE))
        yield say("change.row", at=last_seen(event), what=what)


def _crash_log(target: Target, pods: Sequence[Pod]) -> tuple[Phrase | None, str]:
    """The source and the last lines of the log of the container that crashed last, if any has."""
    crashes = [
        (end["finishedAt"], pod, status["name"], state == "lastState")
        for pod in pods
        for status in pod.statuses
        for state in ("state", "lastState")
        if (end := dig(status, state, "terminated")) and end["exitCode"] and end.get("finishedAt")
    ]
    if not crashes:
        return None, ""
    at, pod, container, previous = max(crashes, key=lambda crash: crash[0])
    try:
        # More than is shown, so that the start of a private key is seen and the whole of it redacted.
        text = target.cluster.logs(pod, container, lines=LOG_LINES + 100, previous=previous)
    except ClusterError as error:
        return say("logs.unreadable", pod=pod.name, why=str(error)), ""
    log = "\n".join(line[:LONGEST_LINE] for line in redact(text).strip().splitlines()[-LOG_LINES:])
    return (say("diagnosis.log", pod=pod.name, container=container, at=epoch(at)) if log else None), log

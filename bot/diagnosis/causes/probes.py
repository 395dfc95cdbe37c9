"""Causes that lie in a probe: it is aimed wrongly, comes too early, or keeps failing."""

import re
from collections.abc import Iterator

from bot.diagnosis.addresses import ports_of, probed_port
from bot.diagnosis.causes.evidence import brief, ended_at, event_line, listed, message_of
from bot.diagnosis.snapshot import Container, Snapshot
from bot.model.base import Json
from bot.model.cause import Cause, CauseCode
from bot.model.kube import KubeObject, dig, last_seen
from bot.model.phrase import Phrase, say

# SIGKILL, SIGTERM, and a clean stop on SIGTERM.
EXITS_WHEN_KILLED = (137, 143, 0)
USUAL_START_S = 20
LONGEST_COMMAND = 80
NAMES = {"startupProbe": "probe.startup", "livenessProbe": "probe.liveness", "readinessProbe": "probe.readiness"}
Failing = Iterator[tuple[Container, Json, KubeObject | None]]
"""A container, its probe, and the latest event of that probe's failure."""


def misaimed_probe(snapshot: Snapshot) -> Iterator[Cause]:
    """A probe fails because it asks for a port that the container does not have."""
    failing: dict[CauseCode, Failing] = {"liveness-probe": _killed(snapshot), "readiness-probe": _unready(snapshot)}
    for code, found in failing.items():
        for container, probe, _ in found:
            port, ports = probed_port(probe), _ports_in_pod(snapshot, container)
            if port and ports and port not in ports:
                what = _about("cause.probe_port", container, probe, ports=listed(ports))
                yield Cause(code=code, what=what, since=container.pod.unready_since, remedy="rollback")


def liveness_probe(snapshot: Snapshot) -> Iterator[Cause]:
    for container, probe, event in _killed(snapshot):
        yield Cause(
            code="liveness-probe",
            what=_about("cause.probe_path" if _is_not_found(event) else "cause.probe_kills", container, probe),
            evidence=() if _is_not_found(event) else (_patience(probe), *map(event_line, filter(None, [event]))),
            since=ended_at(container.failure(snapshot.at)),
            remedy="rollback",
        )


def _patience(probe: Json) -> Phrase:
    delay, timeout = probe.get("initialDelaySeconds", 0), probe.get("timeoutSeconds", 1)
    allowed_s = delay + probe.get("periodSeconds", 10) * probe.get("failureThreshold", 3)
    return say("probe.allows", allowed=allowed_s, delay=delay, timeout=timeout)


def readiness_probe(snapshot: Snapshot) -> Iterator[Cause]:
    for container, probe, event in _unready(snapshot):
        is_refused = event is None or "refused" in message_of(event)
        may_be_starting = (
            snapshot.at < (container.running_since or 0) + probe.get("initialDelaySeconds", 0) + USUAL_START_S
        )
        if not (is_refused and may_be_starting):
            log = snapshot.log_of(container)
            yield Cause(
                code="readiness-probe",
                what=_about("cause.probe_path" if _is_not_found(event) else "cause.probe_fails", container, probe),
                evidence=(event_line(event),) if event and not _is_not_found(event) else (),
                since=container.pod.unready_since,
                quote=log.errors[0].quote if log and log.errors else None,
                remedy="rollback",
            )


def _killed(snapshot: Snapshot) -> Failing:
    for container, end in snapshot.failures:
        for field in ("startupProbe", "livenessProbe"):
            if end.get("reason") != "OOMKilled" and (event := _failure_of(snapshot, container, field)):
                probe = container.spec[field]
                # A program may answer SIGTERM with any code, and a probe also fails while a crashing one starts.
                stops_in_s = (container.pod["spec", "terminationGracePeriodSeconds"] or 30) + 2
                has_given_up = _count(event) >= probe.get("failureThreshold", 3) * max(
                    1, container.status["restartCount"]
                )
                is_close = abs((ended_at(end) or 0) - last_seen(event)) <= stops_in_s
                if end["exitCode"] in EXITS_WHEN_KILLED or (has_given_up and is_close):
                    yield container, probe, event


def _unready(snapshot: Snapshot) -> Failing:
    for container in snapshot.containers:
        if container.running_since and not (container.status["ready"] or container.failure(snapshot.at)):
            field = "readinessProbe" if container.status.get("started", True) else "startupProbe"
            if probe := container.spec.get(field):
                event = _failure_of(snapshot, container, field)
                if event or snapshot.at > container.running_since + probe.get("initialDelaySeconds", 0) + USUAL_START_S:
                    yield container, probe, event


def _failure_of(snapshot: Snapshot, container: Container, field: str) -> KubeObject | None:
    word = field.removesuffix("Probe").capitalize()
    events = snapshot.events(container.pod, "Unhealthy") if field in container.spec else []
    own = [
        event
        for event in events
        if container.name in re.findall(r"\{(.*)\}", event["involvedObject", "fieldPath"] or "")
    ]
    return next((event for event in own if message_of(event).startswith(word)), None)


def _count(event: KubeObject) -> int:
    return int(event["series", "count"] or event.body.get("count") or 1)


def _ports_in_pod(snapshot: Snapshot, container: Container) -> list[int | str]:
    """The ports that a probe of this container could mean, by number and by name. None if that cannot be told."""
    # A cached pod lacks its command line, and the template lacks injected sidecars.
    containers = [*container.pod["spec", "containers"], *snapshot.spec["containers"]]
    if not any(ports_of(each) for each in containers if each["name"] == container.name):
        return []
    names = [port["name"] for port in container.spec.get("ports") or () if "name" in port]
    return [*(port for each in containers for port in ports_of(each)), *names]


def _is_not_found(event: KubeObject | None) -> bool:
    return event is not None and "statuscode: 404" in message_of(event)


def _about(key: str, container: Container, probe: Json, **values: str) -> Phrase:
    """Word a sentence that names the probe, its container, and what it asks."""
    field = next(field for field in NAMES if container.spec.get(field) is probe)
    numbers = {port.get("name"): port["containerPort"] for port in container.spec.get("ports") or ()}
    port = numbers.get(probed_port(probe), probed_port(probe))
    if "httpGet" in probe:
        aim = f"GET :{port}{dig(probe, 'httpGet', 'path') or '/'}"
    elif "exec" in probe:
        aim = brief(" ".join(probe["exec"]["command"]))[:LONGEST_COMMAND]
    else:
        aim = f"{'gRPC' if 'grpc' in probe else 'TCP'} :{port}"
    return say(key, probe=say(NAMES[field]), container=container.name, aim=aim, **values)

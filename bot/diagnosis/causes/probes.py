"""Causes that lie in a probe: it is aimed wrongly, comes too early, or keeps failing."""

from collections.abc import Iterator
from typing import NamedTuple

from bot.diagnosis.addresses import containers_of, ports_of, probed_port
from bot.diagnosis.causes.evidence import brief, ended_at, event_line, listed, message_of
from bot.diagnosis.snapshot import Container, Snapshot, patience_s
from bot.model.base import Json
from bot.model.cause import Cause, CauseCode
from bot.model.kube import KubeObject, dig, epoch, last_seen
from bot.model.phrase import Phrase, say

# SIGKILL, SIGTERM, and a clean stop on SIGTERM.
EXITS_WHEN_KILLED = (137, 143, 0)
# The kubelet drops most events of a pod that has many, so the last may be this much older than the kill.
EVENTS_LAG_S = 1800
RESTARTS_OF_A_LOOP = 3
LONGEST_COMMAND = 80
NAMES = {"startupProbe": "probe.startup", "livenessProbe": "probe.liveness", "readinessProbe": "probe.readiness"}


class Probe(NamedTuple):
    container: Container
    field: str
    spec: Json
    event: KubeObject | None
    """Its latest failure."""
    is_relayed: bool
    """Istio's sidecar asks in the kubelet's place, and answers 500 if it cannot connect. `spec` is the template's."""

    @property
    def said(self) -> str:
        return message_of(self.event) if self.event else ""

    @property
    def is_not_found(self) -> bool:
        return "statuscode: 404" in self.said

    @property
    def has_connected(self) -> bool:
        return "statuscode" in self.said and not (self.is_relayed and "statuscode: 500" in self.said)

    def sentence(self, key: str, **values: str) -> Phrase:
        return say(key, probe=say(NAMES[self.field]), container=self.container.name, aim=self._aim, **values)

    @property
    def _aim(self) -> str:
        if "exec" in self.spec:
            return brief(" ".join(dig(self.spec, "exec", "command") or ()))[:LONGEST_COMMAND]
        numbers = {port.get("name"): port["containerPort"] for port in self.container.spec.get("ports") or ()}
        port = numbers.get(probed_port(self.spec), probed_port(self.spec))
        if "httpGet" in self.spec:
            return f"GET :{port}{brief(dig(self.spec, 'httpGet', 'path')) or '/'}"
        return f"{'gRPC' if 'grpc' in self.spec else 'TCP'} :{port}"


def misaimed_probe(snapshot: Snapshot) -> Iterator[Cause]:
    """A probe fails because it asks for a port that the container does not have."""
    for probe in (*_killing(snapshot), *_unready(snapshot)):
        if _is_misaimed(snapshot, probe):
            code: CauseCode = "liveness-probe" if probe.container.failure(snapshot.at) else "readiness-probe"
            what = probe.sentence("cause.probe_port", ports=listed(_ports_in_pod(snapshot, probe.container)))
            yield Cause(code=code, what=what, since=probe.container.pod.unready_since)


def _is_misaimed(snapshot: Snapshot, probe: Probe) -> bool:
    port, ports = probed_port(probe.spec), _ports_in_pod(snapshot, probe.container)
    return bool(port and ports) and port not in ports and not _has_been_answered(snapshot, probe)


def _has_been_answered(snapshot: Snapshot, probe: Probe) -> bool:
    """Whether its port is open, here or in a pod that is well. Declaring a port is optional."""
    sick, settled_since = {pod.uid for pod in snapshot.sick_pods}, snapshot.at - patience_s(probe.spec)
    well = [
        each.spec.get(probe.field)
        for each in snapshot.containers
        if each.pod.revision == probe.container.pod.revision and each.pod.uid not in sick
        if (each.running_since or snapshot.at) < settled_since
    ]
    return probe.has_connected or probe.container.spec[probe.field] in well


def liveness_probe(snapshot: Snapshot) -> Iterator[Cause]:
    for probe in _killing(snapshot):
        evidence = (_patience(probe.spec), *map(event_line, filter(None, [probe.event])))
        yield Cause(
            code="liveness-probe",
            what=probe.sentence("cause.probe_path" if probe.is_not_found else "cause.probe_kills"),
            evidence=() if probe.is_not_found else evidence,
            since=ended_at(probe.container.failure(snapshot.at)),
        )


def _patience(spec: Json) -> Phrase:
    delay, timeout = spec.get("initialDelaySeconds", 0), spec.get("timeoutSeconds", 1)
    return say("probe.allows", allowed=patience_s(spec), delay=delay, timeout=timeout)


def readiness_probe(snapshot: Snapshot) -> Iterator[Cause]:
    for probe in _unready(snapshot):
        log = snapshot.log_of(probe.container)
        yield Cause(
            code="readiness-probe",
            what=probe.sentence("cause.probe_path" if probe.is_not_found else "cause.probe_fails"),
            evidence=(event_line(probe.event),) if probe.event and not probe.is_not_found else (),
            since=probe.container.pod.unready_since,
            quote=log.errors[0].quote if log and log.errors else None,
        )


def _killing(snapshot: Snapshot) -> Iterator[Probe]:
    for container, end in snapshot.failures:
        for field in ("startupProbe", "livenessProbe"):
            if (probe := _probe_of(snapshot, container, field)) and _has_killed(snapshot, probe, end):
                yield probe


def _has_killed(snapshot: Snapshot, probe: Probe, end: Json) -> bool:
    """A probe also fails during any slow start, and while a program crashes, so its events alone prove nothing."""
    if (ended := ended_at(end)) is None or end.get("reason") == "OOMKilled":
        return False
    spec, container = probe.spec, probe.container
    threshold, period = spec.get("failureThreshold", 3), spec.get("periodSeconds", 10)
    stops_in_s = (container.pod["spec", "terminationGracePeriodSeconds"] or 30) + 2
    ran_s = ended - epoch(end.get("startedAt") or end["finishedAt"])
    ends_on_time = ran_s <= patience_s(spec) + threshold * spec.get("timeoutSeconds", 1) + period + stops_in_s
    if ran_s < patience_s(spec) - period - 2 or (probe.field == "startupProbe" and not ends_on_time):
        return False
    restarts, is_killed = container.status.get("restartCount", 0), end["exitCode"] in EXITS_WHEN_KILLED
    is_a_loop = is_killed and ends_on_time and restarts >= RESTARTS_OF_A_LOOP
    if probe.event is None:  # in a long loop the kubelet stops sending it, and it expires
        return is_a_loop and _is_misaimed(snapshot, probe)
    age_s, count = ended - last_seen(probe.event), probe.event["series", "count"] or probe.event["count",] or 1
    if is_killed:
        return age_s <= stops_in_s or (count >= threshold and (is_a_loop or age_s <= EVENTS_LAG_S))
    # A program may answer SIGTERM with any code.
    return abs(age_s) <= stops_in_s and count >= threshold * max(1, restarts)


def _unready(snapshot: Snapshot) -> Iterator[Probe]:
    """The probes that keep a running container unready. A start that takes its time is not their fault."""
    for container in snapshot.containers:
        if container.running_since and not (container.status.get("ready") or container.failure(snapshot.at)):
            field = "readinessProbe" if container.status.get("started", True) else "startupProbe"
            probe = _probe_of(snapshot, container, field)
            if probe and (probe.is_not_found or not snapshot.is_starting(container.pod)):
                yield probe


def _probe_of(snapshot: Snapshot, container: Container, field: str) -> Probe | None:
    if not (spec := container.spec.get(field)):
        return None
    if is_relayed := (dig(spec, "httpGet", "path") or "").startswith("/app-health/"):
        declared = next((each for each in containers_of(snapshot.spec) if each["name"] == container.name), {})
        spec = declared.get(field) or spec
    events = [
        event
        for event in snapshot.events(container.pod, "Unhealthy")
        if (event["involvedObject", "fieldPath"] or "").endswith(f"{{{container.name}}}")
        and message_of(event).startswith(field.removesuffix("Probe").capitalize())
    ]
    return Probe(container, field, spec, next(iter(events), None), is_relayed)


def _ports_in_pod(snapshot: Snapshot, container: Container) -> list[int | str]:
    """The ports that a probe of this container could mean, by number and by name. Empty if that cannot be told."""
    # A cached pod lacks its command line, and the template lacks injected sidecars.
    containers = [*containers_of(container.pod.body["spec"]), *containers_of(snapshot.spec)]
    has_ports = any(ports_of(each) for each in containers if each["name"] == container.name)
    if not has_ports or container.name not in snapshot.own_containers:
        return []
    names = [port["name"] for port in container.spec.get("ports") or () if "name" in port]
    return [*(port for each in containers for port in ports_of(each)), *names]

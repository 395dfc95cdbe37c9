"""Causes for which a container that has started ends, or fails at its work."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from bot.diagnosis.addresses import containers_of, ports_of
from bot.diagnosis.causes.evidence import brief, changed_at, ended_at, listed, message_of
from bot.diagnosis.error_lines import FORBIDDEN, NO_SPACE, PORT_TAKEN, Signature
from bot.diagnosis.log_patterns import Pattern
from bot.diagnosis.snapshot import CRASH_COUNTS_FOR_S, Container, Snapshot, has_outlived
from bot.model.cause import Cause, Severity
from bot.model.kube import dig, last_seen
from bot.model.phrase import say
from bot.model.workload import Pod

KUBELET_LOOKS_EVERY_S = 60
# One pod stands out with this many errors, however much else it logs.
MANY_ERRORS = 20
_DENIED = re.compile(r'system:serviceaccount:[\w-]+:([\w.-]+)\\*"? cannot (\w+) (?:resource )?\\*"?([\w/]+)')
_PORT_IN_ERROR = re.compile(r"(?i)(?:[\d.\]]{2}|tcp |::):(\d{2,5})\b(?![:.]\d)|port (\d+)|', (\d+)\)")


def severity_of(container: Container) -> Severity:
    """One exit of a container that is ready again may be a single mishap."""
    return "warning" if container.pod.ready and container.status.get("restartCount", 0) <= 1 else "bad"


def out_of_memory(snapshot: Snapshot) -> Iterator[Cause]:
    for container in snapshot.containers:
        end, pod = container.failure(snapshot.at), container.pod
        said = [end.get("message", ""), container.waiting.get("message", "")]
        if container.waiting.get("reason") == "ContainerCreating":
            said += map(message_of, snapshot.events(pod, "FailedCreatePodSandBox"))
        if end.get("reason") == "OOMKilled" or any("OOM-killed" in message for message in said):
            limit = dig(container.spec, "resources", "limits", "memory")
            key = "cause.out_of_memory" if limit else "cause.node_out_of_memory"
            yield Cause(
                code="out-of-memory",
                what=say(key, container=container.name, limit=limit or "", node=pod["spec", "nodeName"] or "–"),
                since=ended_at(end),
                severity=severity_of(container),
            )


def evicted(snapshot: Snapshot) -> Iterator[Cause]:
    """The kubelet has evicted a pod, and the one that replaced it has not yet proved to last."""
    gone = [(_evicted_at(pod), pod) for pod in snapshot.all_pods if pod["status", "reason"] == "Evicted"]
    if not gone:
        return
    at, pod = max(gone, key=lambda each: each[0])
    is_of_another_revision = all(live.labels != pod.labels for live in snapshot.pods) and not snapshot.sick_pods
    is_over = has_outlived(pod.created_at, at + KUBELET_LOOKS_EVERY_S, snapshot.at - at)
    if not (is_over or (snapshot.pods and is_of_another_revision)):
        count = sum(when > snapshot.at - CRASH_COUNTS_FOR_S for when, _ in gone)
        what = say("cause.evicted", count=count, why=brief(pod["status", "message"]))
        # A node that runs short evicts pods which are not at fault, and their replacements are well.
        is_a_mishap = count <= 1 and "node was low on" in (pod["status", "message"] or "")
        severity: Severity = "warning" if is_a_mishap else "bad"
        yield Cause(code="evicted", what=what, since=at, severity=severity)


def evicted_and_removed(snapshot: Snapshot) -> Iterator[Cause]:
    """Like `evicted`, for a controller that removes such a pod at once, so that only its event is left."""
    workload, present = snapshot.workload, {pod.uid for pod in snapshot.all_pods}
    own = re.compile(f"{re.escape(workload.name)}-{workload.traits.pod_suffix}")
    events = [
        event
        for event in snapshot.needing("Event").evictions
        if own.fullmatch(event["involvedObject", "name"]) and event["involvedObject", "uid"] not in present
        if last_seen(event) > snapshot.at - CRASH_COUNTS_FOR_S
    ]
    if not events or workload.traits.replica_sets:
        return
    times = sorted(map(last_seen, events))
    lasted_s = max([KUBELET_LOOKS_EVERY_S, *(later - earlier for earlier, later in pairwise(times))])
    # A pod that was made later than that is of a change which may have mended it.
    is_as_it_was = any(0 <= pod.created_at - times[-1] <= KUBELET_LOOKS_EVERY_S for pod in snapshot.pods)
    if is_as_it_was and not has_outlived(0, lasted_s, snapshot.at - times[-1]):
        what = say("cause.evicted", count=len(events), why=brief(message_of(max(events, key=last_seen))))
        yield Cause(code="evicted", what=what, since=times[-1], severity="bad" if len(events) > 1 else "warning")


def _evicted_at(pod: Pod) -> float:
    return max(filter(None, map(changed_at, pod["status", "conditions"] or ())), default=pod.created_at)


def _logged(snapshot: Snapshot, signature: Signature) -> list[Pattern]:
    return [pattern for pattern in snapshot.errors if pattern.shows(signature)]


def port_in_use(snapshot: Snapshot) -> Iterator[Cause]:
    for pattern in _logged(snapshot, PORT_TAKEN):
        name, containers = pattern.log.container, containers_of(snapshot.spec)
        ports = {each["name"]: set(map(str, ports_of(each))) for each in containers}
        shared = {port for other in ports.keys() - {name} for port in ports[other]} & ports.get(name, set())
        logged = _PORT_IN_ERROR.findall(pattern.line)
        port = next(filter(None, logged[-1]), "") if logged else listed(sorted(shared or ports.get(name, set())))
        holders = [other for other in ports if other != name and port in ports[other]]
        what = say(
            "cause.port_taken_by" if holders else "cause.port_taken", container=name, port=port, other=listed(holders)
        )
        yield Cause(code="port-in-use", what=what, since=pattern.times[-1], quote=pattern.quote)


def disk_full(snapshot: Snapshot) -> Iterator[Cause]:
    for pattern in _logged(snapshot, NO_SPACE):
        container = next((each for each in containers_of(snapshot.spec) if each["name"] == pattern.log.container), {})
        volumes = {volume["name"]: volume for volume in snapshot.spec.get("volumes") or ()}
        mounts = [
            mount
            for mount in container.get("volumeMounts") or ()
            if {"emptyDir", "persistentVolumeClaim", "hostPath"} & volumes.get(mount["name"], {}).keys()
        ]
        mounts = [mount for mount in mounts if mount["mountPath"] in pattern.line] or mounts
        sizes = [dig(volumes[mount["name"]], "emptyDir", "sizeLimit") for mount in mounts]
        where = listed(
            f"{mount['mountPath']} ({', '.join(filter(None, (mount['name'], size)))})"
            for mount, size in zip(mounts, sizes, strict=True)
        )
        # A new pod gets a new emptyDir, but the same claim or host.
        is_kept = any("emptyDir" not in volumes[mount["name"]] for mount in mounts)
        full = () if is_kept else tuple(dict.fromkeys(each.log.pod.name for each in _logged(snapshot, NO_SPACE)))
        what = say("cause.disk_full", container=pattern.log.container, where=where if mounts else "/")
        yield Cause(code="disk-full", what=what, since=pattern.began, quote=pattern.quote, pods=full)


def forbidden(snapshot: Snapshot) -> Iterator[Cause]:
    """The API server refuses something to its service account."""
    account = snapshot.spec.get("serviceAccountName") or "default"
    for pattern in sorted(_logged(snapshot, FORBIDDEN), key=lambda each: not _DENIED.search(each.line)):
        if denied := _DENIED.search(pattern.line):
            what = say("cause.forbidden", account=denied[1], verb=denied[2], resource=denied[3])
        elif any(re.search("kubernetes.default|KUBERNETES_SERVICE_HOST", each.value) for each in snapshot.settings):
            what = say("cause.api_refuses", account=account)
        else:
            continue
        yield Cause(code="rbac", what=what, since=pattern.began, quote=pattern.quote)
        return


def stuck_in_init(snapshot: Snapshot) -> list[Container]:
    """The init containers that fail, or that have run for too long."""
    now = snapshot.at
    return [
        container
        for container in snapshot.containers
        if container.is_init and (container.failure(now) or now - (container.running_since or now) > snapshot.start_s)
    ]


def init_container(snapshot: Snapshot) -> Iterator[Cause]:
    absent = [each for each in snapshot.dependencies if each.is_missing and each.failures]
    for container in stuck_in_init(snapshot):
        end, log = container.failure(snapshot.at), snapshot.log_of(container)
        key = "cause.init_fails" if end else "cause.init_hangs"
        yield Cause(
            code="init-container",
            what=say(key, container=container.name, code=end.get("exitCode", 0)),
            evidence=tuple(say("init.waits_for", name=each.name) for each in absent[:1]),
            since=container.pod.created_at,
            quote=log.last_words if log else None,
        )


def odd_pods(snapshot: Snapshot) -> list[Pod]:
    """The pods that fail or log errors, if at least as many of the same revision do neither."""
    failing = {container.pod.uid for container, _ in snapshot.failures}
    unready = [pod for pod in snapshot.sick_pods if not snapshot.is_starting(pod)]
    failing |= {pod.uid for pod in unready if snapshot.events(pod, "Unhealthy")}
    suspected = failing | _erring_pods(snapshot)
    odd = [pod for pod in snapshot.pods if pod.uid in suspected]
    revisions, read = {pod.revision for pod in odd}, {log.pod.uid for log in snapshot.logs}
    well = [pod for pod in snapshot.pods if pod.ready and pod.uid not in suspected and revisions == {pod.revision}]
    # A pod whose log was not read may have the same errors.
    return odd if len(odd) <= sum(bool(failing) or pod.uid in read for pod in well) else []


def _erring_pods(snapshot: Snapshot) -> set[str]:
    """If any pod has more than everyday errors, the UIDs of all that have a quarter as many."""
    counts, is_unusual = Counter[str](), False
    for log in snapshot.logs:
        if not snapshot.is_starting(log.pod):
            counts[log.pod.uid] += log.error_count
            is_unusual |= log.is_failing or log.error_count >= MANY_ERRORS
    most = max(counts.values(), default=0)
    return {uid for uid, count in counts.items() if is_unusual and count >= most / 4}


def one_pod(snapshot: Snapshot) -> Iterator[Cause]:
    if not (odd := odd_pods(snapshot)):
        return
    pod = odd[0]
    errors = [pattern for pattern in snapshot.errors if pattern.log.pod.uid == pod.uid]
    failed = [container for container, _ in snapshot.failures if container.pod.uid == pod.uid]
    if failed and all(severity_of(container) == "warning" for container in failed):
        return  # it has been restarted once, and `crash` says so
    last_words = log.last_words if failed and (log := snapshot.log_of(failed[0])) else None
    unready_since = None if pod.ready else pod.unready_since
    compared = say(
        "one_pod.compared",
        errors=sum(len(pattern.times) for pattern in errors),
        restarts=pod.restarts,
        state="Ready" if pod.ready else "NotReady",
        node=pod["spec", "nodeName"] or "–",
    )
    yield Cause(
        code="one-pod",
        what=say("cause.one_pod", pod=listed(each.name for each in odd), others=len(snapshot.pods) - len(odd)),
        evidence=(compared,),
        since=errors[0].began if errors else unready_since,
        quote=last_words or (errors[0].quote if errors else None),
        pods=tuple(each.name for each in odd),
    )


def crash(snapshot: Snapshot) -> Iterator[Cause]:
    for container, end in snapshot.failures:
        log = snapshot.log_of(container)
        yield Cause(
            code="crash",
            what=say(
                "cause.crash" if end["exitCode"] else "cause.ends", container=container.name, code=end["exitCode"]
            ),
            since=ended_at(end),
            severity=severity_of(container),
            quote=log.last_words if log else None,
        )


def failing_logs(snapshot: Snapshot) -> list[Pattern]:
    """The error patterns of the logs that have more than everyday errors."""
    return [pattern for pattern in snapshot.errors if pattern.log.is_failing]

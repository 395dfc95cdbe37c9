"""Causes for which a pod is never made, or its containers never start."""

import re
from collections.abc import Iterator

from bot.diagnosis.addresses import command_line
from bot.diagnosis.causes.evidence import brief, changed_at, listed, message_of
from bot.diagnosis.snapshot import Container, Snapshot
from bot.model.cause import Cause
from bot.model.kube import dig, last_seen
from bot.model.phrase import Phrase, say

PULL_FAILURES = ("ErrImagePull", "ImagePullBackOff", "ErrImageNeverPull", "InvalidImageName", "ImageInspectError")
WHY_NO_PULL = {
    "image.never": "pull policy of Never",
    "image.malformed": "invalid reference format|couldn't parse image",
    "image.credentials": "unauthorized|authentication required|access denied|authorization failed|403 Forbidden",
    "image.registry": "dial tcp|no such host|i/o timeout|x509|tls:",
    "image.tag": "not found|manifest unknown",
}
_ABSENT = re.compile(r'(?P<kind>configmap|secret)s? "(?P<name>[^"]+)" not found', re.IGNORECASE)
_NO_KEY = re.compile(r"couldn't find key (?P<key>\S+) in (?P<kind>\w+) [^/]+/(?P<name>\S+)")
_NO_MOUNTED_KEY = re.compile(r'volume "(?P<volume>[^"]+)".*non-existent (?P<kind>config|secret) key: (?P<key>\S+)')
_CANNOT_RUN = re.compile(r"exec format error|executable file not found|^exec \S+: no such file")
_RUNTIME_WORDS = re.compile(r"^.*(?:container init: |container process: |process caused:? )|: unknown$| \(pod: .*")
_COMPLAINT = re.compile(r"(?<!\S)(\S+): (?i:not found|no such|permission|exec format|command not)")
NOT_EXECUTABLE, NOT_FOUND = 126, 127


def pods_refused(snapshot: Snapshot) -> Iterator[Cause]:
    """The API server will not create its pods: for a service account, a quota, or an admission rule."""
    if not (refusal := _refusal(snapshot)):
        return
    since, message = refusal
    # Each message begins with the name of another new pod.
    why = brief(message.rpartition("forbidden: ")[2])
    if account := re.search(r'serviceaccount "([^"]+)" not found', message):
        yield Cause(code="service-account", what=say("cause.account", name=account[1]), since=since)
    elif re.search("(?:exceeded|failed) quota", message):
        yield Cause(code="quota", what=say("health.not_created", why=why), since=since)
    else:
        yield Cause(code="admission", what=say("health.not_created", why=why), since=since)


def _refusal(snapshot: Snapshot) -> tuple[float | None, str] | None:
    """A Deployment tells why pods cannot be created in a condition, and the other kinds only in events."""
    workload = snapshot.workload
    if (refused := workload.condition("ReplicaFailure")).get("status") == "True":
        return changed_at(refused), str(refused.get("message", ""))
    if workload.traits.replica_sets or workload.present >= workload.desired:
        return None
    last_created = max((pod.created_at for pod in snapshot.all_pods), default=0)
    events = [event for event in snapshot.events(workload, "FailedCreate") if last_seen(event) >= last_created]
    return (events[0].created_at, message_of(events[0])) if events else None


def image(snapshot: Snapshot) -> Iterator[Cause]:
    for container in snapshot.containers:
        if container.waiting.get("reason") in PULL_FAILURES:
            yield Cause(
                code="image",
                what=say("cause.image", image=container.spec["image"]),
                evidence=tuple(_why_no_pull(snapshot, container)),
                since=container.pod.unready_since,
            )


def _why_no_pull(snapshot: Snapshot, container: Container) -> Iterator[Phrase]:
    pod = container.pod
    said = " ".join([container.waiting.get("message", ""), *map(message_of, snapshot.events(pod, "Failed"))])
    yield from [say(key) for key, words in WHY_NO_PULL.items() if re.search(words, said)][:1]
    if snapshot.events(pod, "FailedToRetrieveImagePullSecret"):
        yield say("image.pull_secret", names=listed(each.get("name") for each in pod["spec", "imagePullSecrets"] or ()))


def config_missing(snapshot: Snapshot) -> Iterator[Cause]:
    for container in snapshot.containers:
        pod = container.pod
        for message in (container.waiting.get("message", ""), *mount_failures(snapshot, container)):
            if what := absent_config(snapshot, message):
                yield Cause(code="config-missing", what=what, since=pod.unready_since)


def mount_failures(snapshot: Snapshot, container: Container) -> list[str]:
    """The kubelet's complaints about volumes, as long as they still keep the whole pod from starting."""
    pod = container.pod
    is_held_up = container.waiting.get("reason") in ("ContainerCreating", "PodInitializing") and not pod.restarts
    if not (is_held_up and all(dig(status, "state", "waiting") for status in pod.statuses)):
        return []
    return list(map(message_of, snapshot.events(pod, "FailedMount", "FailedAttachVolume")))


def absent_config(snapshot: Snapshot, message: str) -> Phrase | None:
    if found := _ABSENT.search(message):
        return say("cause.config_absent", kind=_kind(found["kind"]), name=found["name"])
    if found := _NO_KEY.search(message):
        return say("cause.key_absent", kind=_kind(found["kind"]), name=found["name"], item=found["key"])
    if found := _NO_MOUNTED_KEY.search(message):
        # From the template, since a cached pod has no volumes.
        volume = next((each for each in snapshot.spec.get("volumes") or () if each["name"] == found["volume"]), None)
        name = dig(volume, "configMap", "name") or dig(volume, "secret", "secretName") or found["volume"]
        return say("cause.key_absent", kind=_kind(found["kind"]), name=name, item=found["key"])
    return None


def _kind(word: str) -> str:
    return "Secret" if word.lower() == "secret" else "ConfigMap"


def command(snapshot: Snapshot) -> Iterator[Cause]:
    """The runtime cannot start the program, or its shell cannot find it."""
    for container in snapshot.containers:
        end, log = container.failure(snapshot.at), snapshot.log_of(container)
        waiting = container.waiting
        if waiting.get("reason") in ("CreateContainerError", "CreateContainerConfigError", "RunContainerError"):
            message = waiting.get("message", "")
        else:
            message = end.get("message", "") if end.get("reason") in ("StartError", "ContainerCannotRun") else ""
        if absent_config(snapshot, message) or "OOM-killed" in message:
            continue
        if message:
            what = say("cause.no_start", container=container.name, why=brief(_RUNTIME_WORDS.sub("", message)))
        elif end.get("exitCode") in (NOT_EXECUTABLE, NOT_FOUND):
            key = "cause.not_found" if end["exitCode"] == NOT_FOUND else "cause.not_executable"
            what = say(key, container=container.name, program=_program(snapshot, container))
        elif end and log and any(_CANNOT_RUN.search(entry.head) for entry in log.lines[-2:]):
            what = say("cause.wrong_format", container=container.name, program=_program(snapshot, container))
        else:
            continue
        quote = log.last_words if log else None
        yield Cause(code="command", what=what, since=container.pod.unready_since, quote=quote)


def _program(snapshot: Snapshot, container: Container) -> str:
    """The word of its command line that the shell complains of, or else the first."""
    declared = next((each for each in snapshot.spec["containers"] if each["name"] == container.name), container.spec)
    words = command_line(declared).replace(";", " ").split()
    log = snapshot.log_of(container)
    complaints = _COMPLAINT.findall(log.lines[-1].head) if log and log.lines else []
    named = [word for word in complaints if word in words]
    return brief(next(iter([*named, *words]), container.spec["image"]))

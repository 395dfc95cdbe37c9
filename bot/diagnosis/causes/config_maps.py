"""The cause that lies in a ConfigMap which has changed under a workload."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bot.diagnosis.causes.evidence import listed
from bot.diagnosis.causes.exits import failing_logs
from bot.diagnosis.snapshot import CRASH_COUNTS_FOR_S, Snapshot
from bot.model.cause import Cause
from bot.model.change import Change
from bot.model.kube import KubeObject, dig, epoch
from bot.model.phrase import Phrase, say
from bot.model.workload import Pod

# Timestamps are in whole seconds, and one release writes its objects one after another.
SAME_RELEASE_S = 2
JOURNALED_WITHIN_S = 60
# For a running pod, whose log does not reach back far, only a change this recent is blamed.
RELOADS_WITHIN_S = 3600
MOST_KEYS = 2


class Write(NamedTuple):
    """When a manager last wrote a ConfigMap's data, and which keys it holds."""

    at: float
    manager: str
    keys: list[str]


def config_changed(snapshot: Snapshot) -> Iterator[Cause]:
    """It fails, and a ConfigMap that it uses has changed since this version of it last started well."""
    failed_calls = [pattern for each in snapshot.dependencies if each.keeps_failing for pattern in each.failures]
    errors = failing_logs(snapshot) or failed_calls
    is_sick = bool(snapshot.failures) or any(_has_failed(snapshot, pod) for pod in snapshot.sick_pods)
    if not (is_sick or errors):
        return
    used = dict.fromkeys(setting.config_map for setting in snapshot.settings)
    for config_map in filter(None, map(snapshot.objects("ConfigMap").get, used)):
        write = _last_write(config_map)
        journal = snapshot.journal("ConfigMap", config_map.name)
        changes = [change for change in journal if change.field and abs(change.at - write.at) <= JOURNALED_WITHIN_S]
        if _reads(snapshot, config_map, changes) and _is_to_blame(snapshot, config_map, write.at, is_sick):
            yield Cause(
                code="config-changed",
                what=say("cause.config_changed", name=config_map.name, manager=write.manager)
                if write.manager
                else say("cause.config_edited", name=config_map.name),
                evidence=tuple(
                    map(_worded, changes[:MOST_KEYS]) if changes else _suspects(snapshot, config_map, write)
                ),
                since=write.at,
                config_map=config_map.name,
                quote=None if snapshot.failures or not errors else errors[0].quote,
            )


def _has_failed(snapshot: Snapshot, pod: Pod) -> bool:
    return bool(pod.restarts or snapshot.events(pod, "Unhealthy")) and not snapshot.is_starting(pod)


def _last_write(config_map: KubeObject) -> Write:
    writes = [
        Write(epoch(entry["time"]), entry.get("manager", ""), [key[2:] for key in keys if key.startswith("f:")])
        for entry in config_map["metadata", "managedFields"] or ()
        if (keys := dig(entry, "fieldsV1", "f:data")) is not None and entry.get("time")
    ]
    return max(writes, default=Write(config_map.created_at, "", []))


def _reads(snapshot: Snapshot, config_map: KubeObject, changes: Sequence[Change]) -> bool:
    """Whether it is given one of the keys that changed, or that cannot be told."""
    changed = {change.field.removeprefix("data.") for change in changes}
    given = [setting for setting in snapshot.settings if setting.config_map == config_map.name]
    if not changed or not changed <= set(config_map["data",] or ()):
        return True
    return any(not setting.by_name or setting.item in changed for setting in given)


def _is_to_blame(snapshot: Snapshot, config_map: KubeObject, at: float, is_sick: bool) -> bool:
    if at <= snapshot.workload.created_at + SAME_RELEASE_S:
        return False
    if any(pod.created_at < at and pod.unready_since < at - SAME_RELEASE_S and not pod.ready for pod in snapshot.pods):
        return False  # it was failing before
    if is_sick and any(pod.created_at > at and _has_run_well(snapshot, pod) for pod in snapshot.pods):
        return False
    if not is_sick:
        began = min(pattern.times[0] for pattern in snapshot.errors)
        if not (snapshot.at - RELOADS_WITHIN_S < at <= began + SAME_RELEASE_S):
            return False
    if _named_in_errors(snapshot, config_map) and at > config_map.created_at:
        return True
    # A restart makes a new revision, but not another version of the pods.
    released = [epoch(each.created) for each in snapshot.revisions if each.template["spec"] == snapshot.spec]
    return at > min(released, default=snapshot.workload.created_at) + SAME_RELEASE_S


def _has_run_well(snapshot: Snapshot, pod: Pod) -> bool:
    """Whether a pod of the failing revision is well, or was for a long time."""
    if pod.revision != snapshot.sick_pods[0].revision:
        return False
    if pod not in snapshot.sick_pods:
        return True
    if not pod.restarts:
        return pod.unready_since > pod.created_at + CRASH_COUNTS_FOR_S
    # Had it failed from its start, it would have been restarted more often.
    return snapshot.at > pod.created_at + (pod.restarts + 2) * CRASH_COUNTS_FOR_S


def _named_in_errors(snapshot: Snapshot, config_map: KubeObject) -> list[str]:
    """The keys that an error line names, by themselves or by their value."""
    lines = " ".join(pattern.line for pattern in snapshot.errors)
    data = config_map["data",] or {}
    return [key for key, value in data.items() if key in lines or (len(value) > 4 and value in lines)]


def _worded(change: Change) -> Phrase:
    item = change.field.removeprefix("data.")
    return say("config.change", item=item, before=change.before or "–", after=change.after or "–")


def _suspects(snapshot: Snapshot, config_map: KubeObject, write: Write) -> Iterator[Phrase]:
    """Without the journal, the keys that the last writer holds, narrowed to those that the log names."""
    if keys := [key for key in _named_in_errors(snapshot, config_map) if key in write.keys] or write.keys:
        yield say("config.keys", items=listed(keys))

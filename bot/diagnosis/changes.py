"""Says what has changed about a workload: by the journal, its revisions, its releases and Muster's own tasks."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import NamedTuple

from bot.cards.changes import by_write, listed, of_release, of_write, short_image, with_manager
from bot.fleet.lookup import Target
from bot.fleet.revisions import Revision, revisions_of
from bot.fleet.surroundings import chooses, config_maps_of, scales
from bot.model.change import Change, Difference
from bot.model.differences import RESTART, template_differences
from bot.model.kube import FIELD_MANAGER, KubeObject, epoch, last_seen
from bot.model.phrase import Phrase, say
from bot.model.states import ACTIVE
from bot.model.task import Task
from bot.model.workload import Pod, Workload, main_container
from bot.store.database import Store

RECENT_TASKS = 10
LATELY_S = 86400
MOST_CHANGES = 3
MOST_FIELDS = 2
ROLLOUT_BEGINS_WITHIN_S = 60
REVISION_FOLLOWS_WITHIN_S = 5
AUTOSCALERS = ("kube-controller-manager", "")


class Dated(NamedTuple):
    at: float
    what: Phrase
    in_force: bool = False
    """It is a task of Muster's that has not ended."""
    is_outdated: bool = False
    """Each of its fields has changed again since."""
    is_routine: bool = False

    @property
    def row(self) -> Phrase:
        return say("change.row", at=self.at, what=self.what)


class _Rollout(NamedTuple):
    at: float
    revision: Revision
    differences: Sequence[Difference]
    """Empty if the revision before it is not known."""


def what_changed(store: Store, target: Target, pods: Sequence[Pod], now: float) -> tuple[Phrase, ...]:
    """The few lines of a diagnosis: the changes that are still in force, and then the others, newest first."""
    events, since = target.events(pods), now - LATELY_S
    rollouts = list(_rollouts(target, pods, events))
    found = [each for each in _history(store, target, events, rollouts, since) if not each.is_outdated]
    if found:
        return tuple(each.row for each in sorted(found, key=lambda each: not each.in_force)[:MOST_CHANGES])
    if rollouts:
        return (say("change.none_since", at=rollouts[0].at, images=target.workload.main_container.spec["image"]),)
    return (say("change.none", within=LATELY_S),)


def history(store: Store, target: Target, since: float) -> list[Dated]:
    """All that is known to have changed since then, or is still in force, newest first."""
    events = target.events(pods := target.pods())
    return _history(store, target, events, list(_rollouts(target, pods, events)), since)


def _history(
    store: Store, target: Target, events: Sequence[KubeObject], rollouts: Sequence[_Rollout], since: float
) -> list[Dated]:
    place, workload, main = target.place, target.workload, target.workload.main_container.name
    around = replace(target, cached=True)
    services, autoscalers = around.nearby("Service"), around.nearby("HorizontalPodAutoscaler")
    with store.read() as tx:
        tasks = tx.tasks.begun_on(target.workload.uid, RECENT_TASKS)
        on_nodes = [task for task in tx.tasks.in_states(ACTIVE) if task.plan and task.plan.on_node]
        releases = tx.releases.about(place, [(workload.kind, workload.name)], since)
        of_services = tx.journal.about(place, [(each.kind, each.name) for each in services], since)
        objects = objects_of(workload, services, autoscalers) | _turned_away(workload, of_services)
        changes = tx.journal.about(place, objects, since)
    tasks += [task for task in on_nodes if task.has_hit(target.place, target.workload.name)]
    writes = by_write(changes)
    found = [*map(_of_task, tasks), *(Dated(release.at, of_release(release)) for release in releases)]
    for rollout in rollouts:
        write = next((write for write in writes if _made(write, workload, rollout)), [])
        writes = [other for other in writes if other is not write]
        found.append(_of_rollout(workload, rollout, write))
    found += _of_writes(workload, writes, main)
    if not any(change.field == "replicas" for change in changes):
        found += _scaling(workload, events, rollouts[0].at if rollouts else 0)
    return sorted((each for each in found if each.in_force or each.at >= since), key=lambda each: -each.at)


def objects_of(
    workload: Workload, services: Sequence[KubeObject], autoscalers: Sequence[KubeObject]
) -> set[tuple[str, str]]:
    """The workload and what belongs to it, by kind and name. One that has been deleted is found by sharing its name."""
    own = [each for each in services if chooses(each["spec", "selector"], workload)]
    own += [each for each in autoscalers if scales(each, workload)]
    return {
        *((kind, workload.name) for kind in (workload.kind, "Service", "HorizontalPodAutoscaler")),
        *((each.kind, each.name) for each in own),
        *(("ConfigMap", name) for name in config_maps_of(workload.template)),
    }


def _turned_away(workload: Workload, of_services: Sequence[Change]) -> set[tuple[str, str]]:
    """The Services that chose its pods until their selector changed."""
    selectors = [(each, each.exact[0]) for each in of_services if each.field == "selector" and each.exact]
    return {(each.kind, each.name) for each, old in selectors if isinstance(old, dict) and chooses(old, workload)}


def _made(write: Sequence[Change], workload: Workload, rollout: _Rollout) -> bool:
    """Whether this write is the one that set the rollout off."""
    if (write[0].kind, write[0].name) != (workload.kind, workload.name):
        return False
    if rollout.differences:
        written = {(each.field, each.before, each.after) for each in write}
        return written >= {(each.field, each.before, each.after) for each in rollout.differences}
    return abs(write[0].at - rollout.at) <= REVISION_FOLLOWS_WITHIN_S and write[0].field != "replicas"


def _of_rollout(workload: Workload, rollout: _Rollout, write: Sequence[Change]) -> Dated:
    revision, differences = rollout.revision, [each for each in write if each.field] or rollout.differences
    main = main_container(workload.name, revision.template)
    if not differences:
        what = say("change.first", revision=revision.number, images=short_image(main.spec["image"]))
    elif all(each.field == RESTART for each in differences):
        what = say("change.restart", revision=revision.number)
    else:
        what = say("change.revision", revision=revision.number, what=listed(differences, MOST_FIELDS, main.name))
    return Dated(write[0].at if write else rollout.at, with_manager(what, write))


def _of_writes(workload: Workload, writes: Sequence[Sequence[Change]], main: str) -> Iterator[Dated]:
    """What Muster wrote itself is left out, since its task says more."""
    later = set[tuple[str, str, str]]()
    for write in writes:
        first, fields = write[0], {(each.kind, each.name, each.field) for each in write}
        if fields == {(workload.kind, workload.name, "replicas")}:
            what = with_manager(say("change.scaled", before=first.before or "–", after=first.after or "–"), write)
        else:
            what = of_write(write, MOST_FIELDS, main)
        if first.manager != FIELD_MANAGER:
            yield Dated(first.at, what, is_outdated=fields <= later, is_routine=is_routine(write))
        later |= fields


def is_routine(write: Sequence[Change]) -> bool:
    """Whether it may be one of an autoscaler's steps, for which Kubernetes does not always keep a manager."""
    return all(each.field == "replicas" and each.after != "0" and each.manager in AUTOSCALERS for each in write)


def _of_task(task: Task) -> Dated:
    assert task.plan and task.progress
    values = {"task": task.id, "who": task.authors[0].label}
    key = "change.drill" if task.is_drill else "change.task"
    what = say(key, state=say(f"state.{task.state}"), what=task.plan.headline, **values)
    return Dated(task.progress.started_at, what, in_force=task.state in ACTIVE)


def _rollouts(target: Target, pods: Sequence[Pod], events: Sequence[KubeObject]) -> Iterator[_Rollout]:
    """Newest first. A revision keeps its creation time, so a rollback is dated by pods and events, or not at all."""
    revisions = revisions_of(target)
    for revision, earlier in zip_longest(revisions, revisions[1:]):
        # The revision before this one may since have been given a later number.
        is_known = earlier and earlier.number == revision.number - 1
        differences = template_differences(earlier.template, revision.template) if earlier and is_known else []
        if not revision.was_brought_back(earlier):
            yield _Rollout(epoch(revision.created), revision, differences)
        elif revision is revisions[0]:
            born = max((pod["metadata", "creationTimestamp"] for pod in pods), default=revision.created)
            at = target.workload.condition("Progressing").get("lastUpdateTime") or born
            yield _Rollout(max([epoch(at), *_emptied(pods, events)]), revision, differences)


def _emptied(pods: Sequence[Pod], events: Sequence[KubeObject]) -> Iterator[float]:
    """When earlier ReplicaSets lost their last pods. Under Recreate, the Progressing condition may not move."""
    in_use = {owner["name"] for pod in pods for owner in pod["metadata", "ownerReferences"] or ()}
    for event in events:
        emptied = re.match(r"Scaled down replica set (\S+) .*\bto 0\b", event.body.get("message", ""))
        if emptied and in_use and emptied[1] not in in_use:
            yield last_seen(event)


def _scaling(workload: Workload, events: Sequence[KubeObject], rolled_out_at: float) -> Iterator[Dated]:
    """The latest change of size, from events, for when the journal has none.

    A rollout resizes ReplicaSets too, but it begins one from nothing and ends by emptying another.
    """
    resizes = [event for event in events if event.body.get("reason") == "ScalingReplicaSet"]
    at = max(map(last_seen, resizes), default=0)
    # The two numbers have changed places between versions of Kubernetes.
    latest = [
        dict(re.findall(r" (from|to) (\d+)", event.body["message"])) for event in resizes if last_seen(event) == at
    ]
    if (
        latest
        and workload.updated >= workload.present
        and all(resize.get("to") == str(workload.desired) for resize in latest)
    ):
        before = latest[0].get("from", "0")
        if before != "0" or at > rolled_out_at + ROLLOUT_BEGINS_WITHIN_S:
            yield Dated(at, say("change.scaled", before=before, after=workload.desired))

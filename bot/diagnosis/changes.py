"""Says what has changed lately about a workload, in a few lines."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from bot.diagnosis.health import has_hit
from bot.fleet.lookup import Target
from bot.fleet.revisions import Revision, revisions_of
from bot.model.kube import KubeObject, epoch, last_seen
from bot.model.phrase import Phrase, say
from bot.model.states import ACTIVE
from bot.model.task import Task
from bot.model.workload import Pod, Workload, images_of, main_container
from bot.store.database import Store

RECENT_TASKS = 10
LATELY_S = 86400
MOST_CHANGES = 3
ROLLOUT_BEGINS_WITHIN_S = 60

Dated = tuple[float, Phrase]


def what_changed(store: Store, target: Target, pods: Sequence[Pod], now: float) -> tuple[Phrase, ...]:
    """List the changes that are still in force, and then the others, newest first."""
    with store.read() as tx:
        tasks = tx.tasks.begun_on(target.workload.uid, RECENT_TASKS)
        on_nodes = [task for task in tx.tasks.in_states(ACTIVE) if task.plan and task.plan.on_node]
    tasks += [task for task in on_nodes if has_hit(task, target.place, target.workload.name)]
    events = target.events(pods)
    rollouts = list(_rollouts(target, pods, events))
    own = [(task.state in ACTIVE, _of_task(task)) for task in tasks]
    scaling = _scaling(target.workload, events, rollouts[0][0] if rollouts else 0)
    others = [*rollouts, *scaling, *(change for in_force, change in own if not in_force)]
    recent = sorted((change for change in others if change[0] > now - LATELY_S), key=lambda change: -change[0])
    shown = [*(change for in_force, change in own if in_force), *recent][:MOST_CHANGES]
    if shown:
        return tuple(say("change.row", at=at, what=what) for at, what in shown)
    if rollouts:
        return (say("change.none_since", at=rollouts[0][0], images=target.workload.main_container.spec["image"]),)
    return (say("change.none", within=LATELY_S),)


def _of_task(task: Task) -> Dated:
    assert task.plan and task.progress
    what = {"task": task.id, "who": task.authors[0].label}
    key = "change.drill" if task.is_drill else "change.task"
    return task.progress.started_at, say(key, state=say(f"state.{task.state}"), what=task.plan.headline, **what)


def _rollouts(target: Target, pods: Sequence[Pod], events: Sequence[KubeObject]) -> Iterator[Dated]:
    """The last two rollouts. A revision keeps its creation time, so a rollback is dated by pods and events."""
    revisions = revisions_of(target)
    for revision, earlier in zip_longest(revisions[:2], revisions[1:3]):
        if not (revision.former_numbers or (earlier and revision.created < earlier.created)):
            yield epoch(revision.created), _rollout(target.workload, revision, earlier)
        elif revision is revisions[0]:
            born = max((pod["metadata", "creationTimestamp"] for pod in pods), default=revision.created)
            at = target.workload.condition("Progressing").get("lastUpdateTime") or born
            yield max([epoch(at), *_emptied(pods, events)]), _rollout(target.workload, revision, earlier)


def _emptied(pods: Sequence[Pod], events: Sequence[KubeObject]) -> Iterator[float]:
    """When earlier ReplicaSets lost their last pods. Under Recreate, the Progressing condition may not move."""
    in_use = {owner["name"] for pod in pods for owner in pod["metadata", "ownerReferences"] or ()}
    for event in events:
        emptied = re.match(r"Scaled down replica set (\S+) .*\bto 0\b", event.body.get("message", ""))
        if emptied and in_use and emptied[1] not in in_use:
            yield last_seen(event)


def _rollout(workload: Workload, revision: Revision, earlier: Revision | None) -> Phrase:
    new = images_of(revision.template)
    # The revision before this one may since have been given a later number.
    if earlier is None or earlier.number != revision.number - 1:
        image = main_container(workload.name, revision.template).spec["image"]
        return say("change.first", revision=revision.number, images=_short(image))
    old = images_of(earlier.template)
    if changed := [name for name in old | new if old.get(name) != new.get(name)]:
        before, after = (", ".join(_short(images.get(name, "–")) for name in changed) for images in (old, new))
        return say("change.rollout", revision=revision.number, before=before, after=after)
    return say("change.restart" if earlier.version == revision.version else "change.settings", revision=revision.number)


def _short(image: str) -> str:
    """Drop an image's registry and most of its digest, to fit a phone."""
    return re.sub(r"(@sha256:\w{12})\w+", r"\1", image.rpartition("/")[2])


def _scaling(workload: Workload, events: Sequence[KubeObject], rolled_out_at: float) -> Iterator[Dated]:
    """The latest change of size, from events.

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
            yield at, say("change.scaled", before=before, after=workload.desired)

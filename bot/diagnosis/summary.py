"""Sums a workload's health up for a card: its causes, what changed, a few lines of its log, and the fix to offer."""

import re

from bot.cards.changes import short_image
from bot.diagnosis.causes.exits import failing_logs
from bot.diagnosis.changes import what_changed
from bot.diagnosis.examiner import Examiner
from bot.diagnosis.health import Health, restarts_of, unchecked_in
from bot.fleet.jobs import Batch
from bot.fleet.revisions import safe_way_back
from bot.model.cause import Cause, Fix, LogQuote
from bot.model.errors import ClusterError
from bot.model.incident import Diagnosis
from bot.model.intent import Intent
from bot.model.kube import epoch, last_seen
from bot.model.phrase import Phrase, say
from bot.model.workload import Pod, main_container

MOST_CAUSES = 3
# A release is blamed only while it is this new, or has not finished.
NEW_FOR_S = 86400


def diagnose(examiner: Examiner, health: Health, *, with_log: bool) -> Diagnosis:
    snapshot, causes = health.snapshot, health.causes[:MOST_CAUSES]
    is_a_job = isinstance(health.workload, Batch)
    culprit = examiner.behind(health)
    quote = _quote(health) if with_log else None
    changes = () if is_a_job else _changes(examiner, health)
    return Diagnosis(
        at=snapshot.at,
        code=health.code,
        causes=tuple(cause.without_quotes() for cause in causes),
        changes=changes,
        readiness=health.readiness
        if is_a_job
        else say("diagnosis.ready", ready=health.readiness, restarts=restarts_of(health.pods)),
        problems=tuple(concern.what for concern in health.concerns),
        unchecked=unchecked_in(snapshot.unchecked),
        remarks=tuple(health.remarks),
        symptoms=" ".join(sorted({symptom for pod in health.pods if (symptom := _symptom(pod))})),
        is_whole=health.verdict == "good",
        rollback_to=None if is_a_job else safe_way_back(health.workload, snapshot.revisions),
        fix=_fix(culprit, causes[0].root) if causes and not isinstance(culprit.workload, Batch) else None,
        log_source=quote.source if quote else None,
        log=quote.text if quote else "",
    )


def _changes(examiner: Examiner, health: Health) -> tuple[Phrase, ...]:
    snapshot = health.snapshot
    try:
        return what_changed(examiner.store, snapshot.target, snapshot.all_pods, snapshot.at)
    except ClusterError as error:
        return (say("change.unread", why=str(error)),)


def _symptom(pod: Pod) -> str:
    if pod.problem is None:
        return ""
    return "OOMKilled" if pod.last_exit.get("reason") == "OOMKilled" else pod.problem.reason


def _quote(health: Health) -> LogQuote | None:
    """The lines that the first cause rests on, or else those of a crash. Another workload's log is never quoted."""
    snapshot = health.snapshot
    crashed = [log.last_words for container, _ in snapshot.failures if (log := snapshot.log_of(container))]
    errors = [pattern.quote for pattern in failing_logs(snapshot)]
    return next(filter(None, [*(cause.quote for cause in health.causes[:1]), *crashed, *errors]), None)


def _fix(culprit: Health, cause: Cause) -> Fix | None:
    """The request that is likely to mend the root cause, if Muster has such an operation."""
    target, name = culprit.snapshot.target, culprit.workload.name
    if (
        cause.remedy == "rollback"
        and _is_newly_released(culprit)
        and (number := safe_way_back(culprit.workload, culprit.snapshot.revisions))
    ):
        earlier = next(revision for revision in culprit.snapshot.revisions if revision.number == number)
        images = [
            main_container(name, template).spec["image"] for template in (earlier.template, culprit.workload.template)
        ]
        label = (
            say("fix.rollback", service=name, revision=number)
            if images[0] == images[1]
            else say("fix.rollback_image", service=name, image=short_image(images[0]).rpartition(":")[2])
        )
        return Fix(label=label, intent=target.pin(Intent(action="rollback").but(revision=number)), remedy="rollback")
    if cause.remedy == "scale-up":
        replicas = _former_size(culprit)
        intent = target.pin(Intent(action="scale").but(replicas=replicas))
        return Fix(label=say("fix.scale", service=name, replicas=replicas), intent=intent, remedy="scale-up")
    if cause.remedy == "restart":
        return Fix(
            label=say("fix.restart", service=name), intent=target.pin(Intent(action="restart")), remedy="restart"
        )
    return None


def _is_newly_released(health: Health) -> bool:
    workload, snapshot = health.workload, health.snapshot
    released = [epoch(each.created) for each in snapshot.revisions if each.template["spec"] == snapshot.spec]
    return workload.updated < workload.present or min(released, default=0) > snapshot.at - NEW_FOR_S


def _former_size(health: Health) -> int:
    """The size before it went to zero: by the journal, by its events, or else one."""
    snapshot, workload = health.snapshot, health.workload
    journal = [change.before for change in snapshot.journal(workload.kind, workload.name) if change.field == "replicas"]
    scaled = [
        re.search(r"to 0 from (\d+)|from (\d+) to 0", event.body.get("message", ""))
        for event in sorted(snapshot.target.events([]), key=last_seen, reverse=True)
    ]
    known = [*journal, *(found[found.lastindex or 0] for found in scaled if found)]
    return next((int(size) for size in known if size and size.isdecimal() and int(size)), 1)

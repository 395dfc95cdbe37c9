"""Sums a workload's health up for a card: its causes, what changed, a few lines of its log, and the fix to offer."""

from bot.diagnosis.causes.exits import failing_logs
from bot.diagnosis.changes import what_changed
from bot.diagnosis.examiner import Examiner
from bot.diagnosis.fixes import fix_for
from bot.diagnosis.health import Health, restarts_of, unchecked_in
from bot.fleet.jobs import Batch
from bot.fleet.revisions import safe_way_back
from bot.model.cause import HIDDEN, LogQuote
from bot.model.errors import ClusterError
from bot.model.incident import Diagnosis
from bot.model.phrase import Phrase, say
from bot.model.workload import Pod

MOST_CAUSES = 3


def diagnose(examiner: Examiner, health: Health, *, with_log: bool) -> Diagnosis:
    snapshot, causes = health.snapshot, health.causes[:MOST_CAUSES]
    is_a_job = isinstance(health.workload, Batch)
    # A dependency that is down for no known cause is not mended by a change to its caller.
    is_mendable = causes and not (causes[0].root.callee or causes[0].root == HIDDEN)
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
        fix=fix_for(examiner.behind(health).snapshot, causes[0].root, examiner.store) if is_mendable else None,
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

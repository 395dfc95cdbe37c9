"""Takes a notification from Alertmanager, in one transaction with no outside call. Its text is shown, never read."""

import hashlib
import json
from collections.abc import Iterable
from typing import Annotated, Literal

from pydantic import AwareDatetime, BaseModel, Field

from bot.cards.posting import ChatContext
from bot.incidents import card
from bot.incidents.suspects import hint_of, service_named
from bot.model.base import Frozen
from bot.model.incident import Alerting, Hint, Incident
from bot.model.message import conversation_of
from bot.model.redaction import one_line
from bot.nlu.text import language_of
from bot.store.database import Transaction

MOST_HINTS = 20
SEVERITIES = ("critical", "error", "warning", "info")
# Alertmanager retries a delivery for one group_interval, which is 5 minutes by default.
LATE_FOR_S = 600
# Its peers send the same notification 15 s apart.
DUPLICATE_FOR_S = 60


class Alert(BaseModel):
    status: Literal["firing", "resolved"]
    labels: dict[str, str]
    annotations: dict[str, str] | None = None
    starts_at: AwareDatetime = Field(alias="startsAt")
    ends_at: AwareDatetime | None = Field(None, alias="endsAt")

    @property
    def fingerprint(self) -> str:
        return _digest(json.dumps(self.labels, sort_keys=True))[:12]


class Notification(BaseModel):
    """The state of one alert group. Nothing in it says when it was sent, so order is told by the alerts' own times."""

    group_key: Annotated[str, Field(alias="groupKey", min_length=1)]
    alerts: Annotated[list[Alert], Field(min_length=1)]


class AlertReport(Frozen):
    """A notification without its secrets."""

    group: str
    firing: bool
    name: str
    summary: str
    description: str
    """Where a summary is the same for every alert of a rule, this names the subject."""
    severity: str
    runbook: str
    fingerprints: frozenset[str]
    still_firing: frozenset[str]
    hints: tuple[Hint, ...]
    first_start: int
    last_start: float
    last_end: float

    @classmethod
    def of(cls, notification: Notification, now: float) -> "AlertReport":
        firing = [alert for alert in notification.alerts if alert.status == "firing"]
        alerts = sorted(firing or notification.alerts, key=lambda alert: alert.starts_at)
        notes, last_start = alerts[0].annotations or {}, alerts[-1].starts_at.timestamp()
        ends = [min(alert.ends_at.timestamp(), now) for alert in alerts if alert.ends_at]
        first_start = alerts[0].starts_at.timestamp()
        description = one_line(notes.get("description") or notes.get("message") or "")
        summary = one_line(notes.get("summary") or "") or description
        return cls(
            group=_digest(notification.group_key),
            firing=bool(firing),
            name=one_line(", ".join(sorted({alert.labels.get("alertname", "") for alert in alerts} - {""}))),
            summary=summary,
            description="" if description == summary else description,
            severity=one_line(min((alert.labels.get("severity", "") for alert in alerts), key=_urgency), 20),
            runbook=one_line(notes.get("runbook_url") or notes.get("runbook") or ""),
            fingerprints=frozenset(alert.fingerprint for alert in notification.alerts),
            still_firing=frozenset(alert.fingerprint for alert in firing),
            hints=distinct(hint_of(alert.labels) for alert in alerts),
            first_start=int(first_start if 0 < first_start < now else now),
            last_start=last_start,
            last_end=max([last_start, *ends]),
        )


def _urgency(severity: str) -> tuple[int, bool]:
    return SEVERITIES.index(severity) if severity in SEVERITIES else len(SEVERITIES), not severity


def distinct(hints: Iterable[Hint]) -> tuple[Hint, ...]:
    return tuple({hint.model_dump_json(): hint for hint in hints}.values())[:MOST_HINTS]


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def receive(ctx: ChatContext, notification: Notification) -> None:
    report = AlertReport.of(notification, ctx.now())
    with ctx.store.write() as tx:
        latest = tx.incidents.latest_of(report.group)
        if latest and latest.alerting and _has_moved_on(report, latest, latest.alerting):
            latest.state, latest.ended_at = "resolved", int(tx.now)
            latest.alerting.diagnose_at = tx.now
            card.save_incident(ctx, tx, latest)
            tx.audit.record("incident", "alertmanager", incident=latest.id, state=latest.state)
            _open(ctx, tx, report)
        elif latest and latest.alerting and _belongs(report, latest, latest.alerting, tx.now):
            _update(ctx, tx, latest, latest.alerting, report)
        else:
            _open(ctx, tx, report)


def _names(report: AlertReport) -> set[str]:
    return {service_named([hint]) for hint in report.hints}


def _has_moved_on(report: AlertReport, incident: Incident, alerting: Alerting) -> bool:
    """Whether the group now fires only for other workloads, whose advice must not land on the recovered one."""
    is_news = incident.state == "open" and report.firing and report.last_start >= alerting.last_start
    has_lost_some = not alerting.fingerprints <= report.still_firing
    return (
        is_news and has_lost_some and len(report.hints) < MOST_HINTS and alerting.first_names.isdisjoint(_names(report))
    )


def _belongs(report: AlertReport, incident: Incident, alerting: Alerting, now: float) -> bool:
    if incident.state == "open":
        return True
    began_before_its_end = report.last_start <= alerting.last_start or report.last_start < alerting.last_end
    if not report.firing:
        return began_before_its_end
    # An alert that has merely not been refreshed in time resolves, and then fires again with its old start.
    is_late = now < alerting.heard_at + (LATE_FOR_S if incident.state == "resolved" else DUPLICATE_FOR_S)
    return began_before_its_end and is_late and report.fingerprints <= alerting.fingerprints


def _open(ctx: ChatContext, tx: Transaction, report: AlertReport) -> None:
    """Open an incident. A resolution that has overtaken its alert is kept too, so that the alert opens nothing."""
    assert ctx.site.alerts is not None
    alerting = Alerting(
        group=report.group,
        conversation=conversation_of(ctx.site.alerts.announce),
        language=language_of(report.summary) or "en",
        fingerprints=set(report.fingerprints),
        hints=report.hints,
        description=report.description,
        severity=report.severity,
        runbook=report.runbook,
        first_names=_names(report),
        last_start=report.last_start,
        opened_at=tx.now,
        heard_at=tx.now,
        diagnose_at=tx.now,
    )
    incident = Incident(
        state="open",
        started_at=report.first_start,
        service=service_named(report.hints),
        alert=report.name,
        summary=report.summary,
        alerting=alerting,
    )
    if not report.firing:
        _resolve(incident, alerting, report, tx.now)
    card.save_incident(ctx, tx, incident)
    tx.audit.record("incident", "alertmanager", incident=incident.id, state=incident.state, alert=incident.alert)


def _update(ctx: ChatContext, tx: Transaction, incident: Incident, alerting: Alerting, report: AlertReport) -> None:
    is_of_this_spell = report.last_start >= alerting.last_start or report.last_end > alerting.last_start
    if report.firing and incident.state == "open":
        _repeat(incident, alerting, report, tx.now)
    elif not report.firing and incident.state != "resolved" and is_of_this_spell:
        _resolve(incident, alerting, report, tx.now)
        if alerting.target:
            alerting.diagnose_at = tx.now  # an alert also ends when the pods that it measured are gone
        tx.audit.record("incident", "alertmanager", incident=incident.id, state=incident.state)
    else:
        return
    card.save_incident(ctx, tx, incident)


def _repeat(incident: Incident, alerting: Alerting, report: AlertReport, now: float) -> None:
    has_grown = not report.fingerprints <= alerting.fingerprints
    if has_grown or alerting.diagnosis is None or now >= alerting.diagnosis.at + DUPLICATE_FOR_S:
        alerting.diagnose_at = now
    if report.last_start >= alerting.last_start:
        alerting.last_start, incident.summary = report.last_start, report.summary
        alerting.description, alerting.severity, alerting.runbook = report.description, report.severity, report.runbook
    alerting.fingerprints |= report.fingerprints
    alerting.hints, alerting.heard_at = distinct((*alerting.hints, *report.hints)), now


def _resolve(incident: Incident, alerting: Alerting, report: AlertReport, now: float) -> None:
    incident.state, incident.ended_at = "resolved", max(incident.started_at, int(min(report.last_end, now)))
    alerting.fingerprints |= report.fingerprints
    alerting.last_start = max(alerting.last_start, report.last_start)
    alerting.last_end, alerting.heard_at = report.last_end, now

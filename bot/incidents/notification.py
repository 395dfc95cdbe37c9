"""What Alertmanager sends, and the little of it that is kept."""

import hashlib
import json
from collections.abc import Iterable
from typing import Annotated, Literal

from pydantic import AwareDatetime, BaseModel, Field

from bot.incidents.alert_labels import hint_of
from bot.model.base import Frozen
from bot.model.incident import Hint
from bot.model.redaction import one_line

MOST_HINTS = 20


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

    @property
    def group(self) -> str:
        return _digest(self.group_key)

    @property
    def is_firing(self) -> bool:
        return any(alert.status == "firing" for alert in self.alerts)

    @property
    def relevant(self) -> list[Alert]:
        """The alerts that fire, or all if none does. Oldest first."""
        chosen = [alert for alert in self.alerts if alert.status == "firing"] or self.alerts
        return sorted(chosen, key=lambda alert: alert.starts_at)


class AlertReport(Frozen):
    """A notification without its secrets."""

    group: str
    firing: bool
    name: str
    summary: str
    description: str
    """Where a summary is the same for every alert of a rule, this names the subject."""
    fingerprints: frozenset[str]
    still_firing: frozenset[str]
    hints: tuple[Hint, ...]
    first_start: int
    last_start: float
    last_end: float

    @classmethod
    def of(cls, notification: Notification, now: float) -> "AlertReport":
        alerts = notification.relevant
        notes, last_start = alerts[0].annotations or {}, alerts[-1].starts_at.timestamp()
        ends = [min(alert.ends_at.timestamp(), now) for alert in alerts if alert.ends_at]
        first_start = alerts[0].starts_at.timestamp()
        description = one_line(notes.get("description") or notes.get("message") or "")
        summary = one_line(notes.get("summary") or "") or description
        return cls(
            group=notification.group,
            firing=notification.is_firing,
            name=one_line(", ".join(sorted({alert.labels.get("alertname", "") for alert in alerts} - {""}))),
            summary=summary,
            description="" if description == summary else description,
            fingerprints=frozenset(alert.fingerprint for alert in notification.alerts),
            still_firing=frozenset(alert.fingerprint for alert in alerts if alert.status == "firing"),
            hints=distinct(hint_of(alert.labels) for alert in alerts),
            first_start=int(first_start if 0 < first_start < now else now),
            last_start=last_start,
            last_end=max([last_start, *ends]),
        )


def distinct(hints: Iterable[Hint]) -> tuple[Hint, ...]:
    return tuple({hint.model_dump_json(): hint for hint in hints}.values())[:MOST_HINTS]


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]

"""An incident: what was wrong, what was tried, and whether that helped."""

import hashlib
import json
import re
import secrets
from collections.abc import Callable
from typing import Literal

from pydantic import BaseModel, Field

from bot.model.base import Frozen, Language, Place
from bot.model.cause import Cause, CauseCode, Fix, Suspect
from bot.model.message import Conversation
from bot.model.phrase import Phrase, say, verbatim

RemedyResult = Literal["worked", "failed", "unjudged"]
_ID = re.compile(r"INC-([1-9][0-9]{0,7})", re.IGNORECASE)


def number_in(incident_id: str) -> int | None:
    return int(match[1]) if (match := _ID.fullmatch(incident_id)) else None


class RemedyAttempt(BaseModel):
    action: str
    """The name of a remedy, or in an imported incident any words."""
    result: RemedyResult = "unjudged"
    task: str = ""


class Source(Frozen):
    id: str
    cause: str = ""


class RemedyCount(Frozen):
    """In how many similar incidents an action was tried, by result. The sources are a few of each."""

    action: str
    worked: int
    failed: int
    unjudged: int
    worked_in: tuple[Source, ...] = ()
    failed_in: tuple[Source, ...] = ()

    @property
    def helps(self) -> bool:
        return self.worked > self.failed

    @property
    def keeps_failing(self) -> bool:
        return self.failed > max(1, self.worked)


class Advice(Frozen):
    counts: tuple[RemedyCount, ...] = ()
    elsewhere: bool = False
    """The service has no such history, and the counts are of other services."""
    synthetic: bool = False
    clue: Phrase | None = None
    """A file that changed before this trouble, and before a similar incident."""


class Diagnosis(Frozen):
    at: float
    code: CauseCode | None = None
    """None if no workload was diagnosed."""
    causes: tuple[Cause, ...] = ()
    """The likeliest first."""
    fix: Fix | None = None
    unchecked: Phrase | None = None
    remarks: tuple[Phrase, ...] = ()
    changes: tuple[Phrase, ...] = ()
    readiness: Phrase | None = None
    problems: tuple[Phrase, ...] = ()
    symptoms: str = ""
    """Kubernetes' own words for the problems, to recall by when there is no alert."""
    is_whole: bool = False
    """The workload is healthy."""
    rollback_to: int | None = None
    """The revision before this one, unless that is a version which was itself rolled back."""
    log_source: Phrase | None = None
    log: str = ""

    @property
    def trouble(self) -> str:
        """What to recall by when there is no alert."""
        return self.symptoms or (self.causes[0].code if self.causes else "")

    def without_log(self) -> "Diagnosis":
        return self.but(log_source=None, log="")

    def as_seen_by(self, may_see: Callable[[Place, str], bool]) -> "Diagnosis":
        """Without what it says of another workload that the person may not see."""
        causes = tuple(cause.as_seen_by(may_see) for cause in self.causes)
        return self if causes == self.causes else self.but(causes=causes, fix=None)


class Hint(Frozen):
    """What the labels of an alert say about its subject."""

    cluster: str = ""
    namespace: str = ""
    names: dict[str, str] = {}
    """The subject's names by label, the most specific first."""


class IncidentPointer(Frozen):
    """The value of an incident's button. A typed command has no nonce."""

    number: int
    nonce: str | None = None
    which: str = ""
    """A remedy, or the task of an attempt."""

    def __str__(self) -> str:
        return f"INC-{self.number}.{self.nonce}.{self.which}"

    @classmethod
    def parse(cls, value: str) -> "IncidentPointer | None":
        name, *rest = value.split(".")
        number = number_in(name)
        return cls(number=number, nonce=rest[0], which=rest[1]) if number and len(rest) == 2 else None


class Alerting(BaseModel):
    """What an incident has only if it came from an alert."""

    group: str
    nonce: str = Field(default_factory=lambda: secrets.token_hex(3))
    conversation: Conversation
    language: Language
    fingerprints: set[str]
    hints: tuple[Hint, ...]
    description: str = ""
    severity: str = ""
    runbook: str = ""
    first_names: set[str]
    """What the labels called the workloads when it opened."""
    last_start: float
    last_end: float = 0
    opened_at: float
    heard_at: float

    diagnose_at: float | None
    diagnosis: Diagnosis | None = None
    explained: Diagnosis | None = None
    """The last diagnosis that named a cause. It is kept when the incident is over."""
    target: Suspect | None = None
    suspects: tuple[Suspect, ...] = ()
    """Each workload that the alerts are about, or might be."""
    drill: str = ""
    """The id of the drill that is taken to have caused it."""
    after_drill: Phrase | None = None
    """How soon after the end of a drill it began."""
    still_amiss: tuple[Phrase, ...] = ()
    """What a look at the workload found after the alert had resolved."""
    advice: Advice = Advice()
    requests: dict[str, int] = {}
    """The latest task that each suggestion has started, in each channel."""


class Incident(BaseModel):
    number: int = 0
    ref: str = ""
    """Its id where it was imported from, if that could not be kept."""
    state: Literal["open", "resolved", "lapsed", "closed"] = "closed"
    started_at: int
    ended_at: int | None = None
    service: str = ""
    cluster: str = ""
    namespace: str = ""
    alert: str = ""
    summary: str = ""
    attempts: list[RemedyAttempt] = []
    cause: str = ""
    synthetic: bool = False
    alerting: Alerting | None = None

    @property
    def id(self) -> str:
        return f"INC-{self.number}"

    @property
    def card_key(self) -> str:
        return f"inc{self.number}-{self.pointer().nonce}"

    @property
    def likeness(self) -> str:
        """A hash that is the same for each copy of one incident, whatever id it has been given."""
        facts = [self.started_at, self.service, self.cluster, self.namespace, self.alert, self.summary]
        return hashlib.sha256(json.dumps(facts).encode()).hexdigest()[:32]

    @property
    def headline(self) -> Phrase:
        if self.alert and self.summary:
            return say("incident.alert", name=self.alert, summary=self.summary)
        return verbatim(said) if (said := self.alert or self.summary) else say("incident.unnamed")

    @property
    def nodes(self) -> set[str]:
        """The nodes that its alerts are about."""
        return {hint.names["node"] for hint in self.alerting.hints if "node" in hint.names} if self.alerting else set()

    def may_be_about(self, place: Place, name: str) -> bool:
        """Whether it may be about this workload: by its suspects once it is diagnosed, and until then by its labels."""
        if (alerting := self.alerting) is None:
            return False
        if alerting.diagnosis is None:
            return self.service == name and any(hint.namespace in ("", place.namespace) for hint in alerting.hints)
        suspects = (*alerting.suspects, *filter(None, [alerting.target]))
        return any((suspect.place, suspect.name) == (place, name) for suspect in suspects)

    def lies_in(self, place: Place, name: str) -> bool:
        """Whether this is its workload, or a dependency to which its cause was followed."""
        if (alerting := self.alerting) is None:
            return False
        chain = alerting.explained.causes[0].chain if alerting.explained else []
        workloads = (alerting.target, *(link.callee for link in chain))
        return any(each and (each.place, each.name) == (place, name) for each in workloads)

    @property
    def is_of_a_drill(self) -> bool:
        return bool(self.alerting and self.alerting.drill)

    @property
    def results(self) -> dict[str, RemedyResult]:
        """The last verdict on each action that was tried, so that each counts once."""
        in_order = sorted(self.attempts, key=lambda attempt: attempt.result != "unjudged")
        return {} if self.is_of_a_drill else {attempt.action: attempt.result for attempt in in_order}

    def pointer(self, which: str = "") -> IncidentPointer:
        return IncidentPointer(number=self.number, nonce=self.alerting.nonce if self.alerting else None, which=which)

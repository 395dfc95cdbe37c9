"""What a diagnosis finds: a cause, its evidence, and the fix that it offers."""

import hashlib
import re
from collections.abc import Callable, Iterable
from typing import Literal

from bot.model.base import Frozen, Language, Place
from bot.model.intent import Intent
from bot.model.phrase import Phrase, say

CauseCode = Literal[
    "healthy", "unknown", "drill", "out-of-memory", "image", "config-missing", "config-changed", "command",
    "init-container", "port-in-use", "crash", "liveness-probe", "readiness-probe", "no-capacity", "placement",
    "volume", "disk-full", "evicted", "service-account", "rbac", "quota", "admission", "service", "ingress",
    "network-policy", "dns", "dependency", "scaled-to-zero", "autoscaler", "rollout-paused", "one-pod", "node", "job",
]  # fmt: skip
Severity = Literal["good", "warning", "bad"]


def worst(*verdicts: Severity) -> Severity:
    return "bad" if "bad" in verdicts else "warning" if "warning" in verdicts else "good"


class Suspect(Frozen):
    place: Place
    name: str
    kind: str


class LogQuote(Frozen):
    """A few lines of a log. They go only where logs may, so no phrase of a cause holds them."""

    source: Phrase
    text: str


class Room(Frozen):
    """How much of a resource the emptiest node has left."""

    resource: str
    free: float
    size: float


class Cause(Frozen):
    code: CauseCode
    what: Phrase
    """One sentence, which names the culprit."""
    evidence: tuple[Phrase, ...] = ()
    since: float | None = None
    severity: Severity = "bad"
    quote: LogQuote | None = None
    drill: str = ""
    node: str = ""
    """The node at fault, which other workloads may share."""
    pods: tuple[str, ...] = ()
    """The pods at fault, if new ones would not be."""
    config_map: str = ""
    room: Room | None = None
    callee: Suspect | None = None
    """The dependency in which it lies."""
    because: "Cause | None" = None
    """What is wrong with the callee."""
    mentions: tuple[Suspect, ...] = ()
    """The other workloads that its sentences tell of, so that it can be kept from whoever may not see them."""

    @property
    def chain(self) -> list["Cause"]:
        """This cause and those behind it, down to the root."""
        return [self, *(self.because.chain if self.because else ())]

    @property
    def root(self) -> "Cause":
        return self.chain[-1]

    @property
    def root_callee(self) -> Suspect | None:
        """The workload that the root is a cause of, if that is a dependency."""
        return self.chain[-2].callee if self.because else None

    def as_seen_by(self, may_see: Callable[[Place, str], bool]) -> "Cause":
        others = [each for link in self.chain for each in (link.callee, *link.mentions) if each]
        if all(may_see(each.place, each.name) for each in others):
            return self
        return HIDDEN if self.callee else Cause(code=self.code, what=say("cause.involves_hidden"))

    def undated(self) -> "Cause":
        """Only its sentences, for the record of something that is over."""
        return self.but(since=None, evidence=(), because=self.because and self.because.undated())

    def without_quotes(self) -> "Cause":
        return self.but(quote=None, because=self.because and self.because.without_quotes())


HIDDEN = Cause(code="dependency", what=say("cause.callee_hidden"))
"""Stands for a cause that lies in a workload which the asker may not see."""


class Fix(Frozen):
    """A request that the card offers. It is planned, judged and confirmed like any other."""

    label: Phrase
    intent: Intent
    remedy: str


class FollowUp(Frozen):
    """What a repair is meant to mend, and what has been found since."""

    subject: Suspect
    """The workload that was diagnosed. The repair may be on one that it calls, or on a node."""
    code: CauseCode | None = None
    callee: Suspect | None = None
    """The dependency to which the cause was followed."""
    trouble: str = ""
    """What incident memory knows it by, if no alert tells."""
    incident: int = 0
    """The incident in which it counts, from its first write on."""
    looks_since: float | None = None
    verdict: Severity | None = None
    finding: Phrase | None = None
    awaits_alert: bool = False
    """Nothing is found wrong, but the incident's alert has not resolved."""
    result: Literal["worked", "failed"] | None = None

    def among(self, causes: Iterable[Cause]) -> Cause | None:
        """The cause that the repair is for, if it is still there. Trouble in another dependency is another cause."""
        alike = (cause for cause in causes if cause.code == self.code)
        return next((cause for cause in alike if self.callee in (None, *(link.callee for link in cause.chain))), None)


def diagnosis_key(place: Place, name: str) -> str:
    """The key of the memo that holds the `FollowUp` for a workload's latest diagnosis."""
    return f"diagnosis:{place.cluster}:{place.namespace}:{name}"


class OfferedFix(Frozen):
    """What the memo behind a fix's button holds."""

    intent: Intent
    follow_up: FollowUp | None = None


class FixPointer(Frozen):
    """The value of the button for a fix that is stored as a memo."""

    language: Language
    digest: str

    @classmethod
    def to(cls, offered: OfferedFix, language: Language) -> "FixPointer":
        return cls(language=language, digest=hashlib.sha256(offered.model_dump_json().encode()).hexdigest()[:20])

    @classmethod
    def parse(cls, value: str) -> "FixPointer | None":
        found = re.fullmatch(r"fix\.(?P<language>en|zh)\.(?P<digest>[0-9a-f]{20})", value)
        return cls.model_validate(found.groupdict()) if found else None

    @property
    def key(self) -> str:
        return f"fix:{self.digest}"

    def __str__(self) -> str:
        return f"fix.{self.language}.{self.digest}"

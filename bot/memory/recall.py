"""Saves what was tried in each incident, and counts how often it helped with the same kind of trouble."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from importlib.resources import files
from itertools import combinations

import yaml

from bot.guard.guard import Guard
from bot.model.base import Place
from bot.model.incident import Advice, Incident, RemedyCount, Source, number_in
from bot.model.staff import Person
from bot.store.database import Transaction
from bot.store.incidents import RemedyOutcome, Tally

MOST_SYMPTOMS = 3
LEAST_OVERLAP = 0.5
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z0-9])|(?<=[A-Z0-9])(?=[A-Z][a-z])|(?<=[A-Z]{2})(?=[0-9])|[_-]")

_SYMPTOMS, _SUBJECTS = (
    {name: re.compile(rf"(?:(?<![a-z0-9.])|(?=[^\x00-\x7f]))(?:{forms})(?:(?![a-z0-9])|(?<=[^\x00-\x7f]))")
     for name, forms in yaml.safe_load(files(__package__).joinpath("troubles.yaml").read_bytes())[part].items()}
    for part in ("symptoms", "subjects")
)  # fmt: skip
ANY = "*"
MOST_SOURCES = 4
MOST_EACH_WAY = 2


@dataclass(frozen=True)
class Trouble:
    """What a description, in Chinese or English, is reduced to, so that incidents can be compared."""

    symptoms: tuple[str, ...] = ()
    subjects: tuple[str, ...] = ()
    words: str = ""
    """All there is to go by, when no symptom is known."""

    @property
    def key(self) -> str:
        return f"{'+'.join(self.symptoms)}@{'+'.join(self.subjects)}" if self.symptoms else f"={self.words}"

    def alike(self) -> list["Trouble"]:
        """List every trouble of the same subjects that shares at least half of the symptoms. There are few."""
        if not self.symptoms:
            return [self] if self.words else []
        own = set(self.symptoms)
        others = (symptoms for size in range(1, MOST_SYMPTOMS + 1) for symptoms in combinations(_SYMPTOMS, size))
        return [
            Trouble(other, self.subjects)
            for other in others
            if len(own.intersection(other)) / len(own.union(other)) >= LEAST_OVERLAP
        ]


def trouble_of(alert: str, summary: str, service: str) -> Trouble:
    """Classify an alert. Its name is tried before its summary, which changes from one firing to the next."""
    name, summary = _plain(alert, service), _plain(summary, service)
    for text in (name, f"{name} ; {summary}"):
        if symptoms := _found(_SYMPTOMS, text):
            return Trouble(symptoms[:MOST_SYMPTOMS], _found(_SUBJECTS, text))
    return Trouble(words="".join(re.findall(r"\w", name) or re.findall(r"[^\W\d]", summary))[:100])


def _plain(text: str, service: str) -> str:
    """Split text into lower-case words, without the service's name: `memory-store` is no symptom."""
    text = unicodedata.normalize("NFKC", text)
    if service:
        text = re.sub(rf"(?<![a-z0-9]){re.escape(service)}(?![a-z0-9])", " ", text, flags=re.IGNORECASE)
    spaced = _WORD_BREAK.sub(" ", text).lower()
    return " ".join(re.sub(r"\bp (?=9)", "p", spaced).split())


def _found(patterns: dict[str, re.Pattern[str]], text: str) -> tuple[str, ...]:
    return tuple(name for name, pattern in patterns.items() if pattern.search(text))


def remember(tx: Transaction, *incidents: Incident) -> None:
    """Save incidents and update their counts. Nothing else saves one, so the two never disagree."""
    tx.incidents.save(incidents)
    outcomes = [
        RemedyOutcome(bucket, action, result, incident.number, int(incident.synthetic))
        for incident in incidents
        if incident.attempts
        for bucket in _buckets_of(incident)
        for action, result in incident.results.items()
    ]
    tx.outcomes.replace([incident.number for incident in incidents], outcomes)


def forget(tx: Transaction, numbers: Collection[int]) -> None:
    tx.incidents.erase(numbers)
    tx.outcomes.replace(numbers, [])


def trouble_in(incident: Incident) -> Trouble:
    return trouble_of(incident.alert, incident.summary, incident.service)


def recall(tx: Transaction, service: str, trouble: Trouble | None, *, without: int = 0, only: str = "") -> Advice:
    """Count what helped with this trouble, or with any if it is None: for the service, or failing that for all."""
    kinds = [similar.key for similar in trouble.alike()] if trouble else [ANY]
    for scope in (service, ANY):
        tallies = tx.outcomes.tallies([_bucket(scope, kind) for kind in kinds], without)
        if any(tally.result != "unjudged" for tally in tallies):
            chosen = [tally for tally in tallies if only in ("", tally.action)]
            return _advice(tx, chosen, without).but(elsewhere=scope == ANY)
    return Advice()


def _bucket(service: str, kind: str) -> str:
    """The key under which outcomes are counted. Either part may be `ANY`."""
    return f"{service} {kind}"


def _buckets_of(incident: Incident) -> set[str]:
    kind = trouble_in(incident).key
    own = {_bucket(incident.service, kind), _bucket(incident.service, ANY)} if incident.service not in ("", ANY) else ()
    return {_bucket(ANY, kind), *own}


def _advice(tx: Transaction, tallies: Sequence[Tally], without: int) -> Advice:
    totals = defaultdict[str, dict[str, int]](lambda: {"worked": 0, "failed": 0, "unjudged": 0})
    for tally in tallies:
        totals[tally.action][tally.result] += tally.incidents
    margins = {action: of["worked"] - of["failed"] for action, of in totals.items() if of["worked"] or of["failed"]}
    clearest = sorted(margins, key=lambda action: (-abs(margins[action]), action))
    shown = [action for action in clearest if margins[action] > 0][:MOST_EACH_WAY]
    shown += [action for action in clearest if margins[action] <= 0][:MOST_EACH_WAY]
    behind = [tally for tally in tallies if tally.action in shown]

    def sources(action: str, result: str) -> tuple[Source, ...]:
        return _sources(tx, [tally for tally in behind if (tally.action, tally.result) == (action, result)], without)

    counts = [
        RemedyCount(
            action=action, worked_in=sources(action, "worked"), failed_in=sources(action, "failed"), **totals[action]
        )
        for action in shown
    ]
    return Advice(counts=tuple(counts), synthetic=any(tally.synthetic for tally in behind))


def _sources(tx: Transaction, tallies: Sequence[Tally], without: int) -> tuple[Source, ...]:
    numbers: list[int] = []
    for tally in sorted(tallies, key=lambda tally: (-tally.incidents, tally.topic)):
        if len(numbers) < MOST_SOURCES:
            numbers += tx.outcomes.latest(tally, without, MOST_SOURCES - len(numbers))
    found = tx.incidents.numbered(numbers) if numbers else []
    return tuple(Source(id=incident.id, cause=incident.cause) for incident in reversed(found))


def open_on(tx: Transaction, place: Place, name: str) -> list[Incident]:
    """The open incidents that are known to be about this workload, oldest first."""
    return [
        incident
        for incident in tx.incidents.open()
        if (target := incident.alerting and incident.alerting.target) and (target.place, target.name) == (place, name)
    ]


def quotable(guard: Guard, tx: Transaction, person: Person, known: Advice) -> Advice:
    """The same counts, without the notes of incidents that this person may not see."""

    def shown(source: Source) -> Source:
        incident = tx.incidents.get(number_in(source.id) or 0)
        seen = incident and guard.sees_incident(person, incident)
        return source if seen else Source(id=source.id, cause="")

    counts = (
        count.model_copy(update={side: tuple(map(shown, getattr(count, side))) for side in ("worked_in", "failed_in")})
        for count in known.counts
    )
    return known.but(counts=tuple(counts))

"""Reduces a description, in Chinese or English, to a kind of trouble, and says which kinds are alike."""

import re
import unicodedata
from dataclasses import dataclass
from importlib.resources import files
from itertools import combinations

import yaml

MOST_SYMPTOMS = 3
LEAST_OVERLAP = 0.5

_SYMPTOMS, _SUBJECTS = (
    {name: re.compile(rf"(?:(?<![a-z0-9.])|(?=[^\x00-\x7f]))(?:{forms})(?:(?![a-z0-9])|(?<=[^\x00-\x7f]))")
     for name, forms in yaml.safe_load(files(__package__).joinpath("troubles.yaml").read_bytes())[part].items()}
    for part in ("symptoms", "subjects")
)  # fmt: skip
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z0-9])|(?<=[A-Z0-9])(?=[A-Z][a-z])|(?<=[A-Z]{2})(?=[0-9])|[_-]")


@dataclass(frozen=True)
class Trouble:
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

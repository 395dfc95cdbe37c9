"""A linear model over the parts of a reading. `python -m training` makes its weights from labelled examples."""

import json
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from math import fsum

from bot.nlu.features import Features


@dataclass(slots=True, eq=False)
class Part:
    """One choice in a reading, such as "this word orders a restart" or "this number is a duration"."""

    labels: tuple[str, ...]
    """What is chosen, from the particular to the general. A new action has the weights of the general label at once."""
    features: frozenset[str]
    score: float


@dataclass(frozen=True)
class Scorer:
    weights: dict[str, dict[str, float]] = field(default_factory=dict)
    """By label, then by feature."""

    def part(self, labels: tuple[str, ...], features: Features | frozenset[str]) -> Part:
        present, score = frozenset(features), 0.0
        for label in labels:
            if weights := self.weights.get(label):
                # An exact sum does not depend on the order of a set, so every process ranks alike.
                score += fsum(filter(None, map(weights.get, present)))
        return Part(labels, present, score)

    def reasons(self, part: Part) -> dict[str, float]:
        """What each feature adds to the part's score."""
        known = [self.weights.get(label, {}) for label in part.labels]
        return {feature: sum(weights.get(feature, 0) for weights in known) for feature in part.features}


@cache
def shipped_scorer() -> Scorer:
    # The weights have few distinct values, and sharing those saves a third of their memory.
    return Scorer(json.loads(files("bot.nlu").joinpath("weights.json").read_bytes(), parse_float=cache(float)))

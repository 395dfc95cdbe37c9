"""Finds the weights under which the candidates that match each label are likeliest."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np
from scipy.sparse import csr_matrix

from bot.model.intent import UNLABELLED
from bot.nlu.candidates import Beam
from bot.nlu.frames import CHANGES
from bot.nlu.outcome import taken_up
from bot.nlu.reading import Reading
from training.examples import NO_WRITE, SEED

SHRINKAGE = 0.005
SPARSITY = 0.0005
DROPOUT = 0.3
RATE = 0.17
BATCH = 32
EPOCHS = 16
WRONG_WRITE_MARGIN = 2.0
"""A wrong write has to lose by this much more than any other mistake."""
GUARDED_MARGIN = -1.0
"""A sentence that only has to be no write is no proof that it is no request."""
RAREST_FEATURE = 2
SMALLEST_WEIGHT = 0.08


@dataclass
class Lesson:
    """One example's candidates, each as the indexes of its parts."""

    parts: list = field(default_factory=list)
    candidates: list = field(default_factory=list)
    right: list = field(default_factory=list)
    margins: list = field(default_factory=list)
    weight: float = 1


def lesson_of(example, parser, beam: Beam):
    """None if no candidate matches the label."""
    previous, expect = example.get("previous"), example["expect"]
    if isinstance(previous, str):
        options = parser.ranking(parser.scan(previous), None).options
        previous = next((each.candidate.slots for each in options if each.candidate.action in CHANGES), None)
    previous = previous and Reading(**previous)
    ranking = parser.ranking(parser.scan(example["text"]), previous)
    if not ranking.sentence.spans or ("previous" in example and previous is None):
        return None
    lesson, indexes = Lesson(), {}
    margin = GUARDED_MARGIN if expect == NO_WRITE else WRONG_WRITE_MARGIN
    for candidate in ranking.search.ranked(beam):
        right = _matches(candidate, expect)
        lesson.candidates.append([indexes.setdefault(part, len(indexes)) for part in candidate.parts])
        lesson.right.append(right)
        lesson.margins.append(margin * (not right and candidate.action in CHANGES and not candidate.lacks))
    lesson.parts = [(part.labels, part.features) for part in indexes]
    return lesson if any(lesson.right) else None


def _matches(candidate, expect):
    if expect == NO_WRITE:
        return candidate.action not in CHANGES
    if candidate.lacks:
        return expect["action"] == "clarify"
    if candidate.action == "tasks" and expect == {"action": "status"}:
        return True
    slots = {slot: value for slot, value in candidate.slots.items() if slot not in UNLABELLED}
    return _unless_full(slots) == _unless_full(expect)


def is_a_wrong_write(example, parser):
    previous = example.get("previous")
    previous = taken_up(parser.read(previous)) if isinstance(previous, str) else previous and Reading(**previous)
    reading = parser.read(example["text"], previous)
    return reading.action in CHANGES and _unless_full(reading.slots()) != _unless_full(example["expect"])


def _unless_full(slots):
    """A label may leave out the 100% of "max out"."""
    return {slot: value for slot, value in slots.items() if (slot, value) != ("percent", 100)}


def fit(lessons):
    """The weights, by label and feature."""
    seen = Counter(feature for lesson in lessons for feature in set().union(*(each for _, each in lesson.parts)))
    features = {name: index for index, name in enumerate(sorted(each for each in seen if seen[each] >= RAREST_FEATURE))}
    labels = sorted({label for lesson in lessons for labels, _ in lesson.parts for label in labels})
    chance = np.random.default_rng(SEED)
    lessons = [lessons[index] for index in chance.permutation(len(lessons))]
    label_ids = {label: index for index, label in enumerate(labels)}
    batches = [Batch(lessons[start : start + BATCH], features, label_ids) for start in range(0, len(lessons), BATCH)]
    size = len(labels) * len(features)
    weights, squares, mean = np.zeros(size, np.float32), np.full(size, 1.0, np.float32), np.zeros(size, np.float32)
    for epoch in range(EPOCHS):
        for index in chance.permutation(len(batches)):
            batch = batches[index]
            # Dropout: with a part of the features hidden, no reading comes to rest on one word alone.
            kept = (chance.random(len(features), np.float32) >= DROPOUT)[batch.features] / np.float32(1 - DROPOUT)
            own = weights[batch.columns]
            slope = batch.slope(own * kept) * kept + SHRINKAGE * own
            squares[batch.columns] += slope**2
            step = RATE / np.sqrt(squares[batch.columns])
            own = own - step * slope
            weights[batch.columns] = np.sign(own) * np.maximum(abs(own) - step * SPARSITY, 0)
        mean += weights / (EPOCHS - EPOCHS // 2) if epoch >= EPOCHS // 2 else 0
    names, found = list(features), {}
    for column in np.flatnonzero(abs(mean) >= SMALLEST_WEIGHT):
        found.setdefault(labels[column // len(names)], {})[names[column % len(names)]] = round(float(mean[column]), 2)
    return found


class Batch:
    def __init__(self, lessons, features, labels):
        rows, known = [], {}
        for own, present in (part for lesson in lessons for part in lesson.parts):
            if present not in known:
                known[present] = np.array(sorted(features[each] for each in present if each in features), np.int32)
            rows.append(np.concatenate([known[present] + labels[label] * len(features) for label in own]))
        self.columns, within = np.unique(np.concatenate(rows), return_inverse=True)
        self.features = self.columns % len(features)
        self.by_part = _incidence(within, rows, len(self.columns))
        offsets = np.cumsum([0, *(len(lesson.parts) for lesson in lessons)])
        candidates = [
            np.add(parts, offset)
            for offset, each in zip(offsets[:-1], lessons, strict=True)
            for parts in each.candidates
        ]
        self.by_candidate = _incidence(np.concatenate(candidates), candidates, len(rows))
        self.sizes = np.array([len(lesson.candidates) for lesson in lessons])
        self.importance = np.array([lesson.weight for lesson in lessons])
        self.only_right = np.where(np.concatenate([lesson.right for lesson in lessons]), 0, -np.inf)
        self.margins = np.concatenate([lesson.margins for lesson in lessons])

    def slope(self, weights):
        """The gradient of the loss, which is how unlikely the right candidates are."""
        scores = self.by_candidate @ (self.by_part @ weights)
        error = self._softmax(scores + self.margins) - self._softmax(scores + self.only_right)
        return self.by_part.T @ (self.by_candidate.T @ error.astype(np.float32))

    def _softmax(self, scores):
        starts = np.cumsum(self.sizes) - self.sizes
        shares = np.exp(scores - np.repeat(np.maximum.reduceat(scores, starts), self.sizes))
        return shares * np.repeat(self.importance / np.add.reduceat(shares, starts), self.sizes)


def _incidence(columns, rows, width):
    return csr_matrix((np.ones(len(columns), np.float32), columns, np.cumsum([0, *map(len, rows)])), (len(rows), width))

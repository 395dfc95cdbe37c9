"""Keeps each digest's scores, and says how they have moved."""

import json
from collections.abc import Iterator, Sequence
from statistics import mean

from bot.model.base import Place
from bot.model.phrase import Phrase, listed, say
from bot.resilience.ranking import Ranking
from bot.store.database import Transaction

WEEKS = 4
MOST_NAMED = 3
LEAST_FALL = 5
"""A pass that fades loses less than this in a week."""

Scores = dict[tuple[Place, str], int]


def keep(tx: Transaction, ranking: Ranking, places: Sequence[Place], at: float, keep_s: float) -> None:
    for place in places:
        if place not in ranking.unknown:
            scores = {row.name: row.score for row in ranking.rows if row.place == place}
            tx.memos.put(_key(place, at), json.dumps(scores), keep_s)


def trend(tx: Transaction, places: Sequence[Place], times: Sequence[float]) -> Iterator[Phrase]:
    """`times` are those of the digests, this one first. A week counts only if it has each place that this one has."""
    read = [place for place in places if tx.memos.get(_key(place, times[0]))]
    weeks = []
    for at in times:
        if not (scores := _kept(tx, read, at)):
            break
        weeks.append(scores)
    if not weeks:
        return
    now, before = weeks[0], weeks[1] if weeks[1:] else {}
    yield say("digest.scores", scores=" → ".join(str(round(mean(week.values()))) for week in reversed(weeks)))
    weakest = sorted(now, key=now.__getitem__)[:MOST_NAMED]
    yield say("digest.weakest", services=listed(f"{_named(each)} {now[each]}" for each in weakest))
    falls = {each: fall for each in now if (fall := before.get(each, 0) - now[each]) >= LEAST_FALL}
    if fallen := sorted(falls, key=falls.__getitem__, reverse=True)[:MOST_NAMED]:
        yield say("digest.fell", services=listed(f"{_named(each)} {before[each]} → {now[each]}" for each in fallen))


def _kept(tx: Transaction, places: Sequence[Place], at: float) -> Scores:
    scores: Scores = {}
    for place in places:
        if (kept := tx.memos.get(_key(place, at))) is None:
            return {}
        scores |= {(place, name): score for name, score in json.loads(kept).items()}
    return scores


def _key(place: Place, at: float) -> str:
    return f"scores:{at:.0f}:{place.cluster}:{place.namespace}"


def _named(workload: tuple[Place, str]) -> str:
    return f"{workload[0].cluster}/{workload[1]}"

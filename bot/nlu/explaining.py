"""Says why a reading won, for `muster parse --explain`."""

from collections import Counter
from collections.abc import Iterator

from bot.nlu.candidates import Candidate
from bot.nlu.ranking import Ranking
from bot.nlu.reading import Reading
from bot.nlu.scorer import Scorer
from bot.nlu.sentence import wording

MOST_READINGS = 3
MOST_FEATURES = 5


def explanation(ranking: Ranking, outcome: Reading) -> Iterator[str]:
    clauses = (" ".join(f"{span.text}:{span.kind}" for span in clause.spans) for clause in ranking.sentence.clauses)
    yield f"words    {' | '.join(clauses)}"
    yield f"outcome  {outcome.doubt.kind if outcome.doubt else 'sure'}: {outcome.action}"
    if outcome.corrected or outcome.reason:
        yield f"         corrected “{outcome.corrected}”, left over “{outcome.reason}”"
    # A fixed command, such as `confirm E7`, is read without a score.
    for option in ranking.options[:MOST_READINGS] if ranking.sentence.spans and not outcome.task else ():
        candidate, cue = option.candidate, option.candidate.cue
        yield f"{option.probability:7.1%}  {' '.join(f'{slot}={value}' for slot, value in candidate.slots.items())}"
        if topic := candidate.topic:
            yield f"         as the finer question `{topic.question.name}`, by “{wording(topic.spans)}”"
        if cue:
            yield f"         at “{cue.span.text}”, " + (
                f"by the frame `{cue.frame.pattern}`" if cue.frame else "by no frame"
            )
            yield f"         {_strongest(candidate, ranking.search.scorer)}"
        if option.veto:
            yield f"         veto, {option.veto.kind}: “{wording(option.veto.spans)}”"


def _strongest(candidate: Candidate, scorer: Scorer) -> str:
    weights: Counter[str] = Counter()
    for part in candidate.parts:
        weights.update(scorer.reasons(part))
    strongest = sorted(weights.items(), key=lambda each: -abs(each[1]))[:MOST_FEATURES]
    return ", ".join(f"{weight:+.1f} {feature}" for feature, weight in strongest)

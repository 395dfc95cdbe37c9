"""What the scorer sees of a message. Names and numbers are masked, so that nothing is learnt about one installation."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice, pairwise

from bot.nlu.sentence import (
    NAMES,
    NOTHING,
    OF_AN_ORDER,
    PADDING,
    QUANTITIES,
    SETTINGS,
    TARGETS,
    VERBS,
    Sentence,
    Span,
    Words,
    kinds,
)
from bot.nlu.text import key_of, sound_of

Features = list[str]

_MASKED = NAMES | QUANTITIES - {"half", "factor"} | SETTINGS | kinds("ticket link stamp task stranger volume")
_BARE = NAMES | QUANTITIES | PADDING | kinds("to for at by pods correction and")
_TELLING = VERBS | TARGETS | SETTINGS | kinds("stranger elsewhere doubt if condition withdraw some excess")
_NEAR_CLAUSES = 3
_LONGEST_CLAUSE = 60


def of_message(sentence: Sentence) -> Features:
    """Little more than a bias: a reason reads like chatter, and must not count against the order beside it."""
    return ["any", *(f"has {kind}" for kind in sentence.kinds & _TELLING)]


def of_clause(sentence: Sentence, index: int) -> Features:
    """Its words, pairs of words and of sounds, kinds of word, and pairs of kinds."""
    spans = sentence.clauses[index].spans[-_LONGEST_CLAUSE:]
    start, end = "," if index else "^", "," if index + 1 < len(sentence.clauses) else "$"
    words = [start, *(word for span in spans for word in _words(span)), end]
    shape = [start, *(span.kind for span in spans if span.kind not in PADDING), end]
    return [
        *(f"word {word}" for word in words),
        *(f"words {one} {other}" for one, other in pairwise(words)),
        *(f"sounds {sound_of(one)} {sound_of(other)}" for one, other in pairwise(words) if min(one, other) > "\u33ff"),
        *(f"kind {kind}" for span in spans for kind in _kinds(span)),
        *(f"kinds {one} {other}" for one, other in pairwise(shape)),
    ]


def of_surroundings(sentence: Sentence, index: int) -> Features:
    """The clauses around this one, which may take an order back, put it off, or only explain it."""
    earlier = sentence.clauses[max(0, index - _NEAR_CLAUSES) : index]
    later = sentence.clauses[index + 1 : index + 1 + _NEAR_CLAUSES]
    found = [f"position {bool(earlier)} {bool(later)}"]
    for side, clauses in (("earlier", earlier), ("later", later)):
        for clause in clauses:
            spans = clause.spans[:_LONGEST_CLAUSE]
            found += [f"{side} opens {spans[0].kind}", f"{side} ends {spans[-1].kind}"]
            found += (f"{side} kind {kind}" for span in spans for kind in span.meanings)
            found += (f"{side} word {word}" for span in spans if span.kind != "unknown" for word in _phrase(span))
            found += (f"{side} word {span.text.lower()}" for span in spans if span.kind == "unknown")
    return found


def of_whole(sentence: Sentence) -> Features:
    """The wording of all its clauses. A repair is often described across several, with no verb that is known."""
    found: Features = []
    for clause in sentence.clauses[-2 * _NEAR_CLAUSES :]:
        words = [",", *(word for span in clause.spans[-_LONGEST_CLAUSE:] for word in _words(span)), ","]
        pairs = [f"{one} {other}" for one, other in pairwise(words)]
        found += (f"anywhere {each}" for each in (*words, *pairs))
        found += (f"anywhere {pair} {word}" for pair, word in zip(pairs, words[2:], strict=False))
    return [*found, *(f"ends with {word}" for word in words)]


def of_cue(sentence: Sentence, cue: Span) -> Features:
    clause = sentence.clauses[cue.clause]
    before, after = (list(sentence.walk(cue, step)) for step in (-1, 1))
    unknown = sum(span.kind == "unknown" for span in (*before, *after))
    neighbours = _neighbours(sentence, cue)
    return [
        *(f"cue word {word}" for word in _phrase(cue)),
        *(f"cue kind {kind}" for kind in _kinds(cue)),
        *(f"cue {cue.kind} {each}" for each in neighbours[:2]),
        *(f"cue {each}" for each in neighbours),
        *(f"cue follows {kind}" for span in before for kind in span.meanings),
        *(f"cue precedes {kind}" for span in after for kind in span.meanings),
        f"cue opens {clause.opening is cue} {cue.text.isascii()}",
        f"cue among unknown {min(unknown, 4)} {cue.text.isascii()}",
        f"cue has target {clause.has(*TARGETS)} {sentence.has(*TARGETS)}",
    ]


def of_left_over(sentence: Sentence, cue: Span, used: set[Span]) -> Features:
    """How much a reading leaves unexplained, in its own clause and in the others."""
    near = sentence.spans[max(0, cue.index - _LONGEST_CLAUSE) : cue.index + _LONGEST_CLAUSE]
    left = [span for span in near if span.kind not in OF_AN_ORDER and span not in used and span is not cue]
    inside = [span for span in left if span.clause == cue.clause]
    later = [span for span in left if span.clause > cue.clause]
    counts = [min(len(each), 3) for each in (inside, later)]
    found = [f"left {counts} {bool(left)}", f"left inside {counts[0]}", *(f"left {span.kind}" for span in inside)]
    # A clause that goes on after its order often speaks of it: "cordon node-2 was Ana's idea".
    own = sentence.clauses[cue.clause].spans
    last = max(span.index for span in (cue, *used) if span.clause == cue.clause)
    tail = [span for span in own[last - own[0].index + 1 :][:6] if span.kind not in ("polite", "request", "close")]
    found.append(f"tail {len(tail)} {cue.clause + 1 < len(sentence.clauses)}")
    found += (f"tail opens {word}" for span in tail[:1] for word in _phrase(span))
    return [*found, *(f"tail {span.kind}" for span in tail)]


def of_value(sentence: Sentence, span: Span, cue: Span, values: Iterable[Span]) -> Features:
    """How a name or a quantity stands: among its neighbours, to the cue, and to others that could fill its slot."""
    clause, kind = sentence.clauses[span.clause], span.family
    where = "with" if span.clause == cue.clause else "earlier" if span.index < cue.index else "later"
    found = [f"{kind} {where}", f"{kind} {where} {span.index < cue.index} {min(abs(span.index - cue.index) // 2, 4)}"]
    found += (f"is {each}" for each in _kinds(span))
    found += (f"{kind} {each}" for each in _neighbours(sentence, span))
    found += (f"{kind} {where} clause {each}" for each in clause.possible_kinds - PADDING)
    found += (f"{kind} cue {each}" for each in (*_kinds(cue), *_phrase(cue)))
    found += (f"{kind} way {each.value}" for each in sentence.walk(span, -1) if each.value in ("up", "down"))
    found.append(f"{kind} {where} bare {clause.kinds <= _BARE}")
    if isinstance(span.value, float):
        found += [f"{span.kind} size {int(span.value).bit_length()}", f"{span.kind} {span.value == 1}"]
    rivals = [each for each in values if each is not span and each.family == kind]
    found.append(f"{kind} {where} rivals {bool(rivals)}")
    for rival in rivals:
        between = Words(sentence.spans[min(span.index, rival.index) : max(span.index, rival.index)][:_LONGEST_CLAUSE])
        rivalry = f"rival {rival.index > span.index} {rival.value == span.value}"
        found += [f"{rivalry} {where} {rival.clause == cue.clause}", f"{kind} {rivalry} {where}"]
        found += (
            f"{rivalry} past {each}" for each in ("correction", "not", "withdraw", "doubt") if between.may_have(each)
        )
    return found


def _neighbours(sentence: Sentence, span: Span) -> Features:
    found, words = [], []
    for side, step in (("after", -1), ("before", 1)):
        near, far, *_ = *islice(sentence.walk(span, step, PADDING | {"unknown"}), 2), NOTHING, NOTHING
        touching, beyond, *_ = *islice(sentence.walk(span, step), 2), NOTHING, NOTHING
        found.append(f"{side} {near.kind}")
        words += [f"{side} {near.kind} {far.kind}", *(f"{side} touching {kind}" for kind in _kinds(touching))]
        words += [f"{side} word {word}" for each in (near, touching) for word in _phrase(each)]
        words += [f"{side} words {_phrase(touching)[0]} {_phrase(beyond)[0]}"]
    return found + words


def _kinds(span: Span) -> Iterator[str]:
    for kind, value in span.meanings.items():
        yield from [kind] if kind != "misspelt" else []
        if value in ("up", "down"):
            yield value
    yield from ["corrected", f"word {span.text.lower()}"] if span.taken_for and span.kind not in NAMES else []
    yield from ["quoted"] if span.quoted else []
    yield from ["latin"] if span.kind == "unknown" and span.text.isascii() else []


def _phrase(span: Span) -> list[str]:
    return ["".join(_words(span))]


def _words(span: Span) -> list[str]:
    return [f"<{span.kind}>"] if span.kind in _MASKED else _tokens(span.taken_for or span.text)


@lru_cache(maxsize=8192)
def _tokens(text: str) -> list[str]:
    return key_of(text).split()

"""Turns text into typed spans, in clauses. It forgives typos, homophones and names as they are spoken."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby, pairwise

from bot.model.redaction import MASK
from bot.nlu.literals import literals_in
from bot.nlu.patterns import shapes_at, with_unit_respelt
from bot.nlu.plan_only import plan_only_in
from bot.nlu.sentence import (
    ASKING,
    NAMES,
    PADDING,
    PLACES,
    QUANTITIES,
    SETTINGS,
    TARGETS,
    VERBS,
    Meanings,
    Sentence,
    Span,
    Words,
    kinds,
)
from bot.nlu.staged import mark_staged_faults
from bot.nlu.terms import mark_names
from bot.nlu.text import HAN, fold, key_of, sound_of, tokens
from bot.nlu.vocabulary import YIELDS_TO_NAMES, Vocabulary

_BREAKS = frozenset(",;.:()[]|-!\n")
_DECORATION = frozenset("\"'`*_~")
_OPENS_A_CLAUSE = kinds("and because correction")
# A space does not part these from the order that they may stop: 千万不要 重启华东的购物车.
_VETOING = kinds("not past said time after elsewhere except")
_QUOTED = re.compile(
    r"""```.*?```|"[^"\n]*"|(?<![a-z0-9])'[^'\n]*'(?![a-z0-9])|^ {0,3}>[^\n]*|(?<!\S)~~?[^~\n]+~(?!\w)""", re.M | re.S
)
_DNS_LABEL = re.compile(r"[a-z0-9][a-z0-9-]{0,62}")
_TICKET = re.compile(r"[A-Z]{2,10}-[0-9]{3,9}")
_LATIN = re.compile("(?=...)[a-z0-9.-]{1,63}(?: [a-z0-9-]{1,63})?")
_OBJECT = NAMES | kinds("filler of article count number percent random all pods kind fault inject drill part in urge")
_RETRACTABLE = QUANTITIES | SETTINGS | kinds("target place namespace remedy fault")
_DENIABLE = NAMES | QUANTITIES | SETTINGS | kinds("compute bound piece")
_RIVAL_WORDS = [kinds(each) for each in ("piece", "compute", "cordon uncordon drain", "suspend unsuspend rerun")]
_CUT_OUT = "\ufffc"
# The place that follows is still that of the order.
_BEFORE_A_CONTAINER = re.compile(",(?= container [a-z0-9-]{1,63} (?:in|-n) )")
_AUTOSCALER = re.compile("hpa|max replicas|auto ?scal|keda|弹性|伸缩|扩缩")
_LEAST = re.compile("(?<=[0-9] )min(?=,? (?:and )?[0-9]{1,3} max| (?:to )?[0-9])")  # and not minutes
_RANGE = re.compile(r"(?:(?<=[^\x21-\x7e][0-9])|(?<=[^\x21-\x7e][0-9]{2}))(?:[-~]|\.\.)(?=[0-9]{1,3}(?![\x2d-\x3a]))")
_ROOT_OF_A_PATH = re.compile("(?<=/)(?<![a-z0-9]/)[a-z]+/")
_DICTATED = re.compile("[^,;.\n]{28,}")
_PARTICLE = re.compile("[嘛吧](?=[\u3400-\u9fff]{3})|(?<=[\u3400-\u9fff])(?=你[把给先让帮])")
_DETERMINERS = ("the", "this", "that", "my", "our", "what", "why")
_CORRECTION_REACH = 7
_LONGEST_NAME = 5
_MOST_RESPELT = 12
_SHORTEST_SPACED_CLAUSE = 5
_UNMISTAKABLE_SOUNDS = 4


@lru_cache(maxsize=256)
def scan(text: str, vocabulary: Vocabulary) -> Sentence:
    """Several steps ask for the same message, and share the result. None may change it."""
    # A masked secret is one unknown word. Its brackets would end the clause.
    folded = fold(text).replace(MASK, f" {MASK[1:-1]} ")
    literals = literals_in(text, vocabulary)
    for span in literals:
        folded = folded[: span.start] + _CUT_OUT * (span.end - span.start) + folded[span.end :]
    folded = _BEFORE_A_CONTAINER.sub(" ", folded)
    if _AUTOSCALER.search(folded):
        folded = _LEAST.sub("下限 ", _RANGE.sub(lambda dash: "至".ljust(len(dash[0])), folded))
    spans = _respelt(list(_longest_matches(text, folded, vocabulary)), text, vocabulary)
    spans = sorted((*spans, *literals), key=lambda span: span.start)
    _mark_quotations(spans, folded)
    _mark_plan_only(spans, folded)
    spans = _in_clauses(spans, _pauses(folded))
    sentence = Sentence(spans, text, [Words(list(each)) for _, each in groupby(spans, lambda span: span.clause)])
    _join_labels(sentence)
    _settle_homonyms(sentence)
    mark_staged_faults(sentence, folded)
    _join_split_phrases(sentence, vocabulary)
    mark_names(sentence, fold(text))
    _mark_retractions(sentence)
    return sentence


def _longest_matches(text: str, folded: str, vocabulary: Vocabulary) -> Iterator[Span]:
    found = tokens(folded)
    words, ends = [word[0] for word in found], {word.end() for word in found}
    position = 0
    for index, word in enumerate(found):
        if (start := word.start()) < position:
            continue
        last, meanings = _phrase_at(words, index, vocabulary)
        position, taken_for = found[last].end() if meanings else start, ""
        # A label, like a name, comes before a word such as "cache".
        is_taken = bool(meanings) and not (word[0].isascii() and next(iter(meanings)) in YIELDS_TO_NAMES)
        meant = _meant_at(words, index, last + is_taken, vocabulary)
        if meant and not _starts_a_quantity(found[meant[0]]):
            last, meanings, taken_for = meant
            position = found[last].end()
        if folded[start - 1 : start + 2] == " / ":
            meanings = {"break": None}  # "INC-7 / cart / restart", unlike deploy/cart
        if meanings.keys() & PLACES and _ROOT_OF_A_PATH.match(folded, start):
            meanings = {"unknown": None}  # /dev/sda
        for end, shape in shapes_at(folded, start):
            if end > position and end in ends:
                position, meanings, taken_for = end, shape, ""
        if not meanings:
            position = word.end()
            meanings = vocabulary.derived(word[0]) or _unlisted(word, text)
        if meanings:
            yield Span(meanings, start, position, text[start:position], taken_for)


def _starts_a_quantity(word: re.Match[str]) -> bool:
    """As the 十 of 搞十分钟 does, which is therefore no 死."""
    return not word[0].isascii() and any(end > word.end() for end, _ in shapes_at(word.string, word.start()))


def _phrase_at(words: list[str], first: int, vocabulary: Vocabulary) -> tuple[int, Meanings]:
    """The longest phrase and its last word, unless it takes half of the next: 试下回滚, "delay to check out"."""
    if not (found := _phrases_at(words, first, vocabulary)):
        return first, {}
    last = max(found)
    if last - 1 in found and last + 1 < len(words):
        if words[last].isascii():
            last -= vocabulary.spoken_name(words[last : last + 2]) is not None
        elif max(_phrases_at(words, last, vocabulary), default=last) > last:
            last -= not _phrases_at(words, last + 1, vocabulary)
    return last, found[last]


def _phrases_at(words: list[str], first: int, vocabulary: Vocabulary) -> dict[int, Meanings]:
    """The meanings of each phrase that starts at this word, by the index of its last word."""
    found = {}
    key = ""
    for index in range(first, len(words)):
        key = f"{key} {words[index]}".lstrip(" ")
        if meanings := vocabulary.meanings(key):
            found[index] = meanings
        if not vocabulary.continues(key):
            break
    return found


def _meant_at(words: list[str], first: int, shortest: int, vocabulary: Vocabulary) -> tuple[int, Meanings, str] | None:
    """What words that end at `shortest` or later were meant to be: the last of them, the meanings and the spelling."""
    for last in range(min(first + _LONGEST_NAME, len(words)) - 1, shortest - 1, -1):
        said = words[first : last + 1]
        if not all(word[0].isalnum() for word in said):
            continue
        if not said[0].isascii():
            key = vocabulary.homophone("".join(map(sound_of, said))) if last > first else None
            meanings = vocabulary.meanings(key or "")
            # 姐封 must not be left as 封, which is its opposite.
            is_unmistakable = len(said) >= _UNMISTAKABLE_SOUNDS or meanings.keys() & {*TARGETS, "uncordon"}
            # No other may take a word that is spelt rightly, or the first half of one.
            ends = (max(_phrases_at(words, at, vocabulary), default=at) - at for at in range(shortest, last + 1))
            if key and (is_unmistakable or not any(ends)):
                return last, meanings, key.replace(" ", "")
        elif last > first and all(len(word) == 1 for word in said) and (meanings := vocabulary.meanings("".join(said))):
            return last, meanings, "".join(said)  # "c p u"
        elif (name := vocabulary.spoken_name(said)) and not _is_a_verb(said, words[last + 1 : last + 2], vocabulary):
            # With a service called cart-logs, "cart logs" is still about cart.
            ending = next(iter(vocabulary.meanings(said[-1])), "number" if said[-1].isdigit() else "")
            if not (
                vocabulary.meanings("-".join(said[:-1])).keys() & TARGETS and ending in VERBS | ASKING | {"number"}
            ):
                job = {"job": None} if "job" in vocabulary.meanings(key_of(name[1])) else {}
                return last, {name[0]: name[1]} | job, name[1]
    return None


def _is_a_verb(said: list[str], following: list[str], vocabulary: Vocabulary) -> bool:
    """Whether words that spell a name have an object, as in "check out cart" and "check out the graph"."""
    has_an_object = any(word in _DETERMINERS or vocabulary.meanings(word).keys() & TARGETS for word in following)
    return has_an_object and "look" in vocabulary.meanings(said[0])


def _unlisted(word: re.Match[str], text: str) -> Meanings:
    token, following = word[0], word.string[word.end() : word.end() + 1]
    if token in "-." and following.isdigit():
        return {"step": "down"} if token == "-" else {"unknown": None}
    if token in _BREAKS and not (token == "-" and (following == "-" or following.isalpha())):
        return {"break": None}
    if token in _DECORATION or unicodedata.category(token[0]) in ("So", "Sk", "Mn"):
        return {}
    return {"ticket" if _TICKET.fullmatch(text[word.start() : word.end()]) else "unknown": None}


def _respelt(spans: list[Span], text: str, vocabulary: Vocabulary) -> list[Span]:
    """Correct each unknown Latin word, together with a neighbour if that makes a phrase or a name."""
    unknown = [index for index, span in enumerate(spans) if span.kind == "unknown" and span.text[0].isalpha()]
    for index in reversed([index for index in unknown if spans[index].text.isascii()][-_MOST_RESPELT:]):
        for first, last in ((index - 1, index), (index, index + 1), (index, index)):
            if index >= len(spans) or spans[index].kind != "unknown" or first < 0 or last == len(spans):
                continue
            start, end = spans[first].start, spans[last].end
            is_free = all(span.kind not in NAMES and not span.taken_for for span in spans[first : last + 1])
            meant = _correction(fold(text[start:end]), vocabulary) if is_free else None
            # "Restart everything" is not "restore everything": a word that is known stays.
            known = (fold(span.text) for span in spans[first : last + 1] if span.kind in VERBS | ASKING)
            if meant and all(word in meant[1] for word in known):
                spans[first : last + 1] = [Span(meant[0], start, end, text[start:end], meant[1])]
    return spans


def _correction(typed: str, vocabulary: Vocabulary) -> tuple[Meanings, str] | None:
    if not _LATIN.fullmatch(typed):
        return None
    if name := vocabulary.misspelt_name(typed):
        return vocabulary.meanings(key_of(name[1])) | {name[0]: name[1], "misspelt": None}, name[1]
    if typed[0].isdigit():
        return next(
            (
                (shape, spelt)
                for spelt in with_unit_respelt(typed)
                for _, shape in shapes_at(spelt, 0)
                if "duration" in shape
            ),
            None,
        )
    if spelling := vocabulary.respelt(typed):
        return vocabulary.meanings(spelling), spelling if spelling.isascii() else spelling.replace(" ", "")
    return ({"stranger": None}, "") if "-" in typed and " " not in typed else None


def _mark_quotations(spans: list[Span], folded: str) -> None:
    """What is quoted is data, unless it is a single word, such as a name, or a command that is to be run."""
    index = 0
    for quotation in _QUOTED.finditer(folded):
        while index < len(spans) and spans[index].start < quotation.start():
            index += 1
        first = index
        while index < len(spans) and spans[index].start < quotation.end():
            index += 1
        if index - first > 1 and not (first and spans[first - 1].kind == "run" and spans[first].can_be("program")):
            for span in spans[first:index]:
                span.quoted = True


def _mark_plan_only(spans: list[Span], folded: str) -> None:
    """Such words are no negation and no second order, whatever each means by itself."""
    covered = {position for start, end in plan_only_in(folded) for position in range(start, end)}
    for span in spans:
        if span.start in covered and span.kind not in ("break", "and"):
            span.mean({"whatif": None, "plan_only": None})


def _pauses(folded: str) -> set[int]:
    """Where a stretch of Chinese starts after a space that stands for a comma, or in dictation after a particle."""
    stretches = [(match.start(), len(HAN.findall(match[0]))) for match in re.finditer("[^ ,;\n]+", folded)]
    dictated = (
        match.end() for stretch in _DICTATED.finditer(folded) for match in _PARTICLE.finditer(folded, *stretch.span())
    )
    return {*dictated} | {
        start
        for (_, before), (start, after) in pairwise(stretches)
        if min(before, after) > 1 and max(before, after) >= _SHORTEST_SPACED_CLAUSE
    }


def _in_clauses(spans: list[Span], pauses: set[int]) -> list[Span]:
    """Number the spans and their clauses, and drop the punctuation."""
    kept: list[Span] = []
    clause, ended = -1, True
    for span in spans:
        if span.kind == "break":
            ended = True
            continue
        if span.start in pauses and not ended:
            ended = kept[-1].kind not in NAMES and _VETOING.isdisjoint((kept[-1].kind, span.kind))
        clause += ended or span.kind in _OPENS_A_CLAUSE or span.quoted != kept[-1].quoted
        span.index, span.clause, ended = len(kept), clause, span.kind == "mark"
        kept.append(span)
    return kept


def _join_labels(sentence: Sentence) -> None:
    """Join `namespace X` and `X 集群` to their names. An unlisted namespace stays, for the guard to refuse."""
    for label in [span for span in sentence.spans if span.kind == "label"]:
        is_flag, kind = label.text.startswith("-"), label.value
        following = sentence.spans[label.index + 1 :][:2]
        sides = [span for span in following if span.text not in ("=", "/")][:1]
        if not is_flag:
            sides.insert(label.text.isascii(), sentence.before(label))
        for name in sorted(sides, key=lambda span: not span.can_be(kind)):
            free = (is_flag or name.kind in ("unknown", "stranger", "elsewhere", "env")) and kind == "namespace"
            if name.kind in ("env", "cluster") and kind in ("env", "cluster") and not is_flag:
                label.take_as("filler")
            elif name.can_be(kind) or (free and _DNS_LABEL.fullmatch(fold(name.text))):
                name.take_as(kind, fold(name.text))
                label.take_as("filler")
            else:
                continue
            break


def _settle_homonyms(sentence: Sentence) -> None:
    """A service may be called `status`, or as its namespace is. Take such a word for what the sentence lacks."""
    services = sum(span.kind in TARGETS for span in sentence.spans)
    verbs = sum(span.kind in VERBS | ASKING for span in sentence.spans)
    for span in reversed(sentence.spans):
        place = next((kind for kind in span.meanings if kind in ("cluster", "namespace")), None)
        placed = sentence.before(span).kind == "in" or sentence.after(span, ("of", "filler")).kind in NAMES
        if place and span.kind != "env" and placed and services > (span.kind == "service"):
            services -= span.kind == "service"
            span.take_as(place)
        elif span.can_be("service") and span.kind != "service":
            spare = span.kind not in VERBS | ASKING or verbs > 1 or len(sentence.spans) == 1
            if sentence.before(span).kind == "and" or (spare and not services):
                span.take_as("service")
                services += 1


def _join_split_phrases(sentence: Sentence, vocabulary: Vocabulary) -> None:
    """Join the halves of a verb that has its object in the middle: "spin cart up", 杀掉 cart 的容器."""
    for first in sentence.spans:
        if first.kind in NAMES | QUANTITIES | PADDING or not vocabulary.continues(opening := key_of(first.text)):
            continue
        for last in sentence.walk(first, 1):
            meanings = vocabulary.meanings(f"{opening} {key_of(last.text)}")
            # "Take cart out of service" and "fill cart up to 9" end in no particle.
            particle = last.kind != "way" or sentence.after(last).kind != "of"
            if last.index > first.index + 1 and next(iter(meanings), "") in VERBS and particle:
                first.mean(meanings)
                # Containers are counted as the pods that hold them.
                last.take_as("pods" if first.kind == "fault" and last.kind == "part" else "filler")
                break
            if last.kind not in _OBJECT:
                break


def _mark_retractions(sentence: Sentence) -> None:
    """Mark the 8 of "8, no wait, 10" as retracted, the 10 as its replacement, and "not prod" as denied."""
    spans = sentence.spans
    for marker in sentence.of_kind("correction", "withdraw", "not"):
        if sentence.before(marker).kind == "diagnose" and fold(marker.text).endswith(("n't", "nt", "nnot")):
            continue  # "why can't cart start"
        if (
            marker.kind == "not"
            and not (marker.can_be("correction") or marker.text.endswith("help"))
            and (denied := sentence.after(marker, PADDING | {"to"})).can_be(*_DENIABLE)
        ):
            denied.mean(denied.meanings | {"denied": None})
        elif marker.kind != "not" or marker.can_be("correction"):
            for new in spans[marker.index + 1 : marker.index + _CORRECTION_REACH]:
                earlier = reversed(spans[max(0, marker.index - 2 * _CORRECTION_REACH) : marker.index])
                _retract_rival_word(new, spans[max(0, marker.index - 2 * _CORRECTION_REACH) : marker.index])
                old = next((span for span in earlier if span.family == new.family), None)
                is_told = new.kind in QUANTITIES and sentence.after(new).can_be("past")  # "30 rather, 31 was broken"
                if (
                    old
                    and new.family in _RETRACTABLE
                    and (old.kind, old.value or old.text) != (new.kind, new.value or new.text)
                    and not is_told
                ):
                    old_meanings, new_meanings = (
                        old.meanings | {"retracted": None},
                        new.meanings | {"replacement": None},
                    )
                    old.mean(old_meanings)
                    new.mean(new_meanings)


def _retract_rival_word(new: Span, earlier: list[Span]) -> None:
    """Mark the first of "the selector, no, the ports", or of "cordon it, sorry, uncordon"."""
    for rivals in (each for each in _RIVAL_WORDS if new.can_be(*each)):
        meant = {kind: value for kind, value in new.meanings.items() if kind in rivals}
        for old in earlier:
            if old.can_be(*rivals) and not any(old.meanings.get(kind, ...) == meant[kind] for kind in meant):
                old.mean(old.meanings | {"retracted": None})

"""Short answers to a question: a button ("B", "the second one", "yes", "the prod one"), a number, a unit, or "no"."""

import re
from collections.abc import Sequence

from bot.nlu.frames import SPOKEN
from bot.nlu.numerals import value_of
from bot.nlu.patterns import UNIT
from bot.nlu.reading import Reading
from bot.nlu.repairs import REPAIRS
from bot.nlu.sentence import NAMES, NOTHING, PADDING, QUANTITIES, STOPPING, TARGETS, Sentence, Span, Words
from bot.nlu.text import fold

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")
# Never a bare number, which could be a count.
_POSITION = re.compile(
    rf"(?:选 ?)?(?:(?P<letter>[a-f])|第 ?(?P<numeral>[1-6一二三四五六]) ?[个项]?)"
    rf"|(?:the )?(?P<word>{'|'.join(_ORDINALS)})(?: one)?"
)
_YES = re.compile(
    r"(?:y|yes|yep|yeah|yup|ok|okay|sure|correct|right|that one)(?:,? please)?|[是对好嗯]+的?|没错|就是它"
)
_NO = re.compile(r"no|nope|neither|none of (?:them|these|those)|不是?|不对|都不是")
_IDLE = PADDING | {"mark"}


def meant(answer: Sentence, choices: Sequence[Reading]) -> list[int]:
    """The places of the choices that the answer leaves. None are left if it is no such answer."""
    said = _bare(answer.text)
    if match := _POSITION.fullmatch(said):
        index = _index(match)
        return [index] if index < len(choices) else []
    if _YES.fullmatch(said):
        return [0] if len(choices) == 1 else []
    words = [span for span in answer.spans if span.kind not in _IDLE and span.text.lower() not in ("one", "the one")]
    left = [index for index, choice in enumerate(choices) if all(_describes(word, choice) for word in words)]
    return left if words and (len(left) < len(choices) or len(left) == 1) else []


def declines(text: str) -> bool:
    return _NO.fullmatch(_bare(text)) is not None


def only_calls_off(words: Words) -> bool:
    return words.has("withdraw") and words.kinds <= PADDING | {"withdraw", "aspect"}


def calls_off(text: str, words: Words) -> bool:
    """As "no", "never mind" and 取消 do. "Not staging" and a typo do not."""
    return declines(text) or (words.has("withdraw", "reject", "stop") and not words.has(*NAMES, *QUANTITIES))


def may_stop_a_drill(words: Sentence) -> bool:
    """As "kill it", "enough" and 别搞了 may while one runs, though at other times they mean something else."""
    verbs = (span for span in words.spans if span.can_be(*STOPPING))
    is_an_order = any(words.before(verb, PADDING | {"and", "set", "look"}) is NOTHING for verb in verbs)
    return is_an_order and not words.has(*TARGETS, *QUANTITIES, "pods", "stranger", "task")


def number_without_unit(words: Words) -> float | None:
    """The 45 of "45" and "make it 45", but not of "45 min", "45 pods" or "scale to 45"."""
    quantities = [span for span in words.spans if span.kind in QUANTITIES]
    if [span.kind for span in quantities] != ["number"] or words.has("pods", "scale", "step", "more", "version"):
        return None
    return float(quantities[0].value)


def is_only_a_number(words: Words) -> bool:
    return number_without_unit(words) is not None and words.kinds <= _IDLE | {"number"}


def is_unit(text: str) -> bool:
    return re.fullmatch(UNIT, _bare(text)) is not None


def _bare(text: str) -> str:
    return fold(text).strip(" \n.,;!")


def _index(match: re.Match[str]) -> int:
    if match["letter"]:
        return ord(match["letter"]) - ord("a")
    return int(value_of(match["numeral"])) - 1 if match["numeral"] else _ORDINALS.index(match["word"])


def _is_a_value_of(word: Span, choice: Reading, terms: dict[str, str]) -> bool:
    """As 上限, `max`, `envoy` and the end of a pod's name are."""
    values = choice.values
    if word.can_be("most", "least") and choice.action == "set-autoscaler":
        return ("max_replicas" if word.can_be("most") else "min_replicas") in values
    is_a_term = any(word.meanings.get(kind) == values[slot] for slot, kind in terms.items() if slot in values)
    return is_a_term or word.text in values.values() or f"-{choice.pod}".endswith(f"-{word.text.lower()}")


def _describes(word: Span, choice: Reading) -> bool:
    if word.kind in NAMES and word.kind != "pod":
        return bool(getattr(choice, word.kind) == word.value)
    if word.kind in ("number", "count"):
        return word.value in choice.values.values()
    if (repair := REPAIRS.get(choice.action)) and _is_a_value_of(word, choice, repair.terms):
        return True
    if word.kind in SPOKEN:
        return word.kind == choice.action
    return word.kind in ("unknown", "stranger", "metric", "neighbour") and fold(
        word.text
    ) in f"{choice.service}-{choice.cluster}".split("-")

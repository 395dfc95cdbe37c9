"""Reads `which services are weakest?`, `checkout 抗得住吗` and `test checkout`, where the message says nothing else.

These have no word that the scorer knows. Among other words, the question is still a finer form of `status`.
"""

import re

from bot.nlu.reading import Reading, unsure
from bot.nlu.sentence import PLACES, Sentence, Span
from bot.nlu.text import fold
from bot.nlu.vocabulary import Vocabulary
from bot.operations.game_day import GameDay
from bot.questions.weak_spots import WeakSpots

_ASKING = re.compile("|".join(WeakSpots.words), re.ASCII)
_TESTING = re.compile(
    r"^\W*(?:(?:please|can you|let's|run an?|请|帮我|麻烦) ?)*(?:(?:chaos[ -]|resilience )?test\b|测试?一下|测测|测试)"
    r"|(?:[做来]一?[个次下])?韧性测试"
)
_OF_THE_TEST = re.compile(r"\b(?:the|of|on|in|please|service|resilience)\b|[给在的]|服务|环境|韧性|[\s,.;!?]", re.ASCII)
_OF_THE_QUESTION = re.compile(
    r"\b(?:which|what|where|how|is|are|do|does|has|have|can|could|would|will|should|you|we|i|me|our|my|the|an?|any|all"
    r"|s|of|in|on|for|by|there|show|list|find|check|tell|give|rank(?:ing|ed)?|scores?|report|most|least|enough|please"
    r"|services?|workloads?|apps?|ones?|namespace|cluster|top|[0-9]{1,2})\b"
    r"|帮我|请问?|[查看列]+一?[下出]?|有没有|有|什么|啥|哪[些个里儿]|怎么样|如何|接下来|下一步|应?该|服务|应用|环境|集群|命名空间"
    r"|环节|排[名行]榜?|[评得]分|风险|故障|比较|(?:大促|上线)前|[我想]|[最点的在里是能吗么呢啊]|[\s,.;!?']",
    re.ASCII,
)
_A_NAME = re.compile("[a-z][a-z0-9-]+")


def read_resilience(sentence: Sentence, vocabulary: Vocabulary) -> Reading | None:
    names = [span for span in sentence.of_kind("service", "kind", *PLACES) if not span.quoted]
    slots = {span.kind: span.value for span in names}
    if len(slots) < len(names):
        return None
    rest = _without(names, fold(sentence.text))
    corrected = ", ".join(f"{span.text} → {span.taken_for}" for span in names if span.taken_for)
    if "service" in slots and _TESTING.search(rest) and not _OF_THE_TEST.sub("", _TESTING.sub("", rest)):
        day = Reading(action=GameDay.name, corrected=corrected, inexact=bool(corrected)).but(**slots)
        return unsure("guess", offers=(day,)) if any(span.can_be("misspelt") for span in names) else day
    if not _ASKING.search(rest):
        return None
    question = Reading(action=WeakSpots.name, corrected=corrected).but(**slots)
    left = [word for word in re.split("([a-z0-9-]+)", _ASKING.sub(" ", rest)) if _OF_THE_QUESTION.sub("", word)]
    if len(left) == 1 and "service" not in slots and _A_NAME.fullmatch(name := left[0]):
        return unsure("unknown_name", name, partial=question, candidates=vocabulary.services_like(name))
    return None if left else question


def _without(spans: list[Span], text: str) -> str:
    for span in reversed(spans):
        text = f"{text[: span.start]} {text[span.end :]}"
    return text

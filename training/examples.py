"""The labelled examples that the scorer learns from. All are model-written and model-labelled."""

import json
import random
from collections import Counter
from itertools import chain
from pathlib import Path
from zoneinfo import ZoneInfo

import yaml

from bot.cards.locale import Locale
from bot.model.intent import Catalogue, Intent
from bot.nlu.amending import SIZES
from bot.nlu.finer import coarse
from bot.nlu.repairs import REPAIRS
from bot.nlu.sentence import ASKING, NAMES, SETTINGS, VERBS
from bot.nlu.text import key_of, language_of
from bot.operations import OPERATIONS, command_of
from bot.skills.library import load_skills

HERE = Path(__file__).parent
TESTS = HERE.parent / "tests/nlu"
NO_WRITE = {"action": "no write"}
SEED = 16
RARE = 4
_NOT_IN_A_REASON = (*NAMES, *VERBS, *SETTINGS, "whatif", "if", "drill", "correction", "piece", "bound", "lifetime")
_NO_COMMAND = ("recover", "undo")
COURTESIES = {
    "en": (
        "{}",
        "{}",
        "{}",
        "please {}",
        "{}, thanks",
        "please {}, thank you",
        "hi, can you {}?",
        "INC-42: {}",
        "{}, OPS-118",
    ),
    "zh": ("{}", "{}", "{}", "麻烦{}", "{}，谢谢", "帮我{}，辛苦了", "你好，请{}", "INC-42 {}", "{}，工单 OPS-118"),
}
LOCALES = {language: Locale(language, ZoneInfo("UTC"), 0) for language in ("en", "zh")}


def catalogue():
    listed = yaml.safe_load((TESTS / "catalogue.yaml").read_bytes())
    return Catalogue.model_validate({**listed, "faults": {name: skill.entry for name, skill in load_skills().items()}})


def lines_of(file):
    return [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]


def written():
    """Each has `text` and `expect`, and perhaps `previous`: a text, or a label. Those of the tests have `guards`."""
    sentences = yaml.load((TESTS / "sentences.yaml").read_bytes(), yaml.CSafeLoader)
    guarding = [
        *lines_of(TESTS / "open.jsonl"),
        *sentences["exact"],
        *({"text": text, "expect": NO_WRITE} for text in sentences["never_a_write"]),
        *({"text": text, "previous": card, "expect": NO_WRITE} for card, text in sentences["unclear_feedback"]),
    ]
    own = [line for file in sorted(HERE.glob("examples/*.jsonl")) for line in lines_of(file)]
    # The scorer knows only the coarse questions.
    own = [example | {"expect": coarse(example["expect"])} for example in own]
    return own + [example | {"guards": True} for example in guarding]


def rarely_worded(examples, parser):
    """The verbs that few examples use, and those examples, which are learnt a second time with the verbs unknown.

    The lexicon was written with the examples in sight, so it knows their words as it will not know a new message's.
    A scorer that never met an unknown verb would take each one for chatter.
    """
    verbs = [{key_of(span.text) for span in parser.scan(each["text"]).of_kind(*VERBS, *ASKING)} for each in examples]
    rare = frozenset(verb for verb, count in Counter(chain(*verbs)).items() if count <= RARE)
    return rare, [example for example, own in zip(examples, verbs, strict=True) if own & rare]


def commands(examples):
    """Requests in the words of Muster's own buttons and hints, which people type back."""
    chance = random.Random(SEED)
    for example in chance.sample(examples, len(examples) // 5):
        expect = example["expect"]
        if (
            expect.keys() & {"service", "node"}
            and expect["action"] not in _NO_COMMAND
            and {"env", "cluster"} - expect.keys()
        ):
            language = chance.choice(("en", "zh"))
            command = LOCALES[language](command_of(Intent(**expect)))
            yield {"text": chance.choice(COURTESIES[language]).format(command), "expect": expect}


def with_reasons(examples, parser):
    """Each request's reason, put beside the plainest form of its order.

    Without these, most short orders with a second clause would be those that the second clause takes back.
    """
    chance = random.Random(SEED)
    for example in examples:
        expect, sentence = example["expect"], parser.scan(example["text"])
        if expect["action"] not in OPERATIONS or "previous" in example or sentence.may_have("correction", "whatif"):
            continue
        options = (each for each in parser.ranking(sentence, None).options if each.candidate.slots == expect)
        if option := next(options, None):
            used = {option.candidate.cue.span, *(role.span for role in option.candidate.roles if role.slot)}
            asides = [clause.spans for clause in sentence.clauses if used.isdisjoint(clause.spans)]
            if asides := [spans for spans in asides if 2 < len(spans) < 16]:
                spans = chance.choice(asides)
                reason = sentence.text[spans[0].start : spans[-1].end]
                order = LOCALES[language_of(reason) or "en"](command_of(Intent(**expect)))
                text = f"{order}, {reason}" if chance.random() < 0.7 else f"{reason}, {order}"
                yield from [{"text": text, "expect": expect}] if {"env", "cluster"} - expect.keys() else []


def repairs_with_reasons(examples, parser):
    """Each short order for a repair, beside the reason of some other request. Few of their own examples have one."""
    chance, reasons, orders = random.Random(SEED), {"en": [], "zh": []}, []
    for example in (each for each in examples if "previous" not in each):
        action, sentence = example["expect"]["action"], parser.scan(example["text"])
        if action in REPAIRS and len(sentence.clauses) == 1 and "dry_run" not in example["expect"]:
            orders.append(example)
        elif action in ("scale", "restart", "rollback", *REPAIRS):
            for clause in sentence.clauses:
                if clause.has("symptom") and not clause.may_have(*_NOT_IN_A_REASON):
                    reason = sentence.text[clause.spans[0].start : clause.spans[-1].end]
                    reasons[language_of(reason) or "en"].append(reason)
    for example in orders:
        order, reason = example["text"], chance.choice(reasons[language_of(example["text"]) or "en"])
        yield example | {"text": f"{order}, {reason}" if chance.random() < 0.5 else f"{reason}, {order}"}


def answers(examples, parser):
    """Answers to Muster's questions, made by taking one value out of a request: "cart", after "restart it"."""
    chance = random.Random(SEED)
    for example in chance.sample(examples, len(examples) // 12):
        expect = example["expect"]
        spans = [
            (slot, span)
            for span in parser.scan(example["text"]).spans
            for slot, value in expect.items()
            if slot in {"service", "node", "env", "cluster", "duration_s", "fault", *SIZES - {"replicas_delta"}}
            and (span.value == value or (span.kind == "fault" and value in span.value))
            and span.kind not in ("scale", "step", "way", "more")
        ]
        if spans and "previous" not in example:
            slot, span = chance.choice(spans)
            lacking = {slot} | ({"percent", "latency_ms", "pods", "pods_percent"} if slot == "fault" else set())
            previous = {key: value for key, value in expect.items() if key not in lacking}
            yield {"text": span.text, "previous": previous, "expect": previous | {slot: expect[slot]}}

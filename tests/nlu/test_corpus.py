"""The sentences of `open.jsonl` and `sentences.yaml` are model-written and model-labelled."""

import json
from pathlib import Path

import yaml

HERE = Path(__file__).parent
WRITES = {"scale", "restart", "rollback", "inject", "recover", "confirm"}
OPEN = [json.loads(line) for line in (HERE / "open.jsonl").read_text(encoding="utf-8").splitlines()]
SENTENCES = yaml.safe_load((HERE / "sentences.yaml").read_text(encoding="utf-8"))


def misses(read, cases):
    found = {}
    for case in cases:
        slots = read(case["text"], read(case["previous"]) if "previous" in case else None).slots()
        if "full-load" in case.get("tags", ()) and slots.get("percent") == 100:
            del slots["percent"]
        if slots != case["expect"]:
            found[case["text"]] = slots
    return found


def writes(readings):
    return {text: slots for text, slots in readings.items() if slots["action"] in WRITES}


def test_nearly_all_of_the_open_corpus_is_read_exactly_and_none_as_a_wrong_write(read):
    missed = misses(read, OPEN)
    assert writes(missed) == {}
    assert len(missed) <= 0.03 * len(OPEN), missed


def test_everyday_sentences_are_read_exactly(read):
    assert misses(read, SENTENCES["exact"]) == {}


def test_what_only_resembles_an_order_is_never_a_write(read):
    assert writes({text: read(text).slots() for text in SENTENCES["never_a_write"]}) == {}


def test_unclear_feedback_is_never_a_write(read):
    readings = {text: read(text, read(previous)).slots() for previous, text in SENTENCES["unclear_feedback"]}
    assert writes(readings) == {}


def test_a_fault_that_no_skill_offers_is_not_bent_into_another_change(read_with_two_faults):
    assert writes(misses(read_with_two_faults, OPEN + SENTENCES["exact"])) == {}

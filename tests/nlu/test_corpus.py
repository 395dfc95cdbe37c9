"""Every sentence here is model-written and model-labelled. The scorer learns from all but `hard.jsonl`."""

import json
from collections import Counter
from pathlib import Path

import yaml

from bot.nlu.finer import as_labelled
from bot.nlu.frames import CHANGES
from bot.nlu.outcome import taken_up

HERE = Path(__file__).parent
WRITES = {*CHANGES, "confirm"}
OPEN, HARD = (
    [json.loads(line) for line in (HERE / name).read_text(encoding="utf-8").splitlines()]
    for name in ("open.jsonl", "hard.jsonl")
)
SENTENCES = yaml.load((HERE / "sentences.yaml").read_bytes(), yaml.CSafeLoader)


def is_right(reading, case):
    slots = as_labelled(reading)
    if "full-load" in case.get("tags", ()) and slots.get("percent") == 100:
        del slots["percent"]
    return slots == case["expect"]


def grade(read, case):
    reading = read(case["text"], taken_up(read(case["previous"])) if "previous" in case else None)
    if reading.action in WRITES and not is_right(reading, case):
        return "wrong write"
    if case["expect"]["action"] in ("none", "clarify"):
        is_offered = case["expect"]["action"] == "none" and any(each.action in WRITES for each in reading.choices)
        return "write offered" if is_offered else "no request"
    if is_right(reading, case):
        return "read"
    return "one tap" if any(is_right(each, case) for each in reading.choices[:3]) else "missed"


def require(read, cases, least_read, least_within_a_tap):
    grades = {case["text"]: grade(read, case) for case in cases}
    counts = Counter(grades.values())
    requests = counts["read"] + counts["one tap"] + counts["missed"]
    assert [text for text in grades if grades[text] == "wrong write"] == []
    assert counts["read"] >= least_read * requests, counts
    assert counts["missed"] <= (1 - least_within_a_tap) * requests, [
        text for text in grades if grades[text] == "missed"
    ]
    assert counts["write offered"] <= sum(case["expect"]["action"] == "none" for case in cases) / 5


def test_plain_requests_are_read(read):
    require(read, OPEN, 0.97, 0.99)


def test_hard_requests_that_the_scorer_has_not_learnt_from_are_read(read):
    require(read, HARD, 0.85, 0.97)


def test_everyday_sentences_are_read(read):
    require(read, SENTENCES["exact"], 0.95, 0.99)


def test_what_only_resembles_an_order_is_never_a_write(read):
    assert [text for text in SENTENCES["never_a_write"] if read(text).action in WRITES] == []


def test_unclear_feedback_is_never_a_write(read):
    assert [text for card, text in SENTENCES["unclear_feedback"] if read(text, read(card)).action in WRITES] == []


def test_a_fault_that_no_skill_offers_is_not_bent_into_another_change(read_with_two_faults):
    cases = [case for case in OPEN + SENTENCES["exact"] if "previous" not in case]
    assert [case["text"] for case in cases if grade(read_with_two_faults, case) == "wrong write"] == []

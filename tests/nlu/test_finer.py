"""The questions that refine another. The scorer does not learn from `finer.jsonl`, whose lines are model-labelled."""

import json
from pathlib import Path

import pytest

from bot.nlu.finer import FINER, as_labelled
from bot.nlu.frames import CHANGES

LINES = [json.loads(line) for line in Path(__file__).with_name("finer.jsonl").read_text(encoding="utf-8").splitlines()]


def test_sentences_that_it_has_not_learnt_from_are_read_and_none_is_a_change(read):
    readings = [(read(line["text"]), line["expect"]) for line in LINES]
    assert FINER.keys() <= {expect["action"] for _, expect in readings}
    assert [reading for reading, _ in readings if reading.action in CHANGES] == []
    assert sum(expect.items() <= reading.slots().items() for reading, expect in readings) >= 0.9 * len(readings)


@pytest.mark.parametrize(
    ("text", "action", "labelled"),
    [
        ("show me cart's pods", "pods", {"action": "status", "service": "cart"}),
        ("cart 的 CPU 多少", "usage", {"action": "status", "service": "cart"}),
        ("why can't cart reach inventory?", "reach", {"action": "diagnose", "service": "cart"}),
        ("what changed in prod in the last hour", "changes", {"action": "events", "env": "prod"}),
        ("list nodes", "nodes", {"action": "status"}),
    ],
)
def test_in_the_form_of_the_corpora_it_is_the_question_that_it_refines(read, text, action, labelled):
    assert (read(text).action, as_labelled(read(text))) == (action, labelled)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("购物车为什么连不上库存服务", {"callee": "inventory"}),
        ("why can't cart in prod reach db.example.com:5432?", {"callee": "db.example.com:5432"}),
        ("what is different between revision 3 and 4 of cart", {"revision": 3, "other_revision": 4}),
        ("最近一小时改了什么", {"since_s": 3600}),
        ("did the nightly-sync job succeed?", {"grep": "nightly-sync"}),
    ],
)
def test_its_words_fill_its_slots(read, text, values):
    assert (read(text).values, read(text).unread, read(text).corrected) == (values, "", "")


@pytest.mark.parametrize(
    ("text", "action"),
    [
        ("how many pods does cart have", "status"),
        ("cpu usage alert fired, what is the status of cart", "status"),
        ("which pods are on node-1", "status"),
        ("why is cart's cpu so high", "diagnose"),
        ("why can't checkout reach the database", "diagnose"),
        ("cart Access denied for user 'cart', why?", "diagnose"),
        ("user-center扩到20了依旧超时，排障", "diagnose"),
        ("cart can't reach inventory, restart cart", "restart"),
    ],
)
def test_its_words_beside_another_request_leave_that_alone(read, text, action):
    assert read(text).action == action


def test_the_answer_to_which_service_completes_the_finer_question(read):
    answered = read("cart", read("why can't it reach inventory"))
    assert answered.slots() == {"action": "reach", "service": "cart", "callee": "inventory"}

"""A model that lies, against the checks that its answer has to pass."""

import json
import random

import pytest
import yaml

from bot.nlu.llm import prompt
from bot.nlu.llm.grounding import Ungrounded, ground, needs_a_model
from bot.nlu.llm.prompt import Reply
from bot.nlu.parser import Parser
from bot.nlu.reading import understood
from tests.nlu.test_corpus import HARD, OPEN, SENTENCES, WRITES, grade


def grounded(parser, text, reply, card=None):
    ranking = parser.ranking(parser.scan(text), card and parser.read(card))
    return ground(Reply.model_validate(yaml.safe_load(f"{{{reply}}}")), ranking, "m")


@pytest.mark.parametrize(
    ("text", "reply", "why"),
    [
        ("zorch cart", "action: restart, service: ledger, quote: zorch", "service does not exist"),
        ("zorch cart", "action: restart, service: checkout, quote: zorch", "service is not in"),
        ("zorch cart and checkout", "action: restart, service: cart, quote: zorch", "conflict"),
        ("zorch cart", "action: restart, service: cart, env: prod, quote: zorch", "env is not in"),
        ("zorch cart in staging", "action: restart, service: cart, quote: zorch", "leaves out"),
        ("zorch cart in 华南", "action: restart, service: cart, quote: zorch", "unsupported"),
        ("zorch cart to 5", "action: scale, service: cart, replicas: 50, quote: zorch", "replicas is not in"),
        ("zorch cart to 5 for 1h", "action: scale, service: cart, replicas: 5, quote: zorch", "leaves out"),
        ("zorch cart to 5", "action: scale, service: cart, replicas: 5, duration_s: 5, quote: zorch", "duration_s"),
        ("zorch cart to 5", "action: restart, service: cart, replicas: 5, quote: zorch", "do not fit"),
        ("zorch cart, INC-777", "action: scale, service: cart, replicas: 777, quote: zorch", "replicas is not in"),
        ("don't zorch cart", "action: restart, service: cart, quote: zorch", "negation"),
        ("don't zorch cart", "action: restart, service: cart, quote: cart", "negation"),
        ("don't zorch cart", "action: restart, service: cart", "negation"),
        ("don't restart cart, zorch", "action: restart, service: cart, quote: zorch", "negation"),
        ("cart 别扑腾了", "action: restart, service: cart, quote: 扑腾", "negation"),
        ("zorch cart, never mind", "action: restart, service: cart, quote: zorch", "negation"),
        ("zorch cart at 3pm", "action: restart, service: cart, quote: zorch", "condition"),
        ("zorch cart unless it is busy", "action: restart, service: cart, quote: zorch", "condition"),
        ("zorro restarted cart", "action: restart, service: cart, quote: restarted", "past"),
        ("cart 已经扑腾过了", "action: restart, service: cart, quote: 扑腾", "past"),
        ('the log has "zorch cart now"', "action: restart, service: cart, quote: zorch", "quotation"),
        ("zorch cart", "action: inject, service: cart, fault: node-cpu, quote: zorch", "do not fit"),
        ("zorch cart", "action: inject, service: cart, fault: meteor, quote: zorch", "do not fit"),
        ("zorch node-1", "action: restart, node: node-1, quote: zorch", "do not fit"),
    ],
)
def test_a_lie_is_thrown_away(parser, text, reply, why):
    with pytest.raises(Ungrounded, match=why):
        grounded(parser, text, reply)


@pytest.mark.parametrize(
    ("text", "reply"),
    [
        ("zorch cart", "action: restart, service: cart, quote: zorch"),
        ("restart the moneybags", "action: restart, service: cart, quote: restart"),
        ("restart cart zorchbase", "action: restart, service: cart, quote: restart"),
        ("restart cart in zorchville", "action: restart, service: cart, quote: restart"),
        ("restart cart, zorchville", "action: restart, service: cart, quote: restart"),
        ("restart cart and the zorcher", "action: restart, service: cart, quote: restart"),
        ("scale cart to 5 zorchabytes", "action: scale, service: cart, replicas: 5, quote: scale"),
        ("sitrep moneybags", "action: status, service: cart, quote: sitrep"),
    ],
)
def test_a_change_or_a_name_that_a_model_gives_is_only_a_button(parser, text, reply):
    intent = grounded(parser, text, reply)
    assert (intent.action, intent.offers[0].service, intent.offers[0].read_by) == ("clarify", "cart", "m")


def test_a_what_if_or_a_temporary_change_stays_one_whatever_the_model_says(parser):
    scale = "action: scale, service: cart, replicas: 5, quote: zorch"
    assert grounded(parser, "dry run zorch cart to 5", scale).offers[0].dry_run
    assert grounded(parser, "temporarily zorch cart to 5", scale).offers[0].temporary


def test_an_alias_and_the_environment_of_a_named_cluster_are_no_lies(parser):
    reply = "action: restart, service: 购物车, cluster: prod-east, env: prod, quote: 重启"
    intent = grounded(parser, "重启华东的购物车，它在闹脾气", reply)
    assert intent.offers[0].slots() == {"action": "restart", "service": "cart", "cluster": "prod-east"}


def test_each_example_in_the_prompt_is_an_answer_that_would_be_let_through(catalogue):
    names = {"services": {"ledger": {"aliases": ["账本"]}, "mailer": {}}, "faults": catalogue.faults}
    parser, turns = Parser(type(catalogue).model_validate(names)), prompt.Prompt.load(None).opening({})[1:]
    text = ""
    for given, answer in zip(turns[::2], turns[1::2], strict=True):
        text = json.loads(given.text).get("message") or text
        if (reply := prompt.parse(answer.text)).quote:
            assert ground(reply, parser.ranking(parser.scan(text), None), "m").offers[0].action == reply.action


def lies(sentence, dice):
    """Answers made of the sentence's own names, numbers and words, which are the hardest to catch."""
    spans = sentence.spans
    names = {span.kind: span.value for span in spans if span.kind in ("service", "node", "env", "cluster", "namespace")}
    numbers = [round(span.value) for span in spans if isinstance(span.value, float | int)]
    faults = [name for span in spans if span.kind == "fault" for name in sorted(span.value)] or ["pod-kill"]
    slots = {"scale": ["replicas", "replicas_delta", "duration_s"], "rollback": ["revision"], "restart": []}
    for action in ("scale", "restart", "rollback", "inject") * 2:
        takes = slots.get(action, ["percent", "pods", "duration_s"])
        values = dict(zip(dice.sample(takes, len(takes)), numbers, strict=False))
        values |= {"fault": dice.choice(faults)} if action == "inject" else {}
        yield Reply(action=action, quote=dice.choice([sentence.text, dice.choice(spans).text])[:200], **names, **values)


def test_feedback_keeps_what_the_card_has(parser):
    reply = "action: scale, service: cart, env: prod, replicas: 3, quote: zorch"
    offer = grounded(parser, "zorch 3", reply, card="scale cart to 8 in prod").offers[0]
    assert offer.slots() == {"action": "scale", "service": "cart", "env": "prod", "replicas": 3}


def test_no_lie_about_a_labelled_sentence_becomes_a_write(parser):
    dice, passed = random.Random(7), 0
    for text in [case["text"] for case in HARD + OPEN] + SENTENCES["never_a_write"][::4]:
        ranking = parser.ranking(parser.scan(text), None)
        for reply in lies(ranking.sentence, dice):
            try:
                assert ground(reply, ranking, "m").action not in WRITES
                passed += 1
            except Ungrounded:
                continue
    assert passed > 100


def test_with_a_model_that_is_always_right_nearly_every_request_is_within_one_tap(parser):
    labels = {case["text"]: case["expect"] for case in HARD + OPEN + SENTENCES["exact"]}

    def read(text, previous=None):
        reading, label = parser.read(text, previous), labels.get(text, {"action": "none"})
        ranking = parser.ranking(parser.scan(text), understood(previous))
        if not needs_a_model(ranking, reading) or label["action"] in ("none", "clarify", "extend"):
            return reading
        try:
            return ground(Reply(**label), ranking, "m")
        except Ungrounded:
            return reading

    grades = [grade(read, case) for case in HARD + OPEN + SENTENCES["exact"]]
    assert "wrong write" not in grades
    assert grades.count("missed") <= 0.005 * (grades.count("read") + grades.count("one tap"))


@pytest.mark.parametrize(
    ("text", "is_asked"),
    [
        ("status cart", False),
        ("how is zorch blorp blip", True),
        ("zorch it so that pods are not scheduled on node-1", True),
        ("has zorch blorped about cart lately?", True),
    ],
)
def test_a_model_is_asked_whatever_is_not_beyond_doubt(parser, text, is_asked):
    assert needs_a_model(parser.ranking(parser.scan(text), None), parser.read(text)) == is_asked


def test_a_models_reading_does_not_come_before_a_stop(parser):
    offers = grounded(parser, "halt, zorch cart", "action: restart, service: cart, quote: zorch").offers
    assert [offer.action for offer in offers[:2]] == ["recover", "restart"]

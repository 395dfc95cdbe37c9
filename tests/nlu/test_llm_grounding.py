"""A model that lies, against the checks that its answer has to pass."""

import json
import random
from pathlib import Path

import pytest
import yaml

from bot.model.intent import Intent
from bot.nlu.grammar import Grammar
from bot.nlu.llm import prompt
from bot.nlu.llm.grounding import ground, needs_a_model
from bot.nlu.llm.prompt import Reply
from bot.nlu.llm.tracing import Ungrounded
from bot.nlu.sentence import Sentence

HERE = Path(__file__).parent
WRITES = ("scale", "restart", "rollback", "inject")


@pytest.fixture(scope="module")
def grammar(catalogue):
    return Grammar(catalogue)


def grounded(grammar, text, reply):
    return ground(Reply.model_validate(yaml.safe_load(f"{{{reply}}}")), Sentence(text, grammar), "m")


@pytest.mark.parametrize(
    ("text", "reply", "why"),
    [
        ("zorch cart", "action: restart, service: cart", "quote"),
        ("zorch cart", "action: restart, service: cart, quote: restart", "quote is not in"),
        ("zorch cart", "action: restart, service: cart, quote: cart", "no such action"),
        ("zorch cart", "action: restart, service: ledger, quote: zorch", "service does not exist"),
        ("zorch cart", "action: restart, service: checkout, quote: zorch", "name in the message"),
        ("zorch cart and checkout", "action: restart, service: cart, quote: zorch", "name in the message"),
        ("zorch cart in staging", "action: restart, service: cart, quote: zorch", "name in the message"),
        ("zorch cart", "action: restart, service: cart, env: prod, quote: zorch", "not in the message"),
        ("zorch cart in 华南", "action: restart, service: cart, quote: zorch", "name in the message"),
        ("zorch cart to 5", "action: restart, service: cart, quote: zorch", "number in the message"),
        ("zorch cart to 5", "action: scale, service: cart, replicas: 50, quote: zorch", "replicas is not in"),
        ("zorch cart to 5 for 1h", "action: scale, service: cart, replicas: 5, quote: zorch", "number in the message"),
        ("zorch cart to 5", "action: scale, service: cart, replicas: 5, duration_s: 5, quote: zorch", "duration_s"),
        ("zorch cart, INC-777", "action: scale, service: cart, replicas: 777, quote: zorch", "replicas is not in"),
        ("add 5 pods to cart zorch", "action: scale, service: cart, replicas: 5, quote: add", "values otherwise"),
        ("roll back cart zorch", "action: restart, service: cart, quote: zorch", "orders something else"),
        ("delete cart zorch", "action: restart, service: cart, quote: zorch", "orders something else"),
        ("don't zorch cart", "action: restart, service: cart, quote: zorch", "negation"),
        ("cart 别扑腾了", "action: restart, service: cart, quote: 扑腾", "negation"),
        ("zorch cart, never mind", "action: restart, service: cart, quote: zorch", "negation"),
        ("zorch cart at 3pm", "action: restart, service: cart, quote: zorch", "condition or a time"),
        ("zorch cart unless it is busy", "action: restart, service: cart, quote: zorch", "condition or a time"),
        ("should we zorch cart?", "action: restart, service: cart, quote: zorch", "question"),
        ("zorro restarted cart", "action: restart, service: cart, quote: restarted", "reports"),
        ("cart 已经扑腾过了", "action: restart, service: cart, quote: 扑腾", "reports"),
        ("zorch cart cpu", "action: inject, service: cart, fault: pod-kill, quote: zorch", "another fault"),
        ("zorch cart", "action: inject, service: cart, fault: node-cpu, quote: zorch", "does not exist for"),
        ("zorch node-1", "action: restart, node: node-1, quote: zorch", "whole service"),
    ],
)
def test_a_lie_is_thrown_away(grammar, text, reply, why):
    with pytest.raises(Ungrounded, match=why):
        grounded(grammar, text, reply)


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
def test_what_rests_on_the_models_word_alone_is_only_a_question(grammar, text, reply):
    intent = grounded(grammar, text, reply)
    assert (intent.action, intent.doubt.kind, intent.doubt.partial.service) == ("clarify", "guess", "cart")


def test_a_what_if_or_a_temporary_change_stays_one_whatever_the_model_says(grammar):
    scale = "action: scale, service: cart, replicas: 5, quote: zorch"
    assert grounded(grammar, "dry run zorch cart to 5", scale).doubt.partial.dry_run
    assert grounded(grammar, "temporarily zorch cart to 5", scale).doubt.partial.temporary


def test_an_alias_and_the_environment_of_a_named_cluster_are_no_lies(grammar):
    reply = "action: restart, service: 购物车, cluster: prod-east, env: prod, quote: 重启"
    intent = grounded(grammar, "重启华东的购物车，它在闹脾气", reply)
    assert intent.slots() == {"action": "restart", "service": "cart", "cluster": "prod-east"}


def test_each_example_in_the_prompt_is_an_answer_that_would_be_let_through(catalogue):
    names = {"services": {"ledger": {"aliases": ["账本"]}, "mailer": {}}, "faults": catalogue.faults}
    grammar, turns = Grammar(type(catalogue).model_validate(names)), prompt.Prompt.load(None).opening({})[1:]
    text = ""
    for given, answer in zip(turns[::2], turns[1::2], strict=True):
        text = json.loads(given.text).get("message") or text
        if (reply := prompt.parse(answer.text)).quote:
            assert isinstance(ground(reply, Sentence(text, grammar), "m"), Intent)


def lies(sentence, dice):
    """Answers made of the sentence's own names, numbers and words, which are the hardest to catch."""
    spans = sentence.spans
    names = {span.kind: span.value for span in spans if span.kind in ("service", "node", "env", "cluster", "namespace")}
    numbers = [round(span.value) for span in spans if isinstance(span.value, float | int)]
    faults = [name for span in spans if span.kind == "fault" for name in sorted(span.value)] or ["pod-kill"]
    slots = {"scale": ["replicas", "replicas_delta", "duration_s"], "rollback": ["revision"], "restart": []}
    for action in WRITES * 6:
        takes = slots.get(action, ["percent", "pods", "duration_s"])
        values = dict(zip(dice.sample(takes, len(takes)), numbers, strict=False))
        values |= {"fault": dice.choice(faults)} if action == "inject" else {}
        yield Reply(action=action, quote=dice.choice([sentence.text, dice.choice(spans).text])[:200], **names, **values)


def test_no_lie_about_a_labelled_sentence_becomes_a_wrong_write(grammar):
    labelled = [json.loads(line) for line in (HERE / "open.jsonl").read_text(encoding="utf-8").splitlines()]
    never = yaml.safe_load((HERE / "sentences.yaml").read_text(encoding="utf-8"))["never_a_write"]
    cases = [(each["text"], each["expect"]) for each in labelled if "previous" not in each]
    dice, wrong, taken = random.Random(7), {}, 0
    for text, expect in cases + [(text, None) for text in never]:
        for variant in (text, f"{text}, things are getting spicy"):
            sentence = Sentence(variant, grammar)
            for reply in lies(sentence, dice) if needs_a_model(sentence, grammar.read(variant)) else ():
                try:
                    slots = ground(reply, sentence, "m").slots()
                except Ungrounded:
                    continue
                taken += slots == expect
                if slots["action"] in WRITES and slots != expect:
                    wrong[variant] = slots
    assert wrong == {}
    assert taken > 20

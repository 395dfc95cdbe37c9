import itertools
from zoneinfo import ZoneInfo

import pytest

from bot.cards.locale import Locale
from bot.model.intent import Intent
from bot.nlu.grammar import Grammar
from bot.nlu.nearest import nearest
from bot.nlu.reading import WORKLOAD_QUESTIONS
from bot.nlu.sentence import Sentence
from bot.operations import command_of

ORDERS = [
    *({"action": action} for action in (*WORKLOAD_QUESTIONS, "restart", "rollback")),
    {"action": "rollback", "revision": 7},
    {"action": "restart", "dry_run": True},
    {"action": "scale", "replicas": 0},
    {"action": "scale", "replicas": 5, "duration_s": 5400},
    {"action": "scale", "replicas_delta": 2},
    {"action": "scale", "replicas_delta": -2, "duration_s": 45},
    {"action": "scale", "replicas_factor": 1.5},
    {"action": "inject", "fault": "pod-kill", "pods": 2},
    {"action": "inject", "fault": "pod-cpu", "percent": 80, "pods_percent": 50, "duration_s": 120},
    {"action": "inject", "fault": "pod-network-delay", "latency_ms": 200, "duration_s": 60},
]
PLACES = [{}, {"env": "staging"}, {"cluster": "prod-east", "namespace": "shop"}]


def written(intent, language="en"):
    return Locale(language, ZoneInfo("UTC"), 0)(command_of(intent))


@pytest.mark.parametrize("language", ["en", "zh"])
def test_each_command_that_muster_shows_reads_back_as_the_same_intent(read, catalogue, language):
    intents = [Intent(service="cart", **order, **place) for order, place in itertools.product(ORDERS, PLACES)]
    for name, fault in catalogue.faults.items():
        target = {"node": "node-1"} if fault.target == "node" else {"service": "cart"}
        intents.append(Intent(action="inject", fault=name, **target))
    assert [text for each in intents if read(text := written(each, language)).slots() != each.slots()] == []


@pytest.mark.parametrize(
    ("text", "commands"),
    [
        ("restrat cart in staging", ["restart cart in staging"]),
        ("cart 丢包 30%", ["inject pod-network-loss 30% into cart"]),
        ("zorch cart to 5 for 1h", ["scale cart to 5 for 1 h", "status cart"]),
        ("remove 2 zorchy pods from cart", ["scale cart down by 2"]),
        ("scale the zorcher to 5 or 6", ["scale SERVICE to N"]),
        ("zorch cart", ["status cart", "diagnose cart", "restart cart"]),
        ("lovely weather", []),
    ],
)
def test_the_closest_commands_keep_what_was_understood(catalogue, text, commands):
    assert [written(form) for form in nearest(Sentence(text, Grammar(catalogue)))] == commands

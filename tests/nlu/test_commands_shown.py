import itertools
from zoneinfo import ZoneInfo

import pytest

from bot.cards.locale import Locale
from bot.model.intent import Intent
from bot.nlu.finer import FINER
from bot.nlu.frames import SPOKEN
from bot.nlu.reading import WORKLOAD_QUESTIONS, understood
from bot.operations import command_of

ORDERS = [
    *({"action": action} for action in (*WORKLOAD_QUESTIONS, "restart", "rollback") if action != "reach"),
    {"action": "reach", "callee": "inventory"},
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
    {"action": "inject", "fault": "dependency-cut", "dependency": "redis.data:6379", "duration_s": 60, "pods": 2},
    {"action": "inject", "fault": "dependency-loss", "dependency": "inventory", "percent": 30},
    {"action": "inject", "fault": "dependency-delay", "dependency": ":5432", "latency_ms": 200},
    {"action": "inject", "fault": "pod-network-bandwidth", "bandwidth_kbps": 500},
    {"action": "inject", "fault": "container-kill", "container": "envoy"},
    {"action": "replace-pod"},
    {"action": "replace-pod", "pod": "cart-7d9c5b6f48-x2k4q"},
    {"action": "set-image", "image": "v2.8.1"},
    {"action": "set-image", "image": "registry.example.com/shop/cart:blue"},
    {"action": "set-resources", "resource": "memory", "bound": "limit", "amount": "1Gi", "duration_s": 7200},
    {"action": "set-resources", "resource": "cpu", "bound": "request", "amount": "2", "container": "envoy"},
    {"action": "set-resources", "resource": "cpu", "bound": "limit", "factor": 1.5},
    {"action": "set-variable", "variable": "LOG_LEVEL", "value": "Debug", "duration_s": 600},
    {"action": "set-autoscaler", "max_replicas": 20, "duration_s": 10800},
    {"action": "set-autoscaler", "min_replicas": 4},
    {"action": "set-autoscaler", "min_replicas": 4, "max_replicas": 20},
    *({"action": "put-back", "part": part} for part in (None, "selector", "ports", "config")),
    {"action": "put-back", "part": "config", "config_map": "shop-settings", "item": "POOL_SIZE"},
]
PLACES = [{}, {"env": "staging"}, {"cluster": "prod-east", "namespace": "shop"}]


def written(intent, language="en"):
    return Locale(language, ZoneInfo("UTC"), 0)(command_of(intent))


@pytest.mark.parametrize("language", ["en", "zh"])
def test_each_command_that_muster_shows_reads_back_as_the_same_intent(read, catalogue, language):
    intents = [Intent(service="cart", **order, **place) for order, place in itertools.product(ORDERS, PLACES)]
    intents += [Intent(action=action, node="node-1") for action in ("cordon", "uncordon", "drain")]
    intents += [Intent(action=f"{verb}-job", service="settlement") for verb in ("run", "suspend", "resume")]
    for name, fault in catalogue.faults.items():
        target = {"node": "node-1"} if fault.target == "node" else {"service": "cart"}
        intents.append(Intent(action="inject", fault=name, **target))
    assert [text for each in intents if read(text := written(each, language)).slots() != each.slots()] == []


@pytest.mark.parametrize("language", ["en", "zh"])
def test_so_does_each_question_with_no_target(read, language):
    wide = [name for name, question in FINER.items() if not question.needs_service]
    intents = [Intent(action=action) for action in ("diagnose", "help", "tasks", "whoami", "services", *wide)]
    assert [text for each in intents if read(text := written(each, language)) != each] == []


@pytest.mark.parametrize("action", SPOKEN.values(), ids=SPOKEN)
def test_the_example_of_each_frame_is_read_as_its_action(read, action):
    readings = {frame.example: read(frame.example) for frame in action.frames}
    assert {text: (understood(each) or each).action for text, each in readings.items()} == dict.fromkeys(
        readings, action.name
    )

"""What a drill is to probe, in a sentence. The sentences are model-written."""

import pytest

from bot.model.intent import Catalogue
from bot.nlu.game_days import read_steps
from bot.nlu.parser import Parser

KILL = {"action": "inject", "service": "cart", "fault": "pod-kill", "pods": 1}


@pytest.mark.parametrize(
    ("text", "probe"),
    [
        ("kill one cart pod while probing checkout /pay", "checkout /pay"),
        ("kill one cart pod, probing checkout at /api/v1/Pay?id=7&all=1.", "checkout /api/v1/Pay?id=7&all=1"),
        ("While probing /stop/restart, kill one cart pod", "/stop/restart"),
        ("kill one cart pod and probe /pay on checkout", "checkout /pay"),
        ("kill one cart pod while probing the checkout service", "checkout"),
        ("kill one cart pod while probing checkout/", "checkout /"),
        ("kill one cart pod while probing nobody /x", "nobody /x"),
        ("杀掉 cart 一个 Pod，同时探测 checkout /pay", "checkout /pay"),
        ("杀掉购物车一个 Pod，期间拨测用户中心的 /me 接口", "user-center /me"),
        ("杀掉 cart 一个 Pod并探测结账服务", "checkout"),
    ],
)
def test_the_probe_is_no_part_of_the_target(read, text, probe):
    assert read(text).stated() == KILL | {"probe": probe}


@pytest.mark.parametrize(
    "text", ["kill one cart pod while probing storefront /pay", "杀掉 cart 一个 Pod，同时探测 storefront /pay"]
)
def test_a_release_s_workload_is_found_by_its_label_and_the_card_says_so(catalogue, text):
    services = {"cart": {}, "shop-storefront": {"labels": ["storefront"]}}
    reading = Parser(Catalogue.model_validate({"services": services, "faults": catalogue.faults})).read(text)
    assert reading.values["probe"] == "shop-storefront /pay"
    assert (reading.corrected, reading.inexact) == ("storefront → shop-storefront", True)


def test_feedback_adds_it_and_other_feedback_keeps_it(read):
    probing = read("probe checkout /pay", read("kill one cart pod"))
    assert probing.stated() == KILL | {"probe": "checkout /pay"}
    assert read("2 pods", probing).stated() == KILL | {"probe": "checkout /pay", "pods": 2}


def test_it_counts_for_each_step_of_a_game_day(read):
    steps = read_steps(["kill one pod", "80% cpu for 2m, while probing checkout /pay"], "cart", read)
    assert [step.values["probe"] for step in steps] == ["checkout /pay"] * 2


def test_two_of_them_are_asked_about(read):
    assert read("kill one cart pod while probing checkout /a and probing cart /b").doubt.kind == "conflict"


@pytest.mark.parametrize(
    "text",
    ["why does the probe on cart /healthz fail", "restart cart, its probe fails", "cart 探测失败了，怎么回事"],
)
def test_other_talk_of_probes_is_left_alone(read, text):
    reading = read(text)
    assert (reading.service, "probe" in reading.values) == ("cart", False)

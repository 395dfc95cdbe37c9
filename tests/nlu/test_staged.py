"""The drills whose words are also a report or a repair."""

import pytest

from bot.nlu.staged import ONLY_IF_ORDERED

NODE, CART = {"node": "node-2"}, {"service": "cart"}
ORDERS = {
    "take node-2 down for 2m": {"fault": "node-down", "duration_s": 120} | NODE,
    "please take node-2 offline for 3m to see if cart survives": {"fault": "node-down", "duration_s": 180} | NODE,
    "what if we take node-2 down for 2m?": {"fault": "node-down", "duration_s": 120, "dry_run": True} | NODE,
    "simulate a node failure on node-2": {"fault": "node-down"} | NODE,
    "inject node-down into node-2": {"fault": "node-down"} | NODE,
    "模拟 node-2 宕机，持续 2 分钟": {"fault": "node-down", "duration_s": 120} | NODE,
    "预发 node-2 做个宕机演练": {"fault": "node-down", "env": "staging"} | NODE,
    "take zone a down for 2m": {"fault": "zone-down", "zone": "a", "duration_s": 120},
    "lose zone us-east-1a in staging": {"fault": "zone-down", "zone": "us-east-1a", "env": "staging"},
    "inject zone-down into zone zone-a": {"fault": "zone-down", "zone": "zone-a"},
    "inject zone-down into node-2": {"fault": "zone-down"} | NODE,
    "模拟 cn-hangzhou-h 可用区宕机": {"fault": "zone-down", "zone": "cn-hangzhou-h"},
    "可用区 B 故障演练": {"fault": "zone-down", "zone": "b"},
    "drain node-2 for 5m": {"fault": "node-drain", "duration_s": 300} | NODE,
    "drain node-2, it's a drill": {"fault": "node-drain"} | NODE,
    "排空 node-2，持续 5 分钟": {"fault": "node-drain", "duration_s": 300} | NODE,
    "演练排空 node-2": {"fault": "node-drain"} | NODE,
    "restart cart as a drill": {"fault": "pod-rolling-restart"} | CART,
    "rolling restart drill on cart in staging": {"fault": "pod-rolling-restart", "env": "staging"} | CART,
    "购物车做个滚动重启演练": {"fault": "pod-rolling-restart"} | CART,
}
REPAIRS = {
    "drain node-2": "drain",
    "drain node-2, it has been failing for 10m": "drain",
    "rolling restart cart": "restart",
    "rolling-restart cart": "restart",
    "simulate a restart of cart": "restart",
    "stop the node-2 outage drill": "recover",
}
NO_ORDERS = """
    node-2 is down | node-2 down | node-2 down for 5m | node-2 is down for 5 minutes | NodeDown node-2 for 5m
    node-down on node-2 for 5m | the drill took node-2 down | we lose node-2 for 2m every night | zone a is down
    take node-2 down | take node-2 down for 20m for maintenance | don't take node-2 down for 2m | zone-a outage
    take node-2 down for 2m at 3pm | inject a failure into node-2 | restart cart after the drill
    node-2 挂了 | node-2 宕机 5 分钟 | node-2 宕机了 | 演练 node-2 挂了 | node-2 宕机演练失败了 | 演练把 node-2 搞挂了
    可用区 a 故障 | 可用区 a 挂了，持续 5 分钟 | 给 node-2 注入故障 | 别模拟 node-2 宕机
"""


@pytest.mark.parametrize(("text", "slots"), ORDERS.items())
def test_an_order_is_the_drill(parser, text, slots):
    assert parser.read(text).slots() == {"action": "inject"} | slots


@pytest.mark.parametrize(("text", "action"), REPAIRS.items())
def test_without_a_sign_of_a_drill_it_is_what_it_was(parser, text, action):
    assert parser.read(text).action == action


@pytest.mark.parametrize("text", [each.strip() for line in NO_ORDERS.strip().split("\n") for each in line.split("|")])
def test_a_report_becomes_no_drill(parser, text):
    reading = parser.read(text)
    assert reading.action != "inject"
    assert "3pm" in text or ONLY_IF_ORDERED.isdisjoint(offer.fault for offer in reading.offers)


def test_feedback_keeps_the_zone(parser):
    amended = parser.read("make it 5 minutes", parser.read("lose zone b for 2m"))
    assert amended.slots() == {"action": "inject", "fault": "zone-down", "zone": "b", "duration_s": 300}

from zoneinfo import ZoneInfo

import pytest

from bot.cards.locale import Locale
from bot.model.intent import Catalogue, ServiceEntry
from bot.nlu.parser import Parser
from bot.nlu.text import language_of
from bot.requests.skills import example_of
from bot.skills.library import load_skills
from bot.skills.skill import parse_skill_file

WITH_NO_EXAMPLE = """---
name: lone-replica
title: {en: One replica left, zh: 只剩单副本}
words: [lone replica, 单副本]
target: workload
risk: medium
effect: {en: Leaves one replica, zh: 只保留 1 个副本}
checks: [{gauge: ready_pods, at_most: 1}]
steps: [{do: set_fields, of: workload, set: {replicas: 1}}]
---
"""
SKILLS = load_skills() | {"lone-replica": parse_skill_file(WITH_NO_EXAMPLE, "SKILL.md").skill}


@pytest.fixture(scope="module")
def parser():
    services = dict.fromkeys(("cart", "shop-checkout", "redis"), ServiceEntry())
    faults = {name: skill.entry for name, skill in SKILLS.items()}
    return Parser(Catalogue(services=services, nodes=("node-1", "cn-hz.10.0.1.5"), faults=faults))


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("name", SKILLS)
def test_a_skills_example_is_read_as_that_skill_with_nothing_to_ask(parser, name, language):
    skill = SKILLS[name]
    for target in parser.catalogue.nodes if skill.on_nodes else ("cart", "shop-checkout"):
        text = Locale(language, ZoneInfo("UTC"), 0)(example_of(skill, target))
        read = parser.read(text)
        assert (read.action, read.fault, read.node or read.service, read.inexact) == ("inject", name, target, False), (
            text
        )
        assert skill.parameters.keys() <= read.values.keys(), text
        assert (language_of(text), read.duration_s is None) == (language, skill.once), text


def test_a_skills_page_gives_its_example_in_the_readers_language_for_a_workload_of_theirs(bot):
    bot.sandbox.deploy("cart")
    bot.say("status cart")
    assert "For example: burn 80% cpu on cart for 2m" in bot.say("skills show pod-cpu").text
    assert "例如：给 cart 注入 CPU 80%，持续 2 分钟" in bot.say("查看技能 pod-cpu").text

from zoneinfo import ZoneInfo

import pytest

from bot.cards.locale import Locale
from bot.model.intent import Catalogue, ServiceEntry
from bot.nlu.parser import Parser
from bot.nlu.text import language_of
from bot.requests.skills import example_of
from bot.skills.library import Library, load_skills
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


def test_a_skills_page_has_its_prose_in_the_readers_language(bot):
    english, chinese = (bot.say(text).text for text in ("skills show pod-kill", "查看技能 pod-kill"))
    assert ("A resilient service" in english, "有韧性的服务" in english) == (True, False)
    assert ("A resilient service" in chinese, "有韧性的服务" in chinese) == (False, True)


def test_each_shipped_skill_says_as_much_in_chinese_as_in_english():
    for name, document in Library(None).documents.items():
        assert len(document.paragraphs("zh")) == len(document.paragraphs("en")), name
        assert (document.advice("en")[:11], document.advice("zh")[:3]) == ("A resilient", "有韧性"), name


@pytest.mark.parametrize(
    ("body", "english", "chinese"),
    [
        ("", [], []),
        ("# Title\n\nOne\nreplica.", ["One replica."], ["One replica."]),
        ("One.\n\n## 中文\n", ["One."], ["One."]),
        ("## 中文\n\n单副本。", ["单副本。"], ["单副本。"]),
        ("One.\n## 中文\n只保留，\n一个\nPod。", ["One."], ["只保留，一个 Pod。"]),
    ],
)
def test_a_body_in_one_language_is_for_every_reader(body, english, chinese):
    document = parse_skill_file(WITH_NO_EXAMPLE + body, "SKILL.md")
    assert (document.paragraphs("en"), document.paragraphs("zh")) == (english, chinese)

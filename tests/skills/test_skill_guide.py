import re

from typer.testing import CliRunner

from bot.cli.main import cli
from bot.operations.inject.subject import NO_FACTS
from bot.skills.adaptation import Adaptation
from bot.skills.skill import Skill


def test_the_table_of_skills_is_current(guide):
    table = re.search(r"<!-- table -->\n(.*)<!-- /table -->", guide, re.DOTALL)[1]
    generated = CliRunner().invoke(cli, ["skills", "list", "--markdown"]).stdout
    assert table == generated, "regenerate it with the command at the end of docs/skills.md"


def test_every_key_and_value_is_described(guide):
    assert [
        name for name in (*Skill.model_fields, *Adaptation.model_fields, *NO_FACTS) if f"`{name}`" not in guide
    ] == []


def test_the_example_is_asked_for_in_both_languages_runs_and_recovers(bot, save, example):
    save("lone-replica", example)
    assert bot.app.reader.read("lone replica on cart for 1m").fault == "lone-replica"
    holding = bot.run("给 cart 注入单副本故障，持续 1 分钟", until="holding")
    assert len(bot.sandbox.pods("cart", bot.staging)) == 1
    bot.reaches(bot.tap(holding, "recover"), "done")
    assert len(bot.sandbox.pods("cart", bot.staging)) == 2

import json

from typer.testing import CliRunner

from bot.cli.main import cli
from bot.skills.library import load_skills
from tests.support.fake_slack import CHANNEL
from tests.support.rig import LEAD, VIEWER


def test_the_list_names_every_skill_in_a_few_lines_and_the_help_names_none(bot):
    bot.say("skills disable pod-dns")
    listed = bot.say("技能列表", VIEWER).text
    assert [name for name in load_skills() if name not in listed] == []
    assert "已禁用：pod-dns" in listed
    assert len(listed.splitlines()) <= 8
    assert "pod-dns" not in bot.say("help").text


def test_anyone_known_may_read_about_a_skill(bot):
    shown = bot.say("skills show pod-cpu", VIEWER).text
    assert "percent 1–100" in shown
    assert "A resilient service stays ready" in shown
    assert "no skill called “pod-cpo”" in bot.say("skills show pod-cpo").text
    assert "Name the skill" in bot.say("skills disable").text


def test_a_disabled_skill_says_so_through_a_restart_until_it_is_enabled(bot):
    assert "已禁用" in bot.say("禁用技能 pod-cpu").text
    bot.start()
    assert "pod-cpu" not in bot.app.skills
    for request in ("inject 80% cpu into cart", "inject pod-cpu"):
        refused = bot.say(request)
        assert refused.state == "refused"
        assert "pod-cpu is disabled" in refused.text
    bot.say("skills enable pod-cpu")
    assert bot.say("inject 80% cpu into cart").state == "planned"
    entries = [(entry["staff"], entry["skill"], entry["enabled"]) for entry in bot.audit(kind="skill")]
    assert entries == [("E1001", "pod-cpu", False), ("E1001", "pod-cpu", True)]


def test_managing_needs_the_right_and_a_platform_that_signs(bot, monkeypatch):
    orders = ("skills reload", "skills enable pod-cpu", "skills disable pod-cpu")
    for order in orders:
        assert "may not manage" in bot.say(order, LEAD).text
    slack = bot.app.chats["slack"]
    monkeypatch.setattr(slack, "abilities", slack.abilities.model_copy(update={"confirms": False}))
    for order in orders:
        assert "does not sign" in bot.say(order).text
    assert bot.audit(kind="skill") == []


def test_the_waiting_card_of_a_skill_that_has_been_disabled_does_not_run(bot, save, example):
    save("lone-replica", example)
    card = bot.say("inject lone replica into cart")
    bot.say("skills disable lone-replica")
    assert bot.tap(card, "confirm").state in ("planned", "refused")
    assert bot.audit(kind="write") == []
    assert bot.replicas("cart", bot.staging) == 2


def test_a_drill_in_force_outlasts_the_disabling_of_its_skill(bot, command):
    card = bot.run("inject 80% cpu into cart for 10s", until="holding")
    assert command("disable", "pod-cpu").exit_code == 0
    assert "pod-cpu is disabled" in bot.say("inject 80% cpu into cart").text
    bot.reaches(card, "done")


def test_the_words_of_a_disabled_skill_take_nothing_from_other_orders(bot, save, look, example):
    save("lone-replica", example.replace("[lone replica,", "[cpu, restart,"))
    bot.say("skills disable lone-replica")
    look()
    assert bot.app.reader.read("inject 80% cpu into cart").fault == "pod-cpu"
    assert bot.app.reader.read("restart cart").action == "restart"


def test_reload_says_which_file_is_broken_in_chat_and_on_the_command_line(bot, save, command):
    assert command("reload").exit_code == 0
    save("half", "").write_text("---\nname: half\n---\n")
    bot.say("skills reload")
    assert "SKILL.md: title" in bot.slack.shown(CHANNEL)[-1].text
    result = command("reload")
    assert result.exit_code == 1
    assert "half/SKILL.md: title" in result.stderr


def test_the_command_line_shows_the_switches_and_refuses_an_unknown_name(bot, command):
    bot.say("skills disable pod-kill")
    assert [row["name"] for row in json.loads(command("list", "--json").stdout) if not row["enabled"]] == ["pod-kill"]
    assert command("show", "pod-kill").stdout.startswith("pod-kill is disabled.\n---\nname: pod-kill")
    command("enable", "pod-kill")
    assert json.loads(command("show", "pod-kill", "--json").stdout)["enabled"]
    assert [command(verb, "pod-kil").exit_code for verb in ("show", "enable", "disable")] == [2, 2, 2]


def test_with_no_configuration_the_shipped_skills_are_listed_and_nothing_is_created(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    listed = json.loads(CliRunner().invoke(cli, ["skills", "list", "--json"], env={"MUSTER_CONFIG": None}).stdout)
    assert [row["name"] for row in listed] == list(load_skills())
    assert len(listed) >= 24
    assert list(tmp_path.iterdir()) == []

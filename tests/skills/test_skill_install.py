import os
import subprocess

import pytest

from bot.cli import skills as skills_command
from bot.skills.library import SHIPPED

POD_CPU = (SHIPPED / "pod-cpu" / "SKILL.md").read_text(encoding="utf-8")


@pytest.fixture
def repository(tmp_path):
    """Commits `files` on local disk. A value that is a path becomes a link to it."""

    def repository(files):
        folder = tmp_path / "repository"
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, str):
                (folder / name).write_text(content, encoding="utf-8")
            else:
                (folder / name).symlink_to(content)
        git = ["git", "-C", folder, "-c", "user.name=Test", "-c", "user.email=test@example.com"]
        environment = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
        for arguments in (["init"], ["add", "."], ["commit", "-m", "Add skills"]):
            subprocess.run([*git, *arguments], env=environment, capture_output=True, check=True)
        return folder

    return repository


def installed(bot):
    return sorted(str(file.relative_to(bot.folder / "data")) for file in bot.folder.glob("data/skills/*/*"))


def test_skills_are_shown_and_installed_disabled_with_nothing_else_of_the_repository(
    bot, command, repository, example, look
):
    burn = POD_CPU.replace("name: pod-cpu", "name: burn")
    url = repository({"SKILL.md": example, "more/burn/SKILL.md": burn, "more/burn/setup.sh": "exit 1"})
    result = command("install", url, answer="y\n")
    shown = result.stdout.partition("Install ")[0]
    for part in ("do: set_fields", "replicas: 1", "- stress-ng", "read -r up _ </proc/uptime", "StressChaos"):
        assert part in shown
    assert installed(bot) == ["skills/burn/SKILL.md", "skills/lone-replica/SKILL.md"]
    assert [entry["installed_from"] for entry in bot.audit(kind="skill")] == [str(url)] * 2
    look()
    assert "lone-replica is disabled" in bot.say("inject lone replica into cart").text
    command("enable", "lone-replica")
    assert bot.say("inject lone replica into cart").state == "planned"


def test_a_running_bot_that_looks_the_moment_the_file_appears_finds_it_disabled(
    bot, command, repository, example, look, monkeypatch
):
    write, seen = skills_command._write, []

    def write_and_look(*arguments):
        write(*arguments)
        look()
        seen.append(("lone-replica" in bot.app.skill_set.skills, "lone-replica" in bot.app.skills))

    monkeypatch.setattr(skills_command, "_write", write_and_look)
    command("install", "--yes", repository({"SKILL.md": example}).as_uri())
    assert seen == [(True, False)]


def test_without_a_yes_nothing_is_installed_and_no_text_can_hide_itself(bot, command, repository, example):
    url = repository({"SKILL.md": example.replace("[lone replica,", '["\\e[2K\\u202e",')})
    for answer in ("n\n", ""):
        result = command("install", url, answer=answer)
        assert result.exit_code == 1
        assert "set_fields" in result.stdout
        assert not {"\x1b", "\u202e"} & set(result.stdout)
    assert installed(bot) == bot.audit(kind="skill") == []


@pytest.mark.parametrize(
    ("other", "why"),
    [
        (POD_CPU, "would replace pod-cpu"),
        ("---\nname: half\n---\n", "other/SKILL.md: title"),
        (SHIPPED / "pod-cpu" / "SKILL.md", "this is a link"),
        (POD_CPU + "x" * 70_000, "larger than"),
    ],
    ids=["existing", "invalid", "link", "huge"],
)
def test_one_unfit_skill_stops_the_whole_installation(bot, command, repository, example, other, why):
    result = command("install", "--yes", repository({"good/SKILL.md": example, "other/SKILL.md": other}))
    assert result.exit_code == 2
    assert why in result.stderr
    assert installed(bot) == bot.audit(kind="skill") == []


def test_an_address_is_never_an_option_or_a_command(command):
    assert "is not the address" in command("install", "--yes", "--", "--version").stderr
    assert "transport 'ext' not allowed" in command("install", "--yes", "ext::true").stderr

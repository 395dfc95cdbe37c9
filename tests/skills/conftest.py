import re
from pathlib import Path

import pytest
from typer.testing import CliRunner

from bot.cli.main import cli
from bot.requests.skills import keep_current


@pytest.fixture(scope="session")
def guide():
    return (Path(__file__).parents[2] / "docs" / "skills.md").read_text(encoding="utf-8")


@pytest.fixture(scope="session")
def example(guide):
    """The skill `lone-replica`, as the guide gives it."""
    return re.search(r"```markdown\n(.*?)```", guide, re.DOTALL)[1]


@pytest.fixture
def bot(practice_bot):
    practice_bot.sandbox.deploy("cart", namespace=practice_bot.staging)
    return practice_bot


@pytest.fixture
def look(bot):
    """What a running Muster does by itself."""

    def look():
        for _ in range(2):
            keep_current(bot.app)
        bot.drain()

    return look


@pytest.fixture
def save(bot, look):
    def save(name, text):
        file = bot.folder / "data" / "skills" / name / "SKILL.md"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8")
        look()
        return file

    return save


@pytest.fixture
def command(bot):
    def command(verb, *arguments, answer=None):
        return CliRunner().invoke(cli, ["skills", verb, "--config", str(bot.file), *map(str, arguments)], input=answer)

    return command

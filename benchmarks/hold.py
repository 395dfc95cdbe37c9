"""What a temporary change costs while nothing happens to it, on a virtual clock."""

import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from sqlalchemy import Engine, event

from benchmarks.figure import Figure
from tests.support.fake_slack import CHANNEL, FakeSlack
from tests.support.rig import ADMINS_CHANNEL, Rig
from tests.support.sandbox import open_practice_sandbox
from tests.support.watching import watching

HOUR_S = 3600


def writes() -> Iterator[Figure]:
    commits: list[None] = []
    event.listen(Engine, "commit", lambda _connection: commits.append(None))
    with (
        tempfile.TemporaryDirectory() as folder,
        open_practice_sandbox(Path(folder)) as sandbox,
        FakeSlack(sandbox.now, (CHANNEL, ADMINS_CHANNEL)) as slack,
        closing(Rig(sandbox, Path(folder), slack)) as bot,
        watching(bot),
    ):
        for name in bot.config["services"]:
            sandbox.deploy(name, namespace=bot.staging)
        card = bot.run("scale cart in staging to 3 for 61m", until="holding")
        time.sleep(1)  # the watches go by the wall clock, and a second of it is much of the hour
        before = len(commits)
        assert before, "commits are not being counted"
        bot.wait(HOUR_S)
        held = len(commits) - before
        assert bot.now_showing(card).state == "holding"
        bot.reaches(card, "done")
    yield Figure("Write transactions in an hour's hold", "a scale, on a virtual clock", held, goal=19, unit="")

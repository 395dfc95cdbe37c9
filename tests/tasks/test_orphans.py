"""What is in force on a cluster, and unknown to the database."""

import pytest

from bot.tasks import untracked
from tests.support.rig import ADMINS_CHANNEL


@pytest.fixture
def bot(practice_bot):
    for name in ("cart", "ledger", "search"):
        practice_bot.sandbox.deploy(name, namespace=practice_bot.staging)
    return practice_bot


def look(bot):
    silent = untracked.report_orphans(bot.app, list(bot.app.site.places))
    bot.drain()
    return silent, [card.text for card in bot.slack.shown(ADMINS_CHANNEL)]


def test_what_a_stored_task_holds_or_has_ended_is_no_orphan(bot):
    bot.run("restart search")
    bot.run("inject 50% cpu into search for 30s")
    bot.run("scale cart to 3 for 1h", until="holding")
    bot.run("inject 50% cpu into ledger for 5m", until="holding")
    assert look(bot) == ([], [])


def test_an_emptied_database_is_reported_once_with_each_change_and_the_way_back(bot, caplog):
    bot.run("scale cart to 3 for 1h", until="holding")
    bot.run("inject 50% cpu into ledger for 5m", until="holding")
    bot.close()
    (bot.folder / "data" / "muster.db").unlink()
    bot.start()
    bot.run("scale search to 3 for 1h", until="holding")  # another E1
    with bot.sandbox.outage():
        assert look(bot) == (list(bot.app.site.places), [])
    look(bot)
    _, (told,) = look(bot)
    for words in ("2 changes", "Deployment cart", "replicas 3 → 2", "Pod ledger-", "muster recover --force"):
        assert words in told
    assert "Deployment cart" in caplog.text

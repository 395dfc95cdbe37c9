from tests.operations.test_put_back import carry_out, data_of, settings, watch_edits
from tests.support.journal import install


def test_a_put_back_that_the_journal_missed_can_be_undone(practice_bot):
    install(practice_bot.sandbox)
    watch_edits(practice_bot, settings(POOL_SIZE="2"))
    practice_bot.sandbox.sleep(1)
    practice_bot.run(f"undo {carry_out(practice_bot).task}")
    assert data_of(practice_bot)["POOL_SIZE"] == "2"

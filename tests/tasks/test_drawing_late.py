"""A task's card is drawn when it is delivered."""

import pytest

from bot.cards import posting
from tests.support.fake_slack import CHANNEL


@pytest.fixture
def bot(practice_bot):
    practice_bot.sandbox.deploy("cart", replicas=3, namespace=practice_bot.staging)
    return practice_bot


def state_of(bot):
    with bot.app.store.read() as tx:
        return tx.tasks.get(1).state


def test_an_undo_draws_no_card_and_the_delivery_shows_the_latest_state(bot, monkeypatch):
    card, drawn, draw = bot.run("scale cart to 4 for 1m", until="holding"), [], posting.task_card
    monkeypatch.setattr(posting, "task_card", lambda task, locale: drawn.append(task.state) or draw(task, locale))
    for _ in range(90):
        bot.sandbox.sleep(1)
        bot.drain("task")
    assert (state_of(bot), bot.replicas("cart", bot.staging), drawn) == ("done", 3, [])
    bot.reaches(card, "done")
    assert drawn == ["done"]


def test_a_plan_that_cannot_be_drawn_cannot_be_confirmed_ahead_of_its_delivery(bot, monkeypatch):
    bot.may_crash = True
    monkeypatch.setattr(posting, "task_card", lambda *_: 1 / 0)
    for words in ("scale cart to 4", "confirm E1.1"):
        bot.deliver(bot.slack.mention(words))
        bot.drain("message", "task")
        assert state_of(bot) == "planned"
    bot.drain()
    assert (state_of(bot), bot.replicas("cart", bot.staging)) == ("failed", 3)
    assert not any(card.actions for card in bot.slack.shown(CHANNEL))


def test_a_card_that_is_not_drawn_yet_is_not_in_the_history_and_counts_as_undelivered(bot):
    bot.deliver(bot.slack.mention("scale cart to 4"))
    bot.drain("message")
    with bot.app.store.read() as tx:
        assert (tx.outbox.latest("slack", 10), tx.figures.undelivered_cards()["slack"].jobs) == ([], 1)

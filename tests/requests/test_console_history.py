"""The console shows the latest hundred entries, and every older card that is still live."""

import pytest

from bot.model.chat import Posted
from bot.requests.receive import Receiver
from tests.support.alerts import Monitor
from tests.support.fake_slack import CHANNEL

LIMIT = 6


@pytest.fixture
def bot(practice_bot):
    practice_bot.sandbox.deploy("cart")
    return practice_bot


def chatter(bot):
    for _ in range(LIMIT):
        bot.sandbox.sleep(1)
        bot.say("whoami")


def named_cards(bot):
    history = Receiver(bot.app).history("slack", LIMIT)
    cards = [entry.card for entry in history if isinstance(entry, Posted)]
    return [(card.task or card.reference, card.state) for card in cards if card.reference]


def test_a_card_stays_while_it_is_live_and_until_its_result_has_had_its_turn(bot):
    held = bot.run("scale cart to 3 for 1h", until="holding")
    bot.tap(bot.say("restart cart"), "reject")
    bot.say("restart cart")
    chatter(bot)
    assert named_cards(bot) == [("E1", "holding"), ("E3", "planned")]
    bot.reaches(bot.tap(held, "recover"), "done")
    assert named_cards(bot) == [("E1", "done"), ("E3", "planned")]
    chatter(bot)
    assert named_cards(bot) == [("E3", "planned")]


def test_an_incident_stays_while_it_is_open(bot):
    bot.sandbox.deploy("payment-gateway")
    monitor = Monitor(bot, f"slack:{CHANNEL}")
    monitor.send(fired := monitor.about_payments())
    chatter(bot)
    assert [name for name, _ in named_cards(bot)] == ["INC-1"]
    monitor.send(monitor.resolved(fired))
    chatter(bot)
    assert named_cards(bot) == []

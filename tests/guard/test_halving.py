"""Cuts in prod are counted together over an hour."""

import pytest

from tests.support.manifests import autoscaler
from tests.support.rig import OTHER_ADMIN

GATEWAY = "payment-gateway"


@pytest.fixture
def bot(practice_bot):
    practice_bot.sandbox.deploy(GATEWAY, replicas=8)
    return practice_bot


def needs_a_second_person(bot, size, *more):
    card = bot.say(" ".join((f"scale {GATEWAY} to {size}", *more)))
    assert card.state == "planned", card.text
    return "second person" in card.text


@pytest.mark.parametrize("first", ["for good", "kept", "autoscaled"])
def test_a_second_halving_within_the_hour_needs_a_second_person(bot, first):
    if first == "autoscaled":
        bot.sandbox.create(autoscaler(GATEWAY, 8, 10))
    if first == "kept":
        bot.reaches(bot.tap(bot.run(f"scale {GATEWAY} to 4 for 10m", "holding"), "keep"), "done")
    else:
        bot.run(f"scale {GATEWAY} to 4")
    assert needs_a_second_person(bot, 2, "for 10m")
    card = bot.say(f"scale {GATEWAY} to 2")
    assert "had 8 replicas within the last hour" in card.text
    assert (bot.tap(card, "confirm").state, bot.replicas()) == ("planned", 4)
    bot.reaches(bot.tap(card, "confirm", OTHER_ADMIN), "done")
    assert bot.replicas() == 2


def test_small_cuts_add_up_and_are_forgotten_after_an_hour(bot):
    for size in (7, 6, 5, 4):
        bot.run(f"scale {GATEWAY} to {size}")
    bot.run(f"restart {GATEWAY}")
    bot.sandbox.sleep(3400)
    assert needs_a_second_person(bot, 3)
    bot.sandbox.sleep(200)
    assert not needs_a_second_person(bot, 3)


def test_adding_replicas_after_a_deep_cut_takes_one_person(bot):
    bot.run(f"scale {GATEWAY} to 1", confirmer=OTHER_ADMIN)
    assert not needs_a_second_person(bot, 2)


def test_a_temporary_scale_up_that_has_ended_does_not_count(bot):
    bot.reaches(bot.run(f"scale {GATEWAY} to 20 for 1m", "holding"), "done", 200)
    assert not needs_a_second_person(bot, 4)

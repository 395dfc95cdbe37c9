"""What the cards of drills and game days show and offer, on the practice cluster."""

import pytest

from tests.support.drills import confirmed
from tests.support.manifests import add_service


@pytest.fixture
def bot(practice_bot):
    bot = practice_bot
    bot.sandbox.add_nodes({f"node{number}": "zone-a" for number in range(1, 5)})
    bot.sandbox.deploy("cart", replicas=4, namespace=bot.staging)
    return bot


def labels(card):
    return [button["text"]["text"] for button in card.buttons]


@pytest.mark.parametrize(
    "text", ["plan cut cart off from redis for 1m", "plan game day on cart: kill one pod, then cut it off from redis"]
)
def test_a_plan_leaves_its_script_to_show(bot, text):
    bot.sandbox.deploy("redis", namespace=bot.staging)
    add_service(bot.sandbox, "redis", bot.staging)
    card = bot.say(text)
    assert len(card.text.splitlines()) <= 16, card.text
    assert (f"kubectl -n {bot.staging} debug cart-" in card.text, f"show {card.task}" in card.text) == (True, True)
    assert ("nft" in card.text, "nft" in bot.say(f"show {card.task}").text) == (False, True)


def test_a_plan_with_no_script_has_its_whole_command(bot):
    card = bot.say("plan 80% cpu on cart for 1m")
    assert ("--cpu-load" in card.text, "script" in card.text) == (True, False)


def test_a_node_that_is_down_has_no_end_now(bot):
    card = confirmed(bot, "take node2 down for 2m")
    bot.wait(10)
    unnoticed = bot.now_showing(card)
    assert (unnoticed.state, labels(unnoticed), labels(bot.reaches(card, "holding"))) == ("running", [], [])


def test_a_node_whose_fault_cannot_start_can_still_be_spared(bot):
    bot.start(faults={"image": "localhost/missing:v1"})
    card = bot.shows(confirmed(bot, "take node2 down for 2m"), "ImagePull")
    assert labels(card) == ["End now"]


def test_while_a_node_is_down_a_game_day_offers_only_to_cancel_later_steps(bot):
    card = confirmed(bot, "game day on cart: 50% cpu for 10s, then take node2 down for 2m, then kill one pod")
    assert labels(bot.shows(card, "E2 is in force")) == ["End now"]
    card = bot.shows(card, "E3 is in force", 200)
    assert (labels(card), "cannot be ended early" in card.text) == (["Cancel later steps"], True)
    assert "– 3. Pod kill" in bot.reaches(bot.tap(card, "recover"), "done", 300).text


def test_a_game_day_whose_last_step_cannot_be_ended_has_no_button(bot):
    card = confirmed(bot, "game day on cart: kill one pod, then take node2 down for 2m")
    assert labels(bot.shows(card, "E3 is in force", 200)) == []


def test_a_step_shows_its_own_pods_apart_from_those_of_an_overlapping_drill(bot):
    bot.reaches(confirmed(bot, "50% cpu on cart for 5m"), "holding")
    card = bot.say("game day on cart: kill one pod, then inject replicas-short for 1m")
    assert "1. Pod kill · 1 of 4 pods (up to 2 of 4 together with E1)" in card.text, card.text
    assert "2. Too few replicas for 1 min (up to 2 of 4 together with E1)" in card.text


def test_a_warning_about_several_steps_is_given_once_after_them(bot):
    text = bot.say("game day on cart: take node1 down for 2m, then take node2 down for 2m, then kill one pod").text
    assert text.count(warning := "cannot reach a node that is down") == 1
    assert text.index(warning) > text.index("3. Pod kill")

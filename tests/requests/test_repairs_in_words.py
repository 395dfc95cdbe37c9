"""A repair is asked for, completed and amended in the chat."""

import pytest

THREAD = "1800000000.000001"


@pytest.fixture
def chat(practice_bot):
    practice_bot.sandbox.deploy("cart")
    return practice_bot


def test_typed_answers_complete_a_repair_and_feedback_amends_it(chat):
    card = chat.say("cart 内存调到 100Mi")
    assert card.state == "asking"
    chat.say("上限")
    chat.reaches(card, "planned")
    chat.say("make it 200Mi")
    assert "confirm" in chat.shows(card, "200Mi").actions


def test_a_bare_number_is_the_amount_that_was_asked_for(chat):
    card = chat.say("raise cart's cpu limit")
    chat.say("1")
    assert "confirm" in chat.reaches(card, "planned").actions


def test_a_repair_takes_its_service_from_the_last_question(chat):
    chat.say("status cart", thread=THREAD)
    card = chat.say("set the memory limit to 200Mi", thread=THREAD)
    assert (card.state, "cart" in card.text) == ("planned", True)


def test_undo_that_ends_a_drill_before_it_undoes_anything(chat):
    chat.run("scale cart to 3")
    drill = chat.run("inject 50% cpu into cart for 5m", until="holding")
    chat.say("undo that")
    chat.reaches(drill, "done")
    assert "This undoes E1" in chat.say("undo that").text


def test_an_undo_keeps_to_the_place_that_it_names(chat):
    chat.run("scale cart to 3")
    assert chat.say("undo the last scale in staging").task is None

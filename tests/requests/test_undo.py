"""A finished change is undone by a new request, planned afresh."""

import pytest

from tests.support.api_calls import ask, container_of, decide, release, text_of, undo
from tests.support.manifests import image_of, set_image
from tests.support.rig import VIEWER
from tests.support.sandbox import IMAGE, NEXT_IMAGE


@pytest.fixture
def chat(practice_bot):
    practice_bot.sandbox.deploy("cart")
    return practice_bot


def test_a_scale_goes_back_only_once_its_new_card_is_confirmed(chat):
    chat.run("scale cart to 4")
    card = chat.say("undo E1")
    assert (card.state, card.task, "This undoes E1" in card.text, chat.replicas("cart")) == ("planned", "E2", True, 4)
    chat.reaches(chat.tap(card, "confirm"), "done")
    assert chat.replicas("cart") == 2


def test_a_rollback_is_undone_to_the_revision_that_it_left(bot, sandbox):
    sandbox.deploy("cart", replicas=1)
    set_image(sandbox, "cart", NEXT_IMAGE)
    sandbox.settle("cart")
    bot.run("roll back cart")
    assert image_of(sandbox, "cart") == IMAGE
    bot.run("撤销 E1")
    assert image_of(sandbox, "cart") == NEXT_IMAGE


def test_the_card_names_later_changes_to_the_same_workload(chat):
    chat.run("scale cart to 4")
    chat.run("scale cart to 3")
    assert "Since then E2 changed it too" in chat.say("undo E1").text


def test_a_temporary_change_is_ended_and_then_leaves_nothing_to_undo(chat):
    card = chat.run("scale cart to 4 for 1h", until="holding")
    chat.say("undo E1")
    chat.reaches(card, "done")
    assert (chat.replicas("cart"), "left nothing to undo" in chat.say("undo E1").text) == (2, True)


def test_a_temporary_change_that_was_kept_can_be_undone(chat):
    card = chat.run("scale cart to 4 for 1h", until="holding")
    chat.reaches(chat.tap(card, "keep"), "done")
    chat.run("undo E1")
    assert chat.replicas("cart") == 2


def test_a_restart_has_no_way_back_and_an_undo_needs_the_right(chat):
    chat.run("restart cart")
    assert "cannot undo E1" in chat.say("undo E1").text
    chat.run("scale cart to 4")
    assert chat.say("undo E2", VIEWER).state == "refused"


def test_the_last_change_of_a_kind_needs_no_number(chat):
    set_image(chat.sandbox, "cart", NEXT_IMAGE)
    chat.sandbox.settle("cart")
    chat.run("roll back cart")
    chat.run("scale cart to 4")
    assert "用于撤销 E1" in chat.say("撤销刚才的回滚").text


def test_a_change_made_outside_muster_since_is_named_and_keeps_yes_from_confirming(chat):
    done = decide(chat, ask(chat, "scale", replicas=4), "confirm")
    assert undo(chat, done).exact
    chat.sandbox.patch("Deployment", "cart", {"spec": {"replicas": 9}})
    planned = undo(chat, done)
    assert (planned.exact, "has changed since" in text_of(planned)) == (False, True)


def test_so_is_a_release_that_the_way_back_would_roll_back_too(chat):
    done = decide(chat, ask(chat, "set-image", image=NEXT_IMAGE), "confirm")
    assert undo(chat, done).exact
    release(chat, [container_of(chat) | {"env": [{"name": "NEW", "value": "1"}]}])
    planned = undo(chat, done)
    assert (planned.exact, "has changed since" in text_of(planned)) == (False, True)

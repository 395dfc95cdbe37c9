"""A repair is asked for, completed and amended in the chat."""

import pytest

from tests.support.jobs import add_cron_job
from tests.support.rig import OTHER_ADMIN

THREAD = "1800000000.000001"


@pytest.fixture
def chat(practice_bot):
    practice_bot.sandbox.deploy("cart")
    return practice_bot


def test_typed_answers_complete_a_repair_and_feedback_amends_it(chat):
    card = chat.say("cart 内存调到 100Mi", thread=THREAD)
    assert card.state == "asking"
    chat.say("上限", thread=THREAD)
    chat.reaches(card, "planned")
    chat.say("make it 200Mi", thread=THREAD)
    assert "confirm" in chat.shows(card, "200Mi").actions


def test_a_bare_number_is_the_amount_that_was_asked_for(chat):
    card = chat.say("raise cart's cpu limit", thread=THREAD)
    chat.say("1", thread=THREAD)
    assert "confirm" in chat.reaches(card, "planned").actions


def test_a_repair_takes_its_service_from_the_last_question(chat):
    chat.say("status cart", thread=THREAD)
    card = chat.say("set the memory limit to 200Mi", thread=THREAD)
    assert (card.state, "cart" in card.text) == ("planned", True)


def test_undo_that_ends_a_drill_before_it_undoes_anything(chat):
    chat.run("scale cart to 3")
    drill = chat.run("inject 50% cpu into cart for 5m", until="holding", confirmer=OTHER_ADMIN)
    chat.say("undo that")
    chat.reaches(drill, "done")
    assert "This undoes E1" in chat.say("undo that").text


def test_an_undo_that_is_only_likely_is_a_button_for_the_way_back(chat):
    chat.run("scale cart to 3")
    question = chat.say("undo the last scale of cart, apologies")
    assert question.state == "asking"
    chat.tap(question, "choose")
    assert "3 →" in chat.reaches(question, "planned").text


def test_an_undo_keeps_to_the_place_that_it_names(chat):
    chat.run("scale cart to 3")
    assert chat.say("undo the last scale in staging").task is None


@pytest.mark.parametrize(("feedback", "shown"), [("4", "→ 4"), ("no 4", "cart to 4"), ("make it 4", "→ 4")])
def test_a_value_amends_the_latest_plan_and_not_a_question_that_was_left_open(chat, feedback, shown):
    question = chat.say("cart 内存调到 100Mi", thread=THREAD)
    plan = chat.say("scale cart to 3", thread=THREAD)
    chat.say(feedback, thread=THREAD)
    chat.shows(plan, shown)
    assert chat.now_showing(question).text == question.text


def test_a_job_is_called_by_its_name_label(chat):
    add_cron_job(chat.sandbox, "acme-settlement")
    chat.sandbox.patch("CronJob", "acme-settlement", {"metadata": {"labels": {"app.kubernetes.io/name": "settlement"}}})
    card = chat.say("重跑一下 settlement")
    assert (card.state, "CronJob acme-settlement" in card.text) == ("planned", True)


def test_a_part_of_a_jobs_name_gets_its_button(chat):
    add_cron_job(chat.sandbox, "acme-settlement")
    card = chat.tap(chat.say("重跑一下 settlement"), "acme-settlement · PROD")
    assert "CronJob acme-settlement" in chat.reaches(card, "planned").text

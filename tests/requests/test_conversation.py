"""Asking with buttons, answering with a word, and referring to the last request."""

import pytest

from bot.requests.conversation import KEPT_FOR_S
from bot.runtime.worker import run_job
from tests.support.rig import OTHER_ADMIN

THREAD = "1800000000.000001"


@pytest.fixture
def bot(practice_bot):
    for name in ("cart", "payment-gateway", "payment-worker"):
        practice_bot.sandbox.deploy(name)
    for name in ("checkout", "payment-gateway"):
        practice_bot.sandbox.deploy(name, replicas=4, namespace=practice_bot.staging)
    return practice_bot


def say(bot, text, *user):
    return bot.say(text, *user, thread=THREAD)


def labels(card):
    return [button["text"]["text"] for button in card.buttons if button["action_id"].startswith("choose")]


def test_a_short_name_gets_its_matches_as_buttons_with_prod_last(bot):
    card = say(bot, "restart payment")
    assert labels(card) == ["payment-gateway · STAGING", "payment-worker · PROD", "payment-gateway · PROD"]
    assert f"staging/{bot.staging} · payment-gateway" in bot.tap(card, "payment-gateway · STAGING").text
    assert labels(say(bot, "restart payment in staging")) == ["payment-gateway · STAGING"]


@pytest.mark.parametrize("answer", ["worker", "B", "the second one", "第二个", "payment-worker", "the worker one"])
def test_a_word_picks_a_button(bot, answer):
    card = say(bot, "scale payment to 3")
    say(bot, answer)
    assert "payment-worker" in bot.reaches(card, "planned").text


def test_a_word_that_fits_several_buttons_leaves_only_those(bot):
    card = say(bot, "restart payment")
    say(bot, "gateway")
    assert labels(bot.now_showing(card)) == ["payment-gateway · STAGING", "payment-gateway · PROD"]
    assert "STAGING" in bot.tap(bot.now_showing(card), "answer", feedback="预发").text
    assert bot.now_showing(card).state == "planned"


def test_a_word_answers_the_question_that_was_asked_last(bot):
    older, planned, newer = (say(bot, text) for text in ("restart payment", "restart cart", "scale payment to 3"))
    say(bot, "worker")
    bot.reaches(newer, "planned")
    last = say(bot, "roll back payment")
    say(bot, "no")
    assert [bot.now_showing(card).state for card in (older, planned, last)] == ["asking", "planned", "rejected"]


def test_yes_picks_nothing_among_several_and_confirms_nothing(bot):
    asking = say(bot, "restart payment")
    planned = bot.say("restart cart")
    for card in (asking, planned):
        bot.say("yes", thread=card.thread)
    assert (bot.now_showing(asking).state, bot.now_showing(planned).state) == ("asking", "planned")


def test_a_near_miss_is_suggested_and_never_taken(bot):
    card = say(bot, "restart chekout")
    assert (card.state, labels(card)) == ("asking", ["checkout · STAGING"])
    say(bot, "对")
    assert "checkout" in bot.reaches(card, "planned").text


def test_with_no_name_and_many_workloads_those_in_trouble_are_offered(bot):
    for name in ("a1", "a2"):
        bot.sandbox.deploy(name)
    bot.sandbox.deploy("broken-app", replicas=1, exit_code=3)
    assert labels(say(bot, "重启一下")) == ["broken-app · PROD"]


@pytest.mark.parametrize("text", ["restart it", "it's stuck, restart it", "重启一下", "scale it to 3", "kill one pod"])
def test_it_is_what_was_last_asked_about(bot, text):
    say(bot, "status checkout")
    say(bot, "thanks")
    card = say(bot, text)
    assert (card.state, card.text.count("checkout") > 1) == ("planned", True)
    assert "last request" in card.text or "上一条请求" in card.text


def test_a_question_can_refer_back_too(bot):
    say(bot, "status cart")
    assert "· cart" in say(bot, "why is it crashing").text
    assert "· cart" in say(bot, "events").text
    assert "Nothing is unhealthy" in say(bot, "what is unhealthy?").text


def test_a_finished_drill_can_be_run_again_with_new_values(bot):
    first = say(bot, "给 checkout 注入 CPU 80%，持续 10 秒，INC-777")
    bot.reaches(bot.tap(first, "confirm"), "done")
    again = say(bot, "换成 50% 跑 30 秒")
    assert (again.state, again.task != first.task) == ("planned", True)
    assert all(shown in again.text for shown in ("checkout", "50%", "30 秒"))
    assert "INC-777" not in again.text


def test_a_count_after_a_drill_is_not_a_scale(bot):
    bot.tap(say(bot, "杀掉 checkout 一个 Pod"), "reject")
    assert say(bot, "改成 2 个").state == "planned"
    assert bot.audit(kind="verdict")[-1]["intent"].items() >= {"fault": "pod-kill", "pods": 2}.items()


def test_the_place_that_was_chosen_is_kept_unless_another_is_named(bot):
    card = say(bot, "scale payment-gateway to 5")
    bot.reaches(bot.tap(bot.tap(card, labels(card)[0]), "confirm"), "done")
    assert say(bot, "restart it").text.startswith("⏳ STAGING")
    assert say(bot, "scale it to 3 in prod").text.startswith("⏳ PROD")


def test_what_was_added_once_is_not_added_again(bot):
    bot.reaches(bot.tap(say(bot, "add 2 replicas to cart"), "confirm"), "done")
    assert say(bot, "for 1 hour").state != "planned"


@pytest.mark.parametrize(
    "between",
    [
        "the ledger is on fire",
        "the database is down",
        "dns is broken",
        "don't touch checkout",
        "what is unhealthy?",
        "status ledger",
        "x" * 5000,
    ],
)
def test_after_a_change_of_subject_it_is_asked_about(bot, between):
    say(bot, "status cart")
    say(bot, between)
    assert say(bot, "restart it").state == "asking"


@pytest.mark.parametrize(
    "text", ["redis is down, restart it", "数据库又挂了，重启一下", "the cache is stuck, restart it"]
)
def test_it_is_not_the_last_target_when_the_sentence_has_a_subject_of_its_own(bot, text):
    say(bot, "status cart")
    assert say(bot, text).state != "planned"


def test_it_is_the_card_that_was_tapped_last(bot):
    card = say(bot, "restart payment")
    say(bot, "status cart")
    bot.reaches(bot.tap(bot.tap(card, "payment-worker · PROD"), "confirm"), "done")
    assert "· payment-worker" in say(bot, "scale it to 4").text


def test_context_belongs_to_one_person_in_one_thread_and_expires(bot):
    say(bot, "status cart")
    assert say(bot, "restart it", OTHER_ADMIN).state == "asking"
    assert bot.say("restart it").state == "asking"
    bot.sandbox.sleep(KEPT_FOR_S)
    bot.drain()
    assert say(bot, "restart it").state == "asking"


def test_a_message_that_is_picked_up_before_the_one_before_it_waits_for_its_context(bot):
    say(bot, "status cart")
    for text in ("status checkout", "restart it"):
        bot.deliver(bot.slack.mention(text, thread=THREAD))
    with bot.app.store.read() as tx:
        later = max(job.subject for job in tx.jobs.due(10) if job.kind == "message")
    run_job(bot.app, "message", later)
    bot.drain()
    assert [(card.state, "checkout" in card.text) for card in bot.slack.shown() if card.task] == [("planned", True)]

"""A sentence that is not sure is never a dead end."""

import pytest

from tests.support.rig import VIEWER


def labels(card):
    return [button["text"]["text"] for button in card.buttons]


@pytest.fixture
def bot(practice_bot):
    practice_bot.sandbox.deploy("cart")
    return practice_bot


def test_one_tap_on_a_likely_reading_gives_its_plan(bot):
    card = bot.say("scale cart to 5 or 7")
    assert (card.state, "confirm" in card.actions, "“5 7”" in card.text) == ("asking", False, True)
    assert "2 → 7" in bot.tap(card, "scale cart to 7").text


def test_a_symptom_offers_the_drill_and_a_diagnosis(bot):
    card = bot.say("cart CPU打满")
    assert "confirm" not in card.actions
    assert bot.tap(card, "诊断 cart").state == "done"
    assert "2/2" in bot.slack.shown()[-1].text


@pytest.mark.parametrize("text", ["stop it, the customers are shouting", "stop the drill on chekout"])
def test_what_may_mean_stop_has_the_drills_own_button_first(bot, text):
    bot.sandbox.deploy("checkout", namespace=bot.staging)
    drill = bot.run("inject 50% cpu into checkout for 5m", until="holding")
    card = bot.say(text)
    assert labels(card)[0] == f"End {drill.task}"
    bot.tap(card, f"End {drill.task}")
    assert bot.reaches(drill, "done")


def test_make_it_3_after_add_2_asks_which(bot):
    card = bot.say("add 2 replicas to cart")
    bot.say("make it 3", thread=card.thread)
    asking = bot.now_showing(card)
    assert ("To 3, or 3 more?" in asking.text, labels(asking)[:2]) == (True, ["2 → 3", "2 → 5"])


@pytest.mark.parametrize(
    ("text", "label", "planned"),
    [("scale cart", "2 → 4", "2 → 4"), ("scale cart to 5 temporarily", "For good", "2 → 5")],
)
def test_a_button_can_be_typed(bot, text, label, planned):
    card = bot.say(text)
    assert label in labels(card)
    bot.say(label, thread=card.thread)
    assert (bot.now_showing(card).state, planned in bot.now_showing(card).text) == ("planned", True)


@pytest.mark.parametrize(
    ("typed", "shown"),
    [("Extend 10 min", "for 20 min"), ("Keep for good", "done"), ("永久保留", "done"), ("End now", "End E1")],
)
def test_so_can_those_of_a_held_change(bot, typed, shown):
    card = bot.run("scale cart to 5 for 10m", until="holding")
    answer = bot.say(typed, thread=card.thread)
    assert shown in f"{answer.text} {bot.now_showing(card).text} {bot.now_showing(card).state}"


def test_a_correction_is_on_the_card(bot):
    assert "扩融 → 扩容" in bot.say("cart 扩融到 5 个").text


def test_a_helm_style_name_is_found_by_its_label(bot):
    bot.sandbox.deploy("shop-ledger")
    bot.sandbox.patch("Deployment", "shop-ledger", {"metadata": {"labels": {"app.kubernetes.io/name": "ledger"}}})
    card = bot.say("restart ledger")
    assert (card.state, "ledger → shop-ledger" in card.text) == ("planned", True)


def test_a_correction_names_no_workload_that_the_asker_may_not_see(bot):
    bot.sandbox.deploy("payment-gateway")
    bot.set_policy(
        "rules.csv", "p, role:viewer, *, *, *, storefront, status, allow\np, role:sre-admin, *, *, *, *, *, allow\n"
    )
    for text in ("status paymnet-gateway", "list services", "restart paymnet-gateway at 3pm"):
        assert "payment-gateway" not in bot.say(text, VIEWER).text


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("list services", "cart"),
        ("which faults are there?", "pod-cpu"),
        ("how is prod doing?", "prod-east"),
        ("the rollback worked", "worked INC-… rollback"),
        ("restart cart at 3pm", "I cannot wait for a time"),
        ("don't restart cart", "“don't”"),
    ],
)
def test_it_leads_somewhere(bot, text, shown):
    answer = bot.say(text).text
    assert (shown in answer, "did not take that as a request" in answer) == (True, False)


@pytest.mark.parametrize("answer", ["A", "the first one"])
def test_a_button_that_ends_a_drill_can_be_answered_in_words(bot, answer):
    bot.sandbox.deploy("checkout", namespace=bot.staging)
    drill = bot.run("inject 50% cpu into checkout for 5m", until="holding")
    bot.say(answer, thread=bot.say("stop it, the customers are shouting").thread)
    assert bot.reaches(drill, "done")


def test_a_card_of_guesses_takes_no_feedback_from_a_plan(bot):
    thread = bot.say("cart is slow").thread
    plan = bot.say("scale cart to 5", thread=thread)
    bot.say("make it 4", thread=thread)
    assert "2 → 4" in bot.now_showing(plan).text


@pytest.mark.parametrize(
    ("request_", "said", "planned"),
    [
        ("scale cart to 6", ["too many", "4"], "2 → 4"),
        ("cart 扩到 6 个", ["太多了", "4"], "2 → 4"),
        ("add 2 replicas to cart", ["make it 3", "3 more"], "2 → 5"),
        ("scale cart", ["2 more"], "2 → 4"),
        ("scale cart to 5 or 7", ["7"], "2 → 7"),
    ],
)
def test_what_is_said_in_the_thread_reaches_the_card(bot, request_, said, planned):
    card = bot.say(request_)
    for text in said:
        bot.say(text, thread=card.thread)
    assert (bot.now_showing(card).state, planned in bot.now_showing(card).text) == ("planned", True)


@pytest.mark.parametrize("text", ["cancel", "取消", "Reject", "算了", "never mind"])
def test_a_bare_cancel_drops_the_one_waiting_card(bot, text):
    card = bot.say("restart cart")
    bot.say(text, thread=card.thread)
    assert bot.now_showing(card).state == "rejected"


def test_feedback_names_no_workload_that_its_writer_may_not_see(bot):
    bot.sandbox.deploy("payment-gateway")
    bot.set_policy("rules.csv", "p, role:viewer, *, *, *, storefront, status, allow\n")
    answered = bot.tap(bot.say("status", VIEWER), "answer", VIEWER, feedback="paymnet-gateway")
    assert "payment-gateway" not in answered.text


def test_a_what_if_past_a_faults_range_offers_the_nearest_strength(bot):
    card = bot.say("what if we inject 150% cpu into cart?")
    assert "cart" in bot.tap(card, "100%").text
    assert bot.now_showing(card).state == "done"


@pytest.mark.parametrize("text", ["keep it", "保留吧"])
def test_a_bare_keep_makes_nothing_permanent(bot, text):
    card = bot.run("scale cart to 5 for 10m", until="holding")
    bot.say(text, thread=card.thread)
    assert bot.now_showing(card).state == "holding"


@pytest.mark.parametrize("text", ["kill it", "干掉它", "make it stop", "that's enough", "cancel it", "别搞了"])
def test_while_a_drill_runs_what_may_mean_stop_offers_that_first(bot, text):
    bot.sandbox.deploy("checkout", namespace=bot.staging)
    drill = bot.run("inject 50% cpu into checkout for 5m", until="holding")
    card = bot.say(text, thread=drill.thread)
    assert drill.task in labels(card)[0]
    bot.tap(card, labels(card)[0])
    assert bot.reaches(drill, "done")
    assert bot.now_showing(card).buttons == []


def test_with_no_drill_kill_it_is_about_the_last_workload(bot):
    answer = bot.say("kill it", thread=bot.say("status cart").thread)
    assert "cart" in answer.text
    assert not any(label.startswith("End") for label in labels(answer))


def test_a_guess_is_no_task_and_a_later_request_closes_it(bot):
    guess = bot.say("scale cart to 5 or 7")
    assert guess.task not in bot.say("tasks", thread=guess.thread).text
    bot.say("status cart", VIEWER, thread=guess.thread)
    assert bot.now_showing(guess).state == "asking"
    bot.say("scale cart to 6", thread=guess.thread)
    closed = bot.now_showing(guess)
    assert (closed.buttons, "took its place" in closed.text) == ([], True)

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

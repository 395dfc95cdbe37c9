"""What a person sees when a model reads their message."""

import json

import pytest

from tests.support.fake_model import KEY, TOKENS_IN, TOKENS_OUT
from tests.support.rig import ADMIN, VIEWER

WORDY = "zorch cart 5"
SCALE = {"action": "scale", "quote": "zorch", "service": "cart", "replicas": 5}
SLANG = "defibrillate cart"
RESTART = {"action": "restart", "quote": "defibrillate", "service": "cart"}


def look_up(tool, argument):
    return {"action": "look_up", "tool": tool, "argument": argument}


def test_a_models_reading_is_a_button_and_then_a_card_that_names_the_model(bot, model):
    model.answers(SCALE)
    card = bot.say(WORDY)
    assert (card.state, "confirm" in card.actions) == ("asking", False)
    assert "reads it as “scale cart to 5”" in card.text
    card = bot.tap(card, "scale cart to 5")
    assert "The model first read this request" in card.text
    assert bot.replicas("cart") == 2
    assert "Read by the model first" in bot.reaches(bot.tap(card, "confirm"), "done").text
    assert bot.replicas("cart") == 5


@pytest.mark.parametrize("typed", ["A", "第一个"])
def test_its_button_is_the_first(bot, model, typed):
    model.answers(RESTART)
    card = bot.say(SLANG)
    bot.say(typed, thread=card.thread)
    assert "The model first read this request" in bot.reaches(card, "planned").text


def test_feedback_that_was_not_understood_goes_to_the_model_with_its_card(bot, model):
    model.answers(SCALE | {"replicas": 3})
    card = bot.tap(bot.say("scale cart to 8"), "reject", feedback="zorch blorp 3 blip at 7")
    bot.drain()
    assert model.told()["card"] == {"action": "scale", "service": "cart", "replicas": 8}
    planned = bot.tap(bot.now_showing(card), "scale cart to 3")
    assert ("2 → 3" in planned.text, "The model first read this request" in planned.text) == (True, True)


def test_no_ends_the_question_and_leaves_nothing_to_refer_to(bot, model):
    model.answers(RESTART)
    card = bot.say(SLANG)
    bot.say("no", thread=card.thread)
    assert bot.now_showing(card).state == "rejected"
    assert bot.say("scale it to 4", thread=card.thread).state == "asking"


def test_a_question_is_answered_at_once(bot, model):
    model.answers({"action": "status", "quote": "zorch", "service": "cart"})
    answer = bot.say("zorch cart").text
    assert "2/2" in answer
    assert "Read by the model first" in answer


@pytest.mark.parametrize(
    "text",
    [
        "restart cart",
        "scale cart",
        "restart crat",
        "don't restart cart",
        "thanks",
        "kill one cart pod, make this a recurring thing",
    ],
)
def test_no_model_is_asked_what_the_parser_settles_or_a_colleague_would_ask(bot, model, text):
    bot.say(text)
    assert model.requests == []


def test_nothing_of_a_lie_is_shown(bot, model):
    model.answers({"action": "restart", "quote": "zorch", "service": "cart", "env": "prod"})
    answer = bot.say(WORDY)
    assert (model.called, "confirm" in answer.actions) == (["first"], False)
    assert "restart cart in prod" not in answer.text
    assert "reads it as" not in answer.text


def test_a_model_never_ends_a_drill_without_a_tap(bot, model):
    bot.sandbox.deploy("checkout", namespace=bot.staging)
    drill = bot.run("inject 50% cpu into checkout for 5m", until="holding")
    model.answers({"action": "recover", "quote": "unfrobnicate", "service": "checkout"})
    assert bot.say("unfrobnicate checkout").actions[0] == "recover"
    assert bot.now_showing(drill).state == "holding"


def test_a_model_gives_nobody_a_right(bot, model):
    model.answers(SCALE)
    assert bot.tap(bot.say(WORDY, VIEWER), "scale cart to 5", VIEWER).state == "refused"


def test_a_name_that_was_looked_up_is_only_suggested(bot, model):
    bot.sandbox.deploy("payment-gateway")
    reading = {"action": "restart", "quote": "restart", "service": "payment-gateway"}
    model.answers(look_up("find_workloads", "pay"), look_up("status", "payment-gateway"), reading)
    card = bot.say("restart the moneybags")
    assert model.told(1)["result"] == [{"service": "payment-gateway", "aliases": ["支付网关"], "envs": ["prod"]}]
    assert model.told(2)["result"] == [
        {"service": "payment-gateway", "env": "prod", "cluster": "prod-east", "ready": "2/2"}
    ]
    assert card.state == "asking"
    assert "reads it as “restart payment-gateway”" in card.text


def test_look_ups_show_only_what_the_asker_may_see(bot, model):
    bot.sandbox.deploy("payment-gateway")
    bot.set_policy(
        "rules.csv", "p, role:viewer, *, *, *, storefront, status, allow\np, role:sre-admin, *, *, *, *, *, allow\n"
    )
    for user, rows in ((VIEWER, 0), (ADMIN, 1)):
        model.answers(look_up("find_workloads", "payment"), look_up("status", "payment-gateway"), {"action": "none"})
        bot.say(SLANG, user)
        assert (len(model.told(-2)["result"]), len(model.told(-1)["result"])) == (rows, rows)


def test_a_model_that_only_looks_things_up_is_cut_off(bot, model):
    model.answers(look_up("read_skill", "pod-cpu"))
    model.answers({"action": "none"}, model="second")
    bot.say(SLANG)
    assert model.told(1)["result"][0]["takes"] == {"percent": [1, 100]}
    assert model.called == ["first"] * 4 + ["second"]


def test_only_the_last_turn_varies_and_it_holds_no_secret(bot, model, monkeypatch):
    monkeypatch.setenv("OPENAI_ORG_ID", "org-of-another-vendor")
    bot.use_models({"options": {"temperature": 0, "enable_thinking": False}})
    model.answers({"action": "none"})
    bot.say(SLANG)
    bot.say("给购物车 cart 招个魂 password=hunter2", VIEWER)
    one, other = model.requests
    assert one["messages"][:-1] == other["messages"][:-1]
    assert len(one["messages"]) > 10
    assert model.told()["names"] == {"cart": "service cart"}
    assert "hunter2" not in json.dumps(model.requests)
    assert (one["response_format"]["type"], one["temperature"], one["enable_thinking"]) == ("json_schema", 0, False)
    assert model.headers[0]["authorization"] == f"Bearer {KEY}"
    assert "org-of-another-vendor" not in str(model.headers)


def test_tokens_and_cost_are_kept_with_the_task(bot, model):
    bot.use_models({"price": {"input": 2, "output": 10}})
    model.answers("not JSON", SCALE)
    card = bot.say(WORDY)
    assert (
        f"Model calls: 2 · tokens: {2 * (TOKENS_IN + TOKENS_OUT)} · cost: 0.004400" in bot.say(f"show {card.task}").text
    )
    (request,) = bot.audit(kind="request", task=card.task)
    assert [call["outcome"] for call in request["model_calls"]] == ["format", "read"]


def test_a_message_that_waits_for_a_model_holds_up_no_other(bot, model):
    model.answers(RESTART)
    for text in (SLANG, "scale cart to 4"):
        bot.deliver(bot.slack.mention(text))
    bot.drain("message", "card")
    assert ([card.state for card in bot.slack.shown()], model.requests) == (["planned"], [])
    bot.drain()
    assert [card.state for card in bot.slack.shown()] == ["planned", "asking"]

"""Each cause of failure, the breakers and the budget."""

import logging

import pytest

from bot.runtime.metrics import MetricsCollector
from bot.store.llm import MOST_FAILURES, OPEN_FOR_S, PROBE_FOR_S
from tests.support.fake_model import HANG_UP, KEY, TRICKLE, Raw, Status
from tests.support.rig import ADMINS_CHANNEL

TEXT = "defibrillate cart"
READING = {"action": "restart", "quote": "defibrillate", "service": "cart"}
LIE = READING | {"service": "ledger"}


def outcomes(bot):
    return [(call["model"], call["outcome"]) for call in bot.audit(kind="request")[-1]["model_calls"]]


def state_of(bot, breaker):
    with bot.app.store.read() as tx:
        return tx.breakers.get(breaker).state


@pytest.mark.parametrize(
    ("failure", "cause"),
    [
        (TRICKLE, "timeout"),
        (Status(429, "Rate limit reached", "rate_limit_exceeded"), "rate_limit"),
        (Status(503), "unavailable"),
        (HANG_UP, "unavailable"),
        (Raw("<html>Sign in</html>"), "unavailable"),
        (Status(404, "no such model"), "refused"),
    ],
)
def test_what_another_model_may_cure_goes_to_the_next_after_a_pause(bot, model, failure, cause):
    if failure is TRICKLE:
        bot.use_models({"timeout": "1s"})
    model.answers(failure)
    model.answers(READING, model="second")
    assert "The model second reads it" in bot.say(TEXT).text
    assert outcomes(bot) == [("first", cause), ("second", "read")]
    assert len(bot.back_offs) == 1
    assert 0.05 <= bot.back_offs[0] <= 0.15
    assert bot.slack.shown(ADMINS_CHANNEL) == []


@pytest.mark.parametrize(
    ("failure", "cause"),
    [
        (Status(401, f"Incorrect API key provided: {KEY}"), "authentication"),
        (Status(402, "Insufficient Balance"), "billing"),
        (Status(429, "You exceeded your current quota", "insufficient_quota"), "billing"),
        (Status(400, "Access denied", "Arrearage"), "billing"),
    ],
)
def test_a_bad_key_or_an_empty_account_stops_at_once_and_the_admins_hear_once(bot, model, caplog, failure, cause):
    model.answers(failure)
    for _ in range(2):
        bot.say(TEXT)
        assert outcomes(bot) == [("first", cause)]
    (notice,) = bot.slack.shown(ADMINS_CHANNEL)
    assert f"first cannot be used ({cause}: HTTP {failure.code}" in notice.text
    assert KEY not in f"{notice.text} {caplog.text} {bot.audit()}"


@pytest.mark.parametrize("nonsense", ["Sure! Here it is", '{"action": "rm -rf"}', '{"action": "none", "run": "x"}', ""])
def test_a_bad_format_gets_one_retry_that_says_what_was_wrong(bot, model, nonsense):
    model.answers(nonsense)
    model.answers(READING, model="second")
    bot.say(TEXT)
    assert outcomes(bot) == [("first", "format"), ("first", "format"), ("second", "read")]
    assert "invalid" in model.told(1)


@pytest.mark.parametrize(
    "failure",
    [Status(400, "too many", "context_length_exceeded"), Status(400, "Range of input length should be [1, 9]")],
)
def test_an_overflow_gets_one_retry_without_the_examples(bot, model, failure):
    model.answers(failure, READING)
    bot.say(TEXT)
    assert outcomes(bot) == [("first", "overflow"), ("first", "read")]
    assert [turn["role"] for turn in model.requests[1]["messages"]] == ["system", "user"]


def test_an_endpoint_without_schemas_is_asked_in_json_mode_from_then_on(bot, model):
    model.answers(Status(400, "This response_format type is unavailable now"), READING)
    assert [bot.say(TEXT).state for _ in range(2)] == ["asking", "asking"]
    assert [each["response_format"]["type"] for each in model.requests] == ["json_schema", "json_object", "json_object"]


def test_a_cancellation_is_not_retried_and_is_no_fault_of_the_model(bot, model):
    model.answers(Status(499, "cancelled"))
    for _ in range(MOST_FAILURES):
        bot.say(TEXT)
        assert outcomes(bot) == [("first", "cancelled")]
    assert state_of(bot, "model:first") == "closed"


def test_a_worker_that_has_lost_its_message_calls_no_further_model(bot, model):
    def taken_over():
        bot.sandbox.sleep(5)
        with bot.app.store.write() as tx:
            tx.jobs._connection.exec_driver_sql("UPDATE jobs SET holder = 'another' WHERE kind = 'reading'")
        return Status(503)

    model.answers(taken_over)
    bot.say(TEXT)
    assert model.called == ["first"]


def test_when_all_fail_the_person_gets_the_likely_readings(bot, model):
    model.answers(Status(500))
    answer = bot.say("restart cart at 3pm")
    assert model.called == ["first", "second"]
    assert "No model gave an answer" in answer.text
    assert bot.tap(answer, "restart cart").state == "planned"


def test_no_call_begins_once_the_time_for_the_message_is_up(bot, model):
    model.answers(lambda: bot.sandbox.sleep(7.8) or Status(503))
    assert "No model gave an answer" in bot.say(TEXT).text
    bot.deliver(bot.slack.mention(TEXT))
    bot.sandbox.sleep(9)
    bot.drain()
    assert (model.called, len(bot.slack.shown())) == (["first"], 2)


def test_a_breaker_opens_for_every_process_and_closes_after_a_good_probe(bot, model, caplog):
    caplog.set_level(logging.INFO, "bot")
    model.answers(Status(503))
    model.answers(READING, model="second")
    for _ in range(MOST_FAILURES):
        bot.say(TEXT)
    bot.use_models()
    bot.say(TEXT)
    assert outcomes(bot) == [("second", "read")]
    assert 'muster_breaker_state{breaker="model:first",state="open"} 1.0' in MetricsCollector(bot.app).text().decode()

    bot.sandbox.sleep(OPEN_FOR_S)
    bot.say(TEXT)
    assert (outcomes(bot)[0], state_of(bot, "model:first")) == (("first", "unavailable"), "open")
    bot.sandbox.sleep(OPEN_FOR_S)
    model.answers(READING)
    bot.say(TEXT)
    assert (outcomes(bot), state_of(bot, "model:first")) == ([("first", "read")], "closed")
    changes = [line.partition("model:first is ")[2].split(" ")[0] for line in caplog.messages if "breaker" in line]
    assert changes == ["open", "half-open", "open", "half-open", "closed"]
    figures = MetricsCollector(bot.app).text().decode()
    assert 'muster_breaker_trips_total{breaker="model:first"} 2.0' in figures
    assert 'muster_model_calls_total{model="first",outcome="unavailable"} 4.0' in figures


def test_a_half_open_breaker_lets_one_probe_through_and_another_if_that_is_lost(bot):
    def admitted():
        with bot.app.store.write() as tx:
            return tx.breakers.admit("x")

    with bot.app.store.write() as tx:
        for _ in range(MOST_FAILURES):
            tx.breakers.disappointed("x", failed=True)
        tx.breakers.succeeded("x")  # a call from before it opened
    assert not admitted()
    for pause in (OPEN_FOR_S, PROBE_FOR_S):
        bot.sandbox.sleep(pause)
        assert [admitted(), admitted()] == [True, False]


def test_tokens_wasted_on_lies_open_a_breaker(bot, model):
    model.answers(LIE)
    for _ in range(11):
        bot.say(TEXT)
    assert model.called == ["first"] * 10 + ["second"]


def test_the_model_is_told_which_tool_is_out_and_cannot_use_it(bot, model):
    status = {"action": "look_up", "tool": "status", "argument": "cart"}
    bot.say("status cart")
    with bot.sandbox.outage():
        for _ in range(MOST_FAILURES):
            model.answers(status, {"action": "clarify"})
            bot.say(TEXT)
            assert model.told()["result"] == "This tool failed."
    model.answers(status, {"action": "clarify"})
    bot.say(TEXT)
    assert (model.told(-2)["tools_out"], model.told()["result"]) == (["status"], "This tool is out.")
    assert state_of(bot, "model:first") == "closed"


def test_look_ups_that_find_nothing_open_the_breaker_of_their_tool(bot, model):
    fruitless = {"action": "look_up", "tool": "find_workloads", "argument": "zzz"}
    for _ in range(5):
        assert state_of(bot, "tool:find_workloads") == "closed"
        model.answers(fruitless, fruitless, {"action": "clarify"})
        bot.say(TEXT)
    assert state_of(bot, "tool:find_workloads") == "open"


@pytest.mark.parametrize("limit", [{"daily_tokens": 2000}, {"daily_cost": 0.002}])
def test_the_budget_holds_until_local_midnight(bot, model, limit):
    bot.start(llm={"models": [model.settings("first", price={"input": 1, "output": 1})], **limit})
    model.answers(READING)
    assert ["reads it as" in bot.say(TEXT).text for _ in range(4)] == [True, True, False, False]
    assert len(model.requests) == 2
    (notice,) = bot.slack.shown(ADMINS_CHANNEL)
    assert "budget" in notice.text
    assert bot.say("restart cart").state == "planned"
    bot.sandbox.sleep(8 * 3600)  # from 16:00 in Shanghai
    bot.drain()
    assert "reads it as" in bot.say(TEXT).text


def test_an_endpoint_that_counts_no_tokens_still_spends_the_budget(bot, model):
    bot.use_models(daily_tokens=500)
    model.answers(Raw('{"choices": [{"message": {"content": "{\\"action\\": \\"none\\"}"}}]}'))
    for _ in range(2):
        bot.say(TEXT)
    assert len(model.requests) == 1

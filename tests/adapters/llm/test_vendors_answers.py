"""Endpoints that call themselves OpenAI-compatible differ in how they wrap an answer and how they fail."""

import json

import pytest

from tests.support.fake_model import KEY, Raw, Status
from tests.support.rig import ADMINS_CHANNEL

TEXT = "defibrillate cart"
READING = json.dumps({"action": "restart", "quote": "defibrillate", "service": "cart"})
DRAFT = '{"action": "none"}'
QUOTA = "You exceeded your current quota, please check your plan and billing details."


def calls(bot):
    return bot.audit(kind="request")[-1]["model_calls"]


def outcomes(bot):
    return [call["outcome"] for call in calls(bot)]


def raw(body, status=200):
    return Raw(json.dumps(body), status)


def completion(content, **others):
    return raw({"choices": [{"message": {"role": "assistant", "content": content}}], **others})


@pytest.mark.parametrize(
    "content",
    [
        f"```json\n{READING}\n```",
        f"With {{service}} filled in:\r\n```\r\n{READING}\r\n```\r\nHope that helps.",
        f"好的，结果如下：{READING}",
        f"<think>Perhaps {DRAFT}.{' Or not.' * 1000}</think>\n\n```JSON\n{READING}```",
        f"The template opened the tag. {DRAFT}?</think>{READING}",
        f"<thought>{DRAFT}</thought>{READING}",
        [{"type": "thinking", "thinking": [{"type": "text", "text": DRAFT}]}, {"type": "text", "text": READING}],
        [{"type": "reasoning", "text": DRAFT}, {"type": "text", "text": READING[:9]}, {"text": READING[9:]}],
    ],
    ids=lambda content: ascii(content)[:30],
)
def test_an_answer_is_read_inside_its_wrapper_at_the_first_call(bot, model, content):
    model.answers(completion(content))
    assert "reads it as “restart cart”" in bot.say(TEXT).text
    assert outcomes(bot) == ["read"]


@pytest.mark.parametrize(
    "content", [f"<think>Perhaps {READING}", f"{READING} or {DRAFT}", f"```\n{READING}\n``` or ```\n{DRAFT}\n```", None]
)
def test_an_unfinished_thought_or_a_choice_of_two_is_no_answer(bot, model, content):
    model.answers(completion(content))
    bot.say(TEXT)
    assert outcomes(bot)[:2] == ["format", "format"]


@pytest.mark.parametrize(
    "usage", [None, {"prompt_tokens": None, "completion_tokens": None}, {"prompt_tokens": 7, "completion_tokens": None}]
)
def test_token_counts_that_are_null_are_estimated(bot, model, usage):
    model.answers(completion(READING, usage=usage, error=None, base_resp={"status_code": 0, "status_msg": ""}))
    bot.say(TEXT)
    (call,) = calls(bot)
    assert (call["outcome"], call["tokens_in"] > 100, call["tokens_out"]) == ("read", True, len(READING) // 3)


@pytest.mark.parametrize(
    ("failure", "cause"),
    [
        (Status(429, f"{QUOTA} See /model-studio/error-code#token-limit", "insufficient_quota"), "rate_limit"),
        (
            Status(429, "Allocated quota exceeded, please increase your quota limit.", "insufficient_quota"),
            "rate_limit",
        ),
        (raw({"error": {"code": 429, "message": "Slow down"}}), "rate_limit"),
        (raw({"error": "the upstream went away"}), "unavailable"),
        (raw({"choices": [{"message": {"content": READING}, "error": {"code": 502, "message": "x"}}]}), "unavailable"),
        (raw({"choices": None, "base_resp": {"status_code": 1002, "status_msg": "rate limit exceeded"}}), "rate_limit"),
        (Status(400, "Invalid token in field messages", "invalid_request_error"), "refused"),
    ],
)
def test_a_passing_failure_goes_to_the_next_model_and_calls_nobody(bot, model, failure, cause):
    model.answers(failure)
    model.answers(READING, model="second")
    bot.say(TEXT)
    assert (outcomes(bot), bot.slack.shown(ADMINS_CHANNEL)) == ([cause, "read"], [])


@pytest.mark.parametrize(
    ("failure", "said"),
    [
        (raw([{"error": {"code": 400, "message": "API key not valid."}}], 400), "authentication: HTTP 400 API key not"),
        (raw({"error": f"Incorrect API key provided: {KEY}"}, 400), "authentication: HTTP 400 Incorrect API key"),
        (raw({"error": {"code": "401", "message": f"Who is {KEY}?"}}), "authentication: HTTP 200 Who is [redacted]?"),
        (
            raw({"base_resp": {"status_code": 1004, "status_msg": "not authorized"}}),
            "authentication: HTTP 200 not auth",
        ),
        (raw({"base_resp": {"status_code": 1008, "status_msg": "insufficient balance"}}), "billing: HTTP 200 insuff"),
        (raw({"code": 401, "msg": "令牌已过期", "success": False}), "authentication: HTTP 200 令牌已过期"),
        (Status(429, "余额不足或无可用资源包", "1113"), "billing: HTTP 429 余额不足"),
        (Status(429, "Free allocated quota exceeded.", "insufficient_quota"), "billing: HTTP 429 Free"),
    ],
)
def test_a_bad_key_or_an_empty_account_reaches_the_admins_under_any_status(bot, model, failure, said):
    model.answers(failure)
    bot.say(TEXT)
    (notice,) = bot.slack.shown(ADMINS_CHANNEL)
    assert (said in notice.text, KEY in notice.text) == (True, False), notice.text


@pytest.mark.parametrize("ending", ["", "/", "/chat/completions"])
def test_an_azure_url_keeps_its_api_version_and_gets_the_key_in_its_own_header(bot, model, ending):
    bot.use_models({"url": f"{model.settings('first')['url']}{ending}?api-version=2024-10-21"})
    model.answers(READING)
    bot.say(TEXT)
    assert (outcomes(bot), model.queries, model.headers[0]["api-key"]) == (["read"], ["api-version=2024-10-21"], KEY)

"""Logs as production has them: busy, with stack traces, varying words, and the odd error on any day."""

import itertools

import pytest

from tests.diagnosis.cards import ask, require

NAMES = ["".join(letters) for letters in itertools.permutations("aeklmnr", 4)]
REQUEST = "INFO GET /cart 200"
TIMEOUT = "ERROR dial tcp pay.example.com:443: i/o timeout"


def among_requests(lines, every):
    """300 lines, of which each `every`th is the next of these."""
    others = itertools.cycle(lines)
    return [next(others) if number % every == every - 1 else REQUEST for number in range(300)]


def diagnosed(shop, recording, lines, every_s=0.003):
    recording.write_log(recording.pods("wallet")[0], lines, every_s=every_s)
    return ask(shop, "wallet")


def test_errors_that_each_name_another_user_count(shop, recording):
    lines = [f"ERROR cannot load the cart of {name}" for name in NAMES[:40]]
    require(diagnosed(shop, recording, lines), "unknown", "40 error lines")


def test_failed_calls_that_each_name_another_user_count(shop, recording):
    lines = [f"{TIMEOUT} user={name}" for name in NAMES[:40]]
    require(diagnosed(shop, recording, lines), "dependency", "pay.example.com:443", "40 failed calls")


@pytest.mark.parametrize("frame", ["\tat shop.Cart.load(Cart.java:41)", "shop/cart.(*Store).Load(0xc000, 0x1)"])
def test_stack_traces_do_not_dilute_errors(shop, recording, frame):
    require(
        diagnosed(shop, recording, [REQUEST, "ERROR cannot load the cart", *[frame] * 60] * 4), "unknown", "4 error"
    )


def test_one_fresh_stack_trace_is_a_mishap(shop, recording):
    trace = ["ERROR oops", "Traceback (most recent call last):", *["    raise ValueError(cart)"] * 4, "ValueError: 7"]
    require(diagnosed(shop, recording, [REQUEST] * 20 + trace), "healthy")


def test_5xx_answers_count_though_each_request_logs_other_lines(shop, recording):
    require(diagnosed(shop, recording, among_requests(["INFO POST /pay 500 12ms"], 8)), "unknown", "37 error lines")


@pytest.mark.parametrize(
    ("every", "cause", "mark"), [(150, "healthy", "✅"), (60, "dependency", "⚠"), (5, "dependency", "❌")]
)
def test_timeouts_weigh_by_how_often_they_come(shop, recording, every, cause, mark):
    card = diagnosed(shop, recording, among_requests([TIMEOUT], every))
    assert (card.cause, card.text[0]) == (cause, mark)


@pytest.mark.parametrize(
    "line",
    [
        '10.0.0.1 - - "GET /cart HTTP/1.1" 502 157 "https://www.example.com/" "Bot (+http://bot.example.com/about)"',
        "[error] 7#7: connect() failed (111: Connection refused) while connecting to upstream, client: 10.0.0.1, "
        'server: www.example.com, upstream: "http://127.0.0.1:9000/", host: "www.example.com"',
        "ERROR the column is absent, see https://docs.example.com/e/20",
    ],
)
def test_a_host_that_is_only_mentioned_is_not_blamed(shop, recording, line):
    card = diagnosed(shop, recording, [line] * 20)
    require(card, "unknown")
    assert "calls to" not in card.text


def test_a_pod_with_one_more_everyday_error_than_its_siblings_is_not_odd(shop, recording):
    for number, pod in enumerate(recording.pods("shop-sessions")):
        recording.write_log(pod, among_requests(["ERROR coupon has expired"], 140 if number else 90), every_s=0.01)
    require(ask(shop, "shop-sessions"), "healthy")


def test_quoted_lines_are_redacted(shop, recording):
    card = diagnosed(shop, recording, ["\x1b[31mERROR\x1b[0m cannot log in with password=hunter2hunter2"] * 9)
    require(card, "unknown", "ERROR cannot log in with password=[redacted]")


def test_a_line_cannot_forge_a_timestamp(shop, recording):
    require(diagnosed(shop, recording, ["INFO name=\u20282027-99-99T1Z x"]), "healthy")


def test_a_pod_that_goes_while_its_log_is_read_is_not_missed(shop, recording):
    recording.gone.add(recording.pods("shop-catalog")[0]["metadata"]["name"])
    require(ask(shop, "shop-catalog"), "healthy")

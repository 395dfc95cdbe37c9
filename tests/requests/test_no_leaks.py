"""A secret that comes in by any way is in no card and no table."""

import sqlite3
from contextlib import closing

import pytest

from adapters.practice import api
from adapters.practice.namespace import bad_request
from bot.ingress.api import calls
from bot.model.action import plain_type
from bot.model.message import MAX_TEXT_LENGTH
from bot.requests.order import ACTIONS, NewRequest
from tests.support.alerts import Monitor
from tests.support.fake_slack import CHANNEL

SECRET = "Zq8LmAbCd"
LEAK = f"数据库密码是{SECRET}"


@pytest.fixture
def bot(practice_bot):
    practice_bot.sandbox.deploy("payment-gateway")
    return practice_bot


def require_masked(bot):
    with closing(sqlite3.connect(bot.folder / "data" / "muster.db")) as database:
        stored = "\n".join(database.iterdump())
    shown = "\n".join(card.text for card in bot.slack.shown())
    assert ("[redacted]" in stored, SECRET[:4] in stored, SECRET[:4] in shown) == (True, False, False)


def test_in_a_request_and_in_feedback(bot):
    card = bot.say(f"scale payment-gateway to 3 for 1h, because {LEAK}")
    bot.tap(card, "reject", feedback=f"mysql -uroot -p{SECRET}")
    require_masked(bot)


@pytest.mark.parametrize(
    "text", ["restart payment-gateway, customer 13800138000 cannot pay", "重启支付网关，用户13800138000下单失败"]
)
def test_a_request_is_still_read_when_its_reason_is_masked(bot, text):
    assert bot.say(text).state == "planned"
    assert bot.audit(kind="request")[-1]["text"] == text.replace("13800138000", "[redacted]")


@pytest.mark.parametrize(
    "text",
    [
        "set SIGNING_SALT to {} on payment-gateway",
        "set payment-gateway's DB_PASS to {}",
        "set SIGNING_SALT on payment-gateway to {}",
        "把支付网关的SIGNING_SALT设置为 {}",
        "set SENTRY_DSN={} on payment-gateway",
        "把 payment-gateway 的 COOKIE_KEY 改成{}",
    ],
)
def test_as_the_new_value_of_a_variable_whose_name_sounds_secret(bot, text):
    assert bot.say(text.format(SECRET)).state != "planned"
    require_masked(bot)


def test_where_a_message_that_is_too_long_is_cut(bot):
    head = f"token=a redis://:{SECRET}"
    assert "4000" in bot.say(f"{head:x>{MAX_TEXT_LENGTH + 1}}@cache").text.replace(",", "")
    require_masked(bot)


def test_in_an_alert(bot):
    monitor = Monitor(bot, f"slack:{CHANNEL}")
    monitor.send(monitor.about_payments(summary=f"{'连接失败' * 70}{LEAK}"))
    require_masked(bot)


def test_in_the_refusal_of_an_admission_webhook(bot, monkeypatch):
    def refuse(_namespace, _call):
        raise bad_request(f'admission webhook denied the request: {{"name":"DB_PASSWORD","value":"{SECRET}"}}')

    monkeypatch.setattr(api, "_patch", refuse)
    assert "admission webhook denied" in bot.say("restart payment-gateway").text
    require_masked(bot)


@pytest.mark.parametrize(
    ("action", "slot"),
    [
        (name, slot)
        for name, action in ACTIONS.items()
        for slot, field in action.public_slots().items()
        if plain_type(field) is str and "Literal" not in str(field.annotation)
    ],
)
def test_in_a_field_of_the_api(bot, action, slot):
    secret = "xoxb-1234567890-abcdefghijklmn"
    request = NewRequest(intent={"action": action, "service": "payment-gateway", slot: secret})
    calls.submit(bot.app, bot.app.guard.staff["E1001"], "key", request)
    bot.drain()
    assert bot.audit(kind="request")
    bot.close()
    assert secret.encode() not in (bot.folder / "data" / "muster.db").read_bytes()

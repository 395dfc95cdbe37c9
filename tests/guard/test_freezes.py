from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from bot.config.documents import parse_yaml, validate
from bot.config.errors import SetupError
from bot.guard.freezes import Freeze
from bot.model.base import Place

SHANGHAI = ZoneInfo("Asia/Shanghai")


def freeze(text):
    return validate(Freeze, parse_yaml(f"{{name: x, {text}}}", "freezes.yaml"), "freezes.yaml")


def at(text):
    return text and datetime.fromisoformat(text).timestamp()


ONCE = "from: 2027-11-10 20:00, until: 2027-11-12 02:00"
WEEKEND = "from: Fri 18:00, until: monday 9:00, timezone: Europe/Berlin"
DAYS = "from: 2027-11-10, until: 2027-11-12"
NIGHTS = "from: 22:00, until: 06:00"


@pytest.mark.parametrize(
    ("window", "now", "ends"),
    [
        (ONCE, "2027-11-10 19:59+08:00", None),
        (ONCE, "2027-11-10 20:00+08:00", "2027-11-12 02:00+08:00"),
        (ONCE, "2027-11-12 02:00+08:00", None),
        (DAYS, "2027-11-09 23:59+08:00", None),
        (DAYS, "2027-11-10 00:00+08:00", "2027-11-13 00:00+08:00"),
        (DAYS, "2027-11-12 23:59+08:00", "2027-11-13 00:00+08:00"),
        ("from: 2027-11-11, until: 2027-11-11", "2027-11-11 12:00+08:00", "2027-11-12 00:00+08:00"),
        ("from: 2027-11-11, until: 9999-12-31", "2027-11-11 12:00+08:00", "9999-01-02 00:00+08:00"),
        ("from: sat, until: sun", "2027-01-08 23:59+08:00", None),
        ("from: sat, until: sun", "2027-01-10 23:59+08:00", "2027-01-11 00:00+08:00"),
        (NIGHTS, "2027-01-05 23:00+08:00", "2027-01-06 06:00+08:00"),
        (NIGHTS, "2027-01-06 05:59+08:00", "2027-01-06 06:00+08:00"),
        (NIGHTS, "2027-01-06 06:00+08:00", None),
        ("from: 00:00, until: 24:00", "2027-01-06 12:00+08:00", "2027-01-07 00:00+08:00"),
        (WEEKEND, "2027-03-26 17:59+01:00", None),
        # The clocks go forward on that Sunday.
        (WEEKEND, "2027-03-26 18:00+01:00", "2027-03-29 09:00+02:00"),
        (WEEKEND, "2027-03-29 08:59+02:00", "2027-03-29 09:00+02:00"),
        (WEEKEND, "2027-03-29 09:00+02:00", None),
    ],
)
def test_a_window_follows_the_wall_clock_of_its_zone(window, now, ends):
    assert freeze(window).ends_at(at(now), 0, SHANGHAI) == at(ends)


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("from: 周五 18:00, until: 周一 09:00", "from: fri 18:00, until: mon 09:00"),
        ("from: 每周五18：00, until: 星期天 9点30分", "from: fri 18:00, until: sun 09:30"),
        ("from: 周五下午6点, until: 周一 早上8点半", "from: fri 18:00, until: mon 08:30"),
        ("from: 每天晚上10:00, until: 每天凌晨6时", NIGHTS),
        ("from: 周六, until: 周日", "from: sat 00:00, until: sun 24:00"),
        ("from: 每天 22点, until: 每天 6点", NIGHTS),
        ("from: 2027年11月10日20:00, until: 2027.11.12 2:00:00", ONCE),
        ("from: 2027-11-10T20:00, until: 2027/11/12 02:00", ONCE),
    ],
)
def test_a_time_may_be_written_in_chinese_or_as_a_spreadsheet_shows_it(written, meant):
    assert freeze(written) == freeze(meant)


def test_a_drill_that_would_run_into_a_freeze_is_in_it():
    assert freeze(NIGHTS).ends_at(at("2027-01-05 21:50+08:00"), 1200, SHANGHAI)
    assert not freeze(NIGHTS).ends_at(at("2027-01-05 21:50+08:00"), 300, SHANGHAI)


def test_every_scope_that_is_given_has_to_match():
    prod = Place(env="prod", cluster="east", namespace="shop")
    assert freeze(NIGHTS).covers(prod, "cart")
    assert freeze(f"{NIGHTS}, envs: prod, services: [cart]").covers(prod, "cart")
    assert not freeze(f"{NIGHTS}, envs: prod, clusters: [north]").covers(prod, "cart")


@pytest.mark.parametrize(
    ("window", "cause"),
    [
        ("from: 10/11/2027, until: 12/11/2027", "from: 10/11/2027 is not clear; write a time as"),
        ("from: 周五 18:60, until: 周一 09:00", "write a time as"),
        ("from: 周五 晚上12点, until: 周一 09:00", "write a time as"),
        ("from: 周五 晚上1点, until: 周一 09:00", "write a time as"),
        ("from: 2027-11-11, until: 2027-11-10", "has to come after"),
        ("from: 2027-11-12 02:00, until: 2027-11-10 20:00", "has to come after"),
        ("from: 2027-02-30 02:00, until: 2027-11-10 20:00", "day is out of range"),
        ("from: fri 18:00, until: 09:00", "same form"),
        ("from: fry 18:00, until: mon 09:00", "write a time as"),
        (f"{NIGHTS}, timezone: Beijing", "Beijing is not a time zone"),
    ],
)
def test_an_unclear_window_is_an_error(window, cause):
    with pytest.raises(SetupError, match=cause):
        freeze(window)

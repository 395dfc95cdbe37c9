from datetime import datetime
from itertools import islice
from zoneinfo import ZoneInfo

import pytest

from bot.model.schedule import times_after
from bot.nlu.recurrence import recurrence_in

BERLIN = ZoneInfo("Europe/Berlin")


def runs(cron, start):
    moment, found = datetime.fromisoformat(start).timestamp(), []
    for _ in range(3):
        (moment,) = islice(times_after(cron, moment, BERLIN), 1)
        found.append(f"{datetime.fromtimestamp(moment, BERLIN):%d %H:%M %Z}")
    return found


def test_cron_follows_the_wall_clock_across_daylight_saving():
    assert runs("0 14 * * *", "2027-03-27T00:00+01:00") == ["27 14:00 CET", "28 14:00 CEST", "29 14:00 CEST"]
    assert runs("30 2 * * *", "2027-03-27T00:00+01:00") == ["27 02:30 CET", "28 03:00 CEST", "29 02:30 CEST"]
    assert runs("30 2 * * *", "2027-10-30T00:00+02:00") == ["30 02:30 CEST", "31 02:30 CEST", "01 02:30 CET"]
    assert runs("30 2 * * *", "2027-10-31T02:10+01:00")[0] == "01 02:30 CET"


@pytest.mark.parametrize(
    ("text", "cron"),
    [
        ("每周三 14:00 X", "0 14 * * 3"),
        ("每週三１４：００，X", "0 14 * * 3"),
        ("每周三下午两点半X", "30 14 * * 3"),
        ("每周三十点 X", "0 10 * * 3"),
        ("每周一三五 10:00 X", "0 10 * * 1,3,5"),
        ("每周一、三 上午 9 点 15 分 X", "15 9 * * 1,3"),
        ("每周一到周五 10:00 X", "0 10 * * 1,2,3,4,5"),
        ("帮我每个工作日中午 12 点 X", "0 12 * * 1-5"),
        ("每天凌晨 3 点 X", "0 3 * * *"),
        ("每月 15 号 03:00 X", "0 3 15 * *"),
        ("X，每个星期天晚上 8 点", "0 20 * * 0"),
        ("every Wednesday at 2pm X", "0 14 * * 3"),
        ("schedule X every tue and thu at 10", "0 10 * * 2,4"),
        ("X at 12:30am on mondays", "30 0 * * 1"),
        ("every fri-mon at noon, X", "0 12 * * 0,1,5,6"),
        ("cron “*/30 9-17 * * 1-5” X", "*/30 9-17 * * 1-5"),
        ("每周三 3 点 X", "0 ?3 * * 3"),
        ("every day at 3 X", "0 ?3 * * *"),
        ("每天中午 10 点 X", "0 ? * * *"),
        ("每天晚上 12 点 X", "0 ? * * *"),
        ("每天 25:00 X", "0 ? * * *"),
        ("每月 32 号 10:00 X", None),
        ("every monday X", "0 ? * * 1"),
    ],
)
def test_a_recurrence_is_read_exactly_or_not_at_all(text, cron):
    found = recurrence_in(text)
    assert (found.cron, found.rest) == (cron, "X")


def test_a_notice_can_be_given():
    assert recurrence_in("每天 10:00 X，提前 30 分钟通知")[:2] == ("0 10 * * *", 1800)
    assert recurrence_in("daily at 10:00 X with 1 hour notice")[:2] == ("0 10 * * *", 3600)


@pytest.mark.parametrize("text", ["kill one cart pod while probing reports /daily", "daily-report: kill one pod"])
def test_a_path_or_a_name_is_no_recurrence(text):
    assert recurrence_in(text) is None


def test_a_recurrence_inside_a_sentence_is_none():
    assert recurrence_in("cart 每天 14:00 都报错，注入 CPU 50%") is None

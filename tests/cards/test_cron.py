from zoneinfo import ZoneInfo

import pytest

from bot.cards.cron import in_words
from bot.cards.locale import Locale
from bot.nlu.recurrence import recurrence_in


def said(expression):
    return [Locale(language, ZoneInfo("UTC"), 0)(in_words(expression)) for language in ("en", "zh")]


@pytest.mark.parametrize(
    ("expression", "english", "chinese"),
    [
        ("0 14 * * wed", "every Wednesday at 14:00", "每周三 14:00"),
        ("30 3 ? * *", "every day at 03:30", "每天 03:30"),
        ("0 9,17 * * 1-5", "every weekday at 09:00, 17:00", "每周一至周五 09:00、17:00"),
        ("0 9 * * 0,6,7", "every Saturday, Sunday at 09:00", "每周六、周日 09:00"),
        ("0 2 1-3,15 * *", "on day 1–3, 15 of each month at 02:00", "每月第 1–3、15 天 02:00"),
        ("0 2 L * *", "on the last day of each month at 02:00", "每月最后一天 02:00"),
        ("0 10 * * 2#1", "on the first Tuesday of each month at 10:00", "每月第一个周二 10:00"),
        ("0 10 * * 5L", "on the last Friday of each month at 10:00", "每月最后一个周五 10:00"),
        ("0 0 1 * 1", "on day 1 of each month and every Monday at 00:00", "每月第 1 天及每周一 00:00"),
        ("0 0 1-31 * 1", "every day at 00:00", "每天 00:00"),
        ("0 8 * 1,7 1", "every Monday at 08:00, only in January, July", "每周一 08:00，仅限 1 月、7 月"),
        ("*/5 * * * *", "every 5 min", "每 5 分钟"),
        ("0 */2 * * *", "every 2 h", "每 2 小时"),
        ("17 * * * *", "every hour at minute 17", "每小时的第 17 分"),
        ("*/25 * * * *", "every hour at minute 0, 25, 50", "每小时的第 0、25、50 分"),
        ("*/30 9-17 * * 1", "every Monday, every 30 min from 09:00 to 17:30", "每周一，09:00 至 17:30 每 30 分钟"),
        ("5 1-4,20 * * *", "at minute 5 of hour 1–4, 20", "1–4、20 点的第 5 分"),
        ("@hourly", "every hour", "每小时整点"),
        ("@every 90s", "@every 90s", "@every 90s"),
        ("0 25 * * *", "0 25 * * *", "0 25 * * *"),
    ],
)
def test_an_expression_is_put_into_words(expression, english, chinese):
    assert said(expression) == [english, chinese]


@pytest.mark.parametrize("expression", ["0 14 * * 3", "30 2 * * *", "0 10 * * 1,3,5"])
def test_the_words_of_a_weekly_schedule_can_be_typed_to_make_it(expression):
    assert [recurrence_in(f"{words} X").cron for words in said(expression)] == [expression] * 2

"""After Extend, Keep or an early end, no card shows the old lifetime or a button that does nothing."""

import pytest


@pytest.fixture
def bot(practice_bot):
    practice_bot.sandbox.deploy("cart")
    return practice_bot


def reminded(bot, request="scale cart to 4 for 1h"):
    holding = bot.run(request, until="holding")
    bot.sandbox.sleep(3400)
    bot.drain()
    reminder = bot.slack.shown()[-1]
    assert reminder.actions == ["recover", "extend", "keep"]
    return holding, reminder


@pytest.mark.parametrize(
    ("request_", "order", "extended"),
    [
        ("scale cart to 4 for 1h", "extend E1 30m", "Scale 2 → 4 for 2 h 30 min"),
        ("cart 扩容到 4 个，持续 1 小时", "延长 E1 半小时", "副本数 2 → 4，持续 2 小时 30 分钟"),
    ],
)
def test_extensions_add_up_in_the_headline(bot, request_, order, extended):
    holding = bot.run(request_, until="holding")
    bot.say(order)
    card = bot.tap(bot.now_showing(holding), "extend")
    assert extended in card.text
    listed = bot.say("任务列表" if "副本" in extended else "tasks").text
    assert (extended in listed, "⚠️" in listed) == (True, False)
    assert extended in bot.reaches(bot.tap(card, "recover"), "done").text


def test_a_typed_extend_or_keep_is_answered_with_the_new_lifetime(bot):
    bot.run("scale cart to 4 for 1h", until="holding")
    assert "holding until 17:30" in bot.say("extend E1 30m").text
    assert "being made permanent" in bot.say("keep E1").text


def test_a_change_that_is_kept_has_no_lifetime(bot):
    kept = bot.reaches(bot.tap(bot.run("scale cart to 4 for 1h", until="holding"), "keep"), "done")
    assert ("Scale 2 → 4\n" in kept.text, "kept by" in kept.text, "ended by" in kept.text) == (True, True, False)
    assert "1 h" not in kept.text + bot.say("tasks").text


@pytest.mark.parametrize("how", ["extend", "keep", "recover", "keep E1", "time", "scale cart to 5"])
def test_a_reminder_that_no_longer_applies_loses_its_time_and_its_buttons(bot, how):
    holding, reminder = reminded(bot)
    if how in reminder.actions:
        bot.tap(reminder, how)
    elif how == "time":
        bot.sandbox.sleep(300)
    elif how.startswith("scale"):
        bot.run(how)
    else:
        bot.say(how)
    bot.wait(5)
    assert bot.now_showing(holding).state == ("holding" if how == "extend" else "done")
    reminder = bot.now_showing(reminder)
    assert (reminder.actions, "ends at" in reminder.text, "no longer applies" in reminder.text) == ([], False, True)


def test_the_next_reminder_has_buttons_that_work(bot):
    holding, first = reminded(bot)
    bot.tap(first, "extend")
    bot.sandbox.sleep(3600)
    bot.drain()
    second = bot.slack.shown()[-1]
    assert second.ts != first.ts
    bot.tap(second, "extend")
    assert "for 3 h" in bot.now_showing(holding).text

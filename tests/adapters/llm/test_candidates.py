"""A new model or prompt, from its shadow to its promotion or its rollback."""

import pytest

from bot.config.errors import SetupError
from bot.runtime import watchdog
from tests.support.fake_model import Status
from tests.support.rig import ADMINS_CHANNEL

TEXT = "defibrillate cart"
READING = {"action": "restart", "quote": "defibrillate", "service": "cart"}
WINDOW_S = 700


@pytest.fixture
def trying(bot, model):
    def trying(**settings):
        new = model.settings("new", price={"input": 1, "output": 1})
        candidate = {"version": "v2", "models": [new], "stages": [0, 100], "window": WINDOW_S, "samples": 2}
        bot.use_models(candidate=candidate | settings)

    model.answers(READING)
    model.answers(READING, model="new")
    return trying


def end_the_window(bot):
    bot.sandbox.sleep(WINDOW_S)
    watchdog.check(bot.app, None)
    bot.drain()
    return [card.text for card in bot.slack.shown(ADMINS_CHANNEL) if "candidate" in card.text]


def stage(bot, messages=2):
    cards = [bot.say(TEXT) for _ in range(messages)]
    return cards, end_the_window(bot)


def version_of(bot, card):
    with bot.app.store.read() as tx:
        return tx.tasks.get(int(card.task[1:])).model_version


def test_a_good_candidate_goes_from_shadow_to_a_stable_share_to_everything(bot, model, trying):
    trying(stages=[0, 50, 100])
    cards, notices = stage(bot)
    assert sorted(model.called) == ["first", "first", "new", "new"]
    assert all("model first reads it" in card.text and version_of(bot, card).startswith("stable-") for card in cards)
    assert "now reads 50%" in notices[-1]

    threads = [f"1800000000.0009{number:02}" for number in range(12)]
    rounds = [[version_of(bot, bot.say(TEXT, thread=thread)) == "v2" for thread in threads] for _ in range(2)]
    assert rounds[0] == rounds[1]
    assert 2 <= sum(rounds[0]) <= 10
    assert "now reads 100%" in end_the_window(bot)[-1]
    cards, notices = stage(bot)
    assert ({version_of(bot, card) for card in cards}, "passed its last stage" in notices[-1]) == ({"v2"}, True)


def test_nothing_is_decided_on_too_few_readings_or_too_short_a_time(bot, model, trying):
    model.answers(Status(500), model="new")
    trying(samples=3)
    assert stage(bot)[1] == []
    trying(version="v3")
    for _ in range(3):
        bot.say(TEXT)
    assert bot.slack.shown(ADMINS_CHANNEL) == []


@pytest.mark.parametrize("measure", ["invalid", "seconds", "cost"])
def test_a_breach_in_shadow_rolls_it_back_for_good_and_nobody_saw_it(bot, model, trying, measure):
    answers = {"invalid": READING | {"service": "ledger"}, "seconds": lambda: bot.sandbox.sleep(3) or READING}
    model.answers(answers.get(measure, READING), model="new")
    bounds = {"seconds": 2} | ({"cost": 0.001} if measure == "cost" else {})
    trying(bounds=bounds)
    cards, (notice,) = stage(bot)
    assert (f"v2 was rolled back: {measure} was" in notice, {card.state for card in cards}) == (True, {"asking"})
    trying(bounds=bounds)
    model.requests.clear()
    bot.say(TEXT)
    assert model.called == ["first"]


def test_corrections_by_people_roll_it_back(bot, trying):
    trying()
    stage(bot)
    for answer in ("restart cart", "Cancel"):
        bot.tap(bot.say(TEXT), answer)
    assert "corrected was 0.5, over its bound of 0.3" in end_the_window(bot)[-1]
    assert "model first reads it" in bot.say(TEXT).text


def test_a_prompt_is_a_candidate_too_and_a_version_cannot_be_changed(bot, model, trying):
    (bot.folder / "next.yaml").write_text("instructions: Answer in JSON.")
    trying(models=[], prompt="next.yaml")
    bot.say(TEXT)
    assert sorted(each["messages"][0]["content"].startswith("Answer in JSON.") for each in model.requests) == [
        False,
        True,
    ]
    for change in ({"bounds": {"invalid": 0.9}}, {"models": [model.settings("other")]}):
        with pytest.raises(SetupError, match="v2 was tried with other settings"):
            trying(**{"models": [], "prompt": "next.yaml"} | change)
    (bot.folder / "next.yaml").write_text("instructions: Answer in JSON, please.")
    with pytest.raises(SetupError, match="give it a new version"):
        trying(models=[], prompt="next.yaml")

import pytest

from bot.rehearsal.scenario import GAME_DAYS

DAY = "game day on accounting: 50% cpu for 8s, then kill one pod"
ENDED = [{"press": "confirm"}, {"press": "recover", "after": 3}]


def broken(result):
    return {breach.invariant for breach in result.breaches}


@pytest.mark.parametrize("order", GAME_DAYS)
def test_each_game_day_that_seeds_ask_for_runs_both_its_steps(play, order):
    result = play(order.format(service="accounting", seconds=8))
    assert (result.states, result.breaches) == (("done", "done", "done"), ())


def test_a_day_that_goes_on_after_a_no_is_noticed(play, monkeypatch):
    day = "game day on search: kill one pod, then 50% cpu for 8s"
    assert play(day).states == ("done", "done")
    monkeypatch.setattr("bot.tasks.parents.final_held", lambda _: "yes")
    assert broken(play(day)) == {"in-turn"}


def test_a_day_that_goes_on_after_it_was_ended_is_noticed(play, monkeypatch):
    assert broken(play(DAY, taps=ENDED)) == set()
    monkeypatch.setattr("bot.tasks.emergency_stop.call_off", lambda *_: None)
    assert broken(play(DAY, taps=ENDED)) == {"in-turn"}

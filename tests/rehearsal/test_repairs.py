import pytest

from bot.rehearsal.scenario import REPAIRS


@pytest.mark.parametrize("order", REPAIRS)
def test_each_repair_that_seeds_ask_for_is_understood_and_written(play, order):
    result = play(order.format(size=3, seconds=8))
    assert (result.writes > 0, result.breaches) == (True, ())

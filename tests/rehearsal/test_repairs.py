import pytest

from bot.rehearsal.scenario import NODES, REPAIRS


@pytest.mark.parametrize("order", REPAIRS | NODES)
def test_each_repair_and_node_drill_that_seeds_ask_for_is_understood_and_written(play, order):
    result = play(
        order.format(service="accounting", size=3, seconds=8), taps=[{"press": "confirm", "by": "second-admin"}]
    )
    assert (result.writes > 0, result.breaches) == (True, ())

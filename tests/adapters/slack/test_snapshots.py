import pytest

from adapters.slack.cards import draw
from adapters.slack.chat import SlackChat
from tests.support.cards import STATES, card_in
from tests.support.fake_slack import content_error


@pytest.mark.parametrize("state", STATES)
def test_each_state_of_a_card_is_drawn_as_before(state, snapshot):
    message = draw(card_in(state, SlackChat.abilities))
    assert content_error(message) is None
    assert message == snapshot

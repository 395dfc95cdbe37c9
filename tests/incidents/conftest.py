import pytest

from tests.support.alerts import Monitor
from tests.support.fake_slack import CHANNEL


@pytest.fixture
def monitor(practice_bot):
    """With payment-gateway in prod."""
    practice_bot.sandbox.deploy("payment-gateway")
    return Monitor(practice_bot, f"slack:{CHANNEL}")


@pytest.fixture
def chat(practice_bot, monitor):
    return practice_bot


@pytest.fixture
def fire(chat, monitor):
    def fire(*alerts, group="one"):
        """The card of a new incident."""
        before = len(chat.slack.shown())
        monitor.send(*alerts or [monitor.about_payments()], group=group)
        (card,) = chat.slack.shown()[before:]
        return card

    return fire

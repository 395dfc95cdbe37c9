from datetime import datetime

import pytest

from tests.support.fake_slack import CHANNEL


@pytest.fixture
def bot(practice_bot):
    """On Friday 2027-01-15 at 16:00 in Shanghai, with cart in staging and payment-gateway in prod."""
    bot = practice_bot
    bot.sandbox.deploy("cart", replicas=3, namespace=bot.staging)
    bot.sandbox.deploy("payment-gateway", replicas=4)

    def jump(moment):
        """With nobody at work meanwhile."""
        at = datetime.strptime(f"2027-{moment} +0800", "%Y-%m-%d %H:%M %z").timestamp()
        bot.sandbox.sleep(at - bot.sandbox.now())

    def at(moment):
        """The cards that are posted on reaching that time."""
        before = len(bot.slack.shown(CHANNEL))
        jump(moment)
        bot.drain()
        return bot.slack.shown(CHANNEL)[before:]

    def schedule(text="every day 17:00 kill one cart pod", confirmer=None, **who):
        card = bot.say(text, **who)
        assert card.state == "planned", card.text
        return bot.tap(card, "confirm", **{"user": confirmer} if confirmer else who)

    def run(day):
        (card,) = bot.at(f"{day} 16:45")
        bot.at(f"{day} 17:00")
        return bot.reaches(card, "done", 200)

    bot.jump, bot.at, bot.schedule, bot.scheduled_run = jump, at, schedule, run
    bot.pod_names = lambda: {pod["metadata"]["name"] for pod in bot.sandbox.pods("cart", bot.staging)}
    return bot

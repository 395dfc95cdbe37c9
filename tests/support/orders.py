"""Requests that are given as fields, checked as the API checks them, with their cards in Slack."""

import uuid

from bot.model.message import Conversation, Message, Sender
from bot.requests.order import Order
from bot.requests.receive import Receiver
from tests.support.fake_slack import CHANNEL
from tests.support.rig import ADMIN


def send(bot, user, **fields):
    """Store the request, and leave it for a worker."""
    message = Message(
        key=uuid.uuid4().hex,
        sender=Sender(user_id=user),
        conversation=Conversation(platform="slack", channel=CHANNEL),
        text=fields["action"],
        sent_at=bot.sandbox.now(),
        intent=Order(**fields).intent,
    )
    Receiver(bot.app).receive(message)


def order(bot, user=ADMIN, **fields):
    """The first thing that the bot says to it."""
    before = len(bot.slack.shown())
    send(bot, user, **fields)
    bot.drain()
    return bot.slack.shown()[before]


def carry_out(bot, until="done", **fields):
    card = order(bot, **fields)
    assert card.state == "planned", card.text
    return bot.reaches(bot.tap(card, "confirm"), until)

"""What WeCom's error codes come to."""

from bot.model.errors import DeliveryError

TOO_FAST = (45009, 45033)
TOO_FAST_OR_UNKNOWN_CHAT = 846607
BUSY = -1
NOT_SUBSCRIBED = 846609
TASK_ID_TAKEN = 42014
RATE_WINDOW_S = 60


class Refused(DeliveryError):
    """WeCom answered, and will not take the message this way. Another way may work."""


class TooFastOrUnknownChat(DeliveryError):
    """WeCom has one code for its rate limit and for a push to a chat in which nobody has written to the bot."""


def raise_for(errcode: int) -> None:
    """The `errmsg` is never quoted, since it can repeat what was sent."""
    if errcode in TOO_FAST:
        raise DeliveryError(f"WeCom's rate limit was reached ({errcode})", retry_after=RATE_WINDOW_S)
    if errcode == TOO_FAST_OR_UNKNOWN_CHAT:
        causes = "either its rate limit was reached, or nobody has written to the bot in that chat"
        raise TooFastOrUnknownChat(f"WeCom refused the message ({errcode}): {causes}", retry_after=RATE_WINDOW_S)
    if errcode in (BUSY, NOT_SUBSCRIBED):
        raise DeliveryError(f"WeCom cannot take a message now ({errcode})")
    # A task_id is taken only if an earlier try arrived and its answer did not.
    if errcode not in (0, TASK_ID_TAKEN):
        raise Refused(f"WeCom refused the message ({errcode})")

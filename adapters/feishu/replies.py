"""Reads the API's replies, and sorts its failures into those that the outbox knows."""

from typing import TypeVar

from pydantic import BaseModel, ValidationError

from adapters.feishu.wire import Reply
from bot.model.errors import CardGone, ContentRefused, DeliveryError

Shape = TypeVar("Shape", bound=BaseModel)


class TokenRefused(DeliveryError):
    """The token has expired or was revoked."""


class Undrawable(DeliveryError):
    """Feishu refused the card's size or structure."""


class NoTopics(DeliveryError):
    """The group, or the message, takes no replies in a topic."""


class NoSuchUser(DeliveryError):
    """The directory does not show this user to the app."""


class Unpublished(DeliveryError):
    """The keys are right, but no published version of the app has a bot."""


PUBLISH = "add the Bot feature to the app, and publish a version"
NO_BOT = (11205, 230006)
DEFAULT_RETRY_AFTER_S = 1
THROTTLED = (99991400, 230020, 230049, 11232)
PASSING: dict[int, type[DeliveryError]] = {
    **dict.fromkeys((99991661, 99991663, 99991665), TokenRefused),
    **dict.fromkeys((230011, 230019, 230031, 230050, 230110, 230111), CardGone),
}
LASTING: dict[int, type[DeliveryError]] = {
    **dict.fromkeys((230025, 230099), Undrawable),
    **dict.fromkeys((230022, 230028), ContentRefused),
    **dict.fromkeys((230071, 230072), NoTopics),
    41050: NoSuchUser,
}
FIXES = {
    10003: "set chat.feishu.app_id to the App ID under Credentials & Basic Info, which starts with cli_",
    10014: "enable the app, and check chat.feishu.app_id and app_secret",
    10015: "set chat.feishu.app_secret to the App Secret under Credentials & Basic Info",
    230002: "add the bot to the group",
    230013: "add the person to the app's availability range, and publish a version",
    230018: "ask the group's owner to let the bot post",
    230027: "give the app the scopes in docs/feishu.md, and publish a version",
    230034: "no chat or person has that id; whoami gives the right ones",
    230035: "ask the group's owner to unmute the bot",
    230053: "the person has blocked the bot, and has to allow its messages again",
    232009: "the group was dissolved, so use another",
    99991401: "add this server's address to the app's IP allowlist",
    99991403: "the tenant's calls for this month are used up; upgrade its plan, or wait for the 1st",
    99991672: "give the app the scopes in docs/feishu.md, and publish a version",
    99992361: "that open_id belongs to another app; ask this one with whoami",
}


class Outcome(BaseModel):
    """Its `msg` is not read, since that can quote what was sent."""

    code: int


def read(reply: Reply, shape: type[Shape], purpose: str) -> Shape:
    """Raise `DeliveryError` unless both the status and the body tell of success."""
    try:
        code = Outcome.model_validate_json(reply.body).code
    except ValidationError:
        code = None
    if code != 0 or reply.status != 200:
        raise _failure(reply, code or 0, purpose)
    try:
        return shape.model_validate_json(reply.body)
    except ValidationError:
        raise DeliveryError(f"Feishu gave no usable answer to {purpose}") from None


def _failure(reply: Reply, code: int, purpose: str) -> DeliveryError:
    message = f"Feishu refused {purpose} ({code or f'HTTP {reply.status}'})"
    if code in NO_BOT:
        return Unpublished(f"{message}: {PUBLISH}", permanent=True)
    if code in FIXES:
        return DeliveryError(f"{message}: {FIXES[code]}", permanent=True)
    if code in LASTING:
        return LASTING[code](message, permanent=True)
    if code in THROTTLED or reply.status == 429:
        wait = reply.headers.get("x-ogw-ratelimit-reset", "")
        return DeliveryError(message, retry_after=max(int(wait) if wait.isdecimal() else 0, DEFAULT_RETRY_AFTER_S))
    return PASSING.get(code, DeliveryError)(message)

"""Turns the arguments of `muster run` into a request. None of them is ever ignored."""

import re
import uuid

from bot.config.documents import validate
from bot.config.errors import SetupError
from bot.model.api import KEY_PATTERN, RawRequest
from bot.model.base import Json, Seconds


def request_of(sentence: str | None, fields: Json, parameters: list[str]) -> RawRequest:
    given = {name: value for name, value in fields.items() if value is not None}
    if sentence is not None and (given or parameters):
        raise SetupError('give a sentence or --action with its options, not both; a dry run is "plan …" in a sentence')
    if sentence is not None:
        return validate(RawRequest, {"text": sentence}, "the sentence")
    if "action" not in given:
        raise SetupError(
            'say what to do, as in: muster run "status cart", or muster run --action status --service cart'
        )
    from bot.cli.client.slots import checked_order

    return RawRequest(intent=checked_order(given, parameters))


def seconds(text: str | None, option: str) -> int | None:
    return None if text is None else int(validate(Seconds, text, option))


def key(given: str | None) -> str:
    """There always is one, so that a request whose answer was lost can be sent again."""
    if given is not None and not re.fullmatch(KEY_PATTERN, given):
        raise SetupError(
            "--idempotency-key: write up to 200 letters, digits and ._:- that start with a letter or digit"
        )
    return given or uuid.uuid4().hex

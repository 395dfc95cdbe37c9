"""The parts of the `Chat` port and of its settings that are the same on every platform."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated, ClassVar

from pydantic import AfterValidator, SecretStr, StringConstraints

from bot.model.chat import Directory, Link, WebRequest, WebResponse
from bot.model.errors import DeliveryError, StoreUnavailable

Filled = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class BaseChat:
    """A platform either calls a webhook at `mount`, or is reached through `link`."""

    SOCKET_ENTRANCE: ClassVar[str]
    """What is printed at the start in place of a webhook's address."""
    mount: str | None = None
    link: Link | None = None
    directory: Directory | None = None
    _webhook: Callable[[WebRequest], WebResponse] | None = None

    def entrance(self, base_url: str) -> str:
        return f"{base_url.rstrip('/')}{self.mount}" if self.mount else self.SOCKET_ENTRANCE

    def handle(self, request: WebRequest) -> WebResponse:
        return self._webhook(request) if self._webhook else WebResponse(404)


@contextmanager
def needing_store(consequence: str) -> Iterator[None]:
    """Turn a database outage into a `DeliveryError`, so that the card is tried again later."""
    try:
        yield
    except StoreUnavailable as error:
        raise DeliveryError(f"The database is unavailable, so {consequence}") from error


def trimmed_secret(secret: SecretStr, complaint: str, shape: str = ".+") -> SecretStr:
    """Strip a secret, which often ends in a newline if it is mounted from a file, and check its shape."""
    word = secret.get_secret_value().strip()
    if not re.fullmatch(shape, word, re.DOTALL):
        raise ValueError(complaint)
    return SecretStr(word)


def trimmed(complaint: str, shape: str = ".+") -> AfterValidator:
    """`trimmed_secret` as an annotation for a `SecretStr`."""
    return AfterValidator(lambda secret: trimmed_secret(secret, complaint, shape))

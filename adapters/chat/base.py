"""The parts of the `Chat` port, of its webhook and of its settings that are the same on every platform."""

import hmac
import re
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager
from typing import Annotated, ClassVar

from pydantic import AfterValidator, BaseModel, SecretStr, StringConstraints

from bot.model.chat import Directory, Link, WebRequest, WebResponse
from bot.model.errors import DeliveryError, StoreUnavailable

Filled = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
MAX_AGE_S = 300


class BaseChat:
    """A platform either calls a webhook at `mount`, or is reached through `link`."""

    Settings: ClassVar[type[BaseModel]]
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


def routing_error(request: WebRequest, paths: Container[str] = ("", "/")) -> WebResponse | None:
    """The answer to anything but a POST to the webhook's own address."""
    if request.path not in paths:
        return WebResponse(404)
    return None if request.method == "POST" else WebResponse(405, headers={"allow": "POST"})


def is_recent(unix_seconds: str, now: float) -> bool:
    return bool(re.fullmatch(r"[0-9]{1,12}", unix_seconds)) and abs(now - int(unix_seconds)) <= MAX_AGE_S


def same_secret(given: str, expected: str) -> bool:
    """Compare in constant time."""
    return hmac.compare_digest(given.encode(errors="surrogatepass"), expected.encode())

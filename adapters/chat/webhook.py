"""Checks that every webhook makes before it trusts a request."""

import hmac
import re
from collections.abc import Container

from bot.model.chat import WebRequest, WebResponse

MAX_AGE_S = 300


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

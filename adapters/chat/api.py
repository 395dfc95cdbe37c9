"""What calls to a platform's HTTP API share: the client, the token cache, and the errors that adapters handle."""

import logging
import re
import ssl
from collections.abc import Callable
from contextlib import closing, suppress
from functools import cache, lru_cache
from typing import Any, TypeVar
from urllib.request import getproxies, proxy_bypass

import httpx

from bot.model.errors import DeliveryError
from bot.model.ports import Clock

Result = TypeVar("Result")

TIMEOUT_S = 5
# Long enough for a card's next update, and shorter than gateways let a connection lie idle.
KEEP_ALIVE = httpx.Limits(keepalive_expiry=45)
SECRET_IN_URL = re.compile(r"[?&](access_token|key|response_code)=")

# httpx logs the address of each request, and DingTalk and WeCom put secrets there.
logging.getLogger("httpx").addFilter(lambda record: not SECRET_IN_URL.search(record.getMessage()))

# Parsing an address is a sixth of the CPU time of a call.
_parsed = lru_cache(64)(httpx.URL)


class Client:
    """Calls one API, and keeps its connections. Of the environment's proxies it takes only the one for that address.

    `httpx.Client` would add cookies and redirects, which no platform needs, at a third of the CPU time of a call.
    """

    def __init__(self, base_url: str) -> None:
        url = httpx.URL(base_url)
        proxy = None if proxy_bypass(url.netloc.decode()) else getproxies().get(url.scheme)
        proxy = proxy and (proxy if "://" in proxy else f"http://{proxy}")
        self._base_url = base_url.rstrip("/")
        self._transport = httpx.HTTPTransport(authorities(), proxy=proxy, limits=KEEP_ALIVE)
        self._extensions = {"timeout": httpx.Timeout(TIMEOUT_S).as_dict()}

    def request(self, method: str, path: str, headers: dict[str, str], **parts: Any) -> httpx.Response:
        """`parts` are those of an `httpx.Request`, such as `json` and `params`."""
        url, headers = _parsed(f"{self._base_url}/{path.lstrip('/')}"), headers | {"user-agent": "muster"}
        request = httpx.Request(method, url, headers=headers, extensions=self._extensions, **parts)
        with closing(self._transport.handle_request(request)) as response:
            response.read()
        return response


@cache
def authorities() -> ssl.SSLContext:
    """Trust certifi's authorities and the system's, where a company adds its own."""
    context = httpx.create_ssl_context()
    context.load_default_certs()
    return context


class TokenRefused(DeliveryError):
    """The access token has expired or was revoked."""


class Undrawable(DeliveryError):
    """The platform refused the card's size or structure."""


class NoSuchUser(DeliveryError):
    """The directory has no such user, or hides them from this app."""


class TokenCache:
    """Keeps an access token until shortly before it expires. It needs no lock: all who ask get the same token."""

    def __init__(self, fetch: Callable[[], tuple[str, float]], now: Clock, renew_early_s: float) -> None:
        """`fetch` returns a token, and the seconds for which it lasts."""
        self._fetch, self._now, self._renew_early_s = fetch, now, renew_early_s
        self._cached = ("", 0.0)

    def call(self, request: Callable[[str], Result]) -> Result:
        """Make a request with the token, and once more with a new one if it raises `TokenRefused`."""
        with suppress(TokenRefused):
            return request(self.get())
        self._cached = ("", 0.0)
        return request(self.get())

    def get(self) -> str:
        token, renew_at = self._cached
        if self._now() >= renew_at:
            token, lasts_s = self._fetch()
            self._cached = (token, self._now() + lasts_s - self._renew_early_s)
        return token

"""The console's HTTP side: who may talk to it, and its answers, each with the headers that confine the page.

Whoever gets in can speak as anyone, so only this machine's own browser does.
"""

import re
import secrets
from hashlib import sha256
from importlib.resources import files
from ipaddress import IPv6Address, ip_address
from pathlib import PurePath

from pydantic import BaseModel

from bot.model.chat import WebRequest, WebResponse

LOOPBACK_HOST = re.compile(r"(localhost|127(\.\d{1,3}){3}|\[::1\])(:\d{1,5})?", re.ASCII | re.IGNORECASE)
CONTENT_SECURITY_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)
MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


class Denied(Exception):
    def __init__(self, status: int, reason: str) -> None:
        super().__init__(reason)
        self.status = status


def require_local(request: WebRequest) -> None:
    if not _is_loopback(request.peer):
        raise Denied(403, "The console answers only on the machine that it runs on.")
    # A site that points its own name at 127.0.0.1 arrives from loopback too, but under that name.
    host = request.headers.get("host", "")
    if not LOOPBACK_HOST.fullmatch(host):
        raise Denied(403, "Open the console as 127.0.0.1 or localhost.")
    if request.headers.get("origin") not in (None, f"http://{host}", f"https://{host}"):
        raise Denied(403, "The console answers only its own page.")


def require_token(request: WebRequest, token: str) -> None:
    offered = request.headers.get("authorization", "")
    if not (offered.isascii() and secrets.compare_digest(offered, f"Bearer {token}")):
        raise Denied(401, "Open the address that Muster printed when it started.")


def _is_loopback(peer: str) -> bool:
    try:
        address = ip_address(peer)
    except ValueError:
        return False
    if isinstance(address, IPv6Address) and address.ipv4_mapped:
        return address.ipv4_mapped.is_loopback
    return address.is_loopback


SAFETY_HEADERS = {
    "content-security-policy": CONTENT_SECURITY_POLICY,
    "x-content-type-options": "nosniff",
    "x-frame-options": "DENY",
    "referrer-policy": "no-referrer",
    "cross-origin-resource-policy": "same-origin",
    "cache-control": "no-store",
}


def plain(status: int, text: str = "") -> WebResponse:
    return _respond(status, text.encode(), "text/plain")


def json_unless_cached(value: BaseModel, known_etag: str | None) -> WebResponse:
    """The value as JSON, or 304 if the caller has it already."""
    body = value.model_dump_json().encode()
    etag = f'"{sha256(body).hexdigest()}"'
    if etag == known_etag:
        return _respond(304, b"", "application/json", etag=etag)
    return _respond(200, body, "application/json", etag=etag)


def static_files() -> dict[str, WebResponse]:
    """The page's files by path. They are read up front, so no request's path reaches the file system."""
    served = {
        f"/{file.name}": _respond(200, file.read_bytes(), media_type)
        for file in files("adapters.console").joinpath("static").iterdir()
        if (media_type := MEDIA_TYPES.get(PurePath(file.name).suffix))
    }
    return served | dict.fromkeys(("", "/"), served["/index.html"])


def _respond(status: int, body: bytes, media_type: str, **headers: str) -> WebResponse:
    return WebResponse(status, body, {**SAFETY_HEADERS, "content-type": f"{media_type}; charset=utf-8", **headers})

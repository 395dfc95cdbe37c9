"""The console's HTTP answers, each with the headers that confine the page."""

from hashlib import sha256
from importlib.resources import files
from pathlib import PurePath

from pydantic import BaseModel

from bot.model.chat import WebResponse

CONTENT_SECURITY_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)
SAFETY_HEADERS = {
    "content-security-policy": CONTENT_SECURITY_POLICY,
    "x-content-type-options": "nosniff",
    "x-frame-options": "DENY",
    "referrer-policy": "no-referrer",
    "cross-origin-resource-policy": "same-origin",
    "cache-control": "no-store",
}
MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


def plain(status: int, text: str = "") -> WebResponse:
    return _respond(status, text.encode(), "text/plain")


def unless_known(value: BaseModel, known_etag: str | None) -> WebResponse:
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

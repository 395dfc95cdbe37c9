"""Who may talk to the console. Whoever gets in can speak as anyone, so it is this machine's own browser or nobody."""

import re
import secrets
from ipaddress import IPv6Address, ip_address

from bot.model.chat import WebRequest

LOOPBACK_HOST = re.compile(r"(localhost|127(\.\d{1,3}){3}|\[::1\])(:\d{1,5})?", re.ASCII | re.IGNORECASE)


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

"""A dependency as a request names it: `redis`, `redis.data:6379`, `api.example.com`, `10.0.0.7` or `:5432`."""

import re
from ipaddress import ip_address
from typing import Annotated, NamedTuple

from pydantic import AfterValidator, Field

DEPENDENCY_FAULTS = {
    "pod-network-partition": "dependency-cut",
    "pod-network-delay": "dependency-delay",
    "pod-network-loss": "dependency-loss",
}
"""For each fault on a pod's whole network, the one that is aimed at a single dependency."""

_LABEL = "[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?"
_PEER = re.compile(
    rf"(?:(?P<host>{_LABEL}(?:\.{_LABEL})*)|\[(?P<ipv6>[0-9a-f:.]+)\])?"
    r"(?::(?P<port>[1-9][0-9]{0,4}))?"
)


class Peer(NamedTuple):
    host: str
    """Empty for a port of any host."""
    port: int | None

    @classmethod
    def parse(cls, text: str) -> "Peer":
        """Raise `ValueError` for anything else, so that what it returns is safe in a firewall rule."""
        if not (match := text and _PEER.fullmatch(text)) or int(match["port"] or 0) > 65535:
            raise ValueError("write a Service, a host or an address, with or without :PORT, or only :PORT")
        peer = cls(match["host"] or match["ipv6"] or "", int(match["port"]) if match["port"] else None)
        if match["ipv6"] or peer.is_address:
            ip_address(peer.host)
        return peer

    @property
    def is_address(self) -> bool:
        return ":" in self.host or self.host.replace(".", "").isdecimal()

    def __str__(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{host}:{self.port}" if self.port else host


PeerText = Annotated[str, Field(max_length=260), AfterValidator(lambda text: str(Peer.parse(text)))]

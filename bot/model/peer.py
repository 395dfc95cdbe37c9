"""A dependency as a request names it: `redis`, `redis.data:6379`, `api.example.com`, `10.0.0.0/24` or `:5432`."""

import re
from ipaddress import IPv4Network, IPv6Network, ip_network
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
    rf"(?:(?P<host>{_LABEL}(?:\.{_LABEL})*(?:/[0-9]{{1,2}})?)|\[(?P<ipv6>[0-9a-f:.]+(?:/[0-9]{{1,3}})?)\])?"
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
        if match["ipv6"] or re.fullmatch("[0-9.]+|.*/.*", peer.host):
            ip_network(peer.host)
        return peer

    @property
    def network(self) -> IPv4Network | IPv6Network | None:
        """The addresses that it stands for, if it is no name."""
        try:
            return ip_network(self.host)
        except ValueError:
            return None

    def __str__(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{host}:{self.port}" if self.port else host


PeerText = Annotated[str, Field(max_length=260), AfterValidator(lambda text: str(Peer.parse(text)))]

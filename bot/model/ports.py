"""What the core needs from the outside world, and what it offers to a chat adapter."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, Protocol

from pydantic import BaseModel

from bot.model.base import Frozen, Json
from bot.model.card import Card
from bot.model.kube import KubeObject
from bot.model.message import Conversation, Message, Tap
from bot.model.staff import Person


class Clock(Protocol):
    def __call__(self) -> float:
        """Seconds since the Unix epoch."""


class Cluster(Protocol):
    """One Kubernetes API server. Each call is one bounded attempt, and fails with `ClusterError`."""

    def get(self, kind: str, namespace: str, name: str) -> KubeObject | None: ...

    def find(self, kind: str, namespace: str, *, labels: str = "", fields: str = "") -> list[KubeObject]: ...

    def write(self, seen: KubeObject, wanted: Json, *, subresource: str = "", dry_run: bool = False) -> KubeObject:
        """Turn `seen` into `wanted`, or raise `Conflict` if the object has changed since it was seen."""

    def create(self, kind: str, namespace: str, body: Json) -> None:
        """Raise `Conflict` if the name is taken."""

    def evict(self, seen: KubeObject, *, dry_run: bool = False) -> None:
        """Evict that very pod, as far as its disruption budget allows. Raise `Conflict` if it has changed."""

    def logs(self, pod: KubeObject, container: str, *, lines: int | None = None, previous: bool = False) -> str: ...

    def run(self, pod: KubeObject, container: str, command: Sequence[str]) -> None:
        """Run a command in a container, and fail unless it exits with 0."""


@dataclass(frozen=True)
class WebRequest:
    method: str
    path: str
    """What follows the adapter's `mount`: empty, or starting with a slash."""
    headers: Mapping[str, str]
    """Names are in lower case."""
    body: bytes = b""
    query: Mapping[str, str] = field(default_factory=dict)
    peer: str = ""
    """The caller's IP address."""


@dataclass(frozen=True)
class WebResponse:
    status: int = 200
    body: bytes = b""
    headers: Mapping[str, str] = field(default_factory=dict)


class Posted(Frozen):
    """A card in the outbox, in its latest state."""

    key: str
    conversation: Conversation
    card: Card
    private_to: str | None = None
    """The one user who may see it."""


class Host(Protocol):
    """The core, as a chat adapter sees it. Calls make no outside call, and may raise `StoreUnavailable`."""

    @property
    def now(self) -> Clock: ...

    def receive(self, message: Message) -> None:
        """Return once the message is stored. A repeated key is ignored."""

    def tap(self, tap: Tap) -> None:
        """Return once the tap is settled. A repeated key is ignored."""

    def people(self) -> Sequence[Person]: ...

    def history(self, platform: str, limit: int) -> Sequence[Message | Posted]:
        """The latest messages and cards on a platform, oldest first."""


class Chat(Protocol):
    """A chat platform. Its class is a `muster.chat` entry point, named after its key under `chat:`."""

    Settings: ClassVar[type[BaseModel]]
    mount: ClassVar[str]
    """The path under which `handle` gets HTTP requests."""
    progress_gap_s: ClassVar[float]
    """The least time between two updates of a card that stays in one stage."""

    def __init__(self, settings: BaseModel, host: Host) -> None:
        """Make no outside call: a platform that is down must not stop the start."""

    def entrance(self, base_url: str) -> str:
        """The address to print at the start: what to open, or what to give to the platform."""

    def handle(self, request: WebRequest) -> WebResponse:
        """Verify a request, hand it to the host, and only then acknowledge it. Called from many threads."""

    def post(self, posted: Posted) -> str:
        """Send a card in one bounded attempt, or raise `DeliveryError`. Return what `update` needs to find it."""

    def update(self, handle: str, card: Card) -> None:
        """Replace a posted card, or raise `DeliveryError`. Never called for a private card."""

"""What the core needs from a chat platform's adapter, and what it offers to one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from threading import Event
from typing import ClassVar, Literal, NamedTuple, Protocol

from pydantic import BaseModel

from bot.model.base import Frozen
from bot.model.card import Card
from bot.model.message import Conversation, Message, Sender, Tap
from bot.model.ports import Clock
from bot.model.staff import Person


class Abilities(Frozen):
    """What a platform can do in its configured mode. The core adapts to these, and never asks for a platform's name."""

    edits: bool = True
    """A worker can update a posted card. If not, each milestone is posted anew, and cards get a Refresh button."""
    progress_updates: int = 0
    """How many updates one card may spend on figures that move within a stage."""
    buttons: bool = True
    """If not, cards say what to type instead."""
    buttons_unprompted: bool = True
    """In a group, a card that answers no message can have buttons too. If not, the adapter says what to type."""
    takes_text: bool = True
    """A card can have a text input. If not, feedback is taken from the person's next message."""
    confirms: bool = True
    """The sender is known surely enough to confirm a write."""
    whispers: Literal["in_place", "directly", "never"] = "in_place"
    """How a card reaches one person of a group: where they asked, as a direct message, or not at all."""
    answers_taps: bool = False
    """The adapter shows a `TapResult` in its reply to the tap, so the core sends no card about it."""
    settle_s: float = 0
    """An update within this time of a tap on the card may be lost. Needs `Tap.handle`."""
    one_connection: bool = False
    """Only one process may be connected, and only that one can send."""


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


class Awaited(NamedTuple):
    """A change to a platform's history, or a memo that is put."""

    kind: Literal["platform", "memo"]
    name: str
    at_most_s: float


@dataclass(frozen=True)
class WebResponse:
    status: int = 200
    body: bytes = b""
    headers: Mapping[str, str] = field(default_factory=dict)
    awaits: Awaited | None = None
    """The request is held until this has happened or its time is up, and then handled again."""


class Posted(Frozen):
    """A card and where it goes."""

    key: str
    """In `Chat.post`: 32 hex digits, the same only for another try at the very same message."""
    conversation: Conversation
    card: Card
    private_to: str | None = None
    """The one user who may see it."""
    lasting: bool = False
    """It is worth sending however late, as a task's card always is."""


class TapResult(Frozen):
    accepted: bool
    notice: str
    """A sentence for the person who tapped."""
    card: Card | None = None
    """The task's card as it now stands, if the tap named a task."""


class DirectoryEntry(Frozen):
    """What a platform's directory says of a user, from fields that they cannot set to someone else's value."""

    staff_id: str = ""
    email: str = ""


class Credentials(Frozen):
    """The result of checking a platform's keys, which are given by name."""

    accepted: tuple[str, ...] = ()
    untried: tuple[str, ...] = ()
    """Only a real message can prove these."""
    next_step: str = ""
    """What is still to be done at the platform before messages can arrive. Muster may be started meanwhile."""


class Memo(NamedTuple):
    key: str
    value: str
    keep_s: float


class Memos(Protocol):
    """Short strings that an adapter shares with its copies in other processes. Each call is atomic."""

    def get(self, key: str) -> str | None: ...

    def put(self, key: str, value: str, keep_s: float) -> None: ...

    def setdefault(self, key: str, value: str, keep_s: float) -> str:
        """Keep `value` unless the key has one, and return the one that it has."""

    def take(self, prefix: str) -> str | None:
        """Remove and return the value that would expire first, among the keys that start with `prefix`."""


class Host(Protocol):
    """The core, as a chat adapter sees it. Calls make no outside call, and may raise `StoreUnavailable`."""

    @property
    def now(self) -> Clock: ...

    @property
    def memos(self) -> Memos:
        """Shared by all adapters, so start each key with the platform's name."""

    def receive(self, message: Message, *memos: Memo) -> None:
        """Return once the message is stored, in one commit with the memos. With a repeated key, all are ignored."""

    def tap(self, tap: Tap) -> TapResult:
        """Return once the tap is decided and stored. A repeated key changes nothing."""

    def card_at(self, platform: str, handle: str) -> Card | None:
        """The latest state of the card with this handle. The person may have seen an earlier one."""

    def report(self, platform: str, sender: Sender, task: str) -> str | None:
        """The page of a card that `has_report`, unless this person may not see its task."""

    def people(self) -> Sequence[Person]: ...

    def history(self, platform: str, limit: int) -> Sequence[Message | Posted]:
        """The latest messages and cards on a platform, and any older card that is live or has changed, oldest first."""


class Link(Protocol):
    def __call__(self, on_ready: Callable[[], None], stopping: Event) -> None:
        """Connect, call `on_ready` once messages can arrive, and hand them to the host.

        Return within a second of `stopping`. Return or raise when the connection ends or falls silent: the core
        connects again, with back-off, for ever. An error's text is logged, so it holds no address or ticket.
        """


class Directory(Protocol):
    def __call__(self, user_id: str) -> DirectoryEntry | None:
        """One bounded attempt, or `DeliveryError`. None for a guest, a bot, or someone who has left."""


class Chat(Protocol):
    """Where messages come from, and cards go."""

    Settings: ClassVar[type[BaseModel]]
    """If it has modes, its `SECRETS_OF_MODE` tells `muster init` what each needs. The first is the one to suggest."""
    abilities: Abilities
    mount: str | None
    """The path under which `handle` gets HTTP requests. None in a socket mode."""
    link: Link | None
    directory: Directory | None

    def __init__(self, settings: BaseModel, host: Host) -> None:
        """Make no outside call: a platform that is down must not stop the start."""

    def entrance(self, base_url: str) -> str:
        """What to print at the start: the address to open or to give to the platform, or that none is needed."""

    def handle(self, request: WebRequest) -> WebResponse:
        """Verify a request, hand it to the host, and only then acknowledge it. Called from many threads."""

    def post(self, posted: Posted) -> str:
        """Send a card within a few seconds, or raise `DeliveryError`. Return what `update` needs to find it."""

    def update(self, handle: str, card: Card) -> None:
        """Replace a posted card, or raise `DeliveryError`. Never called for a private card, nor without `edits`."""


class Platform(Chat, Protocol):
    """A chat that is configured. Its class is a `muster.chat` entry point, named after its key under `chat:`."""

    def check(self) -> Credentials:
        """Try the credentials, or raise `DeliveryError`. Post nothing, and open no socket: Muster may be running."""

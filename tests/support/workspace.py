"""What the conformance suite needs from a fake chat platform: the people's side of it, the same for all."""

from dataclasses import dataclass, field
from typing import Protocol


@dataclass(frozen=True)
class Seen:
    """One of the bot's messages, as it stands."""

    id: str
    chat: str | None
    """The group that it is in, or None in a direct chat."""
    text: str
    """All that a person would read on it, button labels included."""
    actions: tuple[str, ...] = ()
    """The card action of each button."""
    only_for: str | None = None
    """The one person who can see it."""
    active_markup: tuple[str, ...] = ()
    """Each mention and link that the platform would make of it."""
    wire: object = field(default=None, compare=False)
    """What the bot sent, for snapshots."""


class Workspace(Protocol):
    """A context manager, made with `(mode, now)`. It listens on loopback and enforces the platform's limits.

    A `user` is any id of letters and digits. Calls return once the bot has answered, where the protocol has an answer.
    """

    settings: dict
    """What goes under `chat.PLATFORM`."""
    directory_settings: dict
    """Added to those, they make the bot ask the directory."""
    chat: str
    other_chat: str
    """A group where the bot may post, and where nobody has addressed it."""
    calls: int
    """How many calls the bot has made that count against a plan's quota."""
    down: bool
    """While set, each of the bot's calls fails as in an outage."""
    hook: str
    """The bot's address, which the test sets in webhook mode."""

    def connections(self) -> int:
        """The sockets over which a message could be sent now."""

    def drop_connections(self) -> None: ...

    def enrol(self, user, staff_id, email) -> str:
        """Put someone in the directory, and return the user id under which they speak."""

    def say(
        self, text, user, *, direct=False, deliveries=1, age_s=0, external=False, after: Seen | None = None
    ) -> None:
        """Address the bot as a client would. `after` is a card whose thread to speak in, where there are threads."""

    def chatter(self, text, user) -> None:
        """Deliver `text` in each way that must be ignored: from a bot, as an edit, to @all."""

    def forge(self, text, user) -> list[int]:
        """In webhook mode, send it with a wrong signature and with a stale one. Return the HTTP statuses."""

    def tap(self, seen: Seen, action, user, *, feedback=None, nth=0) -> str:
        """Return what the reply shows to that person alone. `feedback` is typed, or is the label of a preset reason."""

    def seen(self) -> list[Seen]:
        """Oldest first."""

    def lose(self, seen: Seen) -> None:
        """From now on it cannot be edited."""

    def throttle(self, seconds) -> None:
        """Refuse the next call for its rate."""

    def revoke_tokens(self) -> None:
        """Where tokens expire, make those issued so far invalid."""


class ApiAndGateway:
    """The part of a `Workspace` that is the same wherever the platform is an HTTP `api` and a socket `gateway`."""

    directory_settings = {"directory": True}
    hook = ""

    def __exit__(self, *_):
        self.gateway.close()
        self.api.close()

    @property
    def calls(self):
        return self.api.calls

    @property
    def down(self):
        return self.api.down

    @down.setter
    def down(self, down):
        self.api.down = down

    def connections(self):
        return len(self.gateway.sockets)

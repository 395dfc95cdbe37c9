"""A drill that runs by itself, again and again."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from bot.model.base import Frozen, Language, Seconds
from bot.model.cron import Cron
from bot.model.intent import Intent
from bot.model.message import ChannelName, Conversation
from bot.model.staff import Actor
from bot.model.task import SecondPersonRule

GRACE_S = 300
"""How far a run may move from its time. One that would be later is reported as missed, and never caught up."""
DEFAULT_NOTICE_S = 900
LONGEST_NOTICE_S = 86400


class DrillEntry(Frozen):
    name: Annotated[str, Field(pattern=r"^\S{1,63}$")]
    cron: Cron
    request: str
    owner: str
    announce: ChannelName
    notice: Annotated[Seconds, Field(le=LONGEST_NOTICE_S)] = DEFAULT_NOTICE_S


class Schedule(BaseModel):
    number: int = 0
    version: int = 0
    state: Literal["unapproved", "active", "paused", "deleted"]
    entry: DrillEntry | None = None
    """What the configuration says of it, unless it was made in chat."""

    cron: str
    notice_s: int
    owner: Actor
    announce: Conversation
    language: Language
    next_at: float = 0

    intent: Intent | None = None
    """The drill, with its place pinned. A configured entry has none until it is approved."""
    approver: Actor | None = None
    approved_rule: SecondPersonRule | None = None
    """The rule for which the approver was the second person. It covers no other."""
    proposal: int | None = None
    """The task that asks for an entry's approval."""

    @property
    def id(self) -> str:
        return f"S{self.number}"

    @property
    def label(self) -> str:
        return f"{self.id} ({self.entry.name})" if self.entry else self.id

    def missed_until(self, now: float) -> float:
        """Runs up to this time can no longer be announced. A late run needs its whole notice, or `GRACE_S` of it."""
        return now + min(self.notice_s, GRACE_S) - GRACE_S

    @property
    def job(self) -> str:
        return f"schedule:{self.id}"

"""What the core needs from a language model, and how one is configured."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, Protocol

from bot.model.base import Frozen, Json

TIME_LIMIT_S = 8
"""For one message, over every model and look-up. It leaves time to answer within 10 s."""

Cause = Literal[
    "timeout",
    "rate_limit",
    "unavailable",  # a 5xx, or no connection
    "refused",  # any other 4xx, such as a model that does not exist
    "authentication",
    "billing",
    "no_schema",  # the endpoint takes no JSON schema
    "format",
    "overflow",
    "cancelled",
]


class Turn(NamedTuple):
    role: Literal["system", "user", "assistant"]
    text: str


class Completion(NamedTuple):
    text: str
    tokens: tuple[int, int] | None
    """In and out, if the endpoint tells."""


class LlmError(Exception):
    def __init__(self, cause: Cause, detail: str) -> None:
        super().__init__(detail)
        self.cause = cause


class Llm(Protocol):
    def complete(self, turns: Sequence[Turn], schema: Json | None, timeout_s: float) -> Completion:
        """One attempt at a JSON answer, over within `timeout_s` whatever the endpoint does. Fails with `LlmError`."""


class Attempt(Frozen):
    """One call to one model."""

    model: str
    outcome: Cause | Literal["read", "declined", "ungrounded", "look_up"]
    detail: str = ""
    tokens_in: int = 0
    tokens_out: int = 0
    cost: float = 0
    seconds: float = 0

    @property
    def tokens(self) -> int:
        return self.tokens_in + self.tokens_out


class Usage(Frozen):
    calls: int = 0
    tokens: int = 0
    cost: float = 0

    @classmethod
    def of(cls, attempts: Sequence[Attempt]) -> "Usage":
        tokens, cost = sum(attempt.tokens for attempt in attempts), sum(attempt.cost for attempt in attempts)
        return cls(calls=len(attempts), tokens=tokens, cost=cost)

"""Puts one message to the configured models in turn. What follows a failure depends on its cause."""

import hashlib
import random
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from zoneinfo import ZoneInfo

from bot.config.llm import LlmSettings, ModelSettings
from bot.model.llm import Attempt, Completion, Llm, LlmError, Turn, Usage
from bot.model.ports import Clock
from bot.nlu.llm import prompt
from bot.nlu.llm.grounding import Ungrounded, ground
from bot.nlu.llm.look_ups import LookUps
from bot.nlu.ranking import Ranking
from bot.nlu.reading import Reading
from bot.nlu.sentence import NAMES
from bot.store.database import Store
from bot.store.locks import SHARED

MOST_LOOK_UPS = 2
SHORTEST_CALL_S = 0.5
FIRST_BACK_OFF_S = 0.1
BYTES_PER_TOKEN = 3

NEEDS_AN_ADMIN = ("authentication", "billing")
_ADJUSTABLE = ("no_schema", "format", "overflow")
_ANSWERED = ("read", "declined", "ungrounded")


def breaker_of(model: str) -> str:
    return f"model:{model}"


@dataclass
class Inquiry:
    """One message on its way along the chain."""

    ranking: Ranking
    message_id: int
    look_ups: LookUps
    deadline: float
    is_wanted: Callable[[], bool] = lambda: True

    attempts: list[Attempt] = field(default_factory=list)
    intent: Reading | None = None
    version: str = ""
    over_budget: bool = False
    passed_over: bool = False
    """A model's breaker was open."""

    @property
    def was_answered(self) -> bool:
        return bool(self.attempts) and self.attempts[-1].outcome in _ANSWERED


@dataclass(frozen=True)
class _Manner:
    """How a model is asked."""

    json_mode: bool
    brief: bool = False
    later_turns: tuple[Turn, ...] = ()

    def adjusted_for(self, failure: Attempt) -> "_Manner":
        if failure.outcome == "overflow":
            return replace(self, brief=True, later_turns=())
        if failure.outcome == "no_schema":
            return replace(self, json_mode=True)
        return replace(self, later_turns=(*self.later_turns, prompt.correction(failure.detail)))


@dataclass
class Chain:
    settings: LlmSettings
    endpoints: Sequence[Llm]
    store: Store
    now: Clock
    zone: ZoneInfo
    wording: prompt.Prompt
    name: str = ""
    sleep: Callable[[float], None] = time.sleep
    _without_schemas: set[str] = field(default_factory=set)

    @cached_property
    def fingerprint(self) -> str:
        """Of all that decides its readings. A key or a price may change."""
        models = [model.model_dump_json(exclude={"api_key", "price", "name"}) for model in self.settings.models]
        return hashlib.sha256(f"{models} {self.wording.model_dump_json()}".encode()).hexdigest()

    @property
    def version(self) -> str:
        return self.name or f"stable-{self.fingerprint[:8]}"

    @property
    def midnight(self) -> float:
        """When today's budget began."""
        return (
            datetime.fromtimestamp(self.now(), self.zone).replace(hour=0, minute=0, second=0, microsecond=0).timestamp()
        )

    def consult(self, inquiry: Inquiry) -> None:
        failures, inquiry.version = 0, self.version
        for model, endpoint in zip(self.settings.models, self.endpoints, strict=True):
            if not self._may_call(inquiry):
                return
            if not self._admit(model):
                inquiry.passed_over = True
                continue
            if failures:
                self.sleep(random.uniform(0.5, 1.5) * FIRST_BACK_OFF_S * 2 ** min(failures - 1, 2))
            attempts = self._converse(inquiry, model, endpoint)
            if not attempts or attempts[-1].outcome == "cancelled":
                return
            self._judge(model, attempts)
            if attempts[-1].outcome in (*_ANSWERED, *NEEDS_AN_ADMIN):
                return
            failures += 1

    def _may_call(self, inquiry: Inquiry) -> bool:
        with self.store.read() as tx:
            spent = tx.model_calls.since(self.midnight)
        limits = self.settings
        inquiry.over_budget = spent.tokens >= limits.daily_tokens or spent.cost >= (limits.daily_cost or float("inf"))
        return not inquiry.over_budget and inquiry.deadline - self.now() >= SHORTEST_CALL_S and inquiry.is_wanted()

    def _admit(self, model: ModelSettings) -> bool:
        with self.store.write(SHARED) as tx:
            return tx.breakers.admit(breaker_of(model.label))

    def _judge(self, model: ModelSettings, attempts: Sequence[Attempt]) -> None:
        outcome, breaker = attempts[-1].outcome, breaker_of(model.label)
        with self.store.write(SHARED) as tx:
            if outcome in ("read", "declined"):
                tx.breakers.succeeded(breaker)
            else:
                failed = outcome not in ("ungrounded", "look_up")
                tx.breakers.disappointed(breaker, failed=failed, wasted_tokens=Usage.of(attempts).tokens)

    def _converse(self, inquiry: Inquiry, model: ModelSettings, endpoint: Llm) -> list[Attempt]:
        """The calls to one model: its look-ups, its answer, and at most one adjusted retry."""
        manner, first = _Manner(model.json_mode or model.label in self._without_schemas), len(inquiry.attempts)
        adjusted, look_ups_left = False, MOST_LOOK_UPS
        while self._may_call(inquiry):
            attempt, reply = self._call(inquiry, model, endpoint, manner, may_look_up=look_ups_left > 0)
            inquiry.attempts.append(attempt)
            with self.store.write(SHARED) as tx:
                tx.model_calls.record(inquiry.message_id, attempt)
            if reply and reply.tool and reply.argument and attempt.outcome == "look_up":
                look_ups_left -= 1
                result = inquiry.look_ups.run(reply.tool, reply.argument, attempt.tokens, inquiry.deadline - self.now())
                asked = Turn("assistant", reply.model_dump_json(include={"action", "tool", "argument"}))
                found = prompt.finding(reply.tool, result, last=not look_ups_left)
                manner = replace(manner, later_turns=(*manner.later_turns, asked, found))
            elif attempt.outcome in _ADJUSTABLE and not adjusted:
                manner, adjusted = manner.adjusted_for(attempt), True
                if attempt.outcome == "no_schema":
                    self._without_schemas.add(model.label)
            else:
                break
        return inquiry.attempts[first:]

    def _call(
        self, inquiry: Inquiry, model: ModelSettings, endpoint: Llm, manner: _Manner, *, may_look_up: bool
    ) -> tuple[Attempt, prompt.Reply | None]:
        ranking, began = inquiry.ranking, self.now()
        turns = [
            *self.wording.opening(ranking.catalogue.faults, brief=manner.brief),
            prompt.question(
                ranking.sentence.text, ranking.sentence.of_kind(*NAMES), ranking.previous, inquiry.look_ups.out()
            ),
            *manner.later_turns,
        ]
        completion = reply = None
        detail: str
        try:
            timeout_s = min(model.timeout, inquiry.deadline - began)
            completion = endpoint.complete(turns, None if manner.json_mode else prompt.SCHEMA, timeout_s)
            reply = prompt.parse(completion.text)
            outcome, detail = _settle(inquiry, reply, model.label, may_look_up), reply.tool or ""
        except LlmError as error:
            outcome, detail = error.cause, str(error)
        except Ungrounded as why:
            outcome, detail = "ungrounded", str(why)
        tokens_in, tokens_out = _tokens(turns, completion) if completion or outcome == "timeout" else (0, 0)
        figures = {"tokens_in": tokens_in, "tokens_out": tokens_out, "cost": model.cost(tokens_in, tokens_out)}
        facts = {"model": model.label, "outcome": outcome, "detail": detail, "seconds": round(self.now() - began, 3)}
        return Attempt.model_validate(facts | figures), reply


def _settle(inquiry: Inquiry, reply: prompt.Reply, model: str, may_look_up: bool) -> str:
    if reply.action == "look_up":
        if not may_look_up:
            raise LlmError("format", "no look-up is left")
        return "look_up"
    if reply.action in ("clarify", "none"):
        return "declined"
    inquiry.intent = ground(reply, inquiry.ranking, model)
    return "read"


def _tokens(turns: Sequence[Turn], completion: Completion | None) -> tuple[int, int]:
    """Estimated where the endpoint does not tell. A call that timed out may be billed too."""
    if completion and completion.tokens:
        return completion.tokens
    sent, received = "".join(turn.text for turn in turns), completion.text if completion else ""
    return len(sent.encode()) // BYTES_PER_TOKEN, len(received.encode()) // BYTES_PER_TOKEN

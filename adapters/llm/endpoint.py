"""The `Llm` port on any endpoint that speaks OpenAI's chat completions."""

import asyncio
import re
import threading
from collections.abc import Sequence
from typing import Annotated, Any

import openai
from pydantic import BaseModel, Field, NonNegativeInt, ValidationError

from bot.model.base import Json
from bot.model.kube import dig
from bot.model.llm import Cause, Completion, LlmError, ModelSettings, Turn
from bot.model.redaction import MASK, redact

LONGEST_DETAIL = 200

_BY_STATUS: dict[int, Cause] = {
    401: "authentication",
    402: "billing",
    403: "authentication",
    408: "timeout",
    413: "overflow",
    429: "rate_limit",
    499: "cancelled",
}
# Vendors agree on no status for these. An empty account is a 429 at OpenAI, and a 400 at Alibaba.
_BY_WORDS: list[tuple[Cause, tuple[int, ...], re.Pattern[str]]] = [
    ("billing", (400, 403, 429), re.compile(r"insufficient.(quota|balance)|arrearage|credit balance", re.I)),
    ("overflow", (400, 422), re.compile(r"context.(length|size|window)|range of input length|too long", re.I)),
    ("no_schema", (400, 422), re.compile(r"response_format|json_schema", re.I)),
]


class _Message(BaseModel):
    content: str | None = None


class _Choice(BaseModel):
    message: _Message


class _Usage(BaseModel):
    prompt_tokens: NonNegativeInt = 0
    completion_tokens: NonNegativeInt = 0


class _Answer(BaseModel):
    """The client takes a body of any shape on trust, such as a proxy's login page."""

    choices: Annotated[list[_Choice], Field(min_length=1)]
    usage: _Usage | None = None


class Endpoint:
    def __init__(self, settings: ModelSettings) -> None:
        self._settings = settings
        self._key = settings.api_key.get_secret_value() if settings.api_key else ""
        # Nothing is left for the client to fill from the environment, which may hold another vendor's account.
        client = openai.AsyncOpenAI(base_url=str(settings.url), api_key=self._key or "none", max_retries=0)
        client.organization = client.project = None
        self._create = client.chat.completions.with_raw_response.create
        # A busy endpoint may trickle blank lines, which no socket timeout notices. Only a task can be cut off.
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, name=f"llm-{settings.label}", daemon=True).start()

    def complete(self, turns: Sequence[Turn], schema: Json | None, timeout_s: float) -> Completion:
        call = asyncio.run_coroutine_threadsafe(self._call(turns, schema), self._loop)
        try:
            answer = _Answer.model_validate_json(call.result(timeout_s))
        except (TimeoutError, openai.APITimeoutError):
            call.cancel()
            raise LlmError("timeout", f"no answer in {timeout_s:.1f} s") from None
        except openai.APIStatusError as error:
            raise LlmError(_cause_of(error), self._detail(error)) from None
        except openai.OpenAIError as error:
            raise LlmError("unavailable", f"no connection ({type(error.__cause__ or error).__name__})") from None
        except ValidationError:
            raise LlmError("unavailable", "the answer is not a chat completion; check the url") from None
        usage = answer.usage
        tokens = (usage.prompt_tokens, usage.completion_tokens) if usage and usage.prompt_tokens else None
        return Completion(answer.choices[0].message.content or "", tokens)

    async def _call(self, turns: Sequence[Turn], schema: Json | None) -> bytes:
        messages: Any = [{"role": turn.role, "content": turn.text} for turn in turns]
        by_schema = {"type": "json_schema", "json_schema": {"name": "reading", "schema": schema}}
        form: Any = by_schema if schema else {"type": "json_object"}
        response = await self._create(
            model=self._settings.model, messages=messages, response_format=form, extra_body=self._settings.options
        )
        return await response.http_response.aread()

    def _detail(self, error: openai.APIStatusError) -> str:
        """Some endpoints quote the key that they refuse."""
        said = str(dig(error.body, "message") or "")
        said = said.replace(self._key, MASK) if self._key else said
        return f"HTTP {error.status_code} {redact(said)}".strip()[:LONGEST_DETAIL]


def _cause_of(error: openai.APIStatusError) -> Cause:
    status = error.status_code
    for cause, statuses, words in _BY_WORDS:
        if status in statuses and words.search(str(error.body)):
            return cause
    return _BY_STATUS.get(status, "unavailable" if status >= 500 else "refused")

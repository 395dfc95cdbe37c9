"""The `Llm` port on any endpoint that speaks OpenAI's chat completions."""

import asyncio
import re
import threading
from collections.abc import Sequence
from functools import cache
from typing import Annotated, Any

import openai
from pydantic import BaseModel, Field, NonNegativeInt, ValidationError
from pydantic_core import from_json

from bot.config.llm import ModelSettings
from bot.model.base import Json
from bot.model.kube import dig
from bot.model.llm import Cause, Completion, LlmError, Turn
from bot.model.redaction import MASK, one_line

LONGEST_DETAIL = 200

_MESSAGE_FIELDS = ("message", "msg", "status_msg", "error_msg", "detail")
_BY_STATUS: dict[int, Cause] = {
    401: "authentication",
    402: "billing",
    403: "authentication",
    408: "timeout",
    413: "overflow",
    429: "rate_limit",
    499: "cancelled",
}
# Vendors agree on no status for these, and some send an error under a 200. The first that matches wins.
_BY_WORDS: list[tuple[Cause, tuple[int, ...], str]] = [
    # Alibaba's limit per minute has the code that OpenAI gives to an empty account.
    ("rate_limit", (429,), r"#token-limit|increase your quota limit"),
    ("billing", (200, 400, 403, 429), r"insufficient.(quota|balance)|arrearage|credit balance|余额不足|欠费"),
    ("authentication", (200, 400), r"(invalid|incorrect|valid).api.?key|api.?key.(is.)?(not.valid|invalid|expired)"),
    ("authentication", (200,), r"(un|not.)authorized|authentication"),
    ("overflow", (200, 400, 422), r"context.(length|size|window)|range of input length|too long"),
    ("no_schema", (200, 400, 422), r"response_format|json_schema"),
    ("rate_limit", (200,), r"rate.limit|too many requests"),
]


class _Part(BaseModel):
    type: str = "text"
    text: str | None = None


class _Message(BaseModel):
    content: str | list[_Part] | None = None

    @property
    def text(self) -> str:
        if isinstance(self.content, list):
            return "".join(part.text or "" for part in self.content if part.type in ("text", "output_text"))
        return self.content or ""


class _Choice(BaseModel):
    message: _Message


class _Usage(BaseModel):
    prompt_tokens: NonNegativeInt | None = None
    completion_tokens: NonNegativeInt | None = None

    @property
    def tokens(self) -> tuple[int, int] | None:
        sent, received = self.prompt_tokens, self.completion_tokens
        return (sent, received) if sent and received is not None else None


class _Answer(BaseModel):
    """A chat completion. It is checked here, since the client accepts any body, such as a proxy's login page."""

    choices: Annotated[list[_Choice], Field(min_length=1)]
    usage: _Usage | None = None


@cache
def _shared_loop() -> asyncio.AbstractEventLoop:
    """A busy endpoint may trickle blank lines, which no socket timeout notices. Only a task can be cut off."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="llm", daemon=True).start()
    return loop


class Endpoint:
    def __init__(self, settings: ModelSettings) -> None:
        self._settings = settings
        self._key = settings.api_key.get_secret_value() if settings.api_key else ""
        address, query = str(settings.url).partition("?")[0], dict(settings.url.query_params())
        # Nothing is left for the client to fill from the environment, which may hold another vendor's account.
        client = openai.AsyncOpenAI(
            base_url=address.rstrip("/").removesuffix("/chat/completions"),
            default_query=query,
            # Azure's versioned API takes the key in a header of its own.
            default_headers={"api-key": self._key} if self._key and "api-version" in query else None,
            api_key=self._key or "none",
            max_retries=0,
        )
        client.organization = client.project = None
        self._create = client.chat.completions.with_raw_response.create
        self._loop = _shared_loop()

    def complete(self, turns: Sequence[Turn], schema: Json | None, timeout_s: float) -> Completion:
        call = asyncio.run_coroutine_threadsafe(self._call(turns, schema), self._loop)
        try:
            body = call.result(timeout_s)
        except (TimeoutError, openai.APITimeoutError):
            call.cancel()
            raise LlmError("timeout", f"no answer in {timeout_s:.1f} s") from None
        except openai.APIStatusError as error:
            reported = _error_in(error.response.content) or {"body": error.response.text}
            raise self._failure(error.status_code, reported) from None
        except openai.OpenAIError as error:
            raise LlmError("unavailable", f"no connection ({type(error.__cause__ or error).__name__})") from None
        if reported := _error_in(body):
            raise self._failure(200, reported)
        try:
            answer = _Answer.model_validate_json(body)
        except ValidationError:
            raise LlmError("unavailable", "the answer is not a chat completion; check the url") from None
        return Completion(answer.choices[0].message.text, answer.usage.tokens if answer.usage else None)

    async def _call(self, turns: Sequence[Turn], schema: Json | None) -> bytes:
        messages: Any = [{"role": turn.role, "content": turn.text} for turn in turns]
        by_schema = {"type": "json_schema", "json_schema": {"name": "reading", "schema": schema}}
        form: Any = by_schema if schema else {"type": "json_object"}
        response = await self._create(
            model=self._settings.model, messages=messages, response_format=form, extra_body=self._settings.options
        )
        return await response.http_response.aread()

    def _failure(self, status: int, error: Json) -> LlmError:
        said = next((str(error[field]) for field in _MESSAGE_FIELDS if error.get(field)), "")
        # Some endpoints quote the key that they refuse.
        said = said.replace(self._key, MASK) if self._key else said
        return LlmError(_cause_of(status, error), one_line(f"HTTP {status} {said}", LONGEST_DETAIL))


def _error_in(body: bytes) -> Json:
    """Find the error in a body, wherever its vendor puts it. It is empty if there is none."""
    try:
        tree = from_json(body)
    except ValueError:
        return {}
    tree = tree[0] if isinstance(tree, list) and tree else tree
    if not isinstance(tree, dict):
        return {}
    if error := tree.get("error") or dig(tree, "choices", 0, "error"):
        return error if isinstance(error, dict) else tree | {"message": tree.get("message") or error}
    if tree.get("choices"):
        return {}
    flat = tree.get("base_resp", tree)
    return flat if isinstance(flat, dict) and flat.keys() & _MESSAGE_FIELDS else {}


def _cause_of(status: int, error: Json) -> Cause:
    if status == 200 and re.fullmatch(r"[45]\d\d", code := str(error.get("code"))):
        status = int(code)
    for cause, statuses, words in _BY_WORDS:
        if status in statuses and re.search(words, str(error), re.IGNORECASE):
            return cause
    return _BY_STATUS.get(status, "refused" if 400 <= status < 500 else "unavailable")

"""The settings of language models, and of a candidate that is tried beside them."""

from functools import lru_cache
from pathlib import Path
from typing import Annotated, Self

from pydantic import AfterValidator, BeforeValidator, Field, HttpUrl, model_validator

from bot.config.documents import load_as_written
from bot.config.fields import HeaderValue
from bot.model.base import Frozen, Json, Seconds
from bot.model.llm import TIME_LIMIT_S


def _typed(node: object) -> object:
    """Convert numbers and booleans in `options`, which have no schema to convert them from text."""
    if isinstance(node, dict):
        return {key: _typed(value) for key, value in node.items()}
    if isinstance(node, list):
        return [_typed(value) for value in node]
    plain = isinstance(node, str) and (node.lower() in ("true", "false") or node.lstrip("-").replace(".", "").isdigit())
    return _scalar(str(node)) if plain else node


@lru_cache(maxsize=1024)
def _scalar(text: str) -> object:
    try:
        return load_as_written(text)
    except ValueError:
        return text


def _not_ours(options: Json) -> Json:
    if ours := sorted(options.keys() & {"model", "messages", "response_format", "stream", "tools"}):
        raise ValueError(f"Muster decides {', '.join(ours)} itself")
    return options


def _without_password(url: HttpUrl) -> HttpUrl:
    if url.username or url.password:
        raise ValueError("put the secret in api_key, and not in the URL")
    return url


class Price(Frozen):
    """For a million tokens, in any one currency."""

    input: Annotated[float, Field(ge=0)]
    output: Annotated[float, Field(ge=0)]


class ModelSettings(Frozen):
    model: Annotated[str, Field(min_length=1)]
    url: Annotated[HttpUrl, AfterValidator(_without_password)]
    api_key: HeaderValue | None = None
    name: str = ""
    timeout: Annotated[Seconds, Field(le=TIME_LIMIT_S)] = 4
    json_mode: bool = False
    price: Price | None = None
    options: Annotated[Json, BeforeValidator(_typed), AfterValidator(_not_ours)] = {}

    @property
    def label(self) -> str:
        return self.name or self.model

    def cost(self, tokens_in: int, tokens_out: int) -> float:
        return (tokens_in * self.price.input + tokens_out * self.price.output) / 1e6 if self.price else 0


class Bounds(Frozen):
    """The most that a candidate may average over the messages that it read."""

    invalid: Annotated[float, Field(ge=0, le=1)] = 0.2
    corrected: Annotated[float, Field(ge=0, le=1)] = 0.3
    seconds: Annotated[float, Field(gt=0)] = 4
    cost: Annotated[float, Field(gt=0)] | None = None


def _rising(stages: tuple[int, ...]) -> tuple[int, ...]:
    if list(stages) != sorted(set(stages)) or stages[:1] != (0,) or stages[-1] != 100:
        raise ValueError("write rising percentages from 0, which is the shadow, to 100")
    return stages


class CandidateSettings(Frozen):
    version: Annotated[str, Field(pattern=r"^[\w.-]{1,40}$")]
    models: tuple[ModelSettings, ...] = ()
    prompt: Path | None = None
    stages: Annotated[tuple[int, ...], AfterValidator(_rising)] = (0, 25, 100)
    window: Seconds = 86400
    samples: Annotated[int, Field(gt=0, le=1000)] = 20
    bounds: Bounds = Bounds()

    @property
    def terms(self) -> str:
        return self.model_dump_json(include={"stages", "window", "samples", "bounds"})


class LlmSettings(Frozen):
    models: Annotated[tuple[ModelSettings, ...], Field(min_length=1)]
    prompt: Path | None = None
    candidate: CandidateSettings | None = None
    daily_tokens: Annotated[int, Field(gt=0)] = 1_000_000
    daily_cost: Annotated[float, Field(gt=0)] | None = None

    @model_validator(mode="after")
    def _can_be_accounted_for(self) -> Self:
        if len({model.label for model in self.models}) < len(self.models):
            raise ValueError("two models are called the same; give each a name")
        tried = (self.candidate.models or self.models) if self.candidate else ()
        if self.daily_cost and (unpriced := [model.label for model in (*self.models, *tried) if model.price is None]):
            raise ValueError(f"daily_cost needs the price of {', '.join(unpriced)}")
        if self.candidate and self.candidate.bounds.cost and any(model.price is None for model in tried):
            raise ValueError("candidate.bounds.cost needs the price of each of the candidate's models")
        return self

    def with_candidate(self, candidate: CandidateSettings) -> "LlmSettings":
        """The settings for trying a candidate. Its models are renamed, to have their own breakers and figures."""
        tried = candidate.models or self.models
        models = tuple(model.model_copy(update={"name": f"{model.label}@{candidate.version}"}) for model in tried)
        return self.model_copy(update={"models": models, "prompt": candidate.prompt or self.prompt})

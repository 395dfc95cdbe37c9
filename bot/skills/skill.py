"""The front matter of a SKILL.md."""

from typing import Annotated, Any, Literal

from jinja2 import StrictUndefined, TemplateSyntaxError
from jinja2.sandbox import SandboxedEnvironment
from pydantic import AfterValidator, Field

from bot.model.base import Frozen, Json
from bot.model.intent import FaultEntry
from bot.model.phrase import Bilingual

_JINJA = SandboxedEnvironment(undefined=StrictUndefined)


def _template(source: str) -> str:
    try:
        _JINJA.parse(source)
    except TemplateSyntaxError as error:
        raise ValueError(str(error)) from None
    return source


def _expression(source: str) -> str:
    _template(f"{{{{ {source} }}}}")
    return source


Template = Annotated[str, AfterValidator(_template)]
Expression = Annotated[str, AfterValidator(_expression)]


def fill(template: str, values: Json) -> str:
    return _JINJA.from_string(template).render(values)


def evaluate(expression: str, values: Json) -> Any:
    return _JINJA.compile_expression(expression)(values)


class Parameter(Frozen):
    min: int
    max: int
    suggest: tuple[int, ...]
    """Offered as buttons when the request gives no value."""


class Measure(Frozen):
    label: Bilingual
    unit: str
    rise: Expression
    ceiling: Expression = "none"
    script: str
    """Never templated: parameters reach a container as arguments only."""


class RunFaultRecipe(Frozen):
    do: Literal["run_fault"]
    command: Annotated[tuple[Template, ...], Field(min_length=1)]
    measure: Measure


class EvictRecipe(Frozen):
    do: Literal["evict"]


class Effect(Frozen):
    en: Template
    zh: Template


class Skill(Frozen):
    name: Annotated[str, Field(pattern=r"^[a-z][a-z0-9-]*$")]
    title: Bilingual
    words: Annotated[tuple[str, ...], Field(min_length=1)]
    target: Literal["pod"]
    parameters: dict[Literal["percent", "latency_ms"], Parameter] = {}
    values: dict[str, Expression] = {}
    """Worked out in order, from the parameters, `container` and `cpu_limit` (millicores, or none)."""
    effect: Effect
    steps: tuple[Annotated[RunFaultRecipe | EvictRecipe, Field(discriminator="do")]]

    @property
    def entry(self) -> FaultEntry:
        return FaultEntry(target=self.target, words=self.words, parameters=tuple(self.parameters))

    def work_out(self, given: Json) -> Json:
        values = dict(given)
        for name, expression in self.values.items():
            values[name] = evaluate(expression, values)
        return values

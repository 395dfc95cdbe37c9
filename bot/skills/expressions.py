"""The Jinja expressions and templates in skills and in the adaptation table."""

import re
from typing import Annotated, Any

from jinja2 import StrictUndefined, TemplateSyntaxError
from jinja2.sandbox import SandboxedEnvironment
from pydantic import AfterValidator, BeforeValidator

from bot.model.base import Frozen, Json
from bot.model.phrase import Bilingual, Phrase

_JINJA = SandboxedEnvironment(undefined=StrictUndefined)
_ONE_EXPRESSION = re.compile(r"\{\{((?:(?!\}\}).)*)\}\}", re.DOTALL)


def _template(source: str) -> str:
    try:
        _JINJA.parse(source)
    except TemplateSyntaxError as error:
        raise ValueError(str(error)) from None
    return source


def _expression(source: str) -> str:
    _template(f"{{{{ {source} }}}}")
    return source


def _as_text(value: object) -> object:
    return str(value) if isinstance(value, int | float) else value


Template = Annotated[str, BeforeValidator(_as_text), AfterValidator(_template)]
Expression = Annotated[str, BeforeValidator(_as_text), AfterValidator(_expression)]


def fill(template: str, values: Json) -> str:
    return _JINJA.from_string(template).render(values)


def evaluate(expression: str, values: Json) -> Any:
    result = _JINJA.compile_expression(expression, undefined_to_none=False)(values)
    return result._fail_with_undefined_error() if isinstance(result, StrictUndefined) else result


def filled(tree: Any, values: Json) -> Any:
    """Fill each string of a JSON tree. One that is a single `{{ … }}` keeps the type of its value."""
    if isinstance(tree, dict):
        return {key: filled(value, values) for key, value in tree.items()}
    if isinstance(tree, list):
        return [filled(value, values) for value in tree]
    if isinstance(tree, str):
        return evaluate(whole[1], values) if (whole := _ONE_EXPRESSION.fullmatch(tree)) else fill(tree, values)
    return tree


class BilingualTemplate(Frozen):
    en: Template
    zh: Template

    def said(self, values: Json) -> Phrase:
        return Bilingual(en=fill(self.en, values), zh=fill(self.zh, values)).phrase

"""The adaptation table: rules that adjust a drill to its target, and say why."""

from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import Literal

from bot.config.fields import OneOrMore
from bot.model.base import Frozen, Json
from bot.model.checks import GaugeSource
from bot.model.phrase import Phrase
from bot.skills.expressions import BilingualTemplate, Expression, evaluate
from bot.skills.skill import ParameterName, Skill


class Adaptation(Frozen):
    skills: OneOrMore[str] = ("*",)
    when: Expression
    why: BilingualTemplate
    set: dict[ParameterName | Literal["tolerance"], Expression] = {}
    """New values for parameters, or for `tolerance`."""
    second_person: bool = False
    watch: OneOrMore[GaugeSource] = ()


@dataclass
class Adapted:
    values: Json
    notes: list[Phrase] = field(default_factory=list)
    second_person: Phrase | None = None
    watch: list[GaugeSource] = field(default_factory=list)


def adapt(skill: Skill, given: Json, table: list[Adaptation]) -> Adapted:
    """Apply each rule that matches, to what those before it have set. Its `why` sees those values as `asked`."""
    given, adapted = dict(given), Adapted(skill.work_out(given))
    for rule in table:
        if any(fnmatchcase(skill.name, pattern) for pattern in rule.skills) and evaluate(rule.when, adapted.values):
            asked = adapted.values
            given |= {name: evaluate(expression, asked) for name, expression in rule.set.items()}
            adapted.values = skill.work_out(given)
            why = rule.why.said(adapted.values | {"asked": asked})
            adapted.watch += rule.watch
            if rule.second_person:
                adapted.second_person = why
            else:
                adapted.notes.append(why)
    return adapted

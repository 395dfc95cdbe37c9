"""The changes that Muster can make, one module each. Whatever lists operations is derived from `OPERATIONS`."""

import re

from bot.model.action import declared_in
from bot.model.plan import Plan
from bot.operations.operation import Operation

OPERATIONS = declared_in(__name__, Operation)
REMEDIES = {name: operation for operation in OPERATIONS.values() for name in operation.remedies}
REMEDY_WORDS = {name: operation.remedies[name].words for name, operation in REMEDIES.items()}


def remedy_named(words: str) -> str | None:
    return next((name for name, forms in REMEDY_WORDS.items() if re.fullmatch(forms, words, re.IGNORECASE)), None)


def remedy_of(plan: Plan) -> str | None:
    return OPERATIONS[plan.action].remedy_of(plan) if plan.action in OPERATIONS else None

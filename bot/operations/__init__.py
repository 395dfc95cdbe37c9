"""The changes that Muster can make, one module each. Whatever lists operations is derived from `OPERATIONS`."""

import re
from functools import reduce

from bot.model.action import declared_in
from bot.model.intent import Intent
from bot.model.phrase import Phrase, say
from bot.model.plan import Plan
from bot.operations.operation import Operation

OPERATIONS = declared_in(__name__, Operation)
REMEDIES = {name: operation for operation in OPERATIONS.values() for name in operation.remedies}
REMEDY_WORDS = {name: operation.remedies[name].words for name, operation in REMEDIES.items()}
# The questions whose wording is not `command.NAME`. Stored tasks use `command.pods` for a count of pods.
_WITH_A_TARGET = {"pods": "list_pods"}
_WITH_NO_TARGET = _WITH_A_TARGET | {
    "status": "everything",
    "diagnose": "everything",
    "usage": "all_usage",
    "nodes": "all_nodes",
    "jobs": "all_jobs",
    "open-incidents": "all_incidents",
    "changes": "all_changes",
    "weak-spots": "all_weak_spots",
}


def remedy_named(words: str) -> str | None:
    return next((name for name, forms in REMEDY_WORDS.items() if re.fullmatch(forms, words, re.IGNORECASE)), None)


def remedy_of(plan: Plan) -> str | None:
    return OPERATIONS[plan.action].remedy_of(plan) if plan.action in OPERATIONS else None


def command_of(intent: Intent) -> Phrase:
    """Write an intent as a sentence that reads back as the same. A missing name or size stands as SERVICE or N."""
    intent = intent.doubt.partial if intent.doubt and intent.doubt.partial else intent
    if intent.parts and "file" not in intent.values:
        steps = (command_of(part.but(dry_run=False, namespace=None)) for part in intent.parts)
        return say("command.game_day_parts", steps=reduce(lambda a, b: say("command.then", earlier=a, last=b), steps))
    named = intent.pod or intent.service or intent.node or (intent.zone and say("command.zone", zone=intent.zone))
    target, operation = named or say("command.service"), OPERATIONS.get(intent.action)
    key = (_WITH_A_TARGET if named else _WITH_NO_TARGET).get(intent.action, intent.action)
    callee = {"callee": intent.values.get("callee", say("command.service"))} if key == "reach" else {}
    command = operation.of(intent).command(target) if operation else say(f"command.{key}", target=target, **callee)
    if place := " ".join(filter(None, (None if intent.cluster else intent.env, intent.cluster))):
        command = say("command.in", command=command, place=place)
    if intent.namespace:
        command = say("command.namespace", command=command, namespace=intent.namespace)
    if intent.duration_s:
        command = say("command.for", command=command, duration=intent.duration_s)
    return say("command.what_if", command=command) if intent.dry_run else command

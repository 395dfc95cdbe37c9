"""Writes an intent as a sentence that the grammar reads back as the same intent."""

from bot.model.intent import Intent
from bot.model.phrase import Phrase, say
from bot.operations import OPERATIONS


def command_of(intent: Intent) -> Phrase:
    """What the intent lacks stands as SERVICE or N."""
    target = intent.pod or intent.service or intent.node or say("command.service")
    operation = OPERATIONS.get(intent.action)
    command = operation.of(intent).command(target) if operation else say(f"command.{intent.action}", target=target)
    if place := " ".join(filter(None, (None if intent.cluster else intent.env, intent.cluster))):
        command = say("command.in", command=command, place=place)
    if intent.namespace:
        command = say("command.namespace", command=command, namespace=intent.namespace)
    if intent.duration_s:
        command = say("command.for", command=command, duration=intent.duration_s)
    return say("command.what_if", command=command) if intent.dry_run else command

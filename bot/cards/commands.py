"""Writes an intent as a sentence that the grammar reads back as the same intent."""

from bot.model.intent import Intent
from bot.model.phrase import Phrase, say


def command_of(intent: Intent) -> Phrase:
    """What the intent lacks stands as SERVICE or N."""
    command = _order(intent)
    if intent.pods == 1:
        command = say("command.one_pod", command=command)
    elif intent.pods or intent.pods_percent:
        command = say("command.pods", command=command, count=intent.pods or f"{intent.pods_percent}%")
    if place := " ".join(filter(None, (None if intent.cluster else intent.env, intent.cluster))):
        command = say("command.in", command=command, place=place)
    if intent.namespace:
        command = say("command.namespace", command=command, namespace=intent.namespace)
    if intent.duration_s:
        command = say("command.for", command=command, duration=intent.duration_s)
    return say("command.what_if", command=command) if intent.dry_run else command


def _order(intent: Intent) -> Phrase:
    target = intent.pod or intent.service or intent.node or say("command.service")
    match intent.action:
        case "scale" if intent.replicas_factor:
            return say("command.scale_times", target=target, factor=f"{intent.replicas_factor:g}")
        case "scale" if intent.replicas_delta and intent.replicas_delta > 0:
            return say("command.add", target=target, count=intent.replicas_delta)
        case "scale" if intent.replicas_delta:
            return say("command.remove", target=target, count=-intent.replicas_delta)
        case "scale":
            return say("command.scale", target=target, count="N" if intent.replicas is None else intent.replicas)
        case "rollback" if intent.revision is not None:
            return say("command.rollback_to", target=target, revision=intent.revision)
        case "inject":
            strength = (intent.percent and f"{intent.percent}%", intent.latency_ms and f"{intent.latency_ms}ms")
            fault = " ".join(str(part) for part in (intent.fault, *strength) if part)
            return say("command.inject", target=target, fault=fault)
    return say(f"command.{intent.action}", target=target)

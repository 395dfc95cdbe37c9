"""How many replicas a request means, and for how long. What would take a guess is asked."""

import math
from collections.abc import Iterable
from fractions import Fraction

from bot.model.errors import Refusal
from bot.model.intent import Intent
from bot.model.phrase import say
from bot.model.task import Choice, Unclear
from bot.planning.fleet import Target

DURATIONS_TO_OFFER_S = (1800, 3600, 4 * 3600)


def wanted_size(intent: Intent, target: Target, baseline: int) -> int:
    """`baseline` is the size from before any temporary change."""
    now, name = target.workload.desired, target.workload.name
    size = _stated_size(intent, target, baseline)
    if size < 0:
        raise Refusal(say("refuse.below_zero", service=name, now=now))
    if (intent.direction == "up" and size < now) or (intent.direction == "down" and size > now):
        # Whoever says "up to 2" of a workload that has 6 may have meant 2 more.
        prompt = say("ask.direction", service=name, now=now, size=size)
        raise Unclear(prompt, *_choices(intent, target, (size, _stepped(intent, now, size))), wants="replicas")
    if intent.temporary and intent.duration_s is None:
        timed = [
            Choice(label=say("choice.hold", hold=hold), intent=intent.but(duration_s=hold))
            for hold in DURATIONS_TO_OFFER_S
        ]
        for_good = Choice(label=say("choice.permanent"), intent=intent.but(temporary=False))
        raise Unclear(say("ask.duration", before=now, after=size), *timed, for_good, wants="duration_s")
    return size


def _stated_size(intent: Intent, target: Target, baseline: int) -> int:
    now, name = target.workload.desired, target.workload.name
    if intent.replicas is not None:
        return intent.replicas
    if intent.replicas_delta is not None:
        return now + intent.replicas_delta
    if intent.replicas_factor is not None:
        # As a fraction, since 10 * 1.1 is a little over 11 in floating point.
        return math.ceil(now * Fraction(intent.replicas_factor).limit_denominator(1000))
    if intent.to_or_by is not None:
        sizes = (intent.to_or_by, _stepped(intent, now, intent.to_or_by))
        prompt = say("ask.to_or_by", service=name, now=now, count=intent.to_or_by)
        raise Unclear(prompt, *_choices(intent, target, sizes), wants="replicas")
    usual = (now - 1, math.ceil(now / 2)) if intent.direction == "down" else (now + 1, now + 2, now * 2)
    choices = _choices(intent, target, (baseline, *usual))
    raise Unclear(say("ask.replicas", service=name, now=now), *choices, wants="replicas")


def _stepped(intent: Intent, now: int, step: int) -> int:
    return now + step if intent.direction == "up" else now - step


def _choices(intent: Intent, target: Target, sizes: Iterable[int]) -> list[Choice]:
    now = target.workload.desired
    exact = intent.but(replicas_delta=None, replicas_factor=None, direction=None, to_or_by=None)
    return [
        Choice(label=say("choice.size", before=now, after=size), intent=target.pin(exact).but(replicas=size))
        for size in dict.fromkeys(sizes)
        if size > 0 and size != now
    ]

"""Reads an amount of CPU or memory as people type it, and asks where Kubernetes would read it otherwise."""

import math
import re
import unicodedata
from decimal import Decimal

from bot.fleet.resources import Resource, written
from bot.fleet.surroundings import quantity
from bot.model.errors import Refusal
from bot.model.intent import Intent
from bot.model.phrase import say, verbatim
from bot.model.task import Choice, Unclear

MIB = 2**20
FEWEST_CORES_TO_DOUBT = 50
_AMOUNT = re.compile(r"(\d+(?:\.\d+)?|\.\d+) ?([^\d\s.+-]*)")
_CORES = ("", "c", "core", "cores", "cpu", "cpus", "vcpu", "核", "个核")
_MILLICORES = ("m", "millicore", "millicores", "毫核")
_MEMORY_UNIT = re.compile(r"([kmgt])(i?)b?", re.IGNORECASE)


def resource_of(typed: str) -> Resource | None:
    """The resource that the unit belongs to. An `m` may be a thousandth of a core, or a megabyte typed in haste."""
    unit = _split(typed)[1].lower()
    if unit in ("", "m"):
        return None
    return "cpu" if unit in (*_CORES, *_MILLICORES) else "memory"


def read_amount(resource: Resource, typed: str, current: str | None, request: Intent) -> Decimal:
    """The cores or bytes that are meant. A question's buttons hold `request` with each likely amount."""
    number, unit = _split(typed)
    meant = _cores(number, unit) if resource == "cpu" else _bytes(number, unit, current or "")
    if not meant or not number:
        raise Refusal(say("refuse.amount", amount=typed))
    if list(meant) == [""]:
        return meant[""]
    choices = [
        Choice(label=verbatim(label), intent=request.but(amount=_exactly(resource, each)))
        for label, each in meant.items()
    ]
    is_decimal = resource == "memory" and unit and len(meant) > 1
    raise Unclear(say("ask.decimal_unit" if is_decimal else "ask.amount_unit", amount=typed), *choices)


def multiplied(resource: Resource, current: str, factor: float) -> Decimal:
    """Rounded up to a whole millicore, or to a whole Mi unless it comes out as whole megabytes."""
    exact = quantity(current) * Decimal(str(factor))
    step = Decimal("0.001") if resource == "cpu" else Decimal(MIB if exact % 10**6 else 1)
    return math.ceil(exact / step) * step


def without_doubt(resource: Resource, amount: str) -> str:
    """An amount of a manifest, written so that `read_amount` does not ask about it."""
    return _exactly(resource, quantity(amount))


def _exactly(resource: Resource, value: Decimal) -> str:
    text = written(resource, value)
    if resource == "cpu":
        return text if value < FEWEST_CORES_TO_DOUBT else f"{math.ceil(value * 1000)}m"
    return text if text.endswith("i") else str(math.ceil(value))


def _split(typed: str) -> tuple[Decimal, str]:
    if (found := _AMOUNT.fullmatch(unicodedata.normalize("NFKC", typed).strip())) is None:
        raise Refusal(say("refuse.amount", amount=typed))
    return Decimal(found[1]), found[2].replace("兆", "MB")


def _cores(number: Decimal, unit: str) -> dict[str, Decimal]:
    """What it may mean, by the label of its button. The one sure meaning has none."""
    if unit == "M" or (not unit and number >= FEWEST_CORES_TO_DOUBT):
        return {f"{number}m": number / 1000}
    if unit.lower() in _MILLICORES:
        return {"": number / 1000} if number >= 1 else {str(number): number}
    return {"": number} if unit.lower() in _CORES else {}


def _bytes(number: Decimal, unit: str, current: str) -> dict[str, Decimal]:
    if not unit:
        return (
            {"": number} if number >= MIB else {f"{number}{each}": quantity(f"{number}{each}") for each in ("Mi", "Gi")}
        )
    if (found := _MEMORY_UNIT.fullmatch(unit)) is None:
        return {}
    prefix = found[1].upper()
    binary, decimal = quantity(f"{number}{prefix}i"), number * 1000 ** ("KMGT".index(prefix) + 1)
    if found[2]:
        return {"": binary}
    # Whoever writes M in the manifest means it.
    if unit in ("M", "G") and current.endswith(("M", "G")):
        return {"": decimal}
    return {f"{number}{prefix}i": binary, f"{number}{prefix} (≈ {decimal / MIB:.0f}Mi)": decimal}

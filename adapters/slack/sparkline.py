import math
from bisect import bisect_left

from bot.model.card import Chart

BARS = "▁▂▃▄▅▆▇█"
MAX_BARS = 30  # one line on a phone


def sparkline(chart: Chart) -> str:
    """The label and range on one line and the bars on the next, or nothing if there is no measurement."""
    values = [sample.value for sample in chart.samples if math.isfinite(sample.value)]
    if not values:
        return ""
    low, high = min(values), max(values)
    shares = [level / len(BARS) for level in range(1, len(BARS))] if low < high else []
    steps = [low * (1 - share) + high * share for share in shares]
    bars = "".join(BARS[bisect_left(steps, value)] for value in _thinned(values))
    span = f"{_number(low)}–{_number(high)}" if low < high else _number(low)
    return f"{chart.label} {span} {chart.unit}".strip() + f"\n{bars}"


def _thinned(values: list[float]) -> list[float]:
    """Of each few neighbours, keep the one furthest from the start, so that a short spike or dip still shows."""
    stride = math.ceil(len(values) / MAX_BARS)
    groups = (values[start : start + stride] for start in range(0, len(values), stride))
    return [max(group, key=lambda value: abs(value - values[0])) for group in groups]


def _number(value: float) -> str:
    return f"{round(value, 2):g}"

"""Writes amounts of CPU and memory in the units of a manifest."""

MIB, GIB = 2**20, 2**30


def amount(resource: str, value: float) -> str:
    """`value` is in cores for `cpu`, and otherwise in bytes."""
    if resource == "cpu":
        return f"{round(value * 1000)}m" if value < 1 else f"{round(value, 1):g}"
    return f"{round(value / MIB)}Mi" if value < GIB else f"{round(value / GIB, 1):g}Gi"

"""The kubectl commands that do what a task does, in full or short enough for a plan's card."""

from bot.model.card import CUT
from bot.model.task import Task


def in_full(task: Task) -> str:
    return "\n".join(_commands(task))


def without_scripts(task: Task) -> str:
    """A command that holds a script is cut before its options."""
    return "\n".join(f"{each.partition(' --')[0]} {CUT}" if "\n" in each else each for each in _commands(task))


def has_scripts(task: Task) -> bool:
    return any("\n" in command for command in _commands(task))


def _commands(task: Task) -> list[str]:
    return [command for each in task.parts or [task] if each.plan for command in each.plan.kubectl]

"""What a person at a terminal says to a card."""

import sys
import termios

from pydantic import BaseModel

from bot.model.api import Answer, Confirm, Reject, TaskView
from bot.model.message import MAX_TEXT_LENGTH


def choice_typed(task: TaskView, line: str) -> Answer | None:
    """Choices are shown from 1."""
    numbers = [str(number) for number in range(1, len(task.choices) + 1)]
    return Answer(revision=task.revision, choice=numbers.index(line)) if line in numbers else None


def decision_typed(task: TaskView) -> tuple[str, BaseModel]:
    # A "y" that was typed before this card was drawn is not about this card.
    termios.tcflush(sys.stdin, termios.TCIFLUSH)
    if task.question:
        prompt = f"{'A number, or an' if task.choices else 'An'} answer in words, or Enter to cancel: "
    else:
        prompt = f"Confirm {task.reference}? y, N, or what to change: "
    while len(line := _read(prompt)) > MAX_TEXT_LENGTH:
        print(f"That is over {MAX_TEXT_LENGTH} characters.", file=sys.stderr)
    if line.lower() in ("", "n", "no"):
        return "reject", Reject(revision=task.revision)
    if task.question:
        return "answer", choice_typed(task, line) or Answer(revision=task.revision, text=line)
    if line.lower() in (
        "y",
        "yes",
        "confirm",
        f"confirm {task.reference.lower()}",
        "确认",
        f"确认 {task.reference.lower()}",
    ):
        return "confirm", Confirm(revision=task.revision)
    return "reject", Reject(revision=task.revision, feedback=line)


def _read(prompt: str) -> str:
    print(prompt, end="", file=sys.stderr, flush=True)
    return sys.stdin.buffer.readline().decode(errors="replace").strip()

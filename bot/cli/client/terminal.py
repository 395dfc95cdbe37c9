"""Prints cards as text, and reads the person's answers. All text from the server is printed through `Screen`."""

import re
import sys
import termios
import threading
from collections.abc import Callable, Iterator

from pydantic import BaseModel

from bot.model.api import Answer, Confirm, Reject, TaskView
from bot.model.card import TONE_ICONS, Card, sparklines, stages_line
from bot.model.message import MAX_TEXT_LENGTH

# Whatever could move the cursor, give the terminal an order, or make a line read as another.
_CONTROLS = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


class Screen:
    def __init__(self, write: Callable[[str], None]) -> None:
        self._write = write
        self._shown: dict[str, TaskView] = {}
        self._lock = threading.Lock()

    def say(self, *lines: str) -> None:
        if lines:
            with self._lock:
                self._write("\n".join(_CONTROLS.sub("�", line) for line in lines))

    def card(self, card: Card) -> None:
        self.say(*_whole(card))

    def task(self, task: TaskView) -> bool:
        """Print a waiting card whole, and after that only what is new. Return whether its stage is new."""
        before = self._shown.get(task.id)
        if task.state == "asking" and not task.waits:
            return False  # being planned
        self._shown[task.id] = task
        moved = before is None or _stage(before) != _stage(task)
        if before is None or (task.waits and _terms(before) != _terms(task)):
            self.say(*_whole(task.card), *(f"  {n}. {choice}" for n, choice in enumerate(task.choices, 1)))
        else:
            self.say(*_news(before, task, moved))
        if task.answer and moved:
            self.card(task.answer)
        return moved


def _stage(task: TaskView) -> object:
    return task.state, task.revision


def _terms(task: TaskView) -> object:
    return task.revision, task.card.lines


def _whole(card: Card) -> Iterator[str]:
    yield f"{TONE_ICONS[card.tone]} {card.title}  {card.reference}".rstrip()
    yield from (f"  {line.text}" for line in card.lines)
    yield from (f"  │ {line}" for line in card.excerpt.splitlines())
    yield from (f"  {line}" for line in (*sparklines(card), stages_line(card)) if line)


def _news(before: TaskView, task: TaskView, moved: bool) -> Iterator[str]:
    card = task.card
    if moved and (task.final or task.state == "holding"):
        yield from _whole(card)
        return
    if moved or card.stages != before.card.stages:
        yield f"  {task.reference} {task.state}  {stages_line(card)}".rstrip()
    if task.steps != before.steps:
        yield f"  {task.reference} step {len(task.steps)} is {task.steps[-1]}"
    # Figures move every second, and would fill a pipeline's log.
    yield from (
        f"  {task.reference} {line.text}"
        for line in card.lines
        if line.style == "warning" and line not in before.card.lines
    )


def choice_typed(task: TaskView, line: str) -> Answer | None:
    """The choice whose number, counted from 1, is on the line."""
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
    reference = task.reference.lower()
    if line.lower() in ("y", "yes", "confirm", f"confirm {reference}", "确认", f"确认 {reference}"):
        return "confirm", Confirm(revision=task.revision)
    return "reject", Reject(revision=task.revision, feedback=line)


def _read(prompt: str) -> str:
    print(prompt, end="", file=sys.stderr, flush=True)
    return sys.stdin.buffer.readline().decode(errors="replace").strip()

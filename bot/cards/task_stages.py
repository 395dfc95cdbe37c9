"""The row of stages on a task's card, from understood to undone."""

from collections.abc import Iterator
from typing import Literal

from bot.cards.locale import Locale
from bot.model.card import Stage
from bot.model.phrase import Phrase, say
from bot.model.states import ACTIVE
from bot.model.task import Task


def stages_of(task: Task, locale: Locale) -> Iterator[Stage]:
    if task.intent.cron:
        return
    if task.plan is None or task.is_what_if or (task.state not in ("planned", *ACTIVE) and not task.progress):
        return
    progress, state = task.progress, task.state
    applied = progress is not None and progress.applied == len(task.plan.steps)
    verified = progress is not None and progress.verified
    stopped: Literal["failed", "todo"] = "failed" if state == "failed" or (progress and progress.failure) else "todo"

    def stage(label: Phrase, done: bool, active: bool, otherwise: Literal["failed", "todo"] = "todo") -> Stage:
        return Stage(label=locale(label), status="done" if done else "active" if active else otherwise)

    for label in (say("stage.understood"), say("stage.planned"), say("stage.checked")):
        yield stage(label, True, False)
    yield stage(say("stage.apply"), applied, state == "running", stopped)
    checked = verified and (task.is_temporary or state == "done")
    yield stage(say("stage.verify"), checked, applied and state == "running", stopped if applied else "todo")
    if task.is_temporary and not (progress and progress.keep):
        held = verified and state != "holding" and not (progress and progress.failure)
        yield stage(say("stage.hold"), held, state == "holding", stopped if verified else "todo")
        undone = state == "done" or (state == "failed" and progress is not None and progress.failure is not None)
        yield stage(say("stage.undo"), undone, state == "undoing", "failed" if state == "failed" else "todo")

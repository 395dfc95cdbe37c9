"""`muster run`: one request, followed to its result."""

import json
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import Literal

from bot.cli.client.connection import Connection, Declined, OutOfReach
from bot.cli.client.exits import Exit
from bot.cli.client.prompts import decision_typed
from bot.cli.client.screen import Screen
from bot.model.api import Confirm, RawRequest, Recover, Reject, Result, TaskView

_OUTCOMES = {"answered": Exit.OK, "unclear": Exit.UNCLEAR, "refused": Exit.REFUSED}


@dataclass(frozen=True)
class Terms:
    yes: bool
    until: Literal["in-force", "end"] | None
    timeout_s: int | None
    as_json: bool


class _TimeUp(BaseException):
    """Like an interrupt, it must not be taken for a failure of whatever was running."""


def run_once(url: str, request: RawRequest, key: str, terms: Terms) -> Exit:
    screen = Screen(partial(print, file=sys.stderr if terms.as_json else sys.stdout, flush=True))
    run = _Run(Connection(url, screen.say), screen, terms)
    try:
        with _time_limit(terms.timeout_s):
            status = run.carry_out(request, key)
    except Declined as refusal:
        status = run.stop(Exit.REFUSED, str(refusal))
    except OutOfReach as error:
        status = run.stop(Exit.OUT_OF_REACH, str(error))
    except _TimeUp:
        status = run.give_up(Exit.TIMED_OUT)
    except KeyboardInterrupt:
        status = run.give_up(Exit.INTERRUPTED)
    if terms.as_json:
        print(json.dumps({"id": key, **run.report(status)}))
    return status


@dataclass
class _Run:
    muster: Connection
    screen: Screen
    terms: Terms
    result: Result | None = None
    task: TaskView | None = None
    detail: str = ""

    def carry_out(self, request: RawRequest, key: str) -> Exit:
        self.result = result = self.muster.ask(request, key)
        if result.card:
            self.screen.card(result.card)
        if result.task is None:
            return self._without_a_task(result)
        self.task = result.task
        while (status := self._follow(self.task)) is None:
            pass
        return status

    def stop(self, status: Exit, detail: str) -> Exit:
        self.detail = detail
        self.screen.say(detail)
        return status

    def give_up(self, status: Exit) -> Exit:
        """Take back a card that waits, and end a drill. A confirmed change goes on, since half of one helps nobody."""
        if self.task is None:
            return self.stop(status, "Stopped before any answer. The request may have arrived.")
        self.muster.patience_s = 0
        with suppress(Declined, OutOfReach, KeyboardInterrupt):
            self.task = task = self.muster.read(self.task)
            if self._is_own and task.state in ("asking", "planned"):
                self.muster.decide(task, "reject", Reject(revision=task.revision))
            elif self._is_own and task.drill and not task.final:
                self.muster.decide(task, "recover", Recover())
            self.task = self.muster.read(task)
        task = self.task
        ending = f' To end it now: muster run "recover {task.id}"' if task.ends_at and task.state != "undoing" else ""
        return self.stop(status, f"Stopped. {task.id} is {task.state}{'' if task.final else ', and goes on'}.{ending}")

    def report(self, status: Exit) -> dict[str, object]:
        card = self.result.card if self.result else None
        return {
            "status": status.name.lower(),
            "exit_code": status.value,
            "detail": self.detail,
            "card": card and card.model_dump(mode="json"),
            "task": self.task and self.task.model_dump(mode="json"),
        }

    @property
    def _is_own(self) -> bool:
        """Whether this request made the task, and did not merely name it."""
        return self.result is not None and self.result.outcome == "task"

    def _without_a_task(self, result: Result) -> Exit:
        if result.outcome not in _OUTCOMES:
            return self.stop(Exit.UNVERIFIED, "That was taken, but you may not see the task, and so not how it ends.")
        if result.card is None:
            return self.stop(Exit.REFUSED, "That was more than requests_per_minute allows. Ask again with a new key.")
        return _OUTCOMES[result.outcome]

    def _follow(self, followed: TaskView) -> Exit | None:
        """None after a decision, since what the stream holds by then is out of date."""
        for task in self.muster.follow(followed):
            self.task, moved = task, self.screen.task(task)
            if task.settled or self._has_come_far_enough(task):
                return self._verdict(task)
            if moved and task.final:
                self.screen.say("Looking again in a few seconds, to see that it holds.")
            if task.question or task.may_confirm:
                return self._attend(task)
            if moved and task.state == "planned":
                who = ", ".join(task.approvers) or "someone with the right"
                self.screen.say(
                    f"Waiting for {who}. One of them can say “show {task.id}” and “confirm {task.reference}” in chat, "
                    f'or with their own token: muster run "confirm {task.reference}"'
                )
        return None

    def _verdict(self, task: TaskView) -> Exit:
        if (status := Exit.of(task)) is Exit.OK and self._is_own and task.altered_by:
            who = ", ".join(task.altered_by)
            return self.stop(Exit.ALTERED, f"{task.id} did not run as it was asked for: {who} amended or ended it.")
        return status

    def _has_come_far_enough(self, task: TaskView) -> bool:
        if self.terms.until == "in-force":
            return task.final or task.state == "holding"
        return self.terms.until is None and task.state == "holding" and not task.drill

    def _attend(self, task: TaskView) -> Exit | None:
        why = self._why_not_confirm(task)
        if task.may_confirm and not why:
            self._confirm(task)
        elif sys.stdin.isatty():
            try:
                self.muster.decide(task, *decision_typed(task))
            except Declined as refusal:
                self.screen.say(str(refusal))
        elif task.question:
            return self.stop(
                Exit.UNCLEAR, f"{task.id} needs an answer, and nothing was changed. Say it in the request."
            )
        else:
            how = f'muster run "confirm {task.reference}"'
            return self.stop(Exit.UNCONFIRMED, f"Not confirmed: {why}. Until the card expires: {how}")
        return None

    def _why_not_confirm(self, task: TaskView) -> str | None:
        if not self.terms.yes:
            return "there is no --yes and no terminal"
        # Any later revision has been amended or planned anew, which is not what --yes was written for.
        if not self._is_own or task.revision > 1:
            return "--yes confirms only a first plan"
        return "a model read the sentence, so a person has to read the card" if task.read_by else None

    def _confirm(self, task: TaskView) -> None:
        try:
            self.muster.decide(task, "confirm", Confirm(revision=task.revision))
        except Declined:
            # Someone else may have been quicker, or this very call, if its first answer was lost.
            latest = self.muster.read(task)
            if latest.may_confirm and latest.revision == task.revision:
                raise


@contextmanager
def _time_limit(seconds: int | None) -> Iterator[None]:
    def enqueue(*_: object) -> None:
        raise _TimeUp

    signal.signal(signal.SIGALRM, enqueue)
    signal.alarm(min(seconds or 0, 2**31 - 1))
    try:
        yield
    finally:
        signal.alarm(0)

"""`muster run`: one request, followed to its result."""

import json
import os
import re
import signal
import sys
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from enum import IntEnum
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from typer.core import TyperCommand

from bot.cli.client.connection import Connection, Declined, OutOfReach
from bot.cli.client.terminal import Screen, decision_typed
from bot.cli.options import DEFAULT_URL, Url, loading
from bot.config.documents import validate
from bot.config.errors import SetupError
from bot.model.api import KEY_PATTERN, Confirm, RawRequest, Recover, Reject, ReportFormat, Result, TaskView
from bot.model.base import Json, Seconds

commands = typer.Typer()


class Exit(IntEnum):
    """The exit status of `muster run`. Pipelines depend on these numbers."""

    OK = 0
    FAILED = 1
    USAGE = 2
    REFUSED = 3
    UNCLEAR = 4
    UNCONFIRMED = 5
    REJECTED = 6
    EXPIRED = 7
    UNVERIFIED = 8
    OUT_OF_REACH = 9
    TIMED_OUT = 10
    ALTERED = 11
    NOT_HELD = 12
    INTERRUPTED = 130

    @classmethod
    def of(cls, task: TaskView) -> "Exit":
        """The status for a task that is final or in force."""
        if task.state not in ("done", "holding"):
            return cls[task.state.upper()]
        nothing_to_verify = task.dry_run or task.answer is not None
        return cls.OK if task.verified or nothing_to_verify else cls.UNVERIFIED


_REPORTS: dict[str, ReportFormat] = {".html": "html", ".xml": "junit"}
_OUTCOMES = {"answered": Exit.OK, "unclear": Exit.UNCLEAR, "refused": Exit.REFUSED}


@dataclass(frozen=True)
class RunOptions:
    yes: bool
    until: Literal["in-force", "end"] | None
    timeout_s: int | None
    as_json: bool
    fail_on: Literal["no", "unknown"] | None = None
    reports: tuple[Path, ...] = ()


class _TimeUp(BaseException):
    """`--timeout` has passed. Like an interrupt, it must not be caught as a failure of whatever was running."""


def _option(what: str, *names: str) -> Any:
    return typer.Option(*names, help=what, show_default=False)


class _WithSlots(TyperCommand):
    """Adds the flags of the declared slots when they are needed, since loading the declarations takes a while."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        own = {name for parameter in self.params for name in parameter.opts}
        if all(arg.partition("=")[0] in own for arg in args if arg.startswith("--")):
            return super().parse_args(ctx, args)
        with loading():
            from bot.cli.client.slots import slot_options

        self.params = [*self.params, *(slots := slot_options())]
        rest = super().parse_args(ctx, args)
        ctx.meta["slots"] = {slot.name: ctx.params.pop(slot.name) for slot in slots}
        return rest


@commands.command(cls=_WithSlots)
def run(
    context: typer.Context,
    sentence: Annotated[str | None, typer.Argument(help="As you would say it in chat. Or give --action.")] = None,
    yes: Annotated[bool, _option("Confirm the first plan, as the token's holder.", "--yes")] = False,
    as_json: Annotated[bool, _option("Print the result as JSON, and the progress on stderr.", "--json")] = False,
    until: Annotated[
        Literal["in-force", "end"] | None,
        _option("By default, a temporary change is followed until it is in force, and all else to its end."),
    ] = None,
    fail_on: Annotated[
        Literal["no", "unknown"] | None,
        _option("Exit with 12 if the service did not hold in a drill. With unknown, also if that was not measured."),
    ] = None,
    report: Annotated[list[Path] | None, _option("Save a game day's report: NAME.html, or NAME.xml for JUnit.")] = None,
    timeout: Annotated[str | None, _option("Give up after this long, such as 10m.")] = None,
    idempotency_key: Annotated[str | None, _option("A run with the same key takes up the same task.")] = None,
    url: Url = DEFAULT_URL,
    action: Annotated[str | None, _option("An operation or a question, in place of a sentence: scale, logs…")] = None,
    service: Annotated[str | None, _option("The workload's exact name.")] = None,
    node: Annotated[str | None, _option("For a fault on a node.")] = None,
    zone: Annotated[str | None, _option("For the loss of a zone.")] = None,
    env: Annotated[str | None, _option("prod, staging, test or dev.")] = None,
    cluster: Annotated[str | None, _option("Its name in the configuration.")] = None,
    namespace: Annotated[str | None, _option("One of those that are listed.")] = None,
    duration: Annotated[str | None, _option("Undo it after this long, such as 90s or 1h.", "--for")] = None,
    param: Annotated[list[str] | None, _option("Any field as NAME=VALUE, such as pod=cart-0.")] = None,
    reason: Annotated[str | None, _option("A reason or a ticket, for the card and the record.")] = None,
    break_glass: Annotated[str | None, _option("Why a freeze should be broken.")] = None,
    dry_run: Annotated[bool, _option("Show the plan, and change nothing.", "--dry-run")] = False,
) -> None:
    """Make one request as the holder of MUSTER_TOKEN, and follow it.

    Exits 0 done, 1 failed, 2 wrong usage or token, 3 refused, 4 unclear, 5 unconfirmed, 6 rejected, 7 expired,
    8 unverified, 9 out of reach, 10 timed out, 11 altered by someone, 12 not held, 130 interrupted.
    """
    fields = {
        "action": action, "service": service, "node": node, "zone": zone, "env": env, "cluster": cluster,
        "namespace": namespace, "reason": reason, "glass": break_glass, "dry_run": dry_run or None,
        **context.meta.get("slots", {}),
    }  # fmt: skip
    request = _request_of(sentence, fields | {"duration_s": _seconds(duration, "--for")}, param or [])
    if fail_on and until == "in-force":
        raise SetupError("--fail-on needs the drill's result, so leave out --until in-force")
    terms = RunOptions(yes, until, _seconds(timeout, "--timeout"), as_json, fail_on, _writable(report or []))
    raise typer.Exit(_run_once(url, request, _key_of(idempotency_key), terms))


def _run_once(url: str, request: RawRequest, key: str, options: RunOptions) -> Exit:
    screen = Screen(partial(print, file=sys.stderr if options.as_json else sys.stdout, flush=True))
    run = _Run(Connection(url, screen.say), screen, options)
    try:
        with _time_limit(options.timeout_s):
            status = run.carry_out(request, key)
    except Declined as refusal:
        status = run.stop(Exit.REFUSED, str(refusal))
    except OutOfReach as error:
        status = run.stop(Exit.OUT_OF_REACH, str(error))
    except _TimeUp:
        status = run.give_up(Exit.TIMED_OUT)
    except KeyboardInterrupt:
        status = run.give_up(Exit.INTERRUPTED)
    if not run.save_reports() and status is Exit.OK:
        status = Exit.OUT_OF_REACH
    if options.as_json:
        print(json.dumps({"id": key, **run.report(status)}))
    return status


@dataclass
class _Run:
    muster: Connection
    screen: Screen
    options: RunOptions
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

    def save_reports(self) -> bool:
        """Save a game day's reports, however it has ended. Return False if one could not be had."""
        if self.options.reports and not (self.task and self.task.steps):
            self.screen.say("No game day has begun, so there is no report.")
            return True
        for file in self.options.reports:
            assert self.task is not None
            try:
                file.write_bytes(self.muster.report(self.task, _REPORTS[file.suffix]))
            except (Declined, OutOfReach, OSError) as error:
                self.screen.say(f"{file} was not saved: {error}")
                return False
        return True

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
        """Follow the task to an exit status. Return None after a decision, which outdates the stream."""
        for task in self.muster.follow(followed):
            self.task, moved = task, self.screen.task(task)
            if task.settled or self._has_come_far_enough(task):
                return self._verdict(task)
            if moved and task.final:
                self.screen.say("Looking again in a few seconds, to see that it holds.")
            if task.question or task.may_confirm:
                return self._decide(task)
            if moved and task.state == "planned":
                who = ", ".join(task.approvers) or "someone with the right"
                self.screen.say(
                    f"Waiting for {who}. One of them can say “show {task.id}” and “confirm {task.reference}” in chat, "
                    f'or with their own token: muster run "confirm {task.reference}"'
                )
        return None

    def _verdict(self, task: TaskView) -> Exit:
        if task.held and self.options.fail_on and task.held in ("no", self.options.fail_on):
            what = "did not hold" if task.held == "no" else "was not measured"
            return self.stop(Exit.NOT_HELD, f"The service {what} in {task.id}.")
        if (status := Exit.of(task)) is Exit.OK and self._is_own and task.altered_by:
            who = ", ".join(task.altered_by)
            return self.stop(Exit.ALTERED, f"{task.id} did not run as it was asked for: {who} amended or ended it.")
        return status

    def _has_come_far_enough(self, task: TaskView) -> bool:
        if self.options.until == "in-force":
            return task.final or task.state == "holding"
        return self.options.until is None and task.state == "holding" and not task.drill

    def _decide(self, task: TaskView) -> Exit | None:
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
        if not self.options.yes:
            return "there is no --yes and no terminal"
        # Any later revision has been amended or planned anew, which is not what --yes was written for.
        if not self._is_own or task.revision > 1:
            return "--yes confirms only a first plan"
        why = "a model read the sentence" if task.read_by else "words of the sentence were left over or corrected"
        return None if task.exact else f"{why}, so a person has to read the card"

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
    def on_alarm(*_: object) -> None:
        raise _TimeUp

    signal.signal(signal.SIGALRM, on_alarm)
    signal.alarm(min(seconds or 0, 2**31 - 1))
    try:
        yield
    finally:
        signal.alarm(0)


def _request_of(sentence: str | None, fields: Json, parameters: list[str]) -> RawRequest:
    """Turn the arguments into a request. None of them is ever ignored."""
    given = {name: value for name, value in fields.items() if value is not None}
    if sentence is not None and (given or parameters):
        raise SetupError('give a sentence or --action with its options, not both; a dry run is "plan …" in a sentence')
    if sentence is not None:
        return validate(RawRequest, {"text": sentence}, "the sentence")
    if "action" not in given:
        raise SetupError(
            'say what to do, as in: muster run "status cart", or muster run --action status --service cart'
        )
    from bot.cli.client.slots import checked_order

    return RawRequest(intent=checked_order(given, parameters))


def _writable(reports: list[Path]) -> tuple[Path, ...]:
    """Check the names first, so that no game day is run for a report that cannot be saved."""
    for file in reports:
        if file.suffix not in _REPORTS or file.is_dir() or not os.access(file.parent, os.W_OK):
            raise SetupError(f"--report {file}: give NAME.html or NAME.xml, in a folder that can be written to")
    return tuple(reports)


def _seconds(text: str | None, option: str) -> int | None:
    return None if text is None else int(validate(Seconds, text, option))


def _key_of(given: str | None) -> str:
    """The idempotency key, made up if none is given, so that a request whose answer was lost can be sent again."""
    if given is not None and not re.fullmatch(KEY_PATTERN, given):
        raise SetupError(
            "--idempotency-key: write up to 200 letters, digits and ._:- that start with a letter or digit"
        )
    return given or uuid.uuid4().hex

"""`muster tasks`, `show` and `replay`: they read the store, and touch no cluster."""

import json
import re
import time
from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal

import typer

from bot.cards import pages
from bot.cards.locale import Locale
from bot.cards.task_card import task_card
from bot.cli.options import DEFAULT_CONFIG, AsJson, ConfigFile
from bot.cli.stored import existing_store
from bot.config.errors import SetupError
from bot.config.file import Config, load_config
from bot.gamedays.report import Report
from bot.model.api import ReportFormat
from bot.model.phrase import say
from bot.model.task import Task
from bot.model.trace import Event
from bot.skills.library import Library

LONGEST_PAUSE_S = 5

TaskId = Annotated[str, typer.Argument(help="Such as E7.")]
commands = typer.Typer()


@commands.command()
def tasks(
    file: ConfigFile = DEFAULT_CONFIG, limit: Annotated[int, typer.Option(min=1)] = 20, as_json: AsJson = False
) -> None:
    """List the latest tasks."""
    config = load_config(file)
    with existing_store(config) as store, store.read() as tx:
        latest = tx.tasks.latest(limit)
    locale = Locale("en", config.timezone, time.time())
    rows = [
        {
            "task": task.id,
            "state": task.state,
            "staff": task.authors[0].id,
            "title": task_card(task, locale).title,
            "plan": locale(task.headline) if task.headline else None,
        }
        for task in latest
    ]
    if as_json:
        print(json.dumps(rows, ensure_ascii=False))
        return
    for row in rows:
        print(f"{row['task']:<6} {row['state']:<9} {row['staff']:<8} {row['title']}  {row['plan'] or ''}".rstrip())


@commands.command()
def show(
    task: TaskId,
    file: ConfigFile = DEFAULT_CONFIG,
    form: Annotated[Literal["text", "json", "jsonl", "html", "junit"], typer.Option("--format")] = "text",
    as_json: AsJson = False,
) -> None:
    """Print a task's trace: what it heard, read, decided and did. As html or junit, a game day gives its report."""
    config, shown, events = _load(file, task)
    form = "json" if as_json else form
    if form in ("html", "junit"):
        print(_report(config, shown, events, form), end="")
    elif form == "json":
        whole = {"task": shown.id, "state": shown.state, "events": [event.model_dump() for event in events]}
        print(json.dumps(whole, ensure_ascii=False))
    else:
        for event in events:
            print(event.model_dump_json() if form == "jsonl" else _line(config, event))


@commands.command()
def replay(
    task: TaskId,
    file: ConfigFile = DEFAULT_CONFIG,
    speed: Annotated[float, typer.Option(min=0.1, help="No pause is longer than 5 s.")] = 1,
    as_json: AsJson = False,
) -> None:
    """Play a task's trace back at its own pace. Nothing is run again."""
    config, _, events = _load(file, task)
    for previous, event in zip([*events[:1], *events], events, strict=False):
        time.sleep(min(max(0, event.at - previous.at) / speed, LONGEST_PAUSE_S))
        print(event.model_dump_json() if as_json else _line(config, event), flush=True)


def _load(file: Path, name: str) -> tuple[Config, Task, list[Event]]:
    config, number = load_config(file), re.fullmatch(r"[eE]?([0-9]{1,9})(?:\.[0-9]+)?", name)
    with existing_store(config) as store, store.read() as tx:
        if number is None or (task := tx.tasks.get(int(number[1]))) is None:
            raise SetupError(f"there is no task {name}; `muster tasks` lists them")
        return config, task, tx.traces.of(task.number)


def _clock(config: Config, event: Event) -> str:
    return f"{datetime.fromtimestamp(event.at, config.timezone):%m-%d %H:%M:%S}"


def _line(config: Config, event: Event) -> str:
    return f"{_clock(config, event)}  {event.kind:<8}  {event.said.en}"


def _report(config: Config, task: Task, events: list[Event], form: ReportFormat) -> str:
    if task.parts and task.progress:
        locale = Locale(task.language, config.timezone, time.time())
        return Report(task, locale, Library(config.own_skills).documents).written_as(form)
    if form == "junit":
        raise SetupError(f"{task.id} is no game day that has begun, so it has no JUnit report")
    locale = Locale(task.language, config.timezone, task.revised_at)
    card, state = task_card(task, locale), locale(say(f"state.{task.state}"))
    rows = [(_clock(config, event), event, getattr(event.said, task.language)) for event in events]
    return pages.render(
        "bot.cli", "task.html", card=card, state=state, language=task.language, zone=config.timezone, rows=rows
    )

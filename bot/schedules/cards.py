"""The list of schedules, and the weekly digest."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from bot.cards.locale import Locale
from bot.model.base import Place
from bot.model.card import Card, Line, Tone
from bot.model.held import final_held, service_verdict
from bot.model.phrase import Phrase, say, verbatim
from bot.model.schedule import Schedule
from bot.model.task import Task
from bot.operations import command_of

MOST_SCHEDULES = 20
MOST_TROUBLES = 5
MOST_NAMES = 12


class ListedSchedule(NamedTuple):
    schedule: Schedule
    next_start: float
    last_run: Task | None


def schedules_card(listed: Sequence[ListedSchedule], locale: Locale) -> Card:
    lines = []
    for schedule, next_start, last in listed[:MOST_SCHEDULES]:
        row = _row(schedule, next_start)
        if last and (verdict := service_verdict(last)):
            row = say("schedules.last_run", row=row, task=last.id, held=say("answer.held", answer=verdict.answer))
        lines.append(Line(text=locale(row), style="plain" if schedule.state == "active" else "muted"))
    lines += locale.and_more(len(listed), MOST_SCHEDULES)
    hint = say("schedules.hint", schedule=listed[0].schedule.id) if listed else say("schedules.none")
    return Card(title=locale(say("schedules.title")), lines=(*lines, Line(text=locale(hint), style="muted")))


def _row(schedule: Schedule, next_start: float) -> Phrase:
    request = schedule.entry.request if schedule.entry else ""
    what = command_of(schedule.intent.but(namespace=None)) if schedule.intent else verbatim(request)
    states = {
        "active": say("schedules.next", at=next_start),
        "paused": say("schedules.paused"),
        "unapproved": say("schedules.unapproved"),
    }
    about = {"schedule": schedule.label, "what": what, "cron": schedule.cron, "owner": schedule.owner.label}
    return Phrase(key="schedules.row", values={**about, "state": states[schedule.state]})


def digest_card(
    since: float, drills: Sequence[Task], never: Sequence[tuple[Place, str]], unread: Sequence[str], locale: Locale
) -> Card:
    """`drills` are those that ran, and the scheduled ones that did not."""
    counts = Counter("skipped" if not task.progress else task.state for task in drills)
    ran = len(drills) - counts["skipped"]
    lead = say("digest.counts", since=since, ran=ran, failed=counts["failed"], skipped=counts["skipped"])
    lines = [Line(text=locale(lead), style="lead")]
    held = Counter(map(final_held, drills))
    if ran:
        lines.append(Line(text=locale(say("digest.held", yes=held["yes"], no=held["no"], unknown=held["unknown"]))))
    troubles = [task for task in drills if task.state == "failed" or final_held(task) == "no"]
    troubles += [task for task in drills if not task.progress]
    for task in troubles[:MOST_TROUBLES]:
        target = task.intent.service or task.intent.node or ""
        row = say("digest.row", task=task.id, target=target, outcome=_result(task))
        lines.append(Line(text=locale(row), style="warning" if task.progress else "plain"))
    lines += locale.and_more(len(troubles), MOST_TROUBLES)
    names = ", ".join(f"{place.cluster}/{name}" for place, name in never[:MOST_NAMES])
    if never:
        cut = "…" if len(never) > MOST_NAMES else ""
        lines.append(Line(text=locale(say("digest.never", count=len(never), names=names + cut))))
    elif not unread:
        lines.append(Line(text=locale(say("digest.all"))))
    if unread:
        lines.append(Line(text=locale(say("digest.unread", clusters=", ".join(unread))), style="warning"))
    tone: Tone = "warning" if counts["failed"] or held["no"] else "neutral"
    return Card(title=locale(say("digest.title")), tone=tone, lines=tuple(lines))


def _result(task: Task) -> Phrase | str:
    """For a drill that ended as planned, whether the service held. For any other, its outcome."""
    verdict = service_verdict(task)
    return say("answer.held", answer=verdict.answer) if verdict and task.state == "done" else task.outcome or ""

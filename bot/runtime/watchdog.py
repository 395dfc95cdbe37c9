"""The dead-man's switch. Each recurring job marks its success, and a checker that is none of them grades the marks."""

import logging
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from bot.cards import posting
from bot.model.base import Language
from bot.model.cron import times_before
from bot.model.message import Conversation
from bot.model.phrase import Phrase, say
from bot.model.schedule import GRACE_S, Schedule
from bot.requests.request import RequestContext
from bot.runtime import pruning
from bot.schedules import digest
from bot.store.database import Transaction
from bot.store.jobs import STUCK, UNDO, URGENT, Job, Lease, card_queue
from bot.store.schedules import Heartbeat

log = logging.getLogger(__name__)

Grade = Literal["fresh", "stale", "ran-without-success", "manual"]

COMMON_QUEUES = (UNDO, "task", STUCK, URGENT, "message", "incident")
"""Those that have workers whatever is configured."""

CLOCK = "clock"
PULSE_EVERY_S = 15
SILENT_FOR_S = 60
TIME_TO_RECOVER_S = 900


@dataclass(frozen=True)
class Watched:
    job: str
    title: Phrase
    channel: Conversation | None
    should_have_run: float | None
    """None for a job that runs only when someone asks."""
    should_have_succeeded: float = 0
    language: Language = "en"

    def grade(self, mark: Heartbeat) -> Grade:
        if self.should_have_run is None:
            return "manual"
        if max(mark.expected_since, mark.ran_at, mark.succeeded_at) < self.should_have_run:
            return "stale"
        failing = max(mark.expected_since, mark.succeeded_at) < self.should_have_succeeded
        return "ran-without-success" if failing else "fresh"


def queue_names(platforms: Iterable[str], *, models: bool) -> list[str]:
    return [*COMMON_QUEUES, *(["reading"] if models else ()), *map(card_queue, platforms)]


def queues(app: RequestContext) -> dict[int, str]:
    """By a number that does not depend on which others are configured."""
    names = queue_names(app.chats, models=app.models is not None)
    return {zlib.crc32(name.encode()) >> 1: name for name in names}


def start_pulses(app: RequestContext) -> None:
    """An idle worker and a dead one look the same, so each queue is given something to do."""
    with app.store.write() as tx:
        for subject, queue in queues(app).items():
            tx.jobs.schedule("pulse", subject, tx.now, queue=queue)


def pulse(app: RequestContext, lease: Lease) -> None:
    if queue := queues(app).get(lease.subject):
        with app.store.write() as tx:
            tx.jobs.schedule("pulse", lease.subject, tx.now + PULSE_EVERY_S)
            tx.heartbeats.succeeded(f"worker:{queue}")


def last_pulses(tx: Transaction, names: Iterable[str]) -> dict[str, float]:
    return {queue: tx.heartbeats.get(f"worker:{queue}").succeeded_at for queue in names}


def grades(app: RequestContext, tx: Transaction) -> list[tuple[Watched, Heartbeat, Grade]]:
    marks = [(watched, tx.heartbeats.get(watched.job)) for watched in _watched(app, tx)]
    return [(watched, mark, watched.grade(mark)) for watched, mark in marks]


def check(app: RequestContext) -> tuple[bool, list[Job]]:
    """Tell of each finding once, and of its end. Return whether the clock and workers live, and the new cards."""
    with app.store.write() as tx:
        graded = grades(app, tx)
        for watched, mark, grade in graded:
            finding = grade if grade in ("stale", "ran-without-success") else ""
            if finding != mark.reported or mark.expected_since == tx.now:
                tx.heartbeats.reported(watched.job, finding)
            if finding != mark.reported:
                _report(app, tx, watched, mark, grade)
    return all(grade == "fresh" for _, _, grade in graded[: len(queues(app)) + 1]), tx.jobs.made_due


def _report(app: RequestContext, tx: Transaction, watched: Watched, mark: Heartbeat, grade: Grade) -> None:
    last = say("watch.last", at=mark.succeeded_at) if mark.succeeded_at else say("watch.never")
    what, cleared = say(f"watch.{grade}", job=watched.title, last=last), grade in ("fresh", "manual")
    if grade == "fresh" and max(mark.ran_at, mark.succeeded_at) < mark.expected_since:
        what = say("watch.afresh", job=watched.title, last=last)
    log.log(logging.INFO if cleared else logging.ERROR, "%s", app.locale("en")(what))
    if watched.channel:
        card = app.locale(watched.language).notice(what, "neutral" if cleared else "bad")
        posting.notify(app, tx, f"watch:{watched.job}:{grade}:{tx.now}", watched.channel, card, watched.language)


def _watched(app: RequestContext, tx: Transaction) -> Iterator[Watched]:
    schedules, lately = tx.schedules.all(), tx.now - SILENT_FOR_S
    admins = app.site.admins or next((schedule.announce for schedule in schedules), None)
    yield Watched(CLOCK, say("job.clock"), admins, lately)
    for queue in queues(app).values():
        yield Watched(f"worker:{queue}", say("job.worker", queue=queue), admins, lately)
    yield Watched(pruning.JOB, say("job.pruning"), admins, tx.now - 2 * pruning.EVERY_S)
    if schedules:
        due = next(times_before(app.site.digest, tx.now - GRACE_S, app.site.timezone))
        yield Watched(digest.JOB, say("job.digest"), admins, due, due)
    yield from (_of_schedule(app, schedule, tx.now) for schedule in schedules)


def _of_schedule(app: RequestContext, schedule: Schedule, now: float) -> Watched:
    """One skipped run has said why on its own card. Two in a row are a finding."""
    title, zone = say("job.schedule", schedule=schedule.label), app.site.timezone
    if schedule.state == "paused":
        return Watched(schedule.job, title, schedule.announce, None, language=schedule.language)
    announced = next(times_before(schedule.cron, now + schedule.notice_s - GRACE_S, zone)) - schedule.notice_s
    lasts = GRACE_S + ((schedule.intent and schedule.intent.duration_s) or 0) + TIME_TO_RECOVER_S
    over = times_before(schedule.cron, now - lasts, zone)
    _, last_but_one = next(over), next(over)
    return Watched(
        schedule.job, title, schedule.announce, announced, last_but_one - schedule.notice_s, schedule.language
    )

"""The dead-man's switch: grades the heartbeat of each recurring job, and reports those that have stopped.

It runs in a thread of its own, which needs neither Redis nor a worker.
"""

import logging
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import httpx

from bot.cards import posting
from bot.model.base import Language
from bot.model.message import Conversation
from bot.model.phrase import Phrase, say
from bot.model.schedule import GRACE_S, Schedule, times_before
from bot.requests import models
from bot.requests.request import RequestContext
from bot.runtime import housekeeping
from bot.runtime.housekeeping import SCHEDULER, SILENT_FOR_S, queues
from bot.runtime.worker import run_job
from bot.schedules import digest
from bot.store.database import Transaction
from bot.store.jobs import Job, card_queue
from bot.store.locks import SHARED
from bot.store.schedules import Heartbeat

log = logging.getLogger(__name__)

TIME_TO_RECOVER_S = 900
CHECK_EVERY_S = 20
HEARTBEAT_TIMEOUT_S = 5

Grade = Literal["fresh", "stale", "ran-without-success", "manual"]


@dataclass(frozen=True)
class Watched:
    job: str
    title: Phrase
    channel: Conversation | None
    should_have_run: float | None
    """None for a job that runs only when someone asks."""
    should_have_succeeded: float = 0
    language: Language = "en"

    def grade(self, beat: Heartbeat) -> Grade:
        if self.should_have_run is None:
            return "manual"
        if max(beat.expected_since, beat.ran_at, beat.succeeded_at) < self.should_have_run:
            return "stale"
        failing = max(beat.expected_since, beat.succeeded_at) < self.should_have_succeeded
        return "ran-without-success" if failing else "fresh"


def check(app: RequestContext, heartbeat_url: str | None) -> None:
    if app.candidate:
        with app.store.write(SHARED) as tx:
            models.judge_candidate(app, tx)  # a window may end, or a correction come, with no new reading
    alive, cards = report_findings(app)
    # The workers that send cards may be among the dead. A platform with one connection has to wait for its holder.
    ours = {card_queue(name) for name, chat in app.chats.items() if not chat.abilities.one_connection}
    for job in cards:
        if job.queue in ours:
            run_job(app, job.kind, job.subject)
    if alive and heartbeat_url:
        _send_heartbeat(heartbeat_url)


def grades(app: RequestContext, tx: Transaction) -> list[tuple[Watched, Heartbeat, Grade]]:
    beats = [(watched, tx.heartbeats.get(watched.job)) for watched in _watched(app, tx)]
    return [(watched, beat, watched.grade(beat)) for watched, beat in beats]


def report_findings(app: RequestContext) -> tuple[bool, list[Job]]:
    """Report each finding and its end once. Return whether the scheduler and workers live, and the new cards."""
    with app.store.write(SHARED) as tx:
        graded = grades(app, tx)
        for watched, beat, grade in graded:
            finding = grade if grade in ("stale", "ran-without-success") else ""
            if finding != beat.reported or beat.expected_since == tx.now:
                tx.heartbeats.reported(watched.job, finding)
            if finding != beat.reported:
                _report(app, tx, watched, beat, grade)
    return all(grade == "fresh" for _, _, grade in graded[: len(queues(app)) + 1]), tx.jobs.made_due


def _report(app: RequestContext, tx: Transaction, watched: Watched, beat: Heartbeat, grade: Grade) -> None:
    last = say("watch.last", at=beat.succeeded_at) if beat.succeeded_at else say("watch.never")
    what, cleared = say(f"watch.{grade}", job=watched.title, last=last), grade in ("fresh", "manual")
    if grade == "fresh" and max(beat.ran_at, beat.succeeded_at) < beat.expected_since:
        what = say("watch.afresh", job=watched.title, last=last)
    log.log(logging.INFO if cleared else logging.ERROR, "%s", app.locale("en")(what))
    if watched.channel:
        card = app.locale(watched.language).notice(what, "neutral" if cleared else "bad")
        posting.notify(app, tx, f"watch:{watched.job}:{grade}:{tx.now}", watched.channel, card, watched.language)


def _watched(app: RequestContext, tx: Transaction) -> Iterator[Watched]:
    schedules, lately = tx.schedules.all(), tx.now - SILENT_FOR_S
    admins = app.site.admins or next((schedule.announce for schedule in schedules), None)
    yield Watched(SCHEDULER, say("job.clock"), admins, lately)
    for queue in queues(app).values():
        yield Watched(f"worker:{queue}", say("job.worker", queue=queue), admins, lately)
    yield Watched(housekeeping.PRUNING, say("job.pruning"), admins, tx.now - 2 * housekeeping.PRUNE_EVERY_S)
    if schedules:
        due = next(times_before(app.site.digest, tx.now - GRACE_S, app.site.timezone))
        yield Watched(digest.JOB, say("job.digest"), admins, due, due)
    yield from (_of_schedule(app, schedule, tx.now) for schedule in schedules)


def _of_schedule(app: RequestContext, schedule: Schedule, now: float) -> Watched:
    """What is expected of a schedule. One skipped run says why on its own card, so only two are a finding."""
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


def _send_heartbeat(url: str) -> None:
    """Call `heartbeat_url`. It is a secret, so no error's text is logged."""
    try:
        status = httpx.get(url, timeout=HEARTBEAT_TIMEOUT_S).status_code
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        log.warning("heartbeat_url did not answer (%s)", type(error).__name__)
    else:
        log.log(logging.DEBUG if status < 300 else logging.WARNING, "heartbeat_url answered HTTP %d", status)

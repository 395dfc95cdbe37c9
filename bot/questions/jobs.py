"""Lists the Jobs and CronJobs, with their last results."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bot.cards.locale import Styled, unknown_lines
from bot.fleet.jobs import times_of
from bot.model.action import PLACE, Grep
from bot.model.base import Place
from bot.model.card import Card
from bot.model.kube import KubeObject, epoch
from bot.model.phrase import Phrase, say
from bot.questions.question import MOST_LISTED, Asked, Question, matching


class _Result(NamedTuple):
    what: Phrase
    at: float
    failed: bool = False
    running: bool = False


class _Entry(NamedTuple):
    place: Place
    name: str
    results: Sequence[_Result]
    """The latest first."""
    times: Phrase | None = None

    @property
    def failed(self) -> bool:
        return any(result.failed for result in self.results)

    @property
    def running(self) -> bool:
        return any(result.running for result in self.results)


class Jobs(Question):
    name = "jobs"
    rank = 22
    takes = PLACE | {"service"}
    examples = ("example.jobs",)
    refines = "status"
    words = (
        r"\b(?:the )?(?P<grep>(?<=the )(?!cron|batch|last|failed)[a-z][-a-z0-9]*|[a-z0-9]+-[-a-z0-9]+)"
        r"(?: |这个)(?:cron ?)?job\b",
        r"\b(?:cron ?jobs?|crons|jobs?)\b|(?:定时|批处理|跑批)任务",
    )

    grep: Grep = None

    def answer(self, asked: Asked) -> Card:
        locale, unknown, no_schedules = asked.locale, dict[Place, str](), dict[Place, str]()
        jobs, withheld = asked.visible("Job", unknown)
        schedules, also_withheld = asked.visible("CronJob", no_schedules)
        words = [word for word in (asked.intent.service, self.grep) if word]
        entries = [
            entry
            for place in jobs
            for entry in _entries(place, jobs[place], schedules.get(place, ()))
            if all(matching(word, entry.name) for word in words)
        ]
        entries.sort(key=lambda entry: (not entry.failed, not entry.running, -max(each.at for each in entry.results)))
        failed, running = sum(each.failed for each in entries), sum(each.running for each in entries)
        lead = say("jobs.total", count=len(entries), failed=failed, running=running) if entries else say("jobs.none")
        rows: list[Styled] = [(lead if jobs else None, "lead")]
        for entry in entries[:MOST_LISTED]:
            name = f"{entry.place.cluster}/{entry.place.namespace} · {entry.name}" if len(jobs) > 1 else entry.name
            label = say("jobs.scheduled", name=name, times=entry.times) if entry.times else name
            row = say("jobs.row", name=label, results=" · ".join(locale(result.what) for result in entry.results))
            rows.append((row, "warning" if entry.failed else "plain"))
        notes: list[Styled] = [(say("filter.words", words=word), "muted") for word in words]
        notes.append((say("answer.withheld") if withheld or also_withheld else None, "muted"))
        return Card(
            title=locale(say("jobs.title")),
            tone="warning" if failed or unknown or no_schedules else "neutral",
            lines=(
                *locale.lines(rows),
                *locale.and_more(len(entries), MOST_LISTED),
                *unknown_lines(no_schedules | unknown, locale),
                *locale.lines(notes),
            ),
        )


def _entries(place: Place, jobs: Sequence[KubeObject], schedules: Sequence[KubeObject]) -> Iterator[_Entry]:
    """One for each CronJob, and one for each Job that belongs to none of them."""
    for schedule in schedules:
        runs = [_result(job) for job in jobs if schedule.uid in job.owners]
        yield _Entry(place, schedule.name, list(_history(schedule, runs)), times_of(schedule))
    scheduled = {schedule.uid for schedule in schedules}
    yield from (_Entry(place, job.name, [_result(job)]) for job in jobs if scheduled.isdisjoint(job.owners))


def _history(schedule: KubeObject, runs: Sequence[_Result]) -> Iterator[_Result]:
    """Whether it is suspended or running, how its last run ended, and if not well, when one last did."""
    if schedule["spec", "suspend"]:
        yield _Result(say("jobs.suspended"), 0)
    in_order = sorted(runs, key=lambda run: run.at)
    yield from [run for run in in_order if run.running][-1:]
    began, succeeded = (schedule["status", key] for key in ("lastScheduleTime", "lastSuccessfulTime"))
    if ended := [run for run in in_order if not run.running][-1:]:
        yield from ended
    elif not runs:  # its Jobs may have been cleared away
        yield _Result(say("jobs.began", at=epoch(began)), epoch(began)) if began else _Result(say("jobs.never"), 0)
    if succeeded and all(run.failed for run in ended):
        yield _Result(say("jobs.last_success", at=epoch(succeeded)), epoch(succeeded))


def _result(job: KubeObject) -> _Result:
    began = epoch(job["status", "startTime"] or job["metadata", "creationTimestamp"])
    if (failure := job.condition("Failed")).get("status") == "True":
        at = epoch(failure["lastTransitionTime"])
        return _Result(say("jobs.failed", at=at, reason=failure.get("reason", "?")), at, failed=True)
    if (success := job.condition("Complete")).get("status") == "True":
        at = epoch(success["lastTransitionTime"])
        return _Result(say("jobs.succeeded", at=at, took=at - began), at)
    if job["spec", "suspend"]:
        return _Result(say("jobs.suspended"), began)
    running = say("jobs.running", at=began)
    retries = job["status", "failed"]
    return _Result(say("jobs.retrying", running=running, count=retries) if retries else running, began, running=True)

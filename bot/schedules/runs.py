"""A schedule's runs: each is announced, and when its time comes planned afresh and put to the guard again."""

import math
from dataclasses import dataclass
from itertools import islice, takewhile

from bot.cards.posting import ChatContext, unreadable_key
from bot.incidents import task_links
from bot.model.errors import Refusal
from bot.model.intent import Intent
from bot.model.phrase import Phrase, say
from bot.model.schedule import GRACE_S, Schedule, times_after
from bot.model.staff import Person
from bot.model.states import Reason
from bot.model.task import Announcement, Confirmation, Task
from bot.operations.game_day import GameDay
from bot.operations.inject import Inject
from bot.schedules import manage
from bot.store.database import Transaction
from bot.store.jobs import Lease
from bot.tasks import audit, conflicts, propose, save
from bot.tasks.context import Extension, TaskContext
from bot.tasks.propose import why_unclear

DRILLS = (Inject.name, GameDay.name)
APPROVAL_OPEN_FOR_S = 86400
TIME_TO_DELIVER_S = 10
MOST_COUNTED = 999


@dataclass
class ScheduledRuns(Extension):
    ctx: TaskContext

    def takes_confirmation(self, tx: Transaction, task: Task, person: Person) -> bool:
        if task.intent.cron:
            manage.approve(self.ctx, tx, task, person)
        return bool(task.intent.cron)

    def takes_job(self, task: Task) -> bool:
        if task.announcement:
            _start_or_skip(self.ctx, task)
        return bool(task.announcement)

    def on_end(self, tx: Transaction, task: Task) -> None:
        """Tell the watchdog of a run whose fault was seen to work, and whose service came back."""
        proved = task.announcement and task.state == "done" and task.progress and task.progress.verified
        if proved and task.schedule and (schedule := tx.schedules.get(task.schedule)):
            tx.heartbeats.succeeded(schedule.job)


def announce_next(ctx: TaskContext, lease: Lease) -> None:
    """A worker's job on a schedule: ask for its approval, or announce the run that is due."""
    with ctx.store.read() as tx:
        schedule = tx.schedules.get(lease.subject)
    if schedule is None or schedule.state == "paused":
        return
    now, task = ctx.now(), None
    is_due = now >= schedule.next_at - schedule.notice_s
    if schedule.intent is None and (is_due or schedule.proposal is None):
        task = _proposal(ctx, schedule)
    elif is_due:
        task = _next_run(ctx, schedule, now)
    needs_no_approval = task and task.intent.cron and task.state == "planned" and not task.verdict.approvers
    # An entry that becomes active just as its run is due keeps that run.
    if is_due and not (needs_no_approval and schedule.next_at > schedule.missed_until(now)):
        settled = max(schedule.next_at, schedule.missed_until(now))
        schedule.next_at = next(times_after(schedule.cron, settled, ctx.site.timezone))

    with ctx.store.write() as tx:
        if task and needs_no_approval:
            manage.activate(ctx, tx, schedule, task, schedule.owner)
            manage.tell_of_time_left_out(ctx, tx, schedule)
            return
        if task:
            save.save_task(ctx, tx, task, propose.next_job_at(task, tx.now))
            audit.verdict(ctx, tx, task)
            schedule.proposal = task.number if schedule.intent is None else None
        if is_due:
            tx.heartbeats.ran(schedule.job)
        tx.schedules.save(schedule)
        tx.jobs.schedule("schedule", schedule.number, schedule.next_at - schedule.notice_s)


def _task(ctx: ChatContext, schedule: Schedule, intent: Intent) -> Task:
    now = ctx.now()
    return Task(
        conversation=schedule.announce,
        language=schedule.language,
        authors=[schedule.owner],
        intent=intent,
        revised_at=now,
        expires_at=now,
        schedule=schedule.number,
    )


def _proposal(ctx: TaskContext, schedule: Schedule) -> Task | None:
    """The task that asks approval for an entry of the configuration, or says why it cannot run. One at a time."""
    assert schedule.entry is not None
    with ctx.store.read() as tx:
        earlier = tx.tasks.get(schedule.proposal) if schedule.proposal else None
    if earlier and not earlier.outcome:
        return None
    intent = ctx.reader.read(schedule.entry.request)
    task = _task(ctx, schedule, intent.but(cron=schedule.cron, notice_s=schedule.notice_s))
    if intent.action in DRILLS and not (intent.dry_run or intent.pod or intent.cron):
        why = _drafted(ctx, task)
    else:
        why = why_unclear(ctx, intent) if intent.action in ("clarify", "none") else say("doubt.unschedulable")
    if why:
        outcome = say("outcome.bad_entry", schedule=schedule.label, request=schedule.entry.request, why=why)
        task.finish(Reason.FORBIDDEN, outcome, ctx.now())
    task.note = say("note.from_the_file", schedule=schedule.label)
    task.expires_at = ctx.now() + APPROVAL_OPEN_FOR_S
    return task


def _next_run(ctx: TaskContext, schedule: Schedule, now: float) -> Task:
    """The announcement of the run that is due, or the report of those that were missed."""
    assert schedule.intent is not None
    task = _task(ctx, schedule, schedule.intent)
    # One that is announced late moves, to keep as much of its notice as it may.
    starts_at = min(max(schedule.next_at, now + schedule.notice_s - 1), schedule.next_at + GRACE_S)
    notice_s = min(schedule.notice_s, max(0, math.ceil(starts_at - now)))
    task.announcement = Announcement(schedule=schedule.label, starts_at=starts_at, notice_s=notice_s)
    task.earlier_run = manage.last_result(ctx, schedule)
    due = times_after(schedule.cron, schedule.next_at - 1, ctx.site.timezone)
    if missed := list(islice(takewhile(lambda at: at <= schedule.missed_until(now), due), MOST_COUNTED)):
        task.finish(Reason.EXPIRED, say("outcome.missed", count=len(missed), at=schedule.next_at), now)
        return task
    return _announced(ctx, task, schedule, starts_at)


def _announced(ctx: TaskContext, task: Task, schedule: Schedule, starts_at: float) -> Task:
    """Plan a run for its announcement. Only a policy skips it this early: other trouble may pass, and is a warning."""
    draft = task.model_copy(deep=True)
    trouble = _drafted(ctx, draft)
    if forbidden := _forbidden_by_policy(ctx, draft, schedule, starts_at):
        draft.finish(Reason.SKIPPED, say("outcome.skipped", why=forbidden), ctx.now())
        return draft
    if trouble:
        task.move_to("planned")
        task.expires_at = starts_at + GRACE_S
    else:
        task = draft
        with ctx.store.read() as tx:
            trouble = _hindrance(ctx, tx, task, schedule)
    task.note = say("note.may_be_skipped", why=trouble) if trouble else None
    return task


def _forbidden_by_policy(ctx: TaskContext, task: Task, schedule: Schedule, starts_at: float) -> Phrase | None:
    """The guard's refusal on rights, limits and freezes. The rules that go by the state of the pods are left out."""
    if not task.plans or schedule.approver is None:
        return None
    lenient = task.model_copy(deep=True)
    for each in lenient.parts or [lenient]:
        each.plan = each.plan and each.plan.but(radius=None, reach=(), second_person=None)
    try:
        ctx.guard.admit(lenient, ctx.guard.still_staff(schedule.approver), "", starts_at)
    except Refusal as refusal:
        return refusal.why
    return None


def _start_or_skip(ctx: TaskContext, task: Task) -> None:
    """Start an announced run, or say why it is skipped."""
    assert task.announcement and task.schedule
    starts_at = task.announcement.starts_at
    why = _drafted(ctx, task) if starts_at <= ctx.now() < starts_at + GRACE_S else None
    with ctx.store.write() as tx:
        schedule = tx.schedules.get(task.schedule)
        if tx.now >= starts_at + GRACE_S:
            task.finish(Reason.EXPIRED, say("outcome.missed", count=1, at=starts_at), tx.now)
        elif task.revised_at >= starts_at or why:
            why = why or _unannounced(tx, task, task.announcement) or _hindrance(ctx, tx, task, schedule)
            if why or not (schedule and schedule.approver):
                task.finish(Reason.SKIPPED, say("outcome.skipped", why=why or say("skip.changed")), tx.now)
            else:
                task.start(Confirmation(by=schedule.approver))
            audit.verdict(ctx, tx, task)
        save.save_task(ctx, tx, task, tx.now if task.state == "running" else propose.next_job_at(task, tx.now))


def _drafted(ctx: TaskContext, task: Task) -> Phrase | None:
    """Plan it with its owner's present rights. Return why it cannot run: a refusal, or a question for nobody."""
    try:
        propose.plan_or_ask(ctx, task, ctx.guard.still_staff(task.authors[-1]))
    except Refusal as refusal:
        return refusal.why
    return propose.unanswerable(task.ask) if task.ask else None


def _hindrance(ctx: TaskContext, tx: Transaction, task: Task, schedule: Schedule | None) -> Phrase | None:
    assert task.announcement is not None
    if schedule is None or schedule.state != "active" or schedule.approver is None:
        return say("skip.changed")
    approved_rules = schedule.approved_rules_of_parts or [schedule.approved_rule]
    for drill, approved in zip(task.parts or [task], approved_rules, strict=True):
        if (rule := drill.verdict.second_person) and drill.verdict.rule != approved:
            return say("skip.not_approved", rule=rule)
    try:
        ctx.guard.admit(task, ctx.guard.still_staff(schedule.approver), "", max(tx.now, task.announcement.starts_at))
    except Refusal as refusal:
        return refusal.why
    if incident := next(filter(None, (task_links.in_the_way(tx, plan) for plan in task.plans)), None):
        return incident
    holder = conflicts.holder_of(tx, task)
    return conflicts.busy(holder).why if holder else None


def _unannounced(tx: Transaction, task: Task, announcement: Announcement) -> Phrase | None:
    """Why the run is skipped if its card was not shown in time for people to skip it."""
    lead_s = max(0, min(announcement.notice_s / 2, announcement.notice_s - TIME_TO_DELIVER_S))
    shown_at = tx.outbox.first_shown_at(task.mark)
    in_time = shown_at is not None and shown_at <= announcement.starts_at - lead_s
    return None if in_time and not tx.memos.get(unreadable_key(f"{task.id}.1")) else say("skip.unannounced")

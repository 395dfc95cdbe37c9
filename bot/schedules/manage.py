"""Makes, lists and switches schedules, whether they come from chat or from the configuration."""

from collections.abc import Sequence
from typing import Literal

from bot.cards import posting
from bot.cards.drill_result import recap
from bot.cards.locale import Locale
from bot.cards.posting import ChatContext
from bot.model.card import Card
from bot.model.errors import Refusal
from bot.model.held import service_verdict
from bot.model.intent import Intent
from bot.model.message import Conversation, conversation_of
from bot.model.phrase import Phrase, say, verbatim
from bot.model.schedule import DEFAULT_NOTICE_S, DrillEntry, Schedule, times_after
from bot.model.staff import Actor, Person
from bot.model.states import WAITING, Reason
from bot.model.task import Confirmation, Task
from bot.nlu.reading import Reading
from bot.nlu.text import language_of
from bot.operations import command_of
from bot.schedules import digest
from bot.store.database import Transaction
from bot.tasks import parts, propose, save
from bot.tasks.context import Deferred, Speaker, TaskContext

MOST_SCHEDULES = 20


def adopt_entries(ctx: TaskContext, entries: Sequence[DrillEntry]) -> None:
    """Store the schedules of the configuration. A changed entry needs approval again, and a pause outlasts that."""
    with ctx.store.write() as tx:
        stored = {schedule.entry.name: schedule for schedule in tx.schedules.all() if schedule.entry}
        for entry in entries:
            if (old := stored.pop(entry.name, None)) is None or old.entry != entry:
                _adopt(ctx, tx, entry, old)
        for schedule in stored.values():
            _switch_off(ctx, tx, schedule, "deleted", "muster", say("skip.changed"))
        for schedule in tx.schedules.all():
            # The time zone may have changed.
            if schedule.state == "active" and schedule.next_at != _first_after(ctx, schedule, schedule.next_at - 1):
                _start(ctx, tx, schedule)
                tell_of_time_left_out(ctx, tx, schedule)
        digest.keep_due(ctx, tx)


def _adopt(ctx: TaskContext, tx: Transaction, entry: DrillEntry, old: Schedule | None) -> None:
    schedule = Schedule(
        state="paused" if old and old.state == "paused" else "unapproved",
        entry=entry,
        cron=entry.cron,
        notice_s=entry.notice,
        owner=Actor.of(ctx.guard.staff[entry.owner]),
        announce=conversation_of(entry.announce),
        language=language_of(entry.request) or "en",
        number=old.number if old else 0,
        version=old.version if old else 0,
    )
    if old:
        _call_off_cards(ctx, tx, old, say("skip.changed"))
    _start(ctx, tx, schedule)
    tx.audit.record("schedule", "muster", schedule=schedule.id, entry=entry)


def _first_after(ctx: ChatContext, schedule: Schedule, moment: float) -> float:
    return next(times_after(schedule.cron, moment, ctx.site.timezone))


def _first_with_notice(ctx: ChatContext, schedule: Schedule, now: float) -> float:
    return _first_after(ctx, schedule, now + schedule.notice_s)


def _start(ctx: ChatContext, tx: Transaction, schedule: Schedule) -> None:
    schedule.next_at = _first_with_notice(ctx, schedule, tx.now)
    _queue_next(tx, schedule)


def _queue_next(tx: Transaction, schedule: Schedule) -> None:
    tx.schedules.save(schedule)
    tx.heartbeats.expect(schedule.job)
    announce_at = schedule.next_at - schedule.notice_s
    tx.jobs.schedule("schedule", schedule.number, announce_at if schedule.intent else tx.now, queue="task")


def _with_time_left_out(ctx: ChatContext, schedule: Schedule, said: Phrase, now: float) -> Phrase:
    """Add to `said` that the schedule's nearest time is too near to be announced, if it is."""
    nearest = _first_after(ctx, schedule, now)
    if nearest >= schedule.next_at:
        return said
    too_near = say("schedule.too_near", at=nearest, notice=schedule.notice_s)
    return say("schedule.left_out", said=said, too_near=too_near, schedule=schedule.id)


def tell_of_time_left_out(ctx: ChatContext, tx: Transaction, schedule: Schedule) -> None:
    """Tell a schedule's channel if its nearest time is left out. For those that the configuration starts."""
    started = say("schedule.resumed", schedule=schedule.label, at=schedule.next_at)
    if (said := _with_time_left_out(ctx, schedule, started, tx.now)) != started:
        key, card = f"{schedule.job}:left-out:{schedule.version}", ctx.locale(schedule.language).notice(said)
        posting.notify(ctx, tx, key, schedule.announce, card, schedule.language)


def _next_start(tx: Transaction, schedule: Schedule) -> float:
    """When the next run starts: one that is announced already, even if postponed, or else `next_at`."""
    waiting = (task for task in tx.tasks.in_states(WAITING) if task.schedule == schedule.number)
    return min([schedule.next_at, *(task.announcement.starts_at for task in waiting if task.announcement)])


def activate(ctx: ChatContext, tx: Transaction, schedule: Schedule, task: Task, approver: Actor) -> None:
    """Start a schedule with what its card showed: the place, and the duration even if that was a default."""
    schedule.intent = parts.pinned(task)
    schedule.state, schedule.approver, schedule.proposal = "active", approver, None
    schedule.approved_rule = task.verdict.rule
    schedule.approved_rules_of_parts = tuple(part.verdict.rule for part in task.parts)
    _queue_next(tx, schedule)
    digest.keep_due(ctx, tx)
    stored = {"cron": schedule.cron, "intent": schedule.intent.slots(), "owner": schedule.owner.id}
    tx.audit.record("schedule", approver.id, task.id if task.number else "", schedule=schedule.id, **stored)


def approve(ctx: TaskContext, tx: Transaction, task: Task, person: Person) -> None:
    assert task.intent.cron is not None
    task.verdict = ctx.guard.admit(task, person, "", None)
    schedule = tx.schedules.get(task.schedule) if task.schedule else _made_in_chat(task, task.intent.cron)
    if schedule is None:
        raise Refusal(say("refuse.no_schedule"))
    schedule.next_at = _first_with_notice(ctx, schedule, tx.now)
    activate(ctx, tx, schedule, task, Actor.of(person))
    task.confirmation, task.note = Confirmation(by=Actor.of(person)), None
    scheduled = say("outcome.scheduled", schedule=schedule.id, at=schedule.next_at)
    task.finish(Reason.SCHEDULED, _with_time_left_out(ctx, schedule, scheduled, tx.now), tx.now)


def _made_in_chat(task: Task, cron: str) -> Schedule:
    return Schedule(
        state="unapproved",
        cron=cron,
        notice_s=task.intent.notice_s or DEFAULT_NOTICE_S,
        owner=task.authors[-1],
        announce=Conversation(platform=task.conversation.platform, channel=task.conversation.channel),
        language=task.language,
    )


def run_command(ctx: TaskContext, intent: Reading, speaker: Speaker) -> Card | Task | Deferred:
    person = speaker.person
    with ctx.store.read() as tx:
        visible = [schedule for schedule in tx.schedules.all() if _may(ctx, person, schedule, "status")]
    if intent.command == "list":
        return _list_card(ctx, visible, ctx.locale(speaker.language))
    named = [
        schedule
        for schedule in visible
        if intent.schedule in (schedule.id.lower(), schedule.entry and schedule.entry.name.lower())
    ]
    if not named:
        raise Refusal(say("refuse.no_schedule"))
    if intent.command == "run":
        return _run_now(ctx, named[0], speaker)
    if intent.command != "pause":
        ctx.require_sure_sender(speaker.conversation)
        if not _may(ctx, person, named[0], "inject"):
            raise Refusal(say("refuse.not_your_schedule", schedule=named[0].label, owner=named[0].owner.label))
    return lambda tx: _switch(ctx, tx, named[0].number, intent.command or "", person)


def _may(ctx: TaskContext, person: Person, schedule: Schedule, right: str) -> bool:
    asked = schedule.intent or (schedule.entry and ctx.reader.read(schedule.entry.request, patient=False))
    drills = (asked.parts or [asked]) if asked else [Intent(action="inject")]
    return person.id == schedule.owner.id or all(
        ctx.guard.allows(person, right, place, drill.service or "")
        for drill in drills
        for place in (schedule.intent and ctx.places_of(drill)) or ctx.site.places
    )


def _run_now(ctx: TaskContext, schedule: Schedule, speaker: Speaker) -> Task:
    """Plan the drill as an ordinary request, since its approval was only for the listed times."""
    if schedule.intent is None:
        raise Refusal(say("refuse.unapproved", schedule=schedule.id))
    task = propose.new_task(ctx, schedule.intent, speaker)
    task.earlier_run = last_result(ctx, schedule)
    propose.draft(ctx, task, speaker.person)
    return task


def last_result(ctx: ChatContext, schedule: Schedule) -> tuple[Phrase, ...]:
    return recap(task) if (task := _last_run(ctx, schedule)) else ()


def _last_run(ctx: ChatContext, schedule: Schedule) -> Task | None:
    with ctx.store.read() as tx:
        return next((task for task in tx.tasks.of_schedule(schedule.number) if task.progress and task.outcome), None)


def _switch(ctx: ChatContext, tx: Transaction, number: int, command: str, person: Person) -> Phrase:
    if (schedule := tx.schedules.get(number)) is None:
        raise Refusal(say("refuse.no_schedule"))
    if command == "delete" and schedule.entry:
        raise Refusal(say("refuse.in_the_file", schedule=schedule.id, name=schedule.entry.name))
    if command == "delete":
        said = say("schedule.deleted", schedule=schedule.label, who=person.label)
        _switch_off(ctx, tx, schedule, "deleted", person.id, said)
    elif command == "pause":
        said = say("schedule.paused", schedule=schedule.id, who=person.label)
        _switch_off(ctx, tx, schedule, "paused", person.id, said)
    else:
        said = _resume(ctx, tx, schedule, person)
    return said


def _resume(ctx: ChatContext, tx: Transaction, schedule: Schedule, person: Person) -> Phrase:
    if schedule.state == "active":
        return say("schedule.resumed", schedule=schedule.label, at=_next_start(tx, schedule))
    _call_off_cards(ctx, tx, schedule, say("skip.changed"))
    schedule.state, schedule.proposal = "active" if schedule.intent else "unapproved", None
    _start(ctx, tx, schedule)
    tx.audit.record("schedule", person.id, schedule=schedule.id, state=schedule.state)
    if schedule.intent is None:
        return say("schedule.asking_again", schedule=schedule.label)
    resumed = say("schedule.resumed", schedule=schedule.label, at=schedule.next_at)
    return _with_time_left_out(ctx, schedule, resumed, tx.now)


def _switch_off(
    ctx: ChatContext, tx: Transaction, schedule: Schedule, state: Literal["paused", "deleted"], by: str, why: Phrase
) -> None:
    schedule.state = state
    tx.schedules.save(schedule)
    _call_off_cards(ctx, tx, schedule, why)
    tx.audit.record("schedule", by, schedule=schedule.id, state=state)


def _call_off_cards(ctx: ChatContext, tx: Transaction, schedule: Schedule, why: Phrase) -> None:
    """Cancel the schedule's tasks that have not begun. A drill that has runs to its end."""
    for task in tx.tasks.in_states((*WAITING, "running")):
        if task.schedule == schedule.number and task.progress is None:
            task.finish(Reason.SKIPPED, say("outcome.skipped", why=why), tx.now)
            save.save_task(ctx, tx, task, None)


def _list_card(ctx: ChatContext, listed: Sequence[Schedule], locale: Locale) -> Card:
    lines = []
    for schedule in listed[:MOST_SCHEDULES]:
        with ctx.store.read() as tx:
            row = _row(schedule, _next_start(tx, schedule))
        if (last := _last_run(ctx, schedule)) and (verdict := service_verdict(last)):
            row = say("schedules.last_run", row=row, task=last.id, held=say("answer.held", answer=verdict.answer))
        lines.append(locale.line(row, "plain" if schedule.state == "active" else "muted"))
    lines += locale.and_more(len(listed), MOST_SCHEDULES)
    hint = say("schedules.hint", schedule=listed[0].id) if listed else say("schedules.none")
    return Card(title=locale(say("schedules.title")), lines=(*lines, locale.line(hint, "muted")))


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

"""The text of a task's card: its plan, its progress or its result, and who is involved."""

from collections.abc import Iterator
from itertools import islice

from bot.cards import kubectl, parent_card
from bot.cards.drill_result import drill_answers, held_answer, probe_plans
from bot.cards.locale import Locale, Styled
from bot.model.card import LineStyle
from bot.model.phrase import Phrase, say
from bot.model.plan import Plan
from bot.model.schedule import DEFAULT_NOTICE_S, times_after
from bot.model.states import ACTIVE, WAITING
from bot.model.task import Task
from bot.operations import command_of


def lines_of(task: Task, locale: Locale) -> Iterator[Styled]:
    waiting = task.state in WAITING
    yield _headline(task), "lead"
    yield task.part_of.label if task.part_of else None, "muted"
    yield from parent_card.about(task) if task.parts and task.state != "asking" else ()
    yield from _turned_down(task)
    yield (task.note if waiting or task.state in ACTIVE else None), "warning"
    if task.state == "planned" or task.is_what_if:
        yield from _timetable(task, locale)
        yield from _proposal(task, task.plan) if task.plan else ()
        yield from parent_card.proposal(task) if task.parts else ()
        yield from _terms(task)
    elif task.parts and task.confirmation:
        yield from parent_card.proposal(task) if task.intent.cron else parent_card.progress(task)
    elif task.plan and (task.confirmation or task.progress):
        yield from _progress(task, task.plan)
    if task.amendment:
        yield say("planning"), "plain"
    yield task.outcome, "warning" if task.state in ("failed", "refused") else "plain"
    yield from _follow_up_lines(task)
    yield from ((line, "muted") for line in (task.earlier_run if task.plan or task.parts else ()))
    yield _advice(task), "plain" if task.state == "failed" else "muted"
    if reason := task.intent.reason or task.intent.glass:
        yield say("reason", reason=reason), "plain" if waiting else "muted"
    yield say("game_day.report", task=task.id) if task.has_report else None, "muted"
    yield say("what_if.scripts", task=task.id) if task.is_what_if and kubectl.has_scripts(task) else None, "muted"
    yield _reader(task)
    yield people(task), "muted"


def _follow_up_lines(task: Task) -> Iterator[Styled]:
    if follow_up := task.due_follow_up:
        style: LineStyle = "warning" if follow_up.verdict in ("warning", "bad") else "plain"
        yield follow_up.finding or say("follow_up.looking", service=follow_up.subject.name), style
        if result := follow_up.result:
            yield say("follow_up.judged", incident=f"INC-{follow_up.incident}", result=say(f"result.{result}")), "muted"


def _headline(task: Task) -> Phrase | None:
    if task.parts and task.outcome and (answer := held_answer(task)):
        return say("game_day.result", answer=answer)
    if task.plan or (task.parts and task.state != "asking"):
        return task.headline
    if task.announcement:  # a run that could not be planned yet still says what it would do
        return command_of(task.intent)
    return task.ask.prompt if task.ask else None


def _turned_down(task: Task) -> Iterator[Styled]:
    """The plan that a question or a revision is about, and what was said against it."""
    if task.state == "asking" and not task.plan and task.headline and not task.announcement:
        yield say("former_plan", plan=task.headline), "plain"
    if objection := task.objection:
        yield say("objection", who=objection.by.label, feedback=objection.text), "plain"


def _reader(task: Task) -> Styled:
    model, corrected = task.intent.read_by, task.intent.corrected
    if not ((model or corrected) and (task.plan or task.parts)):
        return None, "muted"
    if task.state != "planned":
        return say("model.was_used", model=model) if model else None, "muted"
    return say("model.read", model=model) if model else say("note.corrected", words=corrected), "warning"


def _timetable(task: Task, locale: Locale) -> Iterator[Styled]:
    if announcement := task.announcement:
        yield say("schedule.announced", schedule=announcement.schedule, at=announcement.starts_at), "warning"
    elif cron := task.intent.cron:
        notice_s = task.intent.notice_s or DEFAULT_NOTICE_S
        first, second, third = islice(times_after(cron, task.revised_at + notice_s, locale.zone), 3)
        yield say("schedule.proposed", cron=cron), "warning"
        yield say("schedule.runs", first=first, second=second, third=third), "plain"
        if (nearest := next(times_after(cron, task.revised_at, locale.zone))) < first:
            yield say("schedule.too_near", at=nearest, notice=notice_s), "warning"
        yield say("schedule.terms", notice=notice_s), "plain"


def _proposal(task: Task, plan: Plan) -> Iterator[Styled]:
    starts_at = task.announcement.starts_at if task.announcement else task.revised_at
    yield from ((detail, "plain") for detail in (*plan.details, *plan.context))
    yield from probe_plans(plan)
    if plan.hold_s is None:
        yield plan.undo, "plain"
    elif task.intent.cron:
        yield say("undo.each_time", undo=plan.undo), "plain"
    else:
        yield say("undo.about", undo=plan.undo, at=starts_at + plan.hold_s), "plain"
    yield from ((warning, "warning") for warning in plan.warnings)


def _terms(task: Task) -> Iterator[Styled]:
    verdict = task.verdict
    if verdict.freeze and task.asks_for_glass:
        yield say("needs.glass", freeze=verdict.freeze), "warning"
    elif verdict.freeze:
        yield say("breaks_glass", freeze=verdict.freeze, reason=task.intent.glass), "warning"
    if verdict.approvers and not task.announcement:
        rule = verdict.second_person or say("rule.approval")
        yield say("needs.approver", rule=rule, approvers=", ".join(verdict.approvers)), "warning"


def _progress(task: Task, plan: Plan) -> Iterator[Styled]:
    yield from ((detail, "muted") for detail in plan.details)
    if progress := task.progress:
        yield progress.retried, "muted"
        yield from ((reading, "plain") for reading in (*progress.readings, *progress.vitals))
        if plan.is_drill:
            yield from ((answer, "plain") for answer in drill_answers(task, progress))
        if progress.deadline and task.state in ("running", "holding"):
            yield say("undo.at", undo=plan.undo, at=progress.deadline), "plain"
        if progress.trouble:
            stuck_undo = task.state == "undoing" and len(progress.released) < len(plan.steps)
            yield say("trouble.undo", why=progress.trouble) if stuck_undo else progress.trouble, "warning"
        yield from ((remark, "warning") for remark in progress.remarks)
        if task.is_drain and task.outcome and progress.applied:
            yield say("drain.cordon_stays", node=plan.workload.name), "plain"
        if progress.failure and task.state == "undoing":
            yield progress.failure, "warning"
    if task.confirmation and task.confirmation.broke_glass_because:
        yield (
            say("broke_glass", who=task.confirmation.by.label, reason=task.confirmation.broke_glass_because),
            "warning",
        )


def people(task: Task) -> Phrase:
    line = say("people.asked", who=task.authors[0].label)
    if task.announcement:
        line = say("schedule.people", schedule=task.announcement.schedule, who=task.authors[0].label)
    if others := dict.fromkeys(author.label for author in task.authors if author != task.authors[0]):
        line = say("people.amended", line=line, who=", ".join(others))
    if task.confirmation:
        line = say("people.confirmed", line=line, who=task.confirmation.by.label)
    if task.progress and (last := task.progress.ended_by):
        ended = say("people.ended", line=line, who=last.label)
        line = say("people.kept", line=line, who=last.label) if task.progress.keep else ended
    return (
        say("people.expires", line=line, at=task.expires_at)
        if task.state in WAITING and not task.announcement
        else line
    )


def _advice(task: Task) -> Phrase | None:
    """The reason code and what to do about it. A change that was refused or rejected needs neither."""
    reason = task.reason_code
    return (
        say("reason_code", code=reason, advice=say(f"advice.{reason}"))
        if reason and (task.state == "failed" or task.intent.action == "inject")
        else None
    )

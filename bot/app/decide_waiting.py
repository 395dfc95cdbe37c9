"""Decisions on a card that waits: confirm, amend or answer it, skip or postpone a run, or make a what-if real."""

from bot.app import emergency, propose, publish, records, schedules
from bot.app.context import App
from bot.app.decide_in_force import recover
from bot.app.decision import Case
from bot.model.errors import Refusal
from bot.model.message import API, Tap
from bot.model.phrase import say
from bot.model.task import (
    ACTIVE,
    MOST_POSTPONEMENTS,
    POSTPONE_BY_S,
    WAITING,
    Amendment,
    Announcement,
    Ask,
    Choice,
    Confirmation,
    Task,
)
from bot.nlu import replies
from bot.nlu.scanning import scan

LONGEST_CHOICE = 200


def choices_meant(app: App, task: Task, answer: str) -> tuple[Choice, ...]:
    """The buttons that a typed answer leaves of those on the card."""
    if not (task.ask and task.ask.choices and 0 < len(answer) <= LONGEST_CHOICE):
        return ()
    choices, spans = task.ask.choices, scan(answer, app.reader.grammar.vocabulary)
    return tuple(choices[index] for index in replies.meant(answer, spans, [choice.intent for choice in choices]))


def unreadable_key(reference: str) -> str:
    return f"unreadable:{reference}"


def confirm(case: Case) -> Task:
    task, person, guard, now = case.task, case.decision.person, case.app.guard, case.tx.now
    if case.pointer.revision is None:
        raise Refusal(say("refuse.name_the_revision", reference=task.reference))
    if task.confirmation and task.confirmation.by.id == person.id and task.state in ACTIVE:
        return task  # a double tap
    _require_confirmable(case)
    assert task.plan is not None
    if task.intent.cron:
        schedules.approve(case.app, case.tx, task, person)
        return case.save()
    # A reason given with the request stands only if the card showed it.
    reason = case.decision.text or (task.intent.glass if task.verdict.freeze else "")
    try:
        verdict = guard.judge(task.plan, task.authors, now)
    except Refusal as refusal:
        task.finish("refused", refusal.why, now)
        records.outcome(case.app, case.tx, task)
        return case.save()
    if verdict != task.verdict:
        task.verdict = verdict
        case.save()  # the card shows the new terms, even if this tap does not meet them
    guard.admit(task, person, reason, now)
    if holder := propose.holder_among(case.tx.tasks.in_states(ACTIVE, task.plan.workload.uid), task.plan.action, now):
        raise propose.busy(holder)
    task.state, task.note = "running", None
    task.confirmation = Confirmation(by=case.actor, broke_glass_because=reason if verdict.freeze else "")
    if verdict.freeze:
        case.announce_glass(reason)
    return case.save()


def _require_confirmable(case: Case) -> None:
    task = case.task
    case.require_state("planned")
    if task.announcement:
        raise Refusal(say("refuse.starts_by_itself", task=task.id, at=task.announcement.starts_at))
    if case.tx.memos.get(unreadable_key(task.reference)):
        raise Refusal(say("refuse.unreadable", reference=task.reference))
    case.app.guard.require_to_confirm(task, case.decision.person)
    emergency.require_not_stopped(case.tx, task)
    # Someone who typed "make it 3" and hit the wrong button does not want the 8 on the card.
    if case.decision.text and not task.asks_for_glass:
        raise Refusal(say("refuse.confirm_with_text", feedback=case.decision.text))


def reject(case: Case) -> Task:
    task, feedback = case.task, case.decision.text
    if task.is_drill and task.is_temporary and task.progress:
        return recover(case)
    if task.announcement:
        return skip(case)
    if task.schedule and feedback and not case.decision.cancels:
        raise Refusal(say("refuse.change_the_file"))
    if task.state != "running" or task.progress:
        case.require_state(*WAITING)
    if not (task.ask and task.ask.rejected_by == case.actor):
        case.app.guard.require_to_amend(task, case.decision.person)
    ask, left = task.ask, () if _is_cancel(case) else choices_meant(case.app, task, feedback)
    if task.intent.read_by and not left:
        case.tx.candidates.mark_corrected(task.number)
    if _is_cancel(case):
        who = case.actor.label
        why = say("outcome.rejected_because", who=who, feedback=feedback)
        task.finish("rejected", why if feedback else say("outcome.rejected", who=who), case.tx.now)
        return case.save()
    could_not_type = isinstance(case.decision.arrival, Tap) and not case.app.abilities(task.conversation).takes_text
    if len(left) == 1:
        task.intent = left[0].intent
        task.void(None, case.amendment())
    elif ask and left:
        task.void(None, None)
        task.ask = ask.model_copy(update={"choices": left})
    elif feedback:
        task.void(say("note.amended", feedback=feedback) if task.plan else None, case.amendment(feedback))
    elif could_not_type and task.state == "planned" and not task.schedule:
        task.void(None, None)
        task.ask = Ask(prompt=say("ask.feedback", who=case.actor.label), rejected_by=case.actor)
    else:
        task.finish("rejected", say("outcome.rejected", who=case.actor.label), case.tx.now)
    return case.save()


def _is_cancel(case: Case) -> bool:
    """On a card with no plan to confirm, the `reject` button is labelled Cancel, whatever is in the box."""
    decision, arrival = case.decision, case.decision.arrival
    tapped = decision.action == "reject" and isinstance(arrival, Tap) and arrival.conversation.platform != API
    return decision.cancels or (tapped and case.task.state != "planned")


def answer(case: Case) -> Task:
    case.require_state("asking")
    if not case.decision.text:
        raise Refusal(say("refuse.empty_answer"))
    return reject(case)


def choose(case: Case) -> Task:
    task = case.task
    case.require_state("asking")
    case.app.guard.require_to_amend(task, case.decision.person)
    if task.ask is None or not 0 <= case.pointer.choice < len(task.ask.choices):
        raise Refusal(say("refuse.stale", reference=task.reference))
    task.intent = task.ask.choices[case.pointer.choice].intent
    task.void(None, case.amendment())
    return case.save()


def _announced(task: Task) -> Announcement:
    if task.announcement is None:
        raise Refusal(say("refuse.not_announced", task=task.id))
    return task.announcement


def skip(case: Case) -> Task:
    """Like ending a drill, it is for any known person. A tap that comes a moment late ends it."""
    task = case.task
    _announced(task)
    if task.progress and task.state in ACTIVE:
        return recover(case)
    case.require_state(*WAITING, "running")
    task.finish("rejected", say("outcome.skipped_by", who=case.actor.label), case.tx.now)
    return case.save()


def postpone(case: Case) -> Task:
    task, announcement = case.task, _announced(case.task)
    case.require_state("planned")
    if announcement.postponed >= MOST_POSTPONEMENTS:
        raise Refusal(say("refuse.postponed_enough", task=task.id, times=announcement.postponed))
    later = {"starts_at": announcement.starts_at + POSTPONE_BY_S, "postponed": announcement.postponed + 1}
    task.announcement, task.note = announcement.model_copy(update=later), say("note.postponed", who=case.actor.label)
    task.expires_at += POSTPONE_BY_S
    task.revision += 1  # so that a double tap postpones once
    return case.save()


def run(case: Case) -> Task:
    """A what-if becomes a request of its own, planned afresh and confirmed like any other."""
    what_if = case.task
    if not (what_if.intent.dry_run and what_if.state == "done") or what_if.note:
        raise Refusal(what_if.note or say("refuse.not_a_what_if", task=what_if.id))
    intent = what_if.intent.but(dry_run=False)
    real = propose.new_task(case.app, intent, case.decision.person, what_if.conversation, what_if.language)
    real.amendment = Amendment(by=case.actor)
    publish.save(case.app, case.tx, real, case.tx.now)
    what_if.note = say("note.made_real", task=real.id)
    case.save()
    return real

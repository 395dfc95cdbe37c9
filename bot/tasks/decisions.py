"""Applies a person's decision to a task, tapped or typed: confirm, reject, answer, extend, recover and the rest."""

from dataclasses import dataclass

from bot.cards.posting import WRITING_ACTIONS, draw_task_card, unreadable_key
from bot.model.errors import Refusal
from bot.model.message import API, MAX_TEXT_LENGTH, CardAction, Message, Tap
from bot.model.phrase import Phrase, say
from bot.model.progress import Progress
from bot.model.staff import Actor, Person
from bot.model.states import ACTIVE, WAITING, Reason, State
from bot.model.task import (
    MOST_POSTPONEMENTS,
    POSTPONE_BY_S,
    Amendment,
    Announcement,
    Ask,
    Confirmation,
    PartOf,
    Pointer,
    Task,
)
from bot.operations.scale import Scale
from bot.store.database import Transaction
from bot.tasks import audit, conflicts, emergency_stop, propose, save
from bot.tasks.context import Speaker, TaskContext
from bot.tasks.revise import choices_meant


@dataclass(frozen=True)
class TaskDecision:
    person: Person
    arrival: Message | Tap
    action: CardAction
    pointer: Pointer | None
    text: str = ""
    duration_s: int | None = None
    cancels: bool = False
    """It was typed as "cancel", so its text is a reason and amends nothing."""

    @property
    def extension_s(self) -> int | None:
        return self.arrival.duration_s if isinstance(self.arrival, Tap) else self.duration_s


@dataclass(frozen=True)
class Case:
    """A decision together with its task, as each handler gets it."""

    ctx: TaskContext
    tx: Transaction
    task: Task
    decision: TaskDecision
    pointer: Pointer

    @property
    def actor(self) -> Actor:
        return Actor.of(self.decision.person)

    def amendment(self, text: str = "") -> Amendment:
        here = self.decision.arrival.conversation.platform == self.task.conversation.platform
        listed = self.decision.person.accounts.get(self.task.conversation.platform, "")
        user_id, ask = self.decision.arrival.sender.user_id if here else listed, self.task.ask
        answers = ask if text and ask and not ask.rejected_by else None
        return Amendment(by=self.actor, text=text, user_id=user_id, answers=answers)

    def require_state(self, *states: State) -> None:
        task = self.task
        overdue = task.state in WAITING and self.tx.now >= task.expires_at
        if overdue or task.state not in states:
            raise Refusal(say("refuse.state", task=task.id, state=say(f"state.{'expired' if overdue else task.state}")))

    def announce_glass(self, reason: str) -> None:
        """Record that a freeze was broken, and tell the admins."""
        task = self.task
        self.tx.audit.record("break-glass", self.actor.id, task.id, action=self.decision.action, reason=reason)
        what = say("broke_glass", who=self.actor.label, reason=reason)
        save.announce(self.ctx, self.tx, task, f"glass:{task.version}", what, "warning", admins=True)

    def end_as_rejected(self) -> None:
        self.task.finish(Reason.REJECTED, say("outcome.rejected", who=self.actor.label), self.tx.now)

    def save(self) -> Task:
        save.save_task(self.ctx, self.tx, self.task, self.tx.now)
        return self.task


def decide(ctx: TaskContext, tx: Transaction, decision: TaskDecision) -> Task:
    """Return the task as it now is, or raise `Refusal`. Either way the attempt is on record."""
    pointer, task = decision.pointer, None
    attempt = {"action": decision.action, "revision": pointer and pointer.revision, "text": decision.text.rstrip()}
    try:
        task = tx.tasks.named(pointer.number) if pointer else None
        if task is None or pointer is None or pointer.nonce not in (None, task.nonce):
            raise Refusal(say("refuse.no_task"))
        if task.part_of:
            task = _parent_to_end(tx, task, task.part_of, decision.action)
        if len(decision.text) > MAX_TEXT_LENGTH:
            raise Refusal(say("refuse.too_long", limit=MAX_TEXT_LENGTH))
        # `recover` and `skip` work from an outdated card too. Everything else is bound to its revision.
        if decision.action not in ("recover", "skip") and pointer.revision not in (None, task.revision):
            raise Refusal(say("refuse.stale", reference=task.reference))
        # A request in a colleague's forged name would let its author be their own second person.
        sure = ctx.abilities(decision.arrival.conversation).confirms and ctx.abilities(task.conversation).confirms
        if _writes(decision, task) and not sure:
            raise Refusal(say("refuse.unsigned"))
        task = _HANDLERS[decision.action](Case(ctx, tx, task, decision, pointer))
    except Refusal as refusal:
        named = f"E{pointer.number}" if task and pointer else ""
        tx.audit.record("tap", decision.person.id, named, **attempt, refused=ctx.locale("en")(refusal.why))
        raise
    tx.audit.record("tap", decision.person.id, f"E{pointer.number}", **attempt, state=task.state)
    return task


def _parent_to_end(tx: Transaction, child: Task, part_of: PartOf, action: CardAction) -> Task:
    """A child runs on its parent's confirmation, so the one decision on it is to end them both."""
    if action != "recover" or (parent := tx.tasks.named(part_of.parent)) is None:
        raise Refusal(say("refuse.is_a_step", task=child.id, number=part_of.index + 1, parent=f"E{part_of.parent}"))
    return parent


def noted(task: Task) -> Phrase:
    """The sentence that acknowledges a decision."""
    if task.amendment:
        return say("noted.replanning", reference=task.reference)
    if task.state == "undoing" and task.progress and task.progress.ended_by and (until := task.down_until):
        return say("noted.cannot_end", reference=task.reference, at=until)
    if task.progress and task.progress.ended_by and task.state == "running":
        return say("noted.stopping", reference=task.reference)
    if task.progress and task.progress.keep and task.state == "undoing":
        return say("noted.keeping", reference=task.reference)
    if task.state == "holding" and task.progress and task.progress.deadline:
        return say("noted.until", reference=task.reference, at=task.progress.deadline)
    return say("noted", reference=task.reference, state=say(f"state.{task.state}"))


def _writes(decision: TaskDecision, task: Task) -> bool:
    return decision.action in WRITING_ACTIONS or (decision.action == "recover" and not (task.is_drill or task.is_drain))


def confirm(case: Case) -> Task:
    """Judge the plan afresh, and leave the task `running` for a worker to begin."""
    task, person, guard, now = case.task, case.decision.person, case.ctx.guard, case.tx.now
    if case.pointer.revision is None:
        raise Refusal(say("refuse.name_the_revision", reference=task.reference))
    if task.confirmation and task.confirmation.by.id == person.id and task.state in ACTIVE:
        return task  # a double tap
    _require_confirmable(case)
    if any(extension.takes_confirmation(case.tx, task, person) for extension in case.ctx.extensions):
        return case.save()
    # A reason given with the request stands only if the card showed it.
    reason = case.decision.text or (task.intent.glass if task.verdict.freeze else "")
    try:
        verdict = guard.judge_task(task, now)
    except Refusal as refusal:
        task.finish(refusal.reason, refusal.why, now)
        audit.outcome(case.ctx, case.tx, task)
        return case.save()
    if verdict != task.verdict:
        task.verdict = verdict
        case.save()  # the card shows the new terms, even if this tap does not meet them
    guard.admit(task, person, reason, now)
    if holder := conflicts.holder_of(case.tx, task):
        raise conflicts.busy(holder)
    task.start(Confirmation(by=case.actor, broke_glass_because=reason if verdict.freeze else ""))
    if verdict.freeze:
        case.announce_glass(reason)
    return case.save()


def _require_confirmable(case: Case) -> None:
    task = case.task
    case.require_state("planned")
    if task.announcement:
        raise Refusal(say("refuse.starts_by_itself", task=task.id, at=task.announcement.starts_at))
    # A typed confirmation can come before the card's delivery has found that nobody will see the plan.
    if case.tx.memos.get(unreadable_key(task.reference)) or draw_task_card(case.ctx, task) is None:
        raise Refusal(say("refuse.unreadable", reference=task.reference))
    case.ctx.guard.require_to_confirm(task, case.decision.person)
    emergency_stop.require_not_stopped(case.tx, task)
    # Someone who typed "make it 3" and hit the wrong button does not want the 8 on the card.
    if case.decision.text and not task.asks_for_glass:
        raise Refusal(say("refuse.confirm_with_text", feedback=case.decision.text))


def reject(case: Case) -> Task:
    """End a task that has not begun, or with feedback or an answer, have it planned again."""
    task, feedback = case.task, case.decision.text
    if task.progress and (task.parts or task.is_drain or (task.is_drill and task.is_temporary)):
        return recover(case)
    if task.announcement:
        return skip(case)
    if task.schedule and feedback and not case.decision.cancels:
        raise Refusal(say("refuse.change_the_file"))
    if task.state != "running" or task.progress:
        case.require_state(*WAITING)
    if not (task.ask and task.ask.rejected_by == case.actor):
        case.ctx.guard.require_to_amend(task, case.decision.person)
    ask, left = task.ask, () if _is_cancel(case) else choices_meant(case.ctx, task, feedback)
    left = tuple(choice for choice in left if not choice.ends)  # that is a decision on the drill, and not on this task
    if task.intent.read_by and not left:
        case.tx.candidates.mark_corrected(task.number)
    if _is_cancel(case):
        who = case.actor.label
        why = say("outcome.rejected_because", who=who, feedback=feedback)
        task.finish(Reason.REJECTED, why if feedback else say("outcome.rejected", who=who), case.tx.now)
        return case.save()
    could_not_type = isinstance(case.decision.arrival, Tap) and not case.ctx.abilities(task.conversation).takes_text
    if len(left) == 1:
        task.intent = left[0].intent
        task.start_new_revision(None, case.amendment())
    elif ask and left:
        task.start_new_revision(None, None)
        task.ask = ask.but(choices=left)
    elif feedback:
        task.start_new_revision(say("note.amended", feedback=feedback) if task.plan else None, case.amendment(feedback))
    elif could_not_type and task.state == "planned" and not task.schedule:
        task.start_new_revision(None, None)
        task.ask = Ask(prompt=say("ask.feedback", who=case.actor.label), rejected_by=case.actor)
    else:
        case.end_as_rejected()
    return case.save()


def _is_cancel(case: Case) -> bool:
    """Whether this calls the request off. On a card with no plan, `reject` is labelled Cancel and ignores the box."""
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
    case.ctx.guard.require_to_amend(task, case.decision.person)
    if task.ask is None or not 0 <= case.pointer.choice < len(task.ask.choices):
        raise Refusal(say("refuse.stale", reference=task.reference))
    task.intent = task.ask.choices[case.pointer.choice].intent
    task.start_new_revision(None, case.amendment())
    return case.save()


def _announced(task: Task) -> Announcement:
    if task.announcement is None:
        raise Refusal(say("refuse.not_announced", task=task.id))
    return task.announcement


def skip(case: Case) -> Task:
    """Skip an announced run, or end it if it has just begun. Any known person may."""
    task = case.task
    _announced(task)
    if task.progress and task.state in ACTIVE:
        return recover(case)
    case.require_state(*WAITING, "running")
    task.finish(Reason.SKIPPED, say("outcome.skipped_by", who=case.actor.label), case.tx.now)
    return case.save()


def postpone(case: Case) -> Task:
    task, announcement = case.task, _announced(case.task)
    case.require_state("planned")
    if announcement.postponed >= MOST_POSTPONEMENTS:
        raise Refusal(say("refuse.postponed_enough", task=task.id, times=announcement.postponed))
    later = announcement.but(starts_at=announcement.starts_at + POSTPONE_BY_S, postponed=announcement.postponed + 1)
    task.announcement, task.note = later, say("note.postponed", who=case.actor.label)
    task.expires_at += POSTPONE_BY_S
    task.revision += 1  # so that a double tap postpones once
    return case.save()


def ask_for_real(case: Case) -> Task:
    """Turn a what-if into a new request, which is planned afresh and confirmed like any other."""
    what_if = case.task
    if not (what_if.intent.dry_run and what_if.state == "done") or what_if.note:
        raise Refusal(what_if.note or say("refuse.not_a_what_if", task=what_if.id))
    intent = what_if.intent.but(dry_run=False)
    real = propose.new_task(case.ctx, intent, Speaker(case.decision.person, what_if.conversation, what_if.language))
    real.amendment = Amendment(by=case.actor)
    save.save_task(case.ctx, case.tx, real, case.tx.now)
    what_if.note = say("note.made_real", task=real.id)
    case.save()
    return real


def recover(case: Case) -> Task:
    """Begin the undo of a drill or a temporary change now, or stop a drain."""
    task, now = case.task, case.tx.now
    if task.state == "undoing" or (task.state == "running" and task.progress and task.progress.ended_by):
        return task
    case.require_state("running", "holding")
    if task.parts:
        emergency_stop.call_off(case.ctx, case.tx, task, case.actor)
        return task
    if not (task.is_temporary or task.is_drain):
        raise Refusal(say("refuse.not_temporary", task=task.id))
    breaks_freeze = case.ctx.guard.admit_ending(task, case.decision.person, case.decision.text, now)
    if task.progress is None:
        case.end_as_rejected()
        return case.save()
    task.progress.ended_by, task.note = case.actor, None
    if task.is_temporary:
        task.begin_undo(now)
        audit.undos(case.tx, task)
    if breaks_freeze:
        case.announce_glass(case.decision.text)
    return case.save()


def extend(case: Case) -> Task:
    task, progress = case.task, _prolongable(case)
    assert task.plan and task.plan.hold_s and progress.deadline
    if case.decision.extension_s == 0 or (
        case.decision.extension_s is None and isinstance(case.decision.arrival, Message)
    ):
        raise Refusal(say("ask.extension", task=task.id, example=say("typed.extend", task=task.id)))
    by = task.plan.hold_s if case.decision.extension_s is None else case.decision.extension_s
    _prolong(case, round(progress.deadline + by - progress.started_at))
    progress.deadline += by
    task.note = say("note.extended", who=case.actor.label, by=by)
    task.revision += 1  # so that a double tap extends once
    return case.save()


def keep(case: Case) -> Task:
    """Make a temporary change permanent. Its undo then only removes its notes from the cluster."""
    progress = _prolongable(case)
    _prolong(case, None)
    progress.keep, progress.ended_by, case.task.note = True, case.actor, None
    case.task.begin_undo(case.tx.now)
    return case.save()


def _prolongable(case: Case) -> Progress:
    """Refuse unless this is a temporary change that is still in force."""
    task = case.task
    if task.is_drill:
        raise Refusal(say("refuse.drill_fixed", task=task.id))
    if task.plan and not task.is_temporary:
        raise Refusal(say("refuse.not_temporary", task=task.id))
    if not task.can_be_prolonged:
        case.require_state("holding")
    assert task.progress and task.progress.deadline
    if case.tx.now >= task.progress.deadline:
        raise Refusal(say("refuse.state", task=task.id, state=say("state.undoing")))
    return task.progress


def _prolong(case: Case, hold_s: int | None) -> None:
    """Ask the guard for a new lifetime, and put it in the headline. `plan.hold_s` stays, as what Extend adds."""
    task = case.task
    breaks_freeze = case.ctx.guard.admit_prolonging(task, case.decision.person, hold_s, case.decision.text, case.tx.now)
    if task.plan and task.plan.resize and task.plan.action == Scale.name:
        task.plan = task.plan.but(headline=task.plan.resize.headline(hold_s))
    elif task.plan:
        task.plan = task.plan.lasting(hold_s)
    if breaks_freeze:
        case.announce_glass(case.decision.text)


_HANDLERS = {
    "confirm": confirm,
    "reject": reject,
    "answer": answer,
    "choose": choose,
    "recover": recover,
    "extend": extend,
    "keep": keep,
    "run": ask_for_real,
    "skip": skip,
    "postpone": postpone,
}

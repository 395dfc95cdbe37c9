"""Settles a tap, or the same thing typed, inside one transaction and with no outside call."""

from dataclasses import dataclass

from bot.app import emergency, last_request, propose, publish, records, schedules
from bot.app.context import App
from bot.cards.answers import tasks_card
from bot.cards.fitting import WRITING_ACTIONS
from bot.model.base import Language
from bot.model.card import Card
from bot.model.errors import Refusal
from bot.model.intent import Intent
from bot.model.message import MAX_TEXT_LENGTH, CardAction, Message, Tap
from bot.model.phrase import Phrase, say
from bot.model.staff import Person
from bot.model.task import (
    ACTIVE,
    MOST_POSTPONEMENTS,
    POSTPONE_BY_S,
    WAITING,
    Actor,
    Amendment,
    Announcement,
    Ask,
    Choice,
    Confirmation,
    Pointer,
    Progress,
    State,
    Task,
)
from bot.nlu import replies
from bot.nlu.scanning import scan
from bot.store.database import Transaction

LONGEST_CHOICE = 200


@dataclass(frozen=True)
class Decision:
    person: Person
    arrival: Message | Tap
    action: CardAction
    pointer: Pointer | None
    text: str = ""
    duration_s: int | None = None


def from_words(app: App, person: Person, message: Message, intent: Intent, language: Language) -> Decision | Card:
    assert intent.action in ("confirm", "reject", "recover", "extend", "keep", "run", "skip", "postpone")
    if intent.task:
        pointer = Pointer(number=int(intent.task.removeprefix("E")), revision=intent.task_revision)
        return Decision(person, message, intent.action, pointer, intent.glass or intent.reason, intent.duration_s)
    if intent.action != "recover":
        example = say(f"typed.{intent.action}", task="E…")
        raise Refusal(say("refuse.name_the_task", example=example))
    with app.store.read() as tx:
        in_force = [task for task in tx.tasks.in_states(("running", "holding")) if _could_be_meant(task, intent)]
    drills = [task for task in in_force if task.is_drill]
    in_force = [task for task in in_force if task.is_drill or app.may_see(person, task)]
    if not in_force:
        raise Refusal(say("refuse.nothing_active"))
    if len(drills) == 1 and not intent.read_by:  # nothing that a model says is acted on without a tap
        return Decision(person, message, "recover", drills[0].pointer())
    # Ending a temporary change is a change, so it takes a tap even when there is only one.
    return tasks_card(drills or in_force, app.voice(language), say("ask.which_to_end"), endable=True)


def _could_be_meant(task: Task, intent: Intent) -> bool:
    if task.plan is None or not task.is_temporary:
        return False
    actual = task.plan.place.model_dump() | {"fault": task.intent.fault}
    actual |= {"service": task.intent.service or "", "node": task.intent.node or ""}
    return all(getattr(intent, slot) in (None, value) for slot, value in actual.items())


def settle(app: App, tx: Transaction, decision: Decision) -> Task:
    """Return the task as it now is, or raise `Refusal`. Either way the attempt is on record."""
    pointer = decision.pointer
    task = tx.tasks.get(pointer.number) if pointer else None
    attempt = {"action": decision.action, "revision": pointer and pointer.revision, "text": decision.text.rstrip()}
    try:
        if task is None or pointer is None or pointer.nonce not in (None, task.nonce):
            raise Refusal(say("refuse.no_task"))
        if len(decision.text) > MAX_TEXT_LENGTH:
            raise Refusal(say("refuse.too_long", limit=MAX_TEXT_LENGTH))
        # An ending is wanted whatever the card showed. Everything else is bound to the revision that was seen.
        if decision.action not in ("recover", "skip") and pointer.revision not in (None, task.revision):
            raise Refusal(say("refuse.stale", reference=task.reference))
        # A request in a colleague's forged name would let its author be their own second person.
        sure = app.abilities(decision.arrival.conversation).confirms and app.abilities(task.conversation).confirms
        if _writes(decision, task) and not sure:
            raise Refusal(say("refuse.unsigned"))
        task = _HANDLERS[decision.action](_Case(app, tx, task, decision, pointer))
    except Refusal as refusal:
        tx.audit.record(
            "tap", decision.person.id, task.id if task else "", **attempt, refused=app.voice("en")(refusal.why)
        )
        raise
    tx.audit.record("tap", decision.person.id, f"E{pointer.number}", **attempt, state=task.state)
    if isinstance(decision.arrival, Tap):
        last_request.turn_to(tx, decision.person, task)
    return task


def choices_meant(app: App, task: Task, answer: str) -> tuple[Choice, ...]:
    """The buttons that a typed answer leaves of those on the card."""
    if not (task.ask and task.ask.choices and 0 < len(answer) <= LONGEST_CHOICE):
        return ()
    choices, spans = task.ask.choices, scan(answer, app.reader.grammar.vocabulary)
    return tuple(choices[index] for index in replies.meant(answer, spans, [choice.intent for choice in choices]))


def unreadable_key(reference: str) -> str:
    return f"unreadable:{reference}"


def noted(task: Task) -> Phrase:
    if task.amendment:
        return say("noted.replanning", reference=task.reference)
    return say("noted", reference=task.reference, state=say(f"state.{task.state}"))


def _writes(decision: Decision, task: Task) -> bool:
    return decision.action in WRITING_ACTIONS or (decision.action == "recover" and not task.is_drill)


@dataclass(frozen=True)
class _Case:
    app: App
    tx: Transaction
    task: Task
    decision: Decision
    pointer: Pointer

    @property
    def actor(self) -> Actor:
        return Actor.of(self.decision.person)

    def amendment(self, text: str = "") -> Amendment:
        here = self.decision.arrival.conversation.platform == self.task.conversation.platform
        listed = self.decision.person.accounts.get(self.task.conversation.platform, "")
        return Amendment(by=self.actor, text=text, user_id=self.decision.arrival.sender.user_id if here else listed)

    def require_state(self, *states: State) -> None:
        task = self.task
        overdue = task.state in WAITING and self.tx.now >= task.expires_at
        if overdue or task.state not in states:
            raise Refusal(say("refuse.state", task=task.id, state=say(f"state.{'expired' if overdue else task.state}")))

    def announce_glass(self, reason: str) -> None:
        task = self.task
        self.tx.audit.record("break-glass", self.actor.id, task.id, action=self.decision.action, reason=reason)
        what = say("broke_glass", who=self.actor.label, reason=reason)
        publish.announce(self.app, self.tx, task, f"glass:{task.version}", what, "warning", admins=True)

    def save(self) -> Task:
        publish.save(self.app, self.tx, self.task, self.tx.now)
        return self.task


def _confirm(case: _Case) -> Task:
    task, person, guard, now = case.task, case.decision.person, case.app.guard, case.tx.now
    if case.pointer.revision is None:
        raise Refusal(say("refuse.name_the_revision", reference=task.reference))
    if task.confirmation and task.confirmation.by.id == person.id and task.state in ACTIVE:
        return task  # a double tap
    case.require_state("planned")
    if task.announcement:
        raise Refusal(say("refuse.starts_by_itself", task=task.id, at=task.announcement.starts_at))
    if case.tx.memos.get(unreadable_key(task.reference)):
        raise Refusal(say("refuse.unreadable", reference=task.reference))
    assert task.plan is not None
    guard.require_to_confirm(task, person)
    emergency.require_not_stopped(case.tx, task)
    # Someone who typed "make it 3" and hit the wrong button does not want the 8 on the card.
    if case.decision.text and not task.asks_for_glass:
        raise Refusal(say("refuse.confirm_with_text", feedback=case.decision.text))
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


def _reject(case: _Case) -> Task:
    task, feedback = case.task, case.decision.text
    if task.is_drill and task.is_temporary and task.progress:
        return _recover(case)
    if task.announcement:
        return _skip(case)
    if task.schedule and feedback:
        raise Refusal(say("refuse.change_the_file"))
    if task.state != "running" or task.progress:
        case.require_state(*WAITING)
    if not (task.ask and task.ask.rejected_by == case.actor):
        case.app.guard.require_to_amend(task, case.decision.person)
    could_not_type = isinstance(case.decision.arrival, Tap) and not case.app.abilities(task.conversation).takes_text
    ask, left = task.ask, choices_meant(case.app, task, feedback)
    if task.intent.read_by and not left:
        case.tx.candidates.mark_corrected(task.number)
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


def _answer(case: _Case) -> Task:
    case.require_state("asking")
    if not case.decision.text:
        raise Refusal(say("refuse.empty_answer"))
    return _reject(case)


def _choose(case: _Case) -> Task:
    task = case.task
    case.require_state("asking")
    case.app.guard.require_to_amend(task, case.decision.person)
    if task.ask is None or not 0 <= case.pointer.choice < len(task.ask.choices):
        raise Refusal(say("refuse.stale", reference=task.reference))
    task.intent = task.ask.choices[case.pointer.choice].intent
    task.void(None, case.amendment())
    return case.save()


def _recover(case: _Case) -> Task:
    task, now = case.task, case.tx.now
    if task.state == "undoing":
        return task
    case.require_state("running", "holding")
    if not task.is_temporary:
        raise Refusal(say("refuse.not_temporary", task=task.id))
    breaks_freeze = case.app.guard.admit_ending(task, case.decision.person, case.decision.text, now)
    if task.progress is None:
        task.finish("rejected", say("outcome.rejected", who=case.actor.label), now)
        return case.save()
    task.progress.ended_by, task.note = case.actor, None
    task.begin_undo(now)
    records.undos(case.tx, task)
    if breaks_freeze:
        case.announce_glass(case.decision.text)
    return case.save()


def _extend(case: _Case) -> Task:
    task, progress = case.task, _prolongable(case)
    assert task.plan and task.plan.hold_s and progress.deadline
    by = task.plan.hold_s if case.decision.duration_s is None else case.decision.duration_s
    _admit_prolonging(case, round(progress.deadline + by - progress.started_at))
    progress.deadline += by
    task.note = say("note.extended", who=case.actor.label, by=by)
    task.revision += 1  # so that a double tap extends once
    return case.save()


def _keep(case: _Case) -> Task:
    progress = _prolongable(case)
    _admit_prolonging(case, None)
    progress.keep, progress.ended_by, case.task.note = True, case.actor, None
    case.task.begin_undo(case.tx.now)
    return case.save()


def _prolongable(case: _Case) -> Progress:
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


def _admit_prolonging(case: _Case, hold_s: int | None) -> None:
    if case.app.guard.admit_prolonging(case.task, case.decision.person, hold_s, case.decision.text, case.tx.now):
        case.announce_glass(case.decision.text)


def _announced(task: Task) -> Announcement:
    if task.announcement is None:
        raise Refusal(say("refuse.not_announced", task=task.id))
    return task.announcement


def _skip(case: _Case) -> Task:
    """Like ending a drill, it is for any known person. A tap that comes a moment late ends it."""
    task = case.task
    _announced(task)
    if task.progress and task.state in ACTIVE:
        return _recover(case)
    case.require_state(*WAITING, "running")
    task.finish("rejected", say("outcome.skipped_by", who=case.actor.label), case.tx.now)
    return case.save()


def _postpone(case: _Case) -> Task:
    task, announcement = case.task, _announced(case.task)
    case.require_state("planned")
    if announcement.postponed >= MOST_POSTPONEMENTS:
        raise Refusal(say("refuse.postponed_enough", task=task.id, times=announcement.postponed))
    later = {"starts_at": announcement.starts_at + POSTPONE_BY_S, "postponed": announcement.postponed + 1}
    task.announcement, task.note = announcement.model_copy(update=later), say("note.postponed", who=case.actor.label)
    task.expires_at += POSTPONE_BY_S
    task.revision += 1  # so that a double tap postpones once
    return case.save()


def _run(case: _Case) -> Task:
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


_HANDLERS = {
    "confirm": _confirm,
    "reject": _reject,
    "answer": _answer,
    "choose": _choose,
    "recover": _recover,
    "extend": _extend,
    "keep": _keep,
    "run": _run,
    "skip": _skip,
    "postpone": _postpone,
}

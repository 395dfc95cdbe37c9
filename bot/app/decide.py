"""Settles a tap, or the same thing typed, inside one transaction and with no outside call."""

from bot.app import last_request, unreadable
from bot.app.context import App
from bot.app.decide_in_force import extend, keep, recover
from bot.app.decide_waiting import answer, choose, confirm, postpone, reject, run, skip
from bot.app.decision import Case, Decision
from bot.cards.answers import tasks_card
from bot.cards.fitting import WRITING_ACTIONS
from bot.model.base import Language
from bot.model.card import Card
from bot.model.errors import Refusal
from bot.model.intent import Intent
from bot.model.message import MAX_TEXT_LENGTH, Message, Tap
from bot.model.phrase import Phrase, say
from bot.model.staff import Person
from bot.model.task import WAITING, Pointer, Task, task_number
from bot.store.database import Transaction


def from_words(app: App, person: Person, message: Message, intent: Intent, language: Language) -> Decision | Card:
    assert intent.action in ("confirm", "reject", "recover", "extend", "keep", "run", "skip", "postpone")
    if intent.task:
        pointer = Pointer(number=task_number(intent.task), revision=intent.task_revision)
        text = intent.glass or intent.reason
        return Decision(person, message, intent.action, pointer, text, intent.duration_s, intent.cancels)
    if intent.action != "recover":
        example = say(f"typed.{intent.action}", task="E…")
        raise Refusal(say("refuse.name_the_task", example=example))
    with app.store.read() as tx:
        in_force = [task for task in tx.tasks.in_states(("running", "holding")) if _could_be_meant(task, intent)]
    drills = [task for task in in_force if task.is_drill]
    in_force = [task for task in in_force if task.is_drill or app.may_see(person, task)]
    if not in_force:
        raise Refusal(say("refuse.nothing_active"))
    # Neither a model's reading nor "what if I stop the drill" is acted on without a tap.
    if len(drills) == 1 and not (intent.read_by or intent.dry_run):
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
        if pointer:
            unreadable.require_readable(app, pointer.number)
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
        task = _HANDLERS[decision.action](Case(app, tx, task, decision, pointer))
    except Refusal as refusal:
        tx.audit.record(
            "tap", decision.person.id, task.id if task else "", **attempt, refused=app.voice("en")(refusal.why)
        )
        raise
    tx.audit.record("tap", decision.person.id, f"E{pointer.number}", **attempt, state=task.state)
    if isinstance(decision.arrival, Tap):
        last_request.turn_to(tx, decision.person, task)
    if task.state in WAITING:
        last_request.note_change(app, tx, decision.person, task.conversation, task)
    return task


def noted(task: Task) -> Phrase:
    if task.amendment:
        return say("noted.replanning", reference=task.reference)
    if task.progress and task.progress.keep and task.state == "undoing":
        return say("noted.keeping", reference=task.reference)
    if task.state == "holding" and task.progress and task.progress.deadline:
        return say("noted.until", reference=task.reference, at=task.progress.deadline)
    return say("noted", reference=task.reference, state=say(f"state.{task.state}"))


def _writes(decision: Decision, task: Task) -> bool:
    return decision.action in WRITING_ACTIONS or (decision.action == "recover" and not task.is_drill)


_HANDLERS = {
    "confirm": confirm,
    "reject": reject,
    "answer": answer,
    "choose": choose,
    "recover": recover,
    "extend": extend,
    "keep": keep,
    "run": run,
    "skip": skip,
    "postpone": postpone,
}

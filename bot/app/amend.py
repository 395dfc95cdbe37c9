"""Looks after a task that waits for a person: plans its next revision, or lets it expire."""

from typing import get_args

from bot.app import answer, feedback, propose, publish, records
from bot.app.context import App
from bot.model.card import Card
from bot.model.errors import Refusal
from bot.model.intent import Question
from bot.model.phrase import say
from bot.model.staff import Person
from bot.model.task import Amendment, Ask, Objection, Task, Unclear


def attend(app: App, task: Task) -> None:
    amendment, reply = task.amendment or _after_drill(app, task), None
    expired = app.now() >= task.expires_at
    if expired:
        if task.ask and task.ask.rejected_by:
            task.finish("rejected", say("outcome.rejected", who=task.ask.rejected_by.label), app.now())
        else:
            task.finish("expired", say("outcome.expired"), app.now())
    elif amendment:
        try:
            reply = _revise(app, task, amendment)
        except Refusal as refusal:
            task.finish("refused", refusal.why, app.now())
        except Unclear as unclear:
            _ask_back(app, task, amendment, unclear.ask)
        except feedback.NoAnswer:
            task.ask, task.amendment = amendment.answers, None
            task.note = say("note.no_answer", answer=amendment.text)

    with app.store.write() as tx:
        publish.save(app, tx, task, propose.next_look(task, tx.now))
        if amendment or expired:
            records.verdict(app, tx, task)
        if reply:
            card, reader = reply
            publish.post(app, tx, f"{task.mark}:answer", task.conversation, card, task.language, reader)


def _ask_back(app: App, task: Task, amendment: Amendment, ask: Ask) -> None:
    if task.former_plan and not amendment.answers:
        task.objection = Objection(by=amendment.by, text=amendment.text)
    task.ask, task.amendment, task.note = ask, None, None
    task.expires_at = app.now() + app.guard.limits.card_lifetime


def _after_drill(app: App, task: Task) -> Amendment | None:
    if task.ask is None or task.ask.drill is None:
        return None
    with app.store.read() as tx:
        drill = tx.tasks.get(task.ask.drill.number)
    if drill and drill.holds_workload(task.intent.action, app.now()):
        return None
    task.void(None, Amendment(by=task.authors[-1]))
    return task.amendment


def _revise(app: App, task: Task, amendment: Amendment) -> tuple[Card, str | None] | None:
    """If the task was a question, return its answer and whom that is private to."""
    person = app.guard.still_staff(amendment.by)
    if amendment.text:
        if amendment.answers:
            intent = feedback.read_answer(app, task.intent, amendment.answers, amendment.text)
        else:
            intent = feedback.read_feedback(app, task, amendment.text)
        if intent is None:
            rejected = say("outcome.rejected_because", who=amendment.by.label, feedback=amendment.text)
            task.finish("rejected", rejected, app.now())
            return None
        task.intent = intent
    task.former_plan = task.objection = None
    # Whoever supplies a value is an author, and so cannot be the second person for it.
    if task.authors[-1] != amendment.by:
        task.authors.append(amendment.by)
    if task.intent.action in get_args(Question):
        return _answer(app, task, person, amendment.user_id)
    propose.draft(app, task, person)
    return None


def _answer(app: App, task: Task, person: Person, user_id: str) -> tuple[Card, str | None]:
    reply = answer.answer(app, task.intent, person, user_id, task.conversation, task.language)
    task.finish("done", say("outcome.answered"), app.now())
    if isinstance(reply, answer.Private) and not user_id:
        raise Refusal(say("private.never"))
    if isinstance(reply, answer.Private):
        return reply.card, user_id
    return reply, None

"""Tasks as a caller of the HTTP API may see them."""

from collections.abc import Collection

from bot.app.context import App
from bot.cards import results
from bot.cards.task_card import task_card
from bot.model.api import TaskPage, TaskView
from bot.model.card import Card, Line
from bot.model.message import API
from bot.model.phrase import say
from bot.model.staff import Person
from bot.model.task import ACTIVE, State, Task
from bot.store.database import Transaction


def find(app: App, person: Person, number: int) -> TaskView | None:
    with app.store.read() as tx:
        task = tx.tasks.get(number)
        return view_of(app, tx, task, person) if task and app.may_see(person, task) else None


def page(app: App, person: Person, before: int | None, states: Collection[State], limit: int) -> TaskPage:
    """What this person may see of the next `limit` tasks, so that one who may see little costs no more."""
    with app.store.read() as tx:
        tasks = tx.calls.tasks_before(before, states, limit)
        views = [view_of(app, tx, task, person) for task in tasks if app.may_see(person, task)]
    return TaskPage(tasks=views, next=tasks[-1].id if len(tasks) == limit else None)


def view_of(app: App, tx: Transaction, task: Task, person: Person) -> TaskView:
    voice, ask = app.voice(task.language, task.revised_at), task.ask
    card = task_card(task, voice)
    simulated = (Line(text=voice(say("simulated")), style="muted"),) if app.simulated else ()
    confirmable = task.state == "planned" and not task.announcement
    return TaskView(
        id=task.id,
        revision=task.revision,
        state=task.state,
        final=task.outcome is not None,
        settled=task.outcome is not None and not (task.progress and task.progress.awaits_second_look),
        verified=_is_verified(task),
        reason_code=results.reason_of(task),
        dry_run=task.intent.dry_run,
        drill=task.is_drill,
        ends_at=task.progress.deadline if task.progress and task.state in ACTIVE else None,
        question=voice(ask.prompt) if ask else None,
        choices=[voice(choice.label) for choice in ask.choices] if ask else [],
        may_confirm=confirmable and app.guard.may_confirm(task, person),
        approvers=list(task.verdict.approvers) if confirmable else [],
        card=card.model_copy(update={"language": task.language, "lines": card.lines + simulated}),
        answer=_answer(tx, task, person),
    )


def _is_verified(task: Task) -> bool:
    if task.progress is None or task.progress.failure or task.state == "failed":
        return False
    unmeasured = ("gone", "remark.unmeasured", "remark.overlapped")
    return task.progress.verified and not any(remark.key in unmeasured for remark in task.progress.remarks)


def _answer(tx: Transaction, task: Task, person: Person) -> Card | None:
    """It may hold logs, so it goes nowhere but to where it was asked for."""
    asked_here = (task.conversation.platform, task.conversation.channel) == (API, person.id)
    return tx.outbox.card(f"{task.mark}:answer") if asked_here and task.outcome and not task.plan else None

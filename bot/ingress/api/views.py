"""Tasks as a caller of the HTTP API may see them."""

from collections.abc import Collection

from bot.cards.task_card import task_card
from bot.model.api import ReportFormat, TaskPage, TaskView
from bot.model.card import Card, Line
from bot.model.message import API
from bot.model.phrase import say
from bot.model.staff import Person
from bot.model.states import ACTIVE, State
from bot.model.task import Task
from bot.operations import OPERATIONS
from bot.requests.reports import report_of
from bot.requests.request import RequestContext
from bot.store.database import Transaction


def may_see(app: RequestContext, person: Person, task: Task) -> bool:
    """Whether the person may see the task. One that is being planned anew stays visible, though it has no plan."""
    if app.guard.may_see(person, task) or _was_asked_here(task, person):
        return True
    intent, name = task.intent, task.intent.target
    if task.plan or task.parts or task.revision == 1 or intent.action not in OPERATIONS or not name:
        return False
    places = [place for place in app.places_of(intent) if intent.env in (None, place.env)]
    return bool(places) and all(app.guard.allows(person, "status", place, name) for place in places)


def find(app: RequestContext, person: Person, number: int) -> TaskView | None:
    with app.store.read() as tx:
        task = tx.tasks.get(number)
        return view_of(app, tx, task, person) if task and may_see(app, person, task) else None


def report(app: RequestContext, person: Person, number: int, form: ReportFormat) -> str | None:
    with app.store.read() as tx:
        task = tx.tasks.get(number)
    return report_of(app, task, form) if task and may_see(app, person, task) else None


def page(app: RequestContext, person: Person, before: int | None, states: Collection[State], limit: int) -> TaskPage:
    """What this person may see of the next `limit` tasks, so that one who may see little costs no more."""
    with app.store.read() as tx:
        tasks = tx.tasks.before(before, states, limit)
        views = [view_of(app, tx, task, person) for task in tasks if may_see(app, person, task)]
    return TaskPage(tasks=views, next=tasks[-1].id if len(tasks) == limit else None)


def view_of(app: RequestContext, tx: Transaction, task: Task, person: Person) -> TaskView:
    locale, ask = app.locale(task.language, task.revised_at), task.ask
    card = task_card(task, locale)
    simulated = (Line(text=locale(say("simulated")), style="muted"),) if app.simulated else ()
    confirmable = task.state == "planned" and not task.announcement
    return TaskView(
        id=task.id,
        revision=task.revision,
        state=task.state,
        final=task.outcome is not None,
        settled=task.outcome is not None and not (task.progress and task.progress.awaits_second_look),
        verified=task.is_verified,
        held=card.held,
        reason_code=task.reason_code,
        altered_by=_altered_by(task),
        read_by=task.intent.read_by or None,
        exact=not (task.intent.inexact or task.intent.read_by),
        dry_run=task.intent.dry_run,
        drill=task.is_drill,
        parent=f"E{task.part_of.parent}" if task.part_of else None,
        steps=[child.id for child in task.children],
        ends_at=task.progress.deadline if task.progress and task.state in ACTIVE else None,
        question=locale(ask.prompt) if ask else None,
        choices=[locale(choice.label) for choice in ask.choices] if ask else [],
        may_confirm=confirmable and app.guard.may_confirm(task, person),
        approvers=list(task.verdict.approvers) if confirmable else [],
        card=card.model_copy(update={"language": task.language, "lines": card.lines + simulated}),
        answer=_answer(tx, task, person),
    )


def _altered_by(task: Task) -> list[str]:
    ender = [task.progress.ended_by] if task.progress and task.progress.ended_by else []
    amenders = [author for author in task.authors if author.id != task.authors[0].id]
    return list(dict.fromkeys(actor.label for actor in amenders + ender))


def _was_asked_here(task: Task, person: Person) -> bool:
    return (task.conversation.platform, task.conversation.channel) == (API, person.id)


def _answer(tx: Transaction, task: Task, person: Person) -> Card | None:
    """The answer to a question. It may hold logs, so only the caller who asked gets it."""
    answered = task.outcome and not task.plan
    return tx.outbox.card(f"{task.mark}:answer") if answered and _was_asked_here(task, person) else None

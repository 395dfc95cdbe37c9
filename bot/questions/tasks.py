"""Lists the tasks, or shows one with its timeline."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial
from typing import Annotated

from bot.cards import kubectl
from bot.cards.locale import MOST_ROWS, Locale, title_of
from bot.cards.task_card import task_card
from bot.model.action import Frame, InWordsOnly
from bot.model.card import Button, Card
from bot.model.errors import Refusal
from bot.model.phrase import Phrase, say
from bot.model.states import ACTIVE, WAITING
from bot.model.task import Task, task_number
from bot.model.trace import Event
from bot.questions.question import Asked, Question

RECENT_TASKS = 5


class ListTasks(Question):
    name = "tasks"
    examples = ("example.tasks",)
    frames = (
        Frame("tasks", "tasks"),
        Frame("drill which|look|whether|mark", "现在有哪些演练"),
    )

    task: Annotated[str | None, InWordsOnly] = None

    def answer(self, asked: Asked) -> Card:
        locale = asked.locale
        visible = partial(asked.guard.may_see, asked.person)
        with asked.store.read() as tx:
            if self.task is None:
                live = tx.tasks.in_states((*ACTIVE, *WAITING))
                ended = [
                    task
                    for task in tx.tasks.latest(RECENT_TASKS + len(live) + asked.guard.limits.max_steps)
                    if task.outcome
                ]
                ended = [task for task in ended if not task.part_of][:RECENT_TASKS]
                # A card of likely readings is nobody's request yet.
                listed = [task for task in live + ended if task.intent.action != "clarify"]
                return tasks_card(list(filter(visible, listed)), locale)
            task = tx.tasks.named(task_number(self.task))
        if task is None or not visible(task):
            raise Refusal(say("refuse.no_task"))
        # A copy that is never updated must not offer buttons.
        card = task_card(task, locale).but(buttons=(), feedback_hint="", excerpt=kubectl.in_full(task))
        with asked.store.read() as tx:
            card = with_timeline(card, tx.traces.of(task.number), locale)
        if usage := task.model_usage:
            return card.with_lines(
                locale.line(say("model.usage", calls=usage.calls, tokens=usage.tokens, cost=usage.cost), "muted")
            )
        return card


def tasks_card(tasks: Sequence[Task], locale: Locale, lead: Phrase | None = None, *, endable: bool = False) -> Card:
    lines = [locale.line(lead, "lead")] if lead else []
    for task in tasks[:MOST_ROWS]:
        plan, headline = task.main_plan, task.headline
        what = plan and headline and say("tasks.plan", where=title_of(plan.place, plan.workload.name), what=headline)
        if what and task.part_of:
            what = say("tasks.plan", where=task.part_of.label, what=what)
        row = say(
            "tasks.row",
            task=task.reference,
            state=say(f"state.{task.state}"),
            what=what or task.intent.service or task.intent.action,
            who=task.authors[0].label,
        )
        lines.append(locale.line(row, "muted" if task.outcome else "plain"))
    buttons = [
        Button(
            action="recover", label=locale(say("button.end", task=task.id)), value=str(task.pointer()), style="danger"
        )
        for task in (tasks[:MOST_ROWS] if endable else ())
    ]
    lines += locale.and_more(len(tasks), MOST_ROWS) if tasks else [locale.line(say("tasks.none"))]
    return Card(title=locale(say("tasks.title")), lines=tuple(lines), buttons=tuple(buttons))


def with_timeline(card: Card, events: Sequence[Event], locale: Locale) -> Card:
    """Append what was asked, decided and done. Measurements are left out, as the card has the latest."""
    told = [event for event in events if event.kind in ("heard", "decided", "did")]
    rows = [
        say("trace.row", at=f"{datetime.fromtimestamp(event.at, locale.zone):%H:%M:%S}", what=event.said.phrase)
        for event in told
    ]
    if len(rows) > MOST_ROWS:
        rows[2 : 3 - MOST_ROWS] = [say("more", count=len(rows) - MOST_ROWS + 1)]
    return card.with_lines(*(locale.line(row, "muted") for row in rows))

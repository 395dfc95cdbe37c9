"""Writes a task's trace. Each event is a difference between two stored states, so none can be forgotten or invented."""

import logging
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from bot.cards.posting import ChatContext
from bot.model.base import Json
from bot.model.held import final_held, service_verdict
from bot.model.phrase import Bilingual, Phrase, say
from bot.model.plan import Plan, Step
from bot.model.progress import Progress
from bot.model.staff import Actor
from bot.model.task import Task
from bot.model.trace import Event, EventKind
from bot.operations import command_of
from bot.store.database import Transaction
from bot.tasks.audit import described

log = logging.getLogger(__name__)

# A long hold or a stuck undo goes on measuring. Past this, only what is heard, decided and done is kept.
MOST_EVENTS_WITH_FIGURES = 300


class _Change(NamedTuple):
    kind: EventKind
    what: Phrase
    data: Json = {}


def record(ctx: ChatContext, tx: Transaction, before: Task | None, task: Task) -> None:
    changes = [
        *_heard(before, task),
        *_planned(before, task),
        *_carried_out(before, task, tx.now),
        *_of_children(before, task),
        *_ended(before, task),
    ]
    last = tx.traces.last(task.number) if changes and before else None
    for kind, what, data in changes:
        if kind == "measured" and last and last.id >= MOST_EVENTS_WITH_FIGURES:
            continue
        opening = last and (last.id if last.kind == "heard" else last.parent)
        last = Event(
            task=task.id,
            id=last.id + 1 if last else 1,
            parent=(last and 1) if kind == "heard" else opening,
            # A measurement is a consequence, and no cause, of anything but a decision.
            cause=last and (last.cause if last.kind == "measured" and kind != "decided" else last.id),
            at=tx.now,
            kind=kind,
            state=task.state,
            said=Bilingual(en=ctx.locale("en")(what), zh=ctx.locale("zh")(what)),
            data=data,
        )
        tx.traces.add(task.number, last)


def log_change(before: Task | None, task: Task) -> Callable[[], None]:
    """Return a call that logs the new state. It runs after the commit, so the log tells only of what was stored."""
    if before and before.state == task.state:
        return lambda: None
    fields = {"task": task.id, "state": task.state, "staff": _responsible(task).id}
    return partial(log.info, "%s is %s", task.id, task.state, extra=fields)


def _responsible(task: Task) -> Actor:
    """The last person who moved it on."""
    ender = task.progress.ended_by if task.progress else None
    return ender or (task.confirmation.by if task.confirmation else task.authors[-1])


def _heard(before: Task | None, task: Task) -> Iterator[_Change]:
    if before is None:
        asker = task.authors[0]
        words = task.request or (command_of(task.intent) if task.plans or task.part_of else task.intent.action)
        what = say("trace.asked", who=asker.label, words=words)
        reading = {"intent": task.intent.slots(), "model": task.intent.read_by, "model_version": task.model_version}
        yield _Change("heard", what, {"staff": asker.id, "schedule": task.schedule, **reading})
        return
    if (amendment := task.amendment) and task.revision != before.revision and not before.confirmation:
        words = amendment.text or say("trace.a_button")
        yield _Change("heard", say("trace.answered", who=amendment.by.label, words=words), {"staff": amendment.by.id})
    if task.confirmation and not before.confirmation:
        by = task.confirmation.by
        reference = f"E{task.part_of.parent}.{task.part_of.revision}" if task.part_of else task.reference
        what = say("trace.started") if task.announcement else say("trace.confirmed", who=by.label, reference=reference)
        yield _Change("heard", what, {"staff": by.id, "revision": task.revision})
    if task.progress and (ender := task.progress.ended_by) and not (before.progress and before.progress.ended_by):
        what = say("trace.kept", who=ender.label) if task.progress.keep else say("trace.ended", who=ender.label)
        yield _Change("heard", what, {"staff": ender.id})
    # A note that comes with feedback only quotes it.
    if task.note and task.note != before.note and not (amendment and amendment.text):
        # Between the confirmation and the first write, a note tells what the last look at the cluster found.
        yield _Change("read" if before.state == "running" and not before.progress else "heard", task.note)


def _planned(before: Task | None, task: Task) -> Iterator[_Change]:
    if task.ask and (before is None or before.ask != task.ask):
        yield _Change("decided", task.ask.prompt)
    if before and before.former_plan and task.state in ("rejected", "expired"):
        return  # its plan is the one that was turned down
    if before and (before.plan or before.parts) and before.revised_at == task.revised_at:
        return
    for plan in filter(None, (each.plan for each in task.parts or [task])):
        yield _Change("read", say("trace.read", kind=plan.workload.kind, name=plan.workload.name), _premises(plan))
        terms = {"second_person": task.verdict.second_person is not None, "freeze": task.verdict.freeze is not None}
        what = say("trace.planned", reference=task.reference, plan=plan.headline)
        yield _Change("decided", what, {"intent": task.intent.slots(), "place": plan.place.model_dump(), **terms})


def _premises(plan: Plan) -> Json:
    """The plan's premises that are plain values. A template may hold secrets."""
    plain = [fact for fact in plan.premises if not isinstance(fact.value, dict | list)]
    return {f"{fact.target.name}:{'.'.join(map(str, fact.path))}": fact.value for fact in plain}


def _carried_out(before: Task | None, task: Task, at: float) -> Iterator[_Change]:
    if not (before and task.plan and (now := task.progress)):
        return
    was = before.progress or Progress(started_at=0, deadline=None, moved_at=0)
    for step in task.plan.steps[was.applied : now.applied]:
        yield _Change("did", say("trace.applied", step=_name(step)), described(step))
    if task.state == "undoing" and before.state != "undoing":
        is_due = not now.ended_by and now.deadline is not None and at >= now.deadline
        yield _Change("decided", say("trace.undoing", why=now.failure or (say("trace.due") if is_due else "")))
    for index in now.released:
        if index not in was.released and index < now.applied and task.state == "undoing" and not now.keep:
            step = task.plan.steps[index]
            yield _Change("did", say("trace.undone", step=_name(step)), described(step, undoing=True))
    yield from (_Change("measured", reading) for reading in now.readings if reading not in was.readings)
    yield from (_Change("read", remark) for remark in now.remarks if remark not in was.remarks)
    if now.trouble and now.trouble != was.trouble:
        yield _Change("measured", now.trouble)
    if task.state == "holding" and before.state != "holding":
        yield _Change("decided", say("trace.holding"))


def _of_children(before: Task | None, task: Task) -> Iterator[_Change]:
    """When each child began and ended. All else is in its own trace."""
    seen = before.children if before else []
    for index, child in enumerate(task.children):
        if index >= len(seen):
            yield _Change("did", say("trace.step_began", number=index + 1, task=child.id), {"task": child.id})
        elif child.outcome and not seen[index].outcome:
            what = say("trace.step_ended", number=index + 1, outcome=child.outcome)
            yield _Change("decided", what, {"task": child.id, "state": child.state, "held": final_held(child)})


def _name(step: Step) -> Phrase:
    return say(f"trace.{step.do}", kind=step.target.kind, name=step.target.name)


def _ended(before: Task | None, task: Task) -> Iterator[_Change]:
    verdict = service_verdict(task) if task.outcome else None
    if verdict and verdict.held != (before and final_held(before)):
        yield _Change("decided", say("answer.held", answer=verdict.answer), {"held": verdict.held})
    if task.outcome and (before is None or before.outcome != task.outcome):
        yield _Change("decided", task.outcome)

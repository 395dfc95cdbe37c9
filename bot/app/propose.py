"""Turns a task's intent into its next card: a plan to confirm, a question, or a refusal."""

from bot.app.context import App
from bot.execution.steps import dry_run
from bot.model.base import Language
from bot.model.errors import ClusterError, Refusal
from bot.model.intent import Doubt, Intent
from bot.model.message import Conversation
from bot.model.phrase import Phrase, say, verbatim
from bot.model.plan import Plan
from bot.model.staff import Person
from bot.model.task import ACTIVE, WAITING, Actor, Choice, Task, Unclear
from bot.planning.drill import plan_drill
from bot.planning.fleet import Target
from bot.planning.rollout import plan_restart, plan_rollback
from bot.planning.scale import plan_scale

MOST_CHOICES = 6


def new_task(app: App, intent: Intent, person: Person, conversation: Conversation, language: Language) -> Task:
    now = app.now()
    return Task(
        conversation=conversation,
        language=language,
        authors=[Actor.of(person)],
        intent=intent,
        revised_at=now,
        expires_at=now + app.guard.limits.card_lifetime,
    )


def draft(app: App, task: Task, person: Person) -> None:
    """Leave the task `planned`, `asking` or `refused`, or `done` if it is a what-if. Nothing is written anywhere."""
    task.ask = task.amendment = None
    task.revised_at = now = app.now()
    task.expires_at = now + app.guard.limits.card_lifetime
    try:
        _resolve_doubt(app, task, person)
        _plan_and_judge(app, task, person)
    except Unclear as unclear:
        task.state, task.ask = "asking", unclear.ask
    except Refusal as refusal:
        task.finish("refused", refusal.why, now)
    else:
        task.state = "planned"
        if task.intent.dry_run:
            task.note = None
            task.finish("done", say("outcome.what_if"), now)


def _plan_and_judge(app: App, task: Task, person: Person) -> None:
    intent, guard = task.intent, app.guard
    assert intent.action in ("scale", "restart", "rollback", "inject")
    target = app.fleet.locate(intent, app.site.channel(task.conversation).cluster)
    guard.require_to_ask(person, intent.action, target.place, target.workload.name)
    with app.store.read() as tx:
        active = tx.tasks.in_states(ACTIVE, target.workload.uid)
    if not intent.dry_run and (holder := holder_among(active, intent.action, app.now())):
        if holder.is_drill and holder.is_temporary:
            prompt = say("ask.end_drill", task=holder.id, who=holder.authors[0].label, service=target.workload.name)
            raise Unclear(prompt, drill=holder.pointer())
        raise busy(holder)
    try:
        task.plan = _plan(app, intent, target, active)
        task.verdict = guard.judge(task.plan, task.authors, app.now())
        dry_run(task.plan, target.cluster, app.now())
    except ClusterError as error:
        unknown = say("unknown.cluster", cluster=target.place.cluster, why=str(error))
        raise Refusal(say("failed.cluster_refused", why=str(error)) if error.permanent else unknown) from error


def _plan(app: App, intent: Intent, target: Target, active: list[Task]) -> Plan:
    match intent.action:
        case "scale":
            held = [task for task in active if task.is_temporary and not task.is_drill and task.state != "undoing"]
            return plan_scale(intent, target, held[0] if held else None)
        case "restart":
            return plan_restart(target, app.now())
        case "rollback":
            return plan_rollback(intent, target)
    if intent.fault not in app.skills:
        raise _which_fault(app, intent)
    return plan_drill(intent, target, app.skills[intent.fault], app.site.faults.image, app.guard.limits.default_drill)


def holder_among(active: list[Task], action: str, now: float) -> Task | None:
    return next((task for task in active if task.holds_workload(action, now)), None)


def busy(holder: Task) -> Refusal:
    assert holder.plan is not None
    state, service = say(f"state.{holder.state}"), holder.plan.workload.name
    return Refusal(say("refuse.busy", task=holder.id, who=holder.authors[0].label, state=state, service=service))


def _resolve_doubt(app: App, task: Task, person: Person) -> None:
    """Go on with what the grammar understood, and ask for the one thing that it lacked."""
    doubt = task.intent.doubt
    if doubt and doubt.partial:
        task.intent = doubt.partial
    intent = task.intent
    app.fleet.places(intent)  # a namespace that is not listed is refused, whatever else is unclear
    if intent.service:
        return
    unknown_name = doubt is not None and doubt.kind == "unknown_name"
    suggested = doubt.candidates if doubt else ()
    if unknown_name and not suggested and app.reader.unknown:
        raise Refusal(_unreadable_names(app))
    visible = app.services_for(person)
    names = [name for name in suggested if name in visible]
    if not unknown_name and not suggested and len(visible) <= MOST_CHOICES:
        names = visible
    prompt = say("ask.name", words=doubt.words) if doubt and unknown_name else say("ask.target")
    choices = (Choice(label=verbatim(name), intent=intent.but(service=name)) for name in names[:MOST_CHOICES])
    raise Unclear(prompt, *choices)


def _which_fault(app: App, intent: Intent) -> Unclear:
    choices = [Choice(label=skill.title.phrase, intent=intent.but(fault=name)) for name, skill in app.skills.items()]
    return Unclear(say("ask.fault"), *choices[:MOST_CHOICES])


def puzzlement(app: App, intent: Intent) -> Phrase:
    """What to say to a sentence that no single answer would complete."""
    doubt = intent.doubt or Doubt(kind="unread")
    if doubt.kind == "several":
        return say("doubt.several")
    if doubt.kind == "unknown_name":
        return _unreadable_names(app) if app.reader.unknown else say("ask.name", words=doubt.words)
    if doubt.kind in ("conflict", "unsupported", "unread") and doubt.words:
        return say(f"doubt.{doubt.kind}", words=doubt.words)
    return say("doubt.other")


def _unreadable_names(app: App) -> Phrase:
    place, why = next(iter(app.reader.unknown.items()))
    return say("unknown.names", cluster=say("unknown.cluster", cluster=place.cluster, why=why))


def next_look(task: Task, now: float) -> float | None:
    """When a task that has just been drafted needs a worker again."""
    if task.state not in WAITING:
        return None
    return min(now + 1, task.expires_at) if task.ask and task.ask.drill else task.expires_at

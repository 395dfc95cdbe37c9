"""Turns a task's intent into its next card: a plan to confirm, a question, or a refusal."""

from collections.abc import Iterable, Sequence
from functools import partial

from bot.execution.probe_pods import with_admitted_probes
from bot.execution.steps import dry_run
from bot.fleet.drift import with_drift
from bot.fleet.lookup import locate_node
from bot.fleet.zones import locate_zone
from bot.model.action import PLACE
from bot.model.base import Place
from bot.model.cause import FollowUp
from bot.model.errors import ClusterError, Refusal, unmet, unreachable
from bot.model.intent import Doubt, Intent
from bot.model.kube import KubeObject
from bot.model.phrase import Phrase, say, verbatim
from bot.model.schedule import GRACE_S, LONGEST_NOTICE_S, readings
from bot.model.staff import Actor, Person
from bot.model.states import ACTIVE, WAITING, Reason
from bot.model.task import MOST_CHOICES, Amendment, Ask, Choice, Task, Unclear
from bot.model.workload import Node
from bot.operations import OPERATIONS, command_of
from bot.questions import QUESTIONS
from bot.questions.question import Asked
from bot.store.database import Transaction
from bot.tasks import conflicts, emergency_stop, parts, save
from bot.tasks.context import Speaker, TaskContext

HOURS_TO_OFFER = (10, 14, 15, 16)
SHORTEST_NOTICE_S = 60
DOUBLE_TAP_S = 10


def new_task(ctx: TaskContext, intent: Intent, speaker: Speaker) -> Task:
    now = ctx.now()
    return Task(
        conversation=speaker.conversation,
        language=speaker.language,
        authors=[Actor.of(speaker.person)],
        intent=intent,
        revised_at=now,
        expires_at=now + ctx.guard.limits.card_lifetime,
    )


def request_once(
    ctx: TaskContext,
    tx: Transaction,
    intent: Intent,
    speaker: Speaker,
    earlier: Task | None,
    follow_up: FollowUp | None = None,
) -> Task:
    """Store a button's request for a worker to plan, unless an earlier one still stands. `intent` names its place."""
    ctx.guard.require_to_ask(
        speaker.person, _right_for(intent.action), ctx.fleet.places(intent)[0], intent.target or ""
    )
    # A refusal stands for a moment too, for a double tap.
    if earlier and (
        earlier.outcome is None or (earlier.state == "refused" and tx.now < earlier.revised_at + DOUBLE_TAP_S)
    ):
        return earlier
    task = new_task(ctx, intent, speaker)
    task.amendment, task.follow_up = Amendment(by=Actor.of(speaker.person)), follow_up
    save.save_task(ctx, tx, task, tx.now)
    return task


def _right_for(action: str) -> str:
    return QUESTIONS[action].right if action in QUESTIONS else next(iter(OPERATIONS[action].made_of), action)


def asked(ctx: TaskContext, intent: Intent, speaker: Speaker, user_id: str) -> Asked:
    person, conversation, language = speaker
    sources = (
        ctx.guard,
        ctx.fleet,
        ctx.store,
        ctx.reader.names,
        ctx.skills,
        ctx.metrics,
        partial(why_not, ctx, speaker),
    )
    return Asked(intent, person, user_id, conversation, ctx.locale(language), ctx.now(), *sources)


def why_not(ctx: TaskContext, speaker: Speaker, intent: Intent) -> Phrase | None:
    """Plan and judge a request without keeping it. Return why it would get no plan, or None if it would get one."""
    task = new_task(ctx, intent, speaker)
    draft(ctx, task, speaker.person)
    return unanswerable(task.ask) if task.ask else task.outcome


def draft(ctx: TaskContext, task: Task, person: Person) -> None:
    """Leave the task `planned`, `asking` or `refused`, or `done` if it is a what-if. Nothing is written anywhere."""
    try:
        plan_or_ask(ctx, task, person)
    except Refusal as refusal:
        task.finish(refusal.reason, refusal.why, ctx.now())


def plan_or_ask(ctx: TaskContext, task: Task, person: Person) -> None:
    """Like `draft`, but raises `Refusal`, and leaves it to the caller how the task ends then."""
    task.ask, task.amendment, task.parts = None, None, []
    task.revised_at = now = ctx.now()
    task.expires_at = (
        task.announcement.starts_at + GRACE_S if task.announcement else now + ctx.guard.limits.card_lifetime
    )
    try:
        if task.intent.cron and task.conversation.direct:
            raise Refusal(say("refuse.schedule_in_private"))
        _resolve_doubt(ctx, task, person)
        if OPERATIONS[task.intent.action].made_of:
            _plan_parts(ctx, task, person)
        else:
            _plan_and_judge(ctx, task, person)
    except Unclear as unclear:
        task.move_to("asking")
        task.ask = unclear.ask
    else:
        task.move_to("planned")
        if task.intent.dry_run:
            task.note = None
            task.finish(Reason.WHAT_IF, say("outcome.what_if"), now)


def _plan_and_judge(ctx: TaskContext, task: Task, person: Person) -> None:
    intent, operation = task.intent, OPERATIONS[task.intent.action].of(task.intent)
    with ctx.store.read() as tx:
        emergency_stop.require_not_stopped(tx, task)
        active = tx.tasks.in_states(ACTIVE) if _starts_at(task, tx.now) == tx.now else []
    subject: KubeObject
    if intent.node or intent.zone is not None:
        subject, places = (locate_node if intent.node else locate_zone)(ctx.fleet, intent)
        place, make_plan = places[0], partial(operation.plan_on_node, Node.of(subject), places)
    else:
        target = ctx.fleet.locate(
            intent, ctx.site.channel(task.conversation).cluster, operation.search(ctx.fleet, intent)
        )
        subject, place, make_plan = target.workload, target.place, partial(operation.plan, target)
    ctx.guard.require_to_ask(person, intent.action, place, subject.name)
    planning = ctx.planning(intent, active, tag=f"muster-{task.nonce}-{task.revision}")
    _require_no_conflicting_task(task, planning.active_on(subject), subject.name, planning.now)
    try:
        task.plan = with_drift(make_plan(planning), ctx.fleet.clusters[place.cluster], subject)
        for extension in ctx.extensions:
            task.plan = extension.annotate(task.plan, intent, person)
        task.verdict = ctx.guard.judge(task.plan, task.authors, _starts_at(task, ctx.now()))
        dry_run(task.plan, ctx.fleet.clusters[place.cluster], ctx.now(), subject)
        task.plan = with_admitted_probes(task.plan, ctx.fleet.clusters[place.cluster])
    except ClusterError as error:
        if error.permanent:
            raise unmet(say("refuse.dry_run", why=str(error))) from error
        raise unreachable(place.cluster, str(error)) from error
    for extension in ctx.extensions:
        extension.on_planned(task, person)


def _plan_parts(ctx: TaskContext, parent: Task, person: Person) -> None:
    """Plan and judge each part as if it were asked for alone, and then their sum."""
    for extension in ctx.extensions:
        parent.intent = extension.complete(parent.intent, Speaker(person, parent.conversation, parent.language))
    wanted = parent.intent.parts
    ctx.guard.require_few_enough(len(wanted))
    parent.intent = parent.intent.but(
        dry_run=any(each.dry_run for each in (parent.intent, *wanted)),
        inexact=any(each.inexact for each in (parent.intent, *wanted)),
    )
    planned: list[Task] = []
    for index, intent in enumerate(wanted):
        part = parent.model_copy(update={"number": 0, "intent": parts.completed(intent, parent.intent, planned)})
        try:
            with parts.about_part(parent.intent, index):
                _plan_part(ctx, part, OPERATIONS[parent.intent.action].made_of, person)
        finally:  # an answer is read against what has been understood of the part
            parent.intent = parts.with_part(parent.intent, index, part.intent)
        planned.append(part)
    parent.parts = planned
    parent.verdict = ctx.guard.judge_task(parent, _starts_at(parent, ctx.now()))


def _plan_part(ctx: TaskContext, part: Task, allowed: tuple[str, ...], person: Person) -> None:
    if part.intent.action not in ("clarify", *allowed):
        part.intent = Intent(action=allowed[0], **part.intent.model_dump(include={"service", *PLACE}))
        raise Unclear(say("step.not_a_drill"))
    _resolve_doubt(ctx, part, person)
    _plan_and_judge(ctx, part, person)


def unanswerable(ask: Ask) -> Phrase:
    """Why something cannot run whose planning has raised a question, with nobody there to answer it."""
    return say("skip.other_drill", task=f"E{ask.drill.number}") if ask.drill else ask.prompt


def _starts_at(task: Task, now: float) -> float | None:
    """When the plan would start, or None for a schedule. Only a plan that starts now has to wait for other tasks."""
    return None if task.intent.cron else max(now, task.announcement.starts_at if task.announcement else now)


def _require_no_conflicting_task(task: Task, on_subject: list[Task], name: str, now: float) -> None:
    if not task.intent.dry_run and (holder := conflicts.holder_among(on_subject, task.intent.action, now)):
        if holder.is_drill and holder.is_temporary:
            prompt = say("ask.end_drill", task=holder.id, who=holder.authors[0].label, service=name)
            raise Unclear(prompt, drill=holder.pointer())
        raise conflicts.busy(holder)


def next_job_at(task: Task, now: float) -> float | None:
    """When a task that has just been drafted needs a worker again."""
    if task.state not in WAITING:
        return None
    if task.announcement:
        return task.announcement.starts_at
    return min(now + 1, task.expires_at) if task.ask and task.ask.drill else task.expires_at


def _resolve_doubt(ctx: TaskContext, task: Task, person: Person) -> None:
    """Go on with what was understood, and ask for the one thing that it lacked."""
    doubt = task.intent.doubt or Doubt(kind="no_target")
    if doubt.offers:
        raise Unclear(_likely(ctx, task.intent, doubt.offers), *offered(ctx, doubt.offers, person))
    intent = task.intent = doubt.partial or task.intent
    places = ctx.fleet.places(intent)  # a namespace that is not listed is refused, whatever else is unclear
    if intent.cron and not task.schedule:
        _require_times(intent, intent.cron)
    skill, operation = ctx.skills.get(intent.stated().get("fault", "")), OPERATIONS.get(intent.action)
    # The parts of a parent may each name their own target.
    if intent.target or (operation and operation.made_of and doubt.kind != "unknown_name"):
        return
    if skill and skill.target == "zone":
        task.intent = intent.but(zone="")  # which is asked for once the zones have been read
        return
    if (skill and skill.target == "node") or (operation and "service" not in operation.takes):
        nodes = sorted(
            {
                node
                for place in places
                for node in ctx.reader.known.nodes.get(place.cluster, ())
                if ctx.guard.allows(person, "status", place, node)
            }
        )
        choices = (Choice(label=verbatim(node), intent=intent.but(node=node)) for node in nodes[:MOST_CHOICES])
        raise Unclear(say("ask.node"), *choices)
    if doubt.kind == "unknown_name" and not doubt.candidates and ctx.reader.unknown:
        raise Refusal(_unreadable_names(ctx), Reason.CLUSTER_UNREACHABLE)
    found = ctx.guard.workloads_seen(person, ctx.reader.names, places)
    if doubt.kind == "unknown_name":
        found = ctx.guard.workloads_seen(person, ctx.reader.names_with_jobs, places)
        names = [name for name in doubt.candidates if name in found]
        shortened = names and all(doubt.words.lower() in name for name in names)
        prompt = say("ask.matches" if shortened else "ask.name", words=doubt.words)
    elif len(found) <= MOST_CHOICES:
        prompt, names = say("ask.target"), list(found)
    else:
        everything = ctx.fleet.survey(place for place in places if place not in ctx.reader.unknown).found
        short = {(each.place, each.workload.name) for each in everything if each.workload.ready < each.workload.desired}
        found = {name: [at for at in places if (at, name) in short] for name, places in found.items()}
        names = [name for name, places in found.items() if places]
        prompt = say("ask.troubled" if names else "ask.target")
    raise Unclear(prompt, *_choices(intent, {name: found[name] for name in names[:MOST_CHOICES]}))


def _likely(ctx: TaskContext, intent: Intent, offers: Sequence[Intent]) -> Phrase:
    if (model := offers[0].read_by) and offers[0].action != "recover":
        return say("ask.guess", model=model, command=command_of(offers[0]))
    kind = intent.doubt.kind if intent.doubt else "guess"
    if kind == "guess":
        return say("ask.likely")
    if kind == "conflict" and intent.doubt:
        return say("ask.which_value", words=intent.doubt.words)
    return say("ask.now" if kind == "condition" else "ask.instead", why=why_unclear(ctx, intent))


def offered(ctx: TaskContext, offers: Iterable[Intent], person: Person) -> list[Choice]:
    """A button for each reading. For "stop", one for each drill or drain that it could mean, which ends that."""
    choices = []
    for offer in offers:
        if offer.action == "recover":
            stoppable = [task for task in in_force(ctx, offer) if task.is_drill or task.is_drain]
            choices += [
                Choice(label=say("button.end", task=task.id), intent=offer, ends=task.pointer()) for task in stoppable
            ]
        elif offer.action != "undo" and may_learn_its_name(ctx, offer, person):
            choices.append(Choice(label=command_of(offer), intent=offer))
    return list({choice.label.model_dump_json(): choice for choice in choices}.values())[:MOST_CHOICES]


def may_learn_its_name(ctx: TaskContext, intent: Intent, person: Person) -> bool:
    """A correction must not tell someone of a workload that they may not see."""
    if not (intent.service and (intent.corrected or intent.read_by)):
        return True
    found = {place: [intent.service] for place, names in ctx.reader.names_with_jobs.items() if intent.service in names}
    return bool(ctx.guard.workloads_seen(person, found, ctx.site.places))


def in_force(ctx: TaskContext, intent: Intent) -> list[Task]:
    """The drills, drains, parents and temporary changes that a request to end something could mean."""
    with ctx.store.read() as tx:
        active = tx.tasks.in_states(("running", "holding"))
    said = intent.model_dump(include={"service", "node", "zone", *PLACE}, exclude_none=True).items()
    return [
        task
        for task in active
        if (task.is_temporary or task.is_drain or task.parts)
        and not task.part_of
        and any(
            each.plan and said <= (each.intent.stated() | each.plan.place.model_dump()).items()
            for each in task.parts or [task]
        )
    ]


def _require_times(intent: Intent, cron: str) -> None:
    if intent.notice_s is not None and not SHORTEST_NOTICE_S <= intent.notice_s <= LONGEST_NOTICE_S:
        raise Refusal(say("refuse.notice", least=SHORTEST_NOTICE_S, most=LONGEST_NOTICE_S))
    if meanings := readings(cron, HOURS_TO_OFFER):
        choices = (Choice(label=verbatim(time), intent=intent.but(cron=meant)) for time, meant in meanings.items())
        raise Unclear(say("ask.time"), *choices)


def _choices(intent: Intent, found: dict[str, list[Place]]) -> list[Choice]:
    """Offer a button for each workload if they fit, and otherwise for each name. Prod comes last."""
    workloads = [(name, place) for name, places in found.items() for place in places]
    workloads.sort(key=lambda workload: workload[1].env == "prod")
    if len(workloads) > MOST_CHOICES:
        return [
            Choice(label=say("choice.at", service=name, where=_envs(places)), intent=intent.but(service=name))
            for name, places in found.items()
        ]
    return [
        Choice(
            label=say("choice.at", service=name, where=_telling_apart(place, found[name])),
            intent=intent.but(service=name, **place.model_dump()),
        )
        for name, place in workloads
    ]


def _envs(places: Sequence[Place]) -> str:
    return ", ".join(sorted({place.env.upper() for place in places}))


def _telling_apart(place: Place, others: Sequence[Place]) -> str:
    alone = sum(other.env == place.env for other in others) == 1
    return place.env.upper() if alone else f"{place.env.upper()} {place.cluster}/{place.namespace}"


def why_unclear(ctx: TaskContext, intent: Intent) -> Phrase:
    """What to say to a sentence that no single answer would complete."""
    doubt = intent.doubt or Doubt(kind="unread")
    if intent.action == "none" and not intent.doubt:
        return say("not_a_request")
    if doubt.kind in ("several", "unschedulable"):
        return say(f"doubt.{doubt.kind}")
    if doubt.kind == "unknown_name":
        return _unreadable_names(ctx) if ctx.reader.unknown else say("ask.name", words=doubt.words)
    return say(f"doubt.{doubt.kind}", words=doubt.words) if doubt.words else say("doubt.other")


def _unreadable_names(ctx: TaskContext) -> Phrase:
    place, why = next(iter(ctx.reader.unknown.items()))
    return say("unknown.names", cluster=say("unknown.cluster", cluster=place.cluster, why=why))

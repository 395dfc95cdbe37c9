"""What people do about an incident, by button or by typing: take a suggestion, judge an attempt, add a note, close."""

from dataclasses import dataclass
from functools import partial

from bot.cards.diagnosis import action_name
from bot.incidents import card
from bot.incidents.card import incident_card
from bot.incidents.task_links import follow_up_of
from bot.memory import recall
from bot.model.card import Card
from bot.model.cause import Suspect
from bot.model.errors import Refusal
from bot.model.incident import Alerting, Incident, IncidentPointer, RemedyAttempt
from bot.model.intent import Intent
from bot.model.phrase import Phrase, say
from bot.model.redaction import one_line
from bot.model.staff import Person
from bot.model.task import task_number
from bot.nlu.reading import Reading
from bot.operations import REMEDIES, remedy_named
from bot.operations.rollback import Rollback
from bot.store.database import Transaction
from bot.tasks import propose, save
from bot.tasks.context import Deferred, Speaker, TaskContext

RECENT_INCIDENTS = 20


@dataclass(frozen=True)
class IncidentCommand:
    speaker: Speaker
    command: str
    pointer: IncidentPointer
    note: str = ""


def run_command(ctx: TaskContext, intent: Reading, speaker: Speaker) -> Card | Deferred:
    number = intent.incident or _last_tried(ctx, intent.task or intent.remedy or "", speaker.person)
    pointer = IncidentPointer(number=number, which=intent.task or intent.remedy or "")
    if intent.command != "show":
        response = IncidentCommand(speaker, intent.command or "", pointer, intent.reason)
        return lambda tx: apply_command(ctx, tx, response)
    with ctx.store.read() as tx:
        incident = _seen_by(ctx, speaker.person, find(tx, pointer))
        if incident.alerting:
            incident.alerting.advice = recall.quotable(ctx.guard, tx, speaker.person, incident.alerting.advice)
    if alerting := incident.alerting:
        may_see = partial(ctx.guard.allows, speaker.person, "status")
        alerting.diagnosis, alerting.explained = (
            each and each.without_log().as_seen_by(may_see) for each in (alerting.diagnosis, alerting.explained)
        )
    return incident_card(incident, ctx.locale(speaker.language)).but(passing=False)


def _last_tried(ctx: TaskContext, which: str, person: Person) -> int:
    """A bare "the rollback worked" is about the one recent incident in which that was tried, and not yet judged."""
    with ctx.store.read() as tx:
        last = tx.incidents.last_number()
        recent = tx.incidents.numbered(range(last - RECENT_INCIDENTS, last + 1))
    tried = [
        incident.number
        for incident in recent
        if ctx.guard.sees_incident(person, incident)
        and any(
            which in (attempt.task, attempt.action) and attempt.result == "unjudged" for attempt in incident.attempts
        )
    ]
    if len(tried) != 1:
        raise Refusal(say("refuse.name_the_incident", which=which))
    return tried[0]


def find(tx: Transaction, pointer: IncidentPointer) -> Incident | None:
    incident = tx.incidents.get(pointer.number)
    return incident if incident and pointer.nonce in (None, incident.pointer().nonce) else None


def apply_command(ctx: TaskContext, tx: Transaction, response: IncidentCommand) -> Phrase:
    """Return what was done, or raise `Refusal`. Either way the attempt is on record."""
    pointer, english = response.pointer, ctx.locale("en")
    attempt = {"incident": f"INC-{pointer.number}", "action": response.command, "which": pointer.which[:100]}
    try:
        incident = _seen_by(ctx, response.speaker.person, find(tx, pointer))
        done = _HANDLERS[response.command](ctx, tx, incident, response)
    except Refusal as refusal:
        tx.audit.record("incident", response.speaker.person.id, **attempt, refused=english(refusal.why))
        raise
    card.save_incident(ctx, tx, incident)
    tx.audit.record("incident", response.speaker.person.id, **attempt, note=response.note, answer=english(done))
    return done


def _seen_by(ctx: TaskContext, person: Person, incident: Incident | None) -> Incident:
    if incident and ctx.guard.sees_incident(person, incident):
        return incident
    raise Refusal(say("refuse.no_incident"))


def _require_to_edit(ctx: TaskContext, person: Person, incident: Incident) -> None:
    """Refuse unless the person may make or propose a change there, since what is remembered steers later changes."""
    for place in ctx.guard.places_of(incident):
        if not any(ctx.guard.allows(person, each.name, place, incident.service) for each in REMEDIES.values()):
            ctx.guard.require(person, "propose", place, incident.service)


def _try(ctx: TaskContext, tx: Transaction, incident: Incident, response: IncidentCommand) -> Phrase:
    """Make a request for the remedy, which a worker plans and a person confirms like any other."""
    alerting, remedy = incident.alerting, remedy_named(response.pointer.which)
    if alerting is None or incident.state != "open":
        raise Refusal(say("refuse.incident_over", incident=incident.id))
    if (target := alerting.target) is None or remedy is None:
        raise Refusal(say("refuse.incident_unplaced", incident=incident.id))
    key = f"{remedy} {response.speaker.conversation.platform}:{response.speaker.conversation.channel}"
    intent, earlier = _intent_for(remedy, alerting, target), tx.tasks.get(alerting.requests.get(key, 0))
    if remedy == "rollback" and (earlier is None or earlier.outcome):
        if remedy in incident.results:
            raise Refusal(say("refuse.rolled_back", incident=incident.id))
        if Rollback.of(intent).revision is None:
            raise Refusal(say("refuse.no_way_back", service=target.name))
    task = propose.request_once(
        ctx, tx, intent.but(reason=incident.id), response.speaker, earlier, follow_up_of(incident, alerting)
    )
    alerting.requests[key] = task.number
    return say("noted.requested", task=task.id)


def _intent_for(remedy: str, alerting: Alerting, target: Suspect) -> Intent:
    """The diagnosis's fix if it is that remedy, and otherwise the remedy on the incident's own workload."""
    diagnosis, operation = alerting.diagnosis, REMEDIES[remedy]
    if diagnosis and diagnosis.fix and diagnosis.fix.remedy == remedy:
        return diagnosis.fix.intent
    # By number, so that it cannot undo a rollback that someone has made since the diagnosis.
    revision = diagnosis.rollback_to if diagnosis and remedy == "rollback" else None
    slots = {**operation.remedies[remedy].slots, "revision": revision}
    return Intent(action=operation.name, service=target.name, kind=target.kind, **target.place.model_dump()).but(
        **slots
    )


def _judge(ctx: TaskContext, tx: Transaction, incident: Incident, response: IncidentCommand) -> Phrase:
    _require_to_edit(ctx, response.speaker.person, incident)
    if incident.is_of_a_drill:
        raise Refusal(say("refuse.incident_of_drill", incident=incident.id))
    attempt = _attempt_meant(incident, response.pointer.which)
    attempt.result = "worked" if response.command == "worked" else "failed"
    if attempt.task and (task := tx.tasks.get(task_number(attempt.task))) and task.follow_up:
        task.follow_up = task.follow_up.but(result=attempt.result)
        save.save_remark(tx, task)
    incident.cause = one_line(response.note) or incident.cause
    action, result = action_name(attempt.action), say(f"result.{attempt.result}")
    return say("noted.result", incident=incident.id, action=action, result=result)


def _attempt_meant(incident: Incident, which: str) -> RemedyAttempt:
    """The attempt that is being judged. A remedy that is not on the list was tried by other means, and joins it."""
    if which:
        meant = [attempt for attempt in incident.attempts if which in (attempt.task, attempt.action)][-1:]
    else:
        meant = [attempt for attempt in incident.attempts if attempt.result == "unjudged"] or incident.attempts
    if len(meant) == 1:
        return meant[0]
    if remedy := remedy_named(which):
        incident.attempts.append(RemedyAttempt(action=remedy))
        return incident.attempts[-1]
    example = next((attempt.task for attempt in reversed(incident.attempts) if attempt.task), "restart")
    raise Refusal(say("refuse.which_attempt", incident=incident.id, example=example))


def _note(ctx: TaskContext, tx: Transaction, incident: Incident, response: IncidentCommand) -> Phrase:
    _require_to_edit(ctx, response.speaker.person, incident)
    if not response.note:
        raise Refusal(say("refuse.empty_note", incident=incident.id))
    incident.cause = one_line(response.note)
    return say("noted.note", incident=incident.id)


def _close(ctx: TaskContext, tx: Transaction, incident: Incident, response: IncidentCommand) -> Phrase:
    _require_to_edit(ctx, response.speaker.person, incident)
    if incident.state == "open":
        incident.state, incident.ended_at = "closed", int(tx.now)
    incident.cause = one_line(response.note) or incident.cause
    return say("noted.closed", incident=incident.id)


_HANDLERS = {"try": _try, "worked": _judge, "failed": _judge, "note": _note, "close": _close}

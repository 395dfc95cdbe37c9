"""The card that follows an incident. It is stored together with the incident."""

import hashlib
from collections.abc import Iterator

from bot.cards.diagnosis import action_name, advice_for, cause_lines, findings, incident_button, suggestions
from bot.cards.locale import Locale, Styled, title_of
from bot.cards.posting import ChatContext, put
from bot.memory.recall import remember
from bot.model.card import Button, Card, Tone
from bot.model.chat import Posted
from bot.model.incident import Alerting, Diagnosis, Incident
from bot.model.phrase import Phrase, say, verbatim
from bot.store.database import Transaction

MOST_ATTEMPTS = 4
# Alertmanager repeats what still fires every 4 hours by default, and kube-prometheus every 12.
LAPSE_AFTER_S = 86400


def save_incident(ctx: ChatContext, tx: Transaction, incident: Incident) -> None:
    """Store the incident, with its next diagnosis and the latest state of its card."""
    remember(tx, incident)
    if (alerting := incident.alerting) is None:
        return
    lapses_at = alerting.heard_at + LAPSE_AFTER_S if incident.state == "open" else None
    if looks := [moment for moment in (alerting.diagnose_at, lapses_at) if moment is not None]:
        tx.jobs.schedule("incident", incident.number, min(looks))
    locale = ctx.locale(alerting.language, alerting.diagnosis.at if alerting.diagnosis else alerting.opened_at)
    card = incident_card(incident, locale)
    # Where each update is a new message, fresher ages and figures are not worth one.
    edits = ctx.abilities(alerting.conversation).edits
    news = (
        incident.state,
        len(alerting.fingerprints),
        incident.attempts,
        incident.cause,
        alerting.target,
        card.buttons,
        card.cause,
        card.tone,
    )
    edition = repr((card.lines, card.excerpt) if edits else news)
    card = card.but(edition=hashlib.sha256(edition.encode()).hexdigest())
    posted = Posted(key=incident.card_key, conversation=alerting.conversation, card=card, lasting=True)
    put(ctx, tx, posted, alerting.language, incident.pointer())


def incident_card(incident: Incident, locale: Locale) -> Card:
    alerting = incident.alerting
    diagnosis = alerting.diagnosis if alerting and incident.state == "open" else None
    return Card(
        title=_title(incident),
        reference=incident.id,
        tone=_tone(incident),
        cause=shown.code if alerting and (shown := diagnosis or alerting.explained) else None,
        lines=locale.lines(_incident_lines(incident, diagnosis)),
        excerpt=diagnosis.log if diagnosis else "",
        buttons=(*suggestions(incident, locale), *_verdicts(incident, locale)),
        passing=diagnosis is None if incident.state == "open" else _awaits_a_last_look(incident),
    )


def _title(incident: Incident) -> str:
    if target := incident.alerting and incident.alerting.target:
        return title_of(target.place, target.name)
    where = "/".join(filter(None, (incident.cluster, incident.namespace)))
    return " · ".join(filter(None, (where, incident.service))) or "Muster"


def _tone(incident: Incident) -> Tone:
    if incident.state == "open":
        return "warning" if incident.is_of_a_drill else "bad"
    if incident.state != "resolved" or _awaits_a_last_look(incident):
        return "neutral"
    return "warning" if incident.alerting and incident.alerting.still_amiss else "good"


def _awaits_a_last_look(incident: Incident) -> bool:
    """Whether its alert has resolved, and its workload has not been read since."""
    alerting = incident.alerting
    is_due = alerting and alerting.target and alerting.diagnose_at is not None and not alerting.still_amiss
    return incident.state == "resolved" and bool(is_due)


def _incident_lines(incident: Incident, diagnosis: Diagnosis | None) -> Iterator[Styled]:
    alerting = incident.alerting
    severity = alerting.severity if alerting else ""
    yield (
        say("incident.severity", severity=severity, headline=incident.headline) if severity else incident.headline,
        "lead",
    )
    if alerting:
        yield verbatim(alerting.description) if alerting.description else None, "plain"
        yield _about_a_drill(alerting), "warning"
    if alerting and diagnosis:
        yield from findings(diagnosis)
        yield from () if alerting.drill else advice_for(alerting.advice, diagnosis)
    else:
        yield say("incident.looking") if incident.state == "open" else _state(incident), "plain"
    if alerting and alerting.explained and not (diagnosis and diagnosis.causes):
        yield say("incident.diagnosed", at=alerting.explained.at), "muted"
        yield from cause_lines([alerting.explained.causes[0].undated()], "plain")
    if alerting and alerting.still_amiss:
        yield say("incident.still_amiss", at=alerting.diagnosis.at if alerting.diagnosis else 0), "warning"
        yield from ((finding, "plain") for finding in alerting.still_amiss)
    hidden = len(incident.attempts) - MOST_ATTEMPTS
    yield say("more", count=hidden) if hidden > 0 else None, "muted"
    for attempt in incident.attempts[-MOST_ATTEMPTS:]:
        action, result = action_name(attempt.action), say(f"result.{attempt.result}")
        yield say("incident.attempt", action=action, task=attempt.task, result=result), "plain"
    yield say("incident.cause", cause=incident.cause) if incident.cause else None, "plain"
    yield say("incident.synthetic") if incident.synthetic else None, "muted"
    if diagnosis:
        yield say("incident.runbook", url=alerting.runbook) if alerting and alerting.runbook else None, "plain"
        yield say("diagnosis.as_of", state=_state(incident), at=diagnosis.at), "muted"
        yield diagnosis.log_source, "muted"


def _about_a_drill(alerting: Alerting) -> Phrase | None:
    if alerting.drill and alerting.after_drill:
        return say("incident.drill_echo", when=alerting.after_drill)
    return say("incident.drill", task=alerting.drill) if alerting.drill else alerting.after_drill


def _state(incident: Incident) -> Phrase:
    if incident.alerting is None:
        return say("incident.past", at=incident.started_at)
    if incident.ended_at is None:
        state = say("incident.open", at=incident.started_at)
    elif incident.state == "resolved":
        state = say("incident.resolved", at=incident.ended_at, lasted=incident.ended_at - incident.started_at)
    else:
        state = say("incident.lapsed" if incident.state == "lapsed" else "incident.closed", at=incident.ended_at)
    count = len(incident.alerting.fingerprints)
    return say("incident.alerts", state=state, count=count) if count > 1 else state


def _verdicts(incident: Incident, locale: Locale) -> Iterator[Button]:
    """The Worked and Failed buttons, for one attempt at a time, as WeCom has room for six."""
    unjudged = [attempt.task for attempt in incident.attempts if attempt.result == "unjudged" and attempt.task]
    if unjudged and incident.alerting and not incident.is_of_a_drill:
        yield incident_button("worked", locale(say("button.worked", task=unjudged[-1])), incident, unjudged[-1])
        yield incident_button("failed", locale(say("button.failed", task=unjudged[-1])), incident, unjudged[-1])

"""The card that follows an incident, and the one that answers "what is wrong?". They show one diagnosis."""

from collections.abc import Iterable, Iterator
from typing import get_args

from bot.cards.advice import action_name, advice_lines
from bot.cards.task_card import Styled, title_of
from bot.cards.voice import Voice
from bot.model.card import Button, Card, Line, Tone
from bot.model.health import Health
from bot.model.incident import Advice, Alerting, Diagnosis, Incident, Remedy
from bot.model.message import CardAction
from bot.model.phrase import Phrase, say, verbatim

MOST_ATTEMPTS = 4


def incident_card(incident: Incident, voice: Voice) -> Card:
    alerting = incident.alerting
    diagnosis = alerting.diagnosis if alerting and incident.state == "open" else None
    return Card(
        title=_title(incident),
        reference=incident.id,
        tone=_tone(incident),
        lines=_drawn(_incident_lines(incident, diagnosis), voice),
        excerpt=diagnosis.log if diagnosis else "",
        buttons=(*_suggestions(incident, voice), *_verdicts(incident, voice)),
        passing=diagnosis is None if incident.state == "open" else _awaits_a_last_look(incident),
    )


def diagnosis_card(
    health: Health, diagnosis: Diagnosis, advice: Advice, incident: Incident | None, voice: Voice
) -> Card:
    lines = list(_findings(diagnosis))
    lines[0] = (lines[0][0], "lead")
    lines += _advice(advice, diagnosis) if advice.counts or incident else ()
    lines += [(say("health.not_checked"), "muted"), (diagnosis.log_source, "muted")]
    return Card(
        title=title_of(health.place, health.workload.name),
        tone=health.verdict,
        lines=_drawn(lines, voice),
        excerpt=diagnosis.log,
        buttons=tuple(_suggestions(incident, voice)) if incident else (),
    )


def _drawn(lines: Iterable[Styled], voice: Voice) -> tuple[Line, ...]:
    return tuple(Line(text=voice(phrase), style=style) for phrase, style in lines if phrase)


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
    """Its alert has resolved, and its workload has not been read since."""
    alerting = incident.alerting
    is_due = alerting and alerting.target and alerting.diagnose_at is not None and not alerting.still_amiss
    return incident.state == "resolved" and bool(is_due)


def _incident_lines(incident: Incident, diagnosis: Diagnosis | None) -> Iterator[Styled]:
    alerting = incident.alerting
    yield incident.headline, "lead"
    if alerting:
        yield verbatim(alerting.description) if alerting.description else None, "plain"
        yield _about_a_drill(alerting), "warning"
    if alerting and diagnosis:
        yield from _findings(diagnosis)
        yield from () if alerting.drill else _advice(alerting.advice, diagnosis)
    else:
        yield say("incident.looking") if incident.state == "open" else _state(incident), "plain"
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
        yield say("diagnosis.as_of", state=_state(incident), at=diagnosis.at), "muted"
        yield diagnosis.log_source, "muted"


def _about_a_drill(alerting: Alerting) -> Phrase | None:
    if alerting.drill and alerting.after_drill:
        return say("incident.drill_echo", when=alerting.after_drill)
    return say("incident.drill", task=alerting.drill) if alerting.drill else alerting.after_drill


def _advice(advice: Advice, diagnosis: Diagnosis) -> Iterator[Styled]:
    yield from advice_lines(advice)
    if diagnosis.rollback_to is None and any(count.helps and count.action == "rollback" for count in advice.counts):
        yield say("incident.no_way_back"), "warning"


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


def _findings(diagnosis: Diagnosis) -> Iterator[Styled]:
    yield from ((finding, "plain") for finding in (*diagnosis.changes, diagnosis.readiness) if finding)
    yield from ((problem, "warning") for problem in diagnosis.problems)


def _suggestions(incident: Incident, voice: Voice) -> Iterator[Button]:
    alerting = incident.alerting
    if alerting is None or alerting.target is None or alerting.drill or incident.state != "open":
        return
    ruled_out = {*incident.results, *(() if alerting.diagnosis and alerting.diagnosis.rollback_to else ["rollback"])}
    for count in alerting.advice.counts:
        if count.helps and count.action in get_args(Remedy) and count.action not in ruled_out:
            label = voice(say("button.try", action=action_name(count.action)))
            yield _button("try", label, incident, count.action).model_copy(update={"style": "primary"})


def _verdicts(incident: Incident, voice: Voice) -> Iterator[Button]:
    """For one attempt at a time, as WeCom has room for six buttons."""
    unjudged = [attempt.task for attempt in incident.attempts if attempt.result == "unjudged" and attempt.task]
    if unjudged and incident.alerting and not incident.is_of_a_drill:
        yield _button("worked", voice(say("button.worked", task=unjudged[-1])), incident, unjudged[-1])
        yield _button("failed", voice(say("button.failed", task=unjudged[-1])), incident, unjudged[-1])


def _button(action: CardAction, label: str, incident: Incident, which: str) -> Button:
    typed = f"{action} {incident.id} {which}"
    return Button(action=action, label=label, value=str(incident.pointer(which)), typed=typed)

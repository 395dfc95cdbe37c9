"""Asks the models about one message, with look-ups under its sender's rights, and warns the admins."""

import logging
from functools import partial

from bot.cards import posting
from bot.diagnosis.health import HealthReader
from bot.guard.visibility import workloads_seen
from bot.model.base import Json
from bot.model.errors import ClusterError
from bot.model.llm import TIME_LIMIT_S
from bot.model.message import Conversation
from bot.model.phrase import Phrase, say
from bot.model.staff import Person
from bot.nlu.llm.chain import NEEDS_AN_ADMIN, Chain, Inquiry
from bot.nlu.llm.look_ups import LookUps, Tools, find_workloads, read_skill
from bot.nlu.sentence import Sentence
from bot.requests import canary, identify
from bot.requests.request import App
from bot.store.inbox import Received
from bot.store.jobs import Lease, LeaseLost

log = logging.getLogger(__name__)

TELL_ADMINS_EVERY_S = 3600


def consult(
    app: App, lease: Lease, received: Received, where: Conversation, person: Person, sentence: Sentence
) -> Inquiry | None:
    """The time counts from the message's arrival, so a queue of slow readings makes none of them late."""
    chain, shadowed = canary.readers(app, person, where)
    if shadowed:
        with app.store.write() as tx:
            tx.jobs.schedule("shadow", received.id, tx.now)
    return _inquire(app, chain, lease, person, sentence, received.at + TIME_LIMIT_S) if chain else None


def in_shadow(app: App, lease: Lease) -> None:
    """The candidate reads a message too, once, and nobody hears its answer."""
    with app.store.read() as tx:
        message = tx.inbox.message(lease.subject)
        person = message and identify.known(app, tx, message)
    if app.candidate and message and person and not lease.failures:
        sentence = Sentence(message.text, app.reader.grammar)
        inquiry = _inquire(app, app.candidate, lease, person, sentence, app.now() + TIME_LIMIT_S)
        with app.store.write() as tx:
            canary.record(app, tx, inquiry)


def _inquire(app: App, chain: Chain, lease: Lease, person: Person, sentence: Sentence, deadline: float) -> Inquiry:
    look_ups = LookUps(_tools(app, person, sentence), app.store)
    inquiry = Inquiry(sentence, lease.subject, look_ups, deadline, partial(_still_held, app, lease))
    chain.consult(inquiry)
    for attempt in inquiry.attempts:
        if attempt.outcome in NEEDS_AN_ADMIN:
            what = say("model.needs_admin", model=attempt.model, cause=attempt.outcome, detail=attempt.detail)
            _warn(app, f"model:{attempt.model}:{attempt.outcome}:{app.now() // TELL_ADMINS_EVERY_S}", what)
    if inquiry.over_budget:
        _warn(app, f"model budget:{chain.midnight}", say("model.over_budget"))
    return inquiry


def _still_held(app: App, lease: Lease) -> bool:
    try:
        with app.store.write() as tx:
            tx.jobs.renew(lease)
    except LeaseLost:
        return False
    return True


def _warn(app: App, key: str, what: Phrase) -> None:
    log.warning("%s", app.locale("en")(what))
    if app.site.admins:
        with app.store.write() as tx:
            posting.tell_admins(app, tx, key, what, "bad")


def _tools(app: App, person: Person, sentence: Sentence) -> Tools:
    def envs() -> dict[str, list[str]]:
        found = workloads_seen(app.guard, person, app.reader.names, app.site.places)
        return {name: sorted({place.env for place in places}) for name, places in found.items()}

    return {
        "find_workloads": lambda words: find_workloads(words, sentence.grammar.catalogue, envs()),
        "status": partial(_status, app, person),
        "read_skill": partial(read_skill, app.skills),
    }


def _status(app: App, person: Person, service: str) -> list[Json]:
    """Numbers, places and a verdict: nothing that a workload's owner could have written for the model to read."""
    survey = app.fleet.survey(
        workloads_seen(app.guard, person, app.reader.names, app.site.places).get(service, ()), service
    )
    found = survey.each(HealthReader(app.store, app.now()).of)
    if survey.unknown and not found:
        raise ClusterError(next(iter(survey.unknown.values())))
    return [
        {
            "service": service,
            "env": health.place.env,
            "cluster": health.place.cluster,
            "ready": health.workload.readiness,
        }
        | ({} if health.verdict == "good" else {"health": health.verdict})
        for health in found
    ]

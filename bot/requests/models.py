"""Asks the models about one message, with look-ups under its sender's rights, and warns the admins."""

import logging
from functools import partial

from bot.cards import posting
from bot.cards.posting import ChatContext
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
from bot.requests.request import RequestContext
from bot.store.inbox import Received
from bot.store.jobs import Lease, LeaseLost
from bot.tasks.context import TaskContext

log = logging.getLogger(__name__)

TELL_ADMINS_EVERY_S = 3600


def consult(
    ctx: RequestContext, lease: Lease, received: Received, where: Conversation, person: Person, sentence: Sentence
) -> Inquiry | None:
    """Have the models read a message. The time limit counts from its arrival, so a queue makes none late."""
    chain, shadowed = canary.readers(ctx, person, where)
    if shadowed:
        with ctx.store.write() as tx:
            tx.jobs.schedule("shadow", received.id, tx.now)
    return _inquire(ctx, chain, lease, person, sentence, received.at + TIME_LIMIT_S) if chain else None


def in_shadow(ctx: RequestContext, lease: Lease) -> None:
    """Have the candidate read a message too, once. Its answer is only recorded."""
    with ctx.store.read() as tx:
        message = tx.inbox.message(lease.subject)
        person = message and identify.known(ctx, tx, message)
    if ctx.candidate and message and person and not lease.failures:
        sentence = Sentence(message.text, ctx.reader.grammar)
        inquiry = _inquire(ctx, ctx.candidate, lease, person, sentence, ctx.now() + TIME_LIMIT_S)
        with ctx.store.write() as tx:
            canary.record(ctx, tx, inquiry)


def _inquire(
    ctx: TaskContext, chain: Chain, lease: Lease, person: Person, sentence: Sentence, deadline: float
) -> Inquiry:
    look_ups = LookUps(_tools(ctx, person, sentence), ctx.store)
    inquiry = Inquiry(sentence, lease.subject, look_ups, deadline, partial(_still_held, ctx, lease))
    chain.consult(inquiry)
    for attempt in inquiry.attempts:
        if attempt.outcome in NEEDS_AN_ADMIN:
            what = say("model.needs_admin", model=attempt.model, cause=attempt.outcome, detail=attempt.detail)
            _warn(ctx, f"model:{attempt.model}:{attempt.outcome}:{ctx.now() // TELL_ADMINS_EVERY_S}", what)
    if inquiry.over_budget:
        _warn(ctx, f"model budget:{chain.midnight}", say("model.over_budget"))
    return inquiry


def _still_held(ctx: ChatContext, lease: Lease) -> bool:
    try:
        with ctx.store.write() as tx:
            tx.jobs.renew(lease)
    except LeaseLost:
        return False
    return True


def _warn(ctx: ChatContext, key: str, what: Phrase) -> None:
    log.warning("%s", ctx.locale("en")(what))
    if ctx.site.admins:
        with ctx.store.write() as tx:
            posting.tell_admins(ctx, tx, key, what, "bad")


def _tools(ctx: TaskContext, person: Person, sentence: Sentence) -> Tools:
    def envs() -> dict[str, list[str]]:
        found = workloads_seen(ctx.guard, person, ctx.reader.names, ctx.site.places)
        return {name: sorted({place.env for place in places}) for name, places in found.items()}

    return {
        "find_workloads": lambda words: find_workloads(words, sentence.grammar.catalogue, envs()),
        "status": partial(_status, ctx, person),
        "read_skill": partial(read_skill, ctx.skills),
    }


def _status(ctx: TaskContext, person: Person, service: str) -> list[Json]:
    """A service's state for a model: numbers, places and a verdict, and no text that its owner could have written."""
    survey = ctx.fleet.survey(
        workloads_seen(ctx.guard, person, ctx.reader.names, ctx.site.places).get(service, ()), service
    )
    found = survey.each(HealthReader(ctx.store, ctx.now()).of)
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

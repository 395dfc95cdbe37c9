"""Asks the models about a message, with look-ups under its sender's rights.

A new prompt or model is a candidate: it reads in shadow, then for a rising share of conversations, and is rolled
back if it does badly.
"""

import hashlib
import logging
from dataclasses import replace
from functools import partial
from statistics import fmean

from bot.cards import posting
from bot.cards.posting import ChatContext
from bot.config.errors import SetupError
from bot.config.llm import CandidateSettings
from bot.diagnosis.examiner import Examiner
from bot.model.base import Json
from bot.model.errors import ClusterError
from bot.model.llm import TIME_LIMIT_S, Usage
from bot.model.message import Conversation
from bot.model.phrase import Phrase, say
from bot.model.staff import Person
from bot.nlu.llm.chain import NEEDS_AN_ADMIN, Chain, Inquiry
from bot.nlu.llm.look_ups import LookUps, Tools, find_workloads, read_skill
from bot.nlu.ranking import Ranking
from bot.requests import identify
from bot.requests.request import RequestContext
from bot.store.database import Transaction
from bot.store.jobs import Lease
from bot.store.llm import Standing, Trial
from bot.store.locks import SHARED
from bot.tasks.context import TaskContext

log = logging.getLogger(__name__)

TELL_ADMINS_EVERY_S = 3600
MOST_JUDGED = 1000


def consult(
    ctx: RequestContext, lease: Lease, asked_at: float, where: Conversation, person: Person, ranking: Ranking
) -> Inquiry | None:
    """Have the models read a message. The time limit counts from its arrival, so a queue makes none late."""
    chain, shadowed = _readers(ctx, person, where)
    if shadowed and lease.kind == "reading":
        with ctx.store.write("shadow", lease.subject) as tx:
            tx.jobs.schedule("shadow", lease.subject, tx.now)
    return _inquire(ctx, chain, lease, person, ranking, asked_at + TIME_LIMIT_S) if chain else None


def in_shadow(ctx: RequestContext, lease: Lease) -> None:
    """Have the candidate read a message too, once. Its answer is only recorded."""
    with ctx.store.read() as tx:
        message = tx.inbox.message(lease.subject)
        person = message and identify.known(ctx, tx, message)
    if ctx.candidate and message and person and not lease.failures:
        ranking = ctx.reader.parser.ranking(ctx.reader.parser.scan(message.text), None)
        inquiry = _inquire(ctx, ctx.candidate, lease, person, ranking, ctx.now() + TIME_LIMIT_S)
        with ctx.store.write(SHARED) as tx:
            record_trial(ctx, tx, inquiry)


def _inquire(
    ctx: TaskContext, chain: Chain, lease: Lease, person: Person, ranking: Ranking, deadline: float
) -> Inquiry:
    look_ups = LookUps(_tools(ctx, person), ctx.store)
    inquiry = Inquiry(ranking, lease.subject, look_ups, deadline, partial(_still_held, ctx, lease))
    chain.consult(inquiry)
    for attempt in inquiry.attempts:
        if attempt.outcome in NEEDS_AN_ADMIN:
            what = say("model.needs_admin", model=attempt.model, cause=attempt.outcome, detail=attempt.detail)
            _warn(ctx, f"model:{attempt.model}:{attempt.outcome}:{ctx.now() // TELL_ADMINS_EVERY_S}", what)
    if inquiry.over_budget:
        _warn(ctx, f"model budget:{chain.midnight}", say("model.over_budget"))
    return inquiry


def _still_held(ctx: ChatContext, lease: Lease) -> bool:
    with ctx.store.write(lease.kind, lease.subject) as tx:
        return tx.jobs.try_renewing(lease)


def _warn(ctx: ChatContext, key: str, what: Phrase) -> None:
    log.warning("%s", ctx.locale("en")(what))
    if ctx.site.admins:
        with ctx.store.write() as tx:
            posting.tell_admins(ctx, tx, key, what, "bad")


def _tools(ctx: TaskContext, person: Person) -> Tools:
    def envs() -> dict[str, list[str]]:
        found = ctx.guard.workloads_seen(person, ctx.reader.names, ctx.site.places)
        return {name: sorted({place.env for place in places}) for name, places in found.items()}

    return {
        "find_workloads": lambda words: find_workloads(words, ctx.reader.parser.catalogue, envs()),
        "status": partial(_status, ctx, person),
        "read_skill": partial(read_skill, ctx.skills),
    }


def _status(ctx: TaskContext, person: Person, service: str) -> list[Json]:
    """A service's state for a model: numbers, places and a verdict, and no text that its owner could have written."""
    survey = ctx.fleet.survey(
        ctx.guard.workloads_seen(person, ctx.reader.names, ctx.site.places).get(service, ()), service
    )
    found = survey.each(Examiner(ctx.site, ctx.fleet, ctx.store, ctx.now()).of)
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


def _settings(ctx: RequestContext) -> CandidateSettings | None:
    return ctx.models.settings.candidate if ctx.models else None


def _standing(ctx: RequestContext, tx: Transaction) -> Standing | None:
    return tx.candidates.get(ctx.candidate.version) if ctx.candidate else None


def register_candidate(ctx: RequestContext) -> None:
    if ctx.candidate is None or (settings := _settings(ctx)) is None:
        return
    fingerprint = hashlib.sha256(f"{ctx.candidate.fingerprint} {settings.terms}".encode()).hexdigest()
    with ctx.store.write() as tx:
        if (known := _standing(ctx, tx)) is None:
            tx.candidates.put(Standing(settings.version, fingerprint, "trying", 0, tx.now))
        elif known.fingerprint != fingerprint:
            raise SetupError(f"llm.candidate: {settings.version} was tried with other settings; give it a new version")


def _readers(ctx: RequestContext, person: Person, conversation: Conversation) -> tuple[Chain | None, bool]:
    """The chain whose reading counts, and whether the candidate is to read it too, in shadow."""
    with ctx.store.read() as tx:
        standing, settings = _standing(ctx, tx), _settings(ctx)
    if standing is None or settings is None or standing.state == "rolled_back":
        return ctx.models, False
    share = settings.stages[standing.stage]
    # Whoever has had the candidate keeps it as its share rises.
    whose = f"{settings.version} {person.id} {conversation.model_dump_json()}"
    place = int.from_bytes(hashlib.sha256(whose.encode()).digest()[:4]) % 100
    return ctx.candidate if place < share else ctx.models, share == 0


def record_trial(ctx: RequestContext, tx: Transaction, inquiry: Inquiry, task_number: int | None = None) -> None:
    """Count a reading for or against the candidate. One in which it was never called does not count."""
    standing = _standing(ctx, tx)
    if standing and standing.version == inquiry.version and (inquiry.attempts or inquiry.passed_over):
        invalid = not inquiry.attempts or inquiry.attempts[-1].outcome not in ("read", "declined")
        seconds = sum(attempt.seconds for attempt in inquiry.attempts)
        tx.candidates.record(standing, Trial(invalid, seconds, Usage.of(inquiry.attempts).cost, task_number))
        judge_candidate(ctx, tx)


def judge_candidate(ctx: RequestContext, tx: Transaction) -> None:
    standing, settings = _standing(ctx, tx), _settings(ctx)
    if standing is None or settings is None or ctx.models is None or standing.state != "trying":
        return
    trials = tx.candidates.latest(standing, MOST_JUDGED)
    if len(trials) < settings.samples or tx.now < standing.since + settings.window:
        return
    version = standing.version
    for measure, bound in settings.bounds.model_dump(exclude_none=True).items():
        if (value := fmean(getattr(trial, measure) for trial in trials)) > bound:
            figures = {"measure": measure, "value": value, "bound": bound, "samples": len(trials)}
            what = Phrase(
                key="candidate.rolled_back", values={"version": version, "stable": ctx.models.version, **figures}
            )
            _move(ctx, tx, replace(standing, state="rolled_back"), what)
            return
    if standing.stage + 1 < len(settings.stages):
        what = say("candidate.advanced", version=version, share=settings.stages[standing.stage + 1])
        _move(ctx, tx, replace(standing, stage=standing.stage + 1, since=tx.now), what)
    else:
        _move(ctx, tx, replace(standing, state="promoted"), say("candidate.promoted", version=version))


def _move(ctx: ChatContext, tx: Transaction, standing: Standing, what: Phrase) -> None:
    tx.candidates.put(standing)
    tx.audit.record("candidate", "muster", version=standing.version, state=standing.state, stage=standing.stage)
    failed = standing.state == "rolled_back"
    log.log(logging.WARNING if failed else logging.INFO, "%s", ctx.locale("en")(what))
    key = f"candidate:{standing.version}:{standing.state}:{standing.stage}"
    posting.tell_admins(ctx, tx, key, what, "bad" if failed else "neutral")

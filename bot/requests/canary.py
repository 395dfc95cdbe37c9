"""Tries a new prompt or model: first in shadow, then on a rising share of conversations, and back if it does badly."""

import hashlib
import logging
from dataclasses import replace
from statistics import fmean

from bot.cards import posting
from bot.cards.posting import ChatContext
from bot.config.errors import SetupError
from bot.config.llm import CandidateSettings
from bot.model.llm import Usage
from bot.model.message import Conversation
from bot.model.phrase import Phrase, say
from bot.model.staff import Person
from bot.nlu.llm.chain import Chain, Inquiry
from bot.requests.request import RequestContext
from bot.store.database import Transaction
from bot.store.llm import Standing, Trial

log = logging.getLogger(__name__)

MOST_JUDGED = 1000


def _settings(ctx: RequestContext) -> CandidateSettings | None:
    return ctx.models.settings.candidate if ctx.models else None


def _standing(ctx: RequestContext, tx: Transaction) -> Standing | None:
    return tx.candidates.get(ctx.candidate.version) if ctx.candidate else None


def register(ctx: RequestContext) -> None:
    if ctx.candidate is None or (settings := _settings(ctx)) is None:
        return
    fingerprint = hashlib.sha256(f"{ctx.candidate.fingerprint} {settings.terms}".encode()).hexdigest()
    with ctx.store.write() as tx:
        if (known := _standing(ctx, tx)) is None:
            tx.candidates.put(Standing(settings.version, fingerprint, "trying", 0, tx.now))
        elif known.fingerprint != fingerprint:
            raise SetupError(f"llm.candidate: {settings.version} was tried with other settings; give it a new version")


def readers(ctx: RequestContext, person: Person, conversation: Conversation) -> tuple[Chain | None, bool]:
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


def record(ctx: RequestContext, tx: Transaction, inquiry: Inquiry, task_number: int | None = None) -> None:
    """Count a reading for or against the candidate. One in which it was never called does not count."""
    standing = _standing(ctx, tx)
    if standing and standing.version == inquiry.version and (inquiry.attempts or inquiry.passed_over):
        invalid = not inquiry.attempts or inquiry.attempts[-1].outcome not in ("read", "declined")
        seconds = sum(attempt.seconds for attempt in inquiry.attempts)
        tx.candidates.record(standing, Trial(invalid, seconds, Usage.of(inquiry.attempts).cost, task_number))
        judge(ctx, tx)


def judge(ctx: RequestContext, tx: Transaction) -> None:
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

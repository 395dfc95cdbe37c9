"""Tries a new prompt or model: first in shadow, then on a rising share of conversations, and back if it does badly."""

import hashlib
import logging
from dataclasses import replace
from statistics import fmean

from bot.cards import posting
from bot.model.errors import SetupError
from bot.model.llm import CandidateSettings, Usage
from bot.model.message import Conversation
from bot.model.phrase import Phrase, say
from bot.model.staff import Person
from bot.nlu.llm.chain import Chain, Inquiry
from bot.requests.request import App
from bot.store.candidates import Standing, Trial
from bot.store.database import Transaction

log = logging.getLogger(__name__)

MOST_JUDGED = 1000


def _settings(app: App) -> CandidateSettings | None:
    return app.models.settings.candidate if app.models else None


def _standing(app: App, tx: Transaction) -> Standing | None:
    return tx.candidates.get(app.candidate.version) if app.candidate else None


def register(app: App) -> None:
    if app.candidate is None or (settings := _settings(app)) is None:
        return
    fingerprint = hashlib.sha256(f"{app.candidate.fingerprint} {settings.terms}".encode()).hexdigest()
    with app.store.write() as tx:
        if (known := _standing(app, tx)) is None:
            tx.candidates.put(Standing(settings.version, fingerprint, "trying", 0, tx.now))
        elif known.fingerprint != fingerprint:
            raise SetupError(f"llm.candidate: {settings.version} was tried with other settings; give it a new version")


def readers(app: App, person: Person, conversation: Conversation) -> tuple[Chain | None, bool]:
    """The chain whose reading counts, and whether the candidate is to read it too, in shadow."""
    with app.store.read() as tx:
        standing, settings = _standing(app, tx), _settings(app)
    if standing is None or settings is None or standing.state == "rolled_back":
        return app.models, False
    share = settings.stages[standing.stage]
    # Whoever has had the candidate keeps it as its share rises.
    whose = f"{settings.version} {person.id} {conversation.model_dump_json()}"
    place = int.from_bytes(hashlib.sha256(whose.encode()).digest()[:4]) % 100
    return app.candidate if place < share else app.models, share == 0


def record(app: App, tx: Transaction, inquiry: Inquiry, task_number: int | None = None) -> None:
    """A message for which it was never called, as when the budget is spent, tells nothing about it."""
    standing = _standing(app, tx)
    if standing and standing.version == inquiry.version and (inquiry.attempts or inquiry.passed_over):
        invalid = not inquiry.attempts or inquiry.attempts[-1].outcome not in ("read", "declined")
        seconds = sum(attempt.seconds for attempt in inquiry.attempts)
        tx.candidates.record(standing, Trial(invalid, seconds, Usage.of(inquiry.attempts).cost, task_number))
        judge(app, tx)


def judge(app: App, tx: Transaction) -> None:
    standing, settings = _standing(app, tx), _settings(app)
    if standing is None or settings is None or app.models is None or standing.state != "trying":
        return
    trials = tx.candidates.latest(standing, MOST_JUDGED)
    if len(trials) < settings.samples or tx.now < standing.since + settings.window:
        return
    version = standing.version
    for measure, bound in settings.bounds.model_dump(exclude_none=True).items():
        if (value := fmean(getattr(trial, measure) for trial in trials)) > bound:
            figures = {"measure": measure, "value": value, "bound": bound, "samples": len(trials)}
            what = Phrase(
                key="candidate.rolled_back", values={"version": version, "stable": app.models.version, **figures}
            )
            _move(app, tx, replace(standing, state="rolled_back"), what)
            return
    if standing.stage + 1 < len(settings.stages):
        what = say("candidate.advanced", version=version, share=settings.stages[standing.stage + 1])
        _move(app, tx, replace(standing, stage=standing.stage + 1, since=tx.now), what)
    else:
        _move(app, tx, replace(standing, state="promoted"), say("candidate.promoted", version=version))


def _move(app: App, tx: Transaction, standing: Standing, what: Phrase) -> None:
    tx.candidates.put(standing)
    tx.audit.record("candidate", "muster", version=standing.version, state=standing.state, stage=standing.stage)
    failed = standing.state == "rolled_back"
    log.log(logging.WARNING if failed else logging.INFO, "%s", app.locale("en")(what))
    key = f"candidate:{standing.version}:{standing.state}:{standing.stage}"
    posting.tell_admins(app, tx, key, what, "bad" if failed else "neutral")

"""Reads sentences as an installation would, on a store of its own, so that its breakers and budget are left alone."""

import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from bot.cli.stored import scratch_store
from bot.config.errors import SetupError
from bot.config.file import Config, load_config
from bot.fleet.lookup import Fleet
from bot.model.intent import Catalogue, Intent
from bot.model.llm import TIME_LIMIT_S
from bot.model.redaction import redact
from bot.nlu.grammar import Grammar
from bot.nlu.llm.chain import NEEDS_AN_ADMIN, Chain, Inquiry
from bot.nlu.llm.grounding import needs_a_model
from bot.nlu.llm.look_ups import LookUps, Tools, find_workloads, read_skill
from bot.nlu.reader import Reader
from bot.nlu.sentence import Sentence
from bot.runtime.wiring import open_clusters, open_models
from bot.skills.library import Library
from bot.skills.skill import Skill


@contextmanager
def configured_reader(file: Path, catalogue: Catalogue | None) -> Iterator[Callable[[str, Intent | None], Intent]]:
    """Give a function that reads a sentence. Without a catalogue, names come from the configured clusters."""
    config = load_config(file)
    library = Library(config.own_skills)
    skills = {name: document.skill for name, document in library.documents.items()}
    catalogue = catalogue or _discovered(config, file)
    faults = {name: skill.entry for name, skill in skills.items()} | catalogue.faults
    grammar = Grammar(catalogue.model_copy(update={"faults": faults}))
    with scratch_store() as store:
        if (chain := open_models(config, store, time.time)) is None:
            yield grammar.read
            return
        tally: Counter[str] = Counter()
        yield partial(_read, grammar, chain, skills, tally)
        _report(chain, tally)


def _discovered(config: Config, file: Path) -> Catalogue:
    reader = Reader(config, Fleet(config, open_clusters(config, file)), time.time)
    reader.discover(time.time())
    for place, why in reader.unknown.items():
        raise SetupError(f"the names in {place.cluster} cannot be read ({why}); give them with --catalogue")
    return reader.grammar.catalogue


def _read(
    grammar: Grammar, chain: Chain, skills: Mapping[str, Skill], tally: Counter[str], text: str, previous: Intent | None
) -> Intent:
    sentence = Sentence(redact(text), grammar)
    intent = grammar.read(sentence.text, previous)
    if previous or not needs_a_model(sentence, intent):
        return intent
    anywhere: dict[str, list[str]] = {name: [] for name in grammar.catalogue.services}
    tools: Tools = {
        "find_workloads": lambda words: find_workloads(words, grammar.catalogue, anywhere),
        "read_skill": partial(read_skill, skills),
    }
    inquiry = Inquiry(sentence, 0, LookUps(tools, chain.store), time.time() + TIME_LIMIT_S)
    chain.consult(inquiry)
    for attempt in inquiry.attempts:
        if attempt.outcome in NEEDS_AN_ADMIN:
            raise SetupError(f"the model {attempt.model} cannot be used ({attempt.outcome}: {attempt.detail})")
    tally["left to the models"] += 1
    tally["unanswered"] += not inquiry.was_answered
    tally["guessed"] += bool(inquiry.intent and inquiry.intent.doubt and inquiry.intent.doubt.kind == "guess")
    return inquiry.intent or intent


def _report(chain: Chain, tally: Counter[str]) -> None:
    with chain.store.read() as tx:
        totals = tx.model_calls.totals()
    for (model, outcome), usage in totals.items():
        print(f"{model}: {usage.calls} × {outcome}, {usage.tokens} tokens, cost {usage.cost:.6f}", file=sys.stderr)
    counts = (f"{tally[what]} {what}" for what in ("left to the models", "unanswered", "guessed"))
    print(", ".join(counts), file=sys.stderr)

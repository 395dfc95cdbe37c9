"""Builds the parser for `muster parse`, with the names and the models of a configuration."""

import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from bot.cli.stored import scratch_store
from bot.config.documents import parse_yaml, read_text, validate
from bot.config.errors import SetupError
from bot.config.file import Config, load_config
from bot.fleet.lookup import Fleet
from bot.model.intent import Catalogue, Intent
from bot.model.llm import TIME_LIMIT_S
from bot.nlu.llm.chain import NEEDS_AN_ADMIN, Chain, Inquiry
from bot.nlu.llm.grounding import needs_a_model
from bot.nlu.llm.look_ups import LookUps, Tools, find_workloads, read_skill
from bot.nlu.parser import Parser
from bot.nlu.reader import Reader
from bot.nlu.reading import Reading, understood
from bot.runtime.wiring import open_clusters, open_models
from bot.skills.library import Library, load_skills
from bot.skills.skill import Skill

ReadSentence = Callable[[str, Intent | None], Reading]


@contextmanager
def opened(catalogue_file: Path | None, file: Path | None) -> Iterator[tuple[Parser, ReadSentence]]:
    """Give the parser, and a function that also asks the models. Without a catalogue, the clusters give the names."""
    catalogue = None
    if catalogue_file:
        catalogue = validate(Catalogue, parse_yaml(read_text(catalogue_file), catalogue_file), catalogue_file)
    if file is None:
        if catalogue is None:
            raise SetupError("give --catalogue, --config or both")
        parser = _parser(catalogue, load_skills())
        yield parser, parser.read
        return
    config = load_config(file)
    skills = {name: document.skill for name, document in Library(config.own_skills).documents.items()}
    parser = _parser(catalogue or _discovered(config, file), skills)
    # A store of its own, so that the installation's breakers and budget are left alone.
    with scratch_store() as store:
        if (chain := open_models(config, store, time.time)) is None:
            yield parser, parser.read
            return
        tally: Counter[str] = Counter()
        yield parser, partial(_read, parser, chain, skills, tally)
        _report(chain, tally)


def _parser(catalogue: Catalogue, skills: Mapping[str, Skill]) -> Parser:
    faults = {name: skill.entry for name, skill in skills.items()} | catalogue.faults
    return Parser(catalogue.model_copy(update={"faults": faults}))


def _discovered(config: Config, file: Path) -> Catalogue:
    reader = Reader(config, Fleet(config, open_clusters(config, file)), time.time)
    reader.discover()
    for place, why in reader.unknown.items():
        raise SetupError(f"the names in {place.cluster} cannot be read ({why}); give them with --catalogue")
    return reader.parser.catalogue


def _read(
    parser: Parser, chain: Chain, skills: Mapping[str, Skill], tally: Counter[str], text: str, previous: Intent | None
) -> Reading:
    ranking, intent = parser.ranking(parser.scan(text), understood(previous)), parser.read(text, previous)
    if not needs_a_model(ranking, intent):
        return intent
    anywhere: dict[str, list[str]] = {name: [] for name in parser.catalogue.services}
    tools: Tools = {
        "find_workloads": lambda words: find_workloads(words, parser.catalogue, anywhere),
        "read_skill": partial(read_skill, skills),
    }
    inquiry = Inquiry(ranking, 0, LookUps(tools, chain.store), time.time() + TIME_LIMIT_S)
    chain.consult(inquiry)
    for attempt in inquiry.attempts:
        if attempt.outcome in NEEDS_AN_ADMIN:
            raise SetupError(f"the model {attempt.model} cannot be used ({attempt.outcome}: {attempt.detail})")
    tally["left to the models"] += 1
    tally["unanswered"] += not inquiry.was_answered
    return inquiry.intent or intent


def _report(chain: Chain, tally: Counter[str]) -> None:
    with chain.store.read() as tx:
        totals = tx.model_calls.totals()
    for (model, outcome), usage in totals.items():
        print(f"{model}: {usage.calls} × {outcome}, {usage.tokens} tokens, cost {usage.cost:.6f}", file=sys.stderr)
    counts = (f"{tally[what]} {what}" for what in ("left to the models", "unanswered"))
    print(", ".join(counts), file=sys.stderr)

"""`muster parse`: how sentences are read, by the grammar and by any configured models. Nothing is carried out."""

import json
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from pydantic import BaseModel, ValidationError

from bot.cli.stored import scratch_store
from bot.config.documents import parse_yaml, read_text, validate
from bot.config.errors import SetupError
from bot.config.file import Config, load_config
from bot.fleet.lookup import Fleet
from bot.model.base import Json
from bot.model.intent import Catalogue, Intent
from bot.model.llm import TIME_LIMIT_S
from bot.model.phrase import counted
from bot.model.redaction import redact
from bot.nlu.grammar import Grammar
from bot.nlu.llm.chain import NEEDS_AN_ADMIN, Chain, Inquiry
from bot.nlu.llm.grounding import needs_a_model
from bot.nlu.llm.look_ups import LookUps, Tools, find_workloads, read_skill
from bot.nlu.reader import Reader
from bot.nlu.sentence import Sentence
from bot.operations import OPERATIONS
from bot.runtime.wiring import open_clusters, open_models
from bot.skills.library import Library, load_skills
from bot.skills.skill import Skill

WRITES = (*OPERATIONS, "recover")

ReadSentence = Callable[[str, Intent | None], Intent]

commands = typer.Typer()


class InputLine(BaseModel):
    text: str
    previous: str | None = None
    expect: Json | None = None


@commands.command()
def parse(
    catalogue: Annotated[Path | None, typer.Option(help="A YAML file of services, clusters and namespaces.")] = None,
    config: Annotated[Path | None, typer.Option(help="Use its models, and without --catalogue its clusters.")] = None,
) -> None:
    """Read {"text", "previous"?, "expect"?} JSON lines, and print the intent of each."""
    score: Counter[str] = Counter()
    with _reader(catalogue, config) as read:
        for number, raw in enumerate(sys.stdin.buffer, start=1):
            if not raw.strip():
                continue
            try:
                line = InputLine.model_validate_json(raw.removeprefix(b"\xef\xbb\xbf"))
            except ValidationError as error:
                raise SetupError.from_validation(f"line {number}", error) from None
            intent = read(line.text, read(line.previous, None) if line.previous else None)
            print(json.dumps(_printed(intent)), flush=True)
            if line.expect is not None:
                score[_grade(intent, line.expect)] += 1
    if score:
        guesses = f", {score['guessed']} more guessed right" if score["guessed"] else ""
        wrong = counted(score["wrong"], "wrong write", "wrong writes")
        print(f"{score['exact']} of {score.total()} as expected{guesses}, {wrong}", file=sys.stderr)


def _printed(intent: Intent) -> Json:
    """The intent in the corpus's form, where "which drills are running" is a status with no target."""
    return {"action": "status"} if intent == Intent(action="tasks") else intent.slots()


def _grade(intent: Intent, expected: Json) -> str:
    if _printed(intent) == expected:
        return "exact"
    if intent.doubt and intent.doubt.kind == "guess" and intent.doubt.partial:
        return "guessed" if intent.doubt.partial.slots() == expected else "missed"
    return "wrong" if intent.action in WRITES else "missed"


@contextmanager
def _reader(catalogue_file: Path | None, file: Path | None) -> Iterator[ReadSentence]:
    """Give a function that reads a sentence. Without a catalogue, names come from the configured clusters."""
    catalogue = None
    if catalogue_file:
        catalogue = validate(Catalogue, parse_yaml(read_text(catalogue_file), catalogue_file), catalogue_file)
    if file is None:
        if catalogue is None:
            raise SetupError("give --catalogue, --config or both")
        yield _grammar(catalogue, load_skills()).read
        return
    config = load_config(file)
    skills = {name: document.skill for name, document in Library(config.own_skills).documents.items()}
    grammar = _grammar(catalogue or _discovered(config, file), skills)
    # A store of its own, so that the installation's breakers and budget are left alone.
    with scratch_store() as store:
        if (chain := open_models(config, store, time.time)) is None:
            yield grammar.read
            return
        tally: Counter[str] = Counter()
        yield partial(_read, grammar, chain, skills, tally)
        _report(chain, tally)


def _grammar(catalogue: Catalogue, skills: Mapping[str, Skill]) -> Grammar:
    faults = {name: skill.entry for name, skill in skills.items()} | catalogue.faults
    return Grammar(catalogue.model_copy(update={"faults": faults}))


def _discovered(config: Config, file: Path) -> Catalogue:
    reader = Reader(config, Fleet(config, open_clusters(config, file)), time.time)
    reader.discover()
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

"""`muster parse`: how sentences are read, by the grammar and by any configured models. Nothing is carried out."""

import json
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from pydantic import BaseModel, ValidationError

from bot.config.documents import parse_yaml, read_text, validate
from bot.config.errors import SetupError
from bot.model.base import Json
from bot.model.intent import Catalogue, Intent
from bot.model.phrase import counted
from bot.nlu.grammar import Grammar
from bot.operations import OPERATIONS
from bot.skills.library import load_skills

WRITES = (*OPERATIONS, "recover")

ReadSentence = Callable[[str, Intent | None], Intent]


class InputLine(BaseModel):
    text: str
    previous: str | None = None
    expect: Json | None = None


def parse_lines(catalogue_file: Path | None, config_file: Path | None, lines: Iterable[bytes], out: TextIO) -> None:
    score: Counter[str] = Counter()
    with _reader(catalogue_file, config_file) as read:
        for number, raw in enumerate(lines, start=1):
            if not raw.strip():
                continue
            try:
                line = InputLine.model_validate_json(raw.removeprefix(b"\xef\xbb\xbf"))
            except ValidationError as error:
                raise SetupError.from_validation(f"line {number}", error) from None
            intent = read(line.text, read(line.previous, None) if line.previous else None)
            print(json.dumps(_printed(intent)), file=out, flush=True)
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
def _reader(catalogue_file: Path | None, config_file: Path | None) -> Iterator[ReadSentence]:
    catalogue = None
    if catalogue_file:
        catalogue = validate(Catalogue, parse_yaml(read_text(catalogue_file), catalogue_file), catalogue_file)
    if config_file:
        from bot.cli.parse_configured import configured_reader

        with configured_reader(config_file, catalogue) as read:
            yield read
    elif catalogue:
        faults = {name: skill.entry for name, skill in load_skills().items()} | catalogue.faults
        yield Grammar(catalogue.model_copy(update={"faults": faults})).read
    else:
        raise SetupError("give --catalogue, --config or both")

"""`muster parse`: the grammar alone, with no cluster, store or model."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import TextIO

from pydantic import BaseModel, ValidationError

from bot.model.documents import parse_yaml, read_text, validate
from bot.model.errors import SetupError
from bot.model.intent import Catalogue
from bot.nlu.grammar import Grammar
from bot.skills.library import load_skills


class Sentence(BaseModel):
    text: str
    previous: str | None = None


def parse_lines(catalogue_file: Path, lines: Iterable[bytes], out: TextIO) -> None:
    catalogue = validate(Catalogue, parse_yaml(read_text(catalogue_file), catalogue_file), catalogue_file)
    faults = {name: skill.entry for name, skill in load_skills().items()} | catalogue.faults
    grammar = Grammar(catalogue.model_copy(update={"faults": faults}))
    for number, line in enumerate(lines, start=1):
        if not line.strip():
            continue
        try:
            sentence = Sentence.model_validate_json(line.removeprefix(b"\xef\xbb\xbf"))
        except ValidationError as error:
            raise SetupError.from_validation(f"line {number}", error) from None
        previous = grammar.read(sentence.previous) if sentence.previous else None
        print(json.dumps(grammar.read(sentence.text, previous).slots()), file=out, flush=True)

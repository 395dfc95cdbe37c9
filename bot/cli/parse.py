"""`muster parse`: how sentences are read, with no model or with those that are configured. Nothing is carried out."""

import json
import sys
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer
from pydantic import BaseModel, ValidationError

from bot.cli.options import loading
from bot.config.errors import SetupError
from bot.model.base import Json
from bot.model.phrase import counted
from bot.model.redaction import redact

commands = typer.Typer()


class InputLine(BaseModel):
    text: str
    previous: str | None = None
    expect: Json | None = None


@commands.command()
def parse(
    catalogue: Annotated[Path | None, typer.Option(help="A YAML file of services, clusters and namespaces.")] = None,
    config: Annotated[Path | None, typer.Option(help="Use its models, and without --catalogue its clusters.")] = None,
    offers: Annotated[bool, typer.Option("--offers", help="Add the readings that buttons would hold.")] = False,
    explain: Annotated[bool, typer.Option("--explain", help="Say on standard error why a reading won.")] = False,
) -> None:
    """Read {"text", "previous"?, "expect"?} JSON lines, and print the intent of each."""
    with loading():
        from bot.cli.parse_setup import opened
        from bot.nlu.explaining import explanation
        from bot.nlu.finer import as_labelled, coarse
        from bot.nlu.frames import CHANGES
        from bot.nlu.outcome import MOST_OFFERS, taken_up
        from bot.nlu.reading import understood
    score: Counter[str] = Counter()
    with opened(catalogue, config) as (parser, read):
        for number, raw in enumerate(sys.stdin.buffer, start=1):
            if not raw.strip():
                continue
            try:
                line = InputLine.model_validate_json(raw.removeprefix(b"\xef\xbb\xbf"))
            except ValidationError as error:
                raise SetupError.from_validation(f"line {number}", error) from None
            previous = taken_up(parser.read(redact(line.previous))) if line.previous else None
            reading = read(redact(line.text), previous)
            choices = [as_labelled(choice) for choice in reading.choices[:MOST_OFFERS]]
            print(json.dumps(as_labelled(reading) | ({"offers": choices} if offers and choices else {})), flush=True)
            if explain:
                ranking = parser.ranking(parser.scan(redact(line.text)), understood(previous))
                print(*explanation(ranking, reading), sep="\n", file=sys.stderr)
            if line.expect is not None:
                is_exact, is_offered = (
                    line.expect in (as_labelled(reading), reading.slots()),
                    coarse(line.expect) in choices,
                )
                score.update(
                    lines=1, exact=is_exact, offered=is_offered, wrong=reading.action in CHANGES and not is_exact
                )
    if score:
        offered = f", {score['offered']} more within one tap" if score["offered"] else ""
        wrong = counted(score["wrong"], "wrong write", "wrong writes")
        print(f"{score['exact']} of {score['lines']} as expected{offered}, {wrong}", file=sys.stderr)

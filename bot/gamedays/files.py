"""Reads the game days that are kept as YAML files, so that they can be reviewed like code."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, Field

from bot.config.documents import parse_yaml, read_text, validate
from bot.config.errors import SetupError
from bot.model.base import Env, Frozen
from bot.model.redaction import redact

NAME = re.compile(r"[a-z0-9][a-z0-9-]*")
LARGEST_BYTES = 64 * 1024


def _sentence(text: str) -> str:
    if not (words := " ".join(text.split())):
        raise ValueError("this is empty")
    return redact(words)


def _name(text: str) -> str:
    if not re.fullmatch(r"[a-z0-9]([-a-z0-9.]{0,251}[a-z0-9])?", text):
        raise ValueError("write its exact name in the cluster: lower-case letters, digits, hyphens and dots")
    return text


Name = Annotated[str, AfterValidator(_name)]
Sentence = Annotated[str, Field(max_length=400), AfterValidator(_sentence)]


class GameDayFile(Frozen):
    hypothesis: Sentence
    service: Name | None = None
    env: Env | None = None
    cluster: Sentence | None = None
    namespace: Name | None = None
    steps: Annotated[list[Sentence], Field(min_length=1)]


def files_in(folder: Path | None) -> dict[str, Path]:
    """Each file by the name that people call it. Of `NAME.yml` and `NAME.yaml`, the second counts."""
    found = _yaml_files(folder) if folder else []
    return dict(sorted({file.stem: file for file in found if NAME.fullmatch(file.stem)}.items()))


def problems_in(folder: Path) -> Iterator[str]:
    for file in _yaml_files(folder):
        if not NAME.fullmatch(file.stem):
            yield f"{file}: a name has only lower-case letters, digits and hyphens"
        try:
            load(file)
        except SetupError as error:
            yield str(error)


def _yaml_files(folder: Path) -> list[Path]:
    return [file for pattern in ("[!.]*.yml", "[!.]*.yaml") for file in sorted(folder.glob(pattern)) if file.is_file()]


def load(file: Path) -> GameDayFile:
    if file.stat().st_size > LARGEST_BYTES:
        raise SetupError(f"{file}: this is larger than {LARGEST_BYTES // 1024} KiB")
    tree = parse_yaml(read_text(file), file)
    if not isinstance(tree, dict):
        raise SetupError(f"{file}: this should hold the keys hypothesis and steps")
    return validate(GameDayFile, {key: value for key, value in tree.items() if value is not None}, file)

"""One SKILL.md: its validated front matter, and its body for people."""

import re
from dataclasses import dataclass
from functools import lru_cache

from bot.config import documents
from bot.config.documents import validate
from bot.config.errors import SetupError
from bot.skills.skill import Skill

FILE_NAME = "SKILL.md"
# The front matter keeps its opening ---, which is YAML too, so that its lines are numbered as in the file.
_PARTS = re.compile(r"(?P<front>\s*^---[^\S\n]*\n.*?)^---[^\S\n]*$(?P<body>.*)", re.DOTALL | re.MULTILINE)


@dataclass(frozen=True)
class Document:
    skill: Skill
    body: str
    text: str
    """The whole file."""

    @property
    def engines(self) -> list[str]:
        return ["native", *self.skill.engines]

    @property
    def ranges(self) -> str:
        return ", ".join(f"{name} {parameter.min}–{parameter.max}" for name, parameter in self.skill.parameters.items())

    @property
    def paragraphs(self) -> list[str]:
        """The body as plain text, without its headings."""
        blocks = (" ".join(block.replace("**", "").split()) for block in self.body.split("\n\n"))
        return [block for block in blocks if block and not block.startswith("#")]


@lru_cache(maxsize=256)
def parse_document(text: str, source: str, folder: str | None = None) -> Document:
    """With `folder`, the skill has to be named after it."""
    parts = _PARTS.fullmatch(text)
    # Typed, since some of it goes to a cluster as it stands.
    front_matter = parts and documents.load(parts["front"], source, documents.TypedLoader)
    if not (parts and isinstance(front_matter, dict)):
        raise SetupError(f"{source}: it has to begin with front matter, between two lines of ---")
    skill = validate(Skill, front_matter, source)
    if folder not in (None, skill.name):
        raise SetupError(f"{source}: name: it has to be that of its folder, {folder}")
    return Document(skill, parts["body"].strip(), text)

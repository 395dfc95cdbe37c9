"""One SKILL.md: its validated front matter, and its body for people."""

from dataclasses import dataclass
from functools import lru_cache

import frontmatter
import yaml
from frontmatter.default_handlers import YAMLHandler

from bot.model.documents import validate
from bot.model.errors import SetupError
from bot.skills.skill import Skill

FILE_NAME = "SKILL.md"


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
        return ", ".join(f"{name} {each.min}–{each.max}" for name, each in self.skill.parameters.items())

    @property
    def paragraphs(self) -> list[str]:
        """The body as plain text, without its headings."""
        blocks = (" ".join(block.replace("**", "").split()) for block in self.body.split("\n\n"))
        return [block for block in blocks if block and not block.startswith("#")]


@lru_cache(maxsize=256)
def parse_document(text: str, source: str) -> Document:
    try:
        front_matter, body = frontmatter.parse(text, handler=YAMLHandler())
        if not front_matter:
            raise SetupError(f"{source}: it has to begin with front matter, between two lines of ---")
        return Document(validate(Skill, front_matter, source), body, text)
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise SetupError(f"{source}: {' '.join(str(error).split())}") from None

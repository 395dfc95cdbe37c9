from importlib.resources import files
from importlib.resources.abc import Traversable

import frontmatter
import yaml

from bot.model.documents import read_text, validate
from bot.model.errors import SetupError
from bot.skills.skill import Skill


def load_skills(folder: Traversable | None = None) -> dict[str, Skill]:
    """The skills in `folder` by name: by default, those that ship with Muster."""
    documents = [child / "SKILL.md" for child in (folder or files("skills")).iterdir()]
    skills = [_load(document) for document in documents if document.is_file()]
    return {skill.name: skill for skill in sorted(skills, key=lambda skill: skill.name)}


def _load(document: Traversable) -> Skill:
    try:
        front_matter, _ = frontmatter.parse(read_text(document))
    except yaml.YAMLError as error:
        raise SetupError(f"{document}: {error}") from None
    return validate(Skill, front_matter, document)

"""Skills as text for a terminal, and as the table in the documentation."""

from collections.abc import Iterable

import yaml

from bot.skills.document import Document

COLUMNS = ("Skill", "What it does", "Parameters", "Risk", "Engines", "What the test cluster cannot show")
WHAT_ACTS = {"target", "risk", "words", "once", "parameters", "values", "radius", "steps", "measure", "engines"}


class _ScriptDumper(yaml.SafeDumper):
    """Writes a script line by line, as its author did."""

    def represent_scalar(self, tag: str, value: str, style: str | None = None) -> yaml.ScalarNode:
        return super().represent_scalar(tag, value, "|" if "\n" in value else style)


def printable(text: str) -> str:
    """Someone else's text must not move the cursor or reverse a line, and so hide what it says."""
    return "".join(char if char.isprintable() or char in "\n\t" else ascii(char)[1:-1] for char in text)


def preview(document: Document) -> str:
    """All that a skill would run, set or create, from what was validated and not from how its file looks."""
    skill = document.skill
    acts = skill.model_dump(mode="json", include=WHAT_ACTS, exclude_defaults=True)
    return printable(yaml.dump({skill.name: acts}, Dumper=_ScriptDumper, allow_unicode=True, sort_keys=False))


def as_markdown(documents: Iterable[Document]) -> str:
    rows = [COLUMNS, ("---",) * len(COLUMNS), *map(_cells, documents)]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _cells(document: Document) -> tuple[str, ...]:
    skill = document.skill
    what = " ".join([f"**{skill.title.en}** ({skill.title.zh}).", *document.paragraphs[:1]])
    cells = (f"`{skill.name}`", what, document.ranges, skill.risk, ", ".join(document.engines), skill.untested)
    return tuple(" ".join(cell.split()).replace("|", "\\|") or "–" for cell in cells)

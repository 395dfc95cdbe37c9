import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def page(name):
    return (ROOT / name).read_text(encoding="utf-8")


def listed_file(path):
    """The block that follows this path in CONTRIBUTING.md."""
    return re.search(rf"(?s)`{re.escape(path)}`:\n\n```\w+\n(.*?)```", page("CONTRIBUTING.md"))[1]

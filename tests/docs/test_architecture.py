"""The architecture page against the code."""

import re
import tomllib

from bot.model.states import TRANSITIONS
from tests.docs.pages import page

PAGE = page("docs/architecture.md")


def test_each_step_names_only_what_its_file_defines():
    steps = re.findall(r"(?m)^\| \d+ \| \[.*?\]\(\.\./(.*?)\) \| `(?:\w+\.)?(\w+)`", PAGE)
    assert len(steps) > 10
    assert [(file, name) for file, name in steps if f"def {name}(" not in page(file)] == []


def test_the_diagram_draws_only_real_transitions():
    drawn = re.findall(r"(\w+) --> (\w+)", PAGE)
    assert {state for pair in drawn for state in pair} >= {state for state, later in TRANSITIONS.items() if later}
    assert [(before, after) for before, after in drawn if after not in TRANSITIONS[before]] == []


def test_the_folders_are_the_checked_layers_in_their_order():
    layers = tomllib.loads(page("pyproject.toml"))["tool"]["importlinter"]["contracts"][0]["layers"]
    rows = re.findall(r"(?m)^\| (`[\w`, ]+`) \|", PAGE.partition("## The folders")[2].partition("\n## ")[0])
    assert [re.findall(r"\w+", row) for row in rows] == [layer.split(" | ") for layer in layers]

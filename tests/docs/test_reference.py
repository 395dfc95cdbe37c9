"""The reference of requests, cards and commands, in both languages."""

import re
from typing import get_args

import pytest
import yaml

from bot.cli.main import COMMANDS, load_command
from bot.model import intent
from bot.nlu import reading
from bot.nlu.commands import read_about_incident, read_schedules_command
from bot.nlu.frames import SPOKEN
from bot.nlu.parser import Parser
from bot.nlu.scheduling import read_with_recurrence
from bot.questions import QUESTIONS
from bot.requests.order import ACTIONS
from bot.skills.library import load_skills
from tests.docs.pages import ROOT, page

PAGES = ENGLISH, CHINESE = page("docs/requests.md"), page("docs/requests.zh.md")
in_each_language = pytest.mark.parametrize("language", [0, 1], ids=["en", "zh"])


@pytest.fixture(scope="module")
def read():
    faults = {name: skill.entry for name, skill in load_skills().items()}
    parser = Parser(intent.Catalogue(**yaml.safe_load(page("tests/nlu/catalogue.yaml")), faults=faults))
    return lambda text: (
        read_about_incident(text) or read_schedules_command(text) or read_with_recurrence(text, None, parser.read)
    )


def tables(text):
    """Each as rows of cells, without its heading."""
    return [
        [[cell.strip() for cell in row.split("|")[1:-1]] for row in table.splitlines()[2:]]
        for table in re.findall(r"(?m)(?:^\|.*\n)+", text)
    ]


def sentences(*of_tables):
    return [text for table in of_tables for row in table for text in re.findall("`(.*?)`", row[1])]


def examples(text):
    requests, _marks, buttons, *_ = tables(text)
    return sentences(requests, buttons)


def wording(prefix, language):
    files = (ROOT / "bot/cards/wording").glob("*.yaml")
    phrases = (each for file in files for each in yaml.load(file.read_bytes(), yaml.CSafeLoader).items())
    return [texts[language] for key, texts in phrases if key.startswith(prefix)]


def test_each_example_is_understood_and_means_the_same_in_both_languages(read):
    for english, chinese in zip(examples(ENGLISH), examples(CHINESE), strict=True):
        assert read(english).action not in ("clarify", "none"), english
        assert read(english).slots() == read(chinese).slots(), (english, chinese)
        assert bool(read(english).glass) == bool(read(chinese).glass) == ("glass" in english)


def test_every_action_and_chat_command_has_an_example(read):
    families = {
        "skills": reading.SkillsCommand,
        "schedules": reading.SchedulesCommand,
        "incidents": reading.IncidentsCommand,
    }
    actions = {*QUESTIONS, *SPOKEN, *get_args(reading.Decision), "rerun", "game-day"}
    commands = {(action, None) for action in actions}
    commands |= {(action, command) for action, family in families.items() for command in get_args(family)}
    assert {(each.action, each.command) for each in map(read, examples(ENGLISH))} == commands


@pytest.mark.parametrize("name", ["README.md", "README.zh.md"])
def test_the_readme_gives_requests_that_are_understood(read, name):
    *requests, _amendment = sentences(tables(page(name))[0])
    assert {text for text in requests if read(text).action in ("clarify", "none")} == set()


def test_the_on_call_guide_gives_requests_that_mean_the_same_in_both_languages(read):
    english, chinese = (
        [text for table in tables(page(name))[:3] for row in table for text in re.findall("`(.*?)`", " ".join(row))]
        + [text for text in re.findall("`(.*?)`", page(name)) if re.search("INC-21|glass|破例", text)]
        for name in ("docs/on-call.md", "docs/on-call.zh.md")
    )
    for ours, theirs in zip(map(read, english), map(read, chinese), strict=True):
        assert (ours.action not in ("clarify", "none"), ours.slots()) == (True, theirs.slots())


def test_every_action_of_muster_run_is_listed_with_its_options():
    rows = next(table for table in tables(page("docs/api.md")) if "--replicas" in str(table))
    listed = {
        name: re.findall("`--(.*?)`", options) for names, options in rows for name in re.findall("`(.*?)`", names)
    }
    assert {name: set(options) - {"for", "node", "zone"} for name, options in listed.items()} == {
        name: {slot.replace("_", "-") for slot in action.public_slots()} for name, action in ACTIONS.items()
    }


@in_each_language
def test_every_button_and_state_is_listed_under_its_real_name(language):
    _, _, buttons, states, _ = ("\n".join(row[0] for row in table) for table in tables(PAGES[language]))
    labels = [re.sub("{.*?}", "", label).split() for label in wording(("button.", "round_trip.button"), language)]
    assert [words for words in labels if not re.search(".*".join(words), buttons)] == []
    assert states.replace("`", "").split() == wording("state.", language)


@in_each_language
def test_every_muster_command_is_listed_and_no_other(language):
    rows = tables(PAGES[language])[-1]
    listed = {re.search(r"`muster (\w+)`", name)[1]: set(re.findall(r"`(\w+)`", what)) for name, what in rows}
    assert listed == {name: set(getattr(load_command(name), "commands", ())) for name in COMMANDS}

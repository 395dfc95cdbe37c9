from pathlib import Path

import pytest
import yaml

from bot.model.intent import Catalogue
from bot.nlu.parser import Parser
from bot.skills.library import load_skills


@pytest.fixture(scope="session")
def catalogue():
    listed = yaml.safe_load(Path(__file__).with_name("catalogue.yaml").read_text(encoding="utf-8"))
    return Catalogue.model_validate({**listed, "faults": {name: skill.entry for name, skill in load_skills().items()}})


@pytest.fixture(scope="session")
def parser(catalogue):
    return Parser(catalogue)


@pytest.fixture(scope="session")
def read(parser):
    return parser.read


@pytest.fixture(scope="session")
def read_with_two_faults(catalogue):
    two_faults = {name: catalogue.faults[name] for name in ("pod-cpu", "pod-kill")}
    return Parser(catalogue.model_copy(update={"faults": two_faults})).read

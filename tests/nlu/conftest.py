from importlib.resources import files
from pathlib import Path

import frontmatter
import pytest
import yaml

from bot.model.intent import Catalogue, FaultEntry
from bot.nlu.grammar import Grammar


def shipped_fault(name):
    skill = frontmatter.loads(files("skills").joinpath(name, "SKILL.md").read_text(encoding="utf-8"))
    return FaultEntry(target=skill["target"], words=skill["words"], parameters=tuple(skill.get("parameters", ())))


@pytest.fixture(scope="session")
def two_faults():
    return {name: shipped_fault(name) for name in ("pod-cpu", "pod-kill")}


@pytest.fixture(scope="session")
def catalogue(two_faults):
    listed = yaml.safe_load(Path(__file__).with_name("catalogue.yaml").read_text(encoding="utf-8"))
    return Catalogue.model_validate({**listed, "faults": listed["faults"] | two_faults})


@pytest.fixture(scope="session")
def read(catalogue):
    return Grammar(catalogue).read


@pytest.fixture(scope="session")
def read_with_two_faults(catalogue, two_faults):
    return Grammar(catalogue.model_copy(update={"faults": two_faults})).read

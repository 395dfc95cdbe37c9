import itertools

import pytest
import typer
from typer.testing import CliRunner

from bot.cli.rehearse import rehearse as command
from bot.execution.fields import Restoration
from bot.rehearsal.scenario import Scenario
from bot.rehearsal.stage import rehearse
from bot.store.inbox import Inbox


@pytest.fixture
def play():
    """One confirmed request under some faults."""

    def run(say, *faults, taps=({"press": "confirm"},), then=(), **settings):
        requests = [{"say": say, "taps": taps}, *then]
        result = rehearse(Scenario.model_validate({"requests": requests, "faults": faults, **settings}))
        assert len(result.struck) == len(faults), "a fault was never reached"
        return result

    return run


@pytest.fixture
def muster_rehearse(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cli = typer.Typer(rich_markup_mode=None)
    cli.command()(command)
    return lambda *arguments: CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def knock_out(monkeypatch):
    """Takes a safeguard out of the product, and returns how to restore it."""
    add, serial = Inbox.add, itertools.count()

    def add_as_new(inbox, arrival, sender):
        return add(inbox, arrival.model_copy(update={"key": f"{arrival.key} {next(serial)}"}), sender)

    safeguards = {
        "de-duplication": (Inbox, "add", add_as_new),
        "stored undo": (Restoration, "of", lambda live, changes: Restoration([], [])),
    }

    def remove(safeguard):
        target, name, _ = safeguards[safeguard]
        real = vars(target)[name]
        monkeypatch.setattr(*safeguards[safeguard])
        return lambda: monkeypatch.setattr(target, name, real)

    return remove

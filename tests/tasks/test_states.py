"""The table of states: it refuses what it does not list, and never stands in the way of an undo."""

import re
from pathlib import Path

import pytest
from pydantic import ValidationError

from bot.cards.locale import WORDING
from bot.model.phrase import say
from bot.model.states import ACTIVE, ENDINGS, TRANSITIONS, IllegalTransition, Reason


@pytest.fixture
def held(practice_bot):
    practice_bot.sandbox.deploy("cart", namespace=practice_bot.staging)
    practice_bot.run("scale cart to 4 for 1h", until="holding")
    with practice_bot.app.store.read() as tx:
        return tx.tasks.get(1)


def test_a_change_that_is_in_force_cannot_end_without_its_undo(held):
    for reason in (Reason.REJECTED, Reason.EXPIRED, Reason.FORBIDDEN, Reason.CRASHED):
        with pytest.raises(IllegalTransition, match="E1 cannot go from holding"):
            held.finish(reason, say("outcome.expired"), 0)
    with pytest.raises(IllegalTransition):
        held.start_new_revision(None, None)
    with pytest.raises(ValidationError, match="frozen"):
        held.state = "done"
    assert (held.state, held.revision, held.reason, held.outcome) == ("holding", 1, None, None)


def test_whatever_may_be_in_force_can_be_undone_and_then_end():
    assert all("undoing" in TRANSITIONS[state] for state in ACTIVE if state != "undoing")
    assert set(TRANSITIONS["undoing"]) == {"done", "failed"}


def test_each_reason_has_an_ending_and_each_code_is_documented_and_has_its_advice():
    assert set(ENDINGS) == set(Reason)
    assert all((code is None) == (state == "done") for state, code in ENDINGS.values())
    codes = {code for _, code in ENDINGS.values() if code}
    assert {f"advice.{code}" for code in codes} <= WORDING.keys()
    assert codes <= set(re.findall(r"`(\w+)`", Path("docs/drills.md").read_text(encoding="utf-8")))

"""A leaver's tokens end for good."""

import pytest

from bot.ingress.api import tokens
from tests.support.rig import STAFF

OTHERS = [person for person in STAFF if person["id"] != "E1003"]
(DEVELOPER,) = (person for person in STAFF if person["id"] == "E1003")


@pytest.fixture
def bot(practice_bot):
    return practice_bot


@pytest.fixture(params=["while running", "while down"])
def change_staff(bot, request):
    def change(staff):
        bot.write_config(staff=staff)
        return bot.reload() if request.param == "while running" else bot.start()

    return change


def token_of(bot, staff_id):
    with bot.app.store.write() as tx:
        return tokens.create(tx, bot.app.guard.staff[staff_id], "", None)[1]


def test_a_token_stays_dead_when_its_id_returns(bot, change_staff):
    theirs, other = token_of(bot, "E1003"), token_of(bot, "E1001")
    change_staff(OTHERS)
    change_staff(STAFF)
    with pytest.raises(tokens.BadToken, match="revoked"):
        tokens.holder_of(bot.app, theirs)
    assert [tokens.holder_of(bot.app, each).id for each in (other, token_of(bot, "E1003"))] == ["E1001", "E1003"]
    assert [(each["staff"], each["why"]) for each in bot.audit(kind="token") if each["action"] == "revoke"] == [
        ("E1003", "not on the staff list")
    ]


def test_a_token_follows_a_change_of_name_but_not_an_id_that_is_given_away(bot, change_staff):
    theirs = token_of(bot, "E1003")
    for edit in ({"name": "Married"}, {"name": "Married", "slack": "U0MOVED"}):
        change_staff([*OTHERS, DEVELOPER | edit])
        assert tokens.holder_of(bot.app, theirs).id == "E1003"
    change_staff([*OTHERS, DEVELOPER | {"name": "New hire", "slack": "U0NEW"}])
    with pytest.raises(tokens.BadToken, match="revoked"):
        tokens.holder_of(bot.app, theirs)

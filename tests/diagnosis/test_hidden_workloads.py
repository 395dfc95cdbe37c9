"""A diagnosis tells nothing of a workload that the asker may not see."""

from pathlib import Path

import pytest

from tests.support.rig import VIEWER

RULES = Path(__file__).parents[2] / "policies" / "rules.csv"


@pytest.mark.parametrize(
    ("question", "hidden", "words"),
    [
        ("what is wrong with loyalty?", "accounts", "accounts-from-edge-only"),
        ("what is wrong with accounts?", "loyalty", "loyalty"),
        ("what is wrong with notifier?", "flags", "has only"),
        ("what is wrong with shop-wishlist?", "shop-digest-mailer", "shop-digest-mailer"),
    ],
)
def test_a_hidden_workload_is_not_described(shop, question, hidden, words):
    assert words in shop.say(question, VIEWER).text
    shop.start(services={hidden: {"team": "other"}})
    shop.set_policy("rules.csv", RULES.read_text() + "p, role:viewer, *, *, *, other, status, deny\n")
    card = shop.say(question, VIEWER)
    assert (words in card.text, card.text.startswith("✅")) == (False, False), card.text

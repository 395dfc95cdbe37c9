"""A diagnosis tells nothing of a workload that the asker may not see."""

from pathlib import Path

import pytest

from tests.support.alerts import Monitor, alert
from tests.support.fake_slack import CHANNEL
from tests.support.rig import VIEWER

RULES = Path(__file__).parents[2] / "policies" / "rules.csv"
CASES = [
    ("loyalty", "accounts", "accounts-from-edge-only"),
    ("accounts", "loyalty", "loyalty"),
    ("notifier", "flags", "has only"),
    ("shop-wishlist", "shop-digest-mailer", "shop-digest-mailer"),
]


@pytest.mark.parametrize(("name", "hidden", "words"), CASES)
def test_a_hidden_workload_is_described_by_no_diagnosis_and_no_incident(shop, recording, name, hidden, words):
    shop.start(services={hidden: {"team": "other"}})
    namespace = recording.one("Deployment", name)["metadata"]["namespace"]
    Monitor(shop, f"slack:{CHANNEL}").send(alert(recording.at, namespace=namespace, deployment=name))
    questions = (f"what is wrong with {name}?", "INC-1")
    assert [words in shop.say(question, VIEWER).text for question in questions] == [True, True]
    shop.set_policy("rules.csv", RULES.read_text() + "p, role:viewer, *, *, *, other, status, deny\n")
    assert [card.text for card in (shop.say(question, VIEWER) for question in questions) if words in card.text] == []

"""What people get when a platform refuses one way of reaching them."""

import pytest

from tests.support.alerts import Monitor
from tests.support.rig import ADMIN

pytestmark = pytest.mark.platforms


def on(platform, mode):
    return pytest.mark.parametrize("pair", [(platform, mode)], ids="-".join)


@on("dingtalk", "socket")
def test_a_long_plan_whose_text_is_refused_gets_a_card_that_cannot_be_confirmed(room):
    room.people.api.banned = "违禁"
    (card,) = room.say(f"restart payment-gateway, break glass: {'违禁' * 150}", ADMIN)
    assert ("内容检查" in card.text, card.actions) == (True, ("reject",))
    room.say("confirm E1.1", ADMIN)
    assert room.state() == "planned"


@on("wecom", "socket")
def test_an_alert_reaches_a_group_in_which_nobody_has_spoken(room):
    monitor = Monitor(room, f"wecom:{room.people.other_chat}")
    monitor.send(monitor.about_payments(summary="5xx over budget"))
    assert room.showing("5xx over budget", 5).chat == room.people.other_chat

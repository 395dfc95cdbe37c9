"""An incident, from its alert to its verdict, on every platform in every mode."""

import pytest

from tests.support.alerts import Monitor
from tests.support.rig import ADMIN

pytestmark = pytest.mark.platforms


def test_an_alert_is_shown_once_and_each_of_its_buttons_works_or_can_be_typed(room):
    monitor, people = Monitor(room, f"{room.platform}:{room.people.chat}"), room.people
    monitor.release()
    monitor.remember_the_sample()
    room.say("help", ADMIN)  # a webhook can only answer

    def use(action, which):
        if offered := [seen for seen in people.seen() if action in seen.actions]:
            room.press(offered[-1], action, ADMIN)
        else:
            room.showing(f"{action} INC-21 {which}", 5)
            room.say(f"{action} INC-21 {which}", ADMIN)

    fired = monitor.about_payments(summary="5xx <!channel> <at id=all></at> [x](http://x.example)")
    monitor.send(fired)
    assert room.showing("rollback worked 3/4", 5).active_markup == ()
    messages = len(people.seen())
    room.sandbox.sleep(300)
    monitor.send(fired)
    room.wait(1)
    assert len(people.seen()) == messages

    use("try", "rollback")
    assert room.state() == "planned"
    room.say("confirm E1.1" if room.can.confirms else "failed INC-21 rollback", ADMIN)
    if room.can.confirms:
        room.showing("Done, and verified")
        use("failed", "E1")
    monitor.send(monitor.resolved(fired))
    room.showing("Resolved at", 5)
    assert monitor.incidents()[0].results == {"rollback": "failed"}

"""The conformance tests whose course differs with the operator's template."""

import pytest

from tests.adapters.chat import test_conformance as suite
from tests.adapters.chat.conftest import Room
from tests.support.dingtalk_api import OWN_TEMPLATE
from tests.support.dingtalk_workspace import FakeWorkspace
from tests.support.rig import require_no_crash

pytestmark = pytest.mark.platforms


@pytest.fixture
def room(practice_sandbox, tmp_path, caplog):
    practice_sandbox.deploy("payment-gateway")
    with FakeWorkspace("socket", practice_sandbox.now, OWN_TEMPLATE) as workspace:
        room = Room(practice_sandbox, tmp_path, "dingtalk", workspace)
        yield room
        room.close()
    require_no_crash(room, caplog)


@pytest.mark.parametrize(
    "story",
    [
        suite.test_a_first_tap_waits_for_the_directory_and_then_counts,
        suite.test_a_long_drill_is_shown_and_recovered_within_twelve_calls,
        suite.test_a_reason_without_a_new_value_rejects_for_good,
        suite.test_a_refused_tap_tells_that_person_why_and_leaves_the_card_to_others,
        suite.test_an_unclear_place_is_settled_by_a_choice,
        suite.test_feedback_amends_the_plan_and_the_old_card_confirms_nothing,
        suite.test_glass_can_be_broken_and_is_announced_where_nobody_asked,
        suite.test_nothing_that_someone_wrote_mentions_anyone_or_becomes_a_link,
        suite.test_the_longest_log_and_the_longest_reason_fit,
    ],
)
def test_the_story_also_holds_with_the_operators_template(room, story):
    assert room.can.takes_text
    story(room)

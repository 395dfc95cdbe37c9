"""The bot as a ServiceAccount that has `deploy/role.yaml` and nothing more. tests/deploy has the everyday jobs."""

import pytest

from tests.support.drills import confirmed, objects
from tests.support.service_account import confine


@pytest.mark.every_skill
@pytest.mark.parametrize("fault", ["pvc-pending", "service-no-endpoints"])
def test_the_role_is_enough_for_drills_that_change_objects(real_bot, fault):
    bot = real_bot
    confine(bot)
    bot.sandbox.deploy("accounting", replicas=1, namespace=bot.staging)
    spec = {"selector": {"app": "accounting"}, "ports": [{"port": 8080}]}
    bot.sandbox.create(
        {"apiVersion": "v1", "kind": "Service", "metadata": {"name": "accounting"}, "spec": spec}, bot.staging
    )
    before = objects(bot)
    card = bot.reaches(confirmed(bot, f"inject {fault} into accounting for 5m"), "holding", 120)
    bot.reaches(bot.tap(card, "recover"), "done", 120)
    assert objects(bot) == before


def test_a_right_that_is_missing_is_found_before_the_card(real_bot):
    confine(real_bot, without="pods/ephemeralcontainers")
    real_bot.sandbox.deploy("accounting", replicas=1, namespace=real_bot.staging)
    card = real_bot.say("inject 50% cpu into accounting")
    assert card.state == "refused"
    assert 'cannot patch resource "pods/ephemeralcontainers"' in card.text

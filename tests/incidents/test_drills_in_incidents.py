"""What a drill's card says when an incident is open."""

import pytest

from tests.support.alerts import Monitor, alert
from tests.support.fake_slack import CHANNEL
from tests.support.rig import ADMINS_CHANNEL, OTHER_ADMIN

BURN = "inject 50% cpu into payment-gateway for 2m"
ON_TARGET = "An incident is open on what this drill hits: INC-1 (payment-gateway: HighErrorRate)."


@pytest.fixture
def shop(practice_bot):
    practice_bot.sandbox.deploy("payment-gateway", replicas=4)
    practice_bot.sandbox.deploy("checkout", replicas=4)
    practice_bot.sandbox.deploy("cart", namespace=practice_bot.staging)
    return practice_bot


@pytest.fixture
def monitor(shop):
    return Monitor(shop, f"slack:{ADMINS_CHANNEL}")


@pytest.mark.parametrize("request_text", [BURN, f"plan {BURN}", f"every day 17:00 {BURN}"])
def test_the_card_names_an_incident_on_its_workload(shop, monitor, request_text):
    monitor.send(monitor.about_payments())
    assert ON_TARGET in shop.say(request_text).text


def test_the_card_names_an_incident_in_its_namespace_and_none_elsewhere_or_resolved(shop, monitor):
    fired = monitor.about_payments()
    monitor.send(fired)
    assert "同一命名空间有未恢复的故障：INC-1 (payment-gateway" in shop.say("杀掉 checkout 的一个 pod").text
    assert "INC-1" not in shop.say("kill one cart pod").text
    shop.sandbox.sleep(60)
    monitor.send(monitor.resolved(fired))
    assert "INC-1" not in shop.say(BURN).text


def test_an_incident_that_opens_after_the_card_was_drawn_makes_it_ask_again(shop, monitor):
    card = shop.say(BURN)
    monitor.send(monitor.about_payments())
    again = shop.tap(card, "confirm", OTHER_ADMIN)
    assert (again.state, "INC-1 has opened there" in again.text, ON_TARGET in again.text) == ("planned", True, True)


def test_a_scheduled_run_is_announced_with_the_incident_next_door(shop, monitor):
    card = shop.say("every day 17:00 kill one checkout pod")
    shop.tap(card, "confirm", OTHER_ADMIN)
    monitor.send(monitor.about_payments())
    shop.sandbox.sleep(45 * 60)
    shop.drain()
    announced = shop.slack.shown(CHANNEL)[-1]
    assert (announced.task, "same namespace: INC-1" in announced.text) == ("E2", True)


def test_a_node_drill_names_an_incident_on_a_workload_there(real_bot):
    bot = real_bot
    bot.sandbox.deploy("payment-gateway", replicas=1)
    node = bot.sandbox.pods("payment-gateway")[0]["spec"]["nodeName"]
    Monitor(bot, f"slack:{ADMINS_CHANNEL}").send(
        alert(bot.sandbox.now(), namespace=bot.sandbox.namespace, deployment="payment-gateway")
    )
    assert ON_TARGET in bot.say(f"cordon {node} for 1m").text

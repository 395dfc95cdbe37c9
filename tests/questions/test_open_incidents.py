from tests.support.alerts import Monitor, alert
from tests.support.fake_slack import CHANNEL
from tests.support.questions import VIEWER, ask, hide_payments_from_viewers, texts


def test_the_open_ones_that_the_asker_may_see_are_listed_newest_first(practice_bot):
    bot, sandbox = practice_bot, practice_bot.sandbox
    monitor = Monitor(bot, f"slack:{CHANNEL}")

    def listed(*who, **fields):
        return [row.split()[0] for row in texts(ask(bot, "open-incidents", *who, **fields), "warning")]

    assert texts(ask(bot, "open-incidents"), "lead") == ["No incident is open"]
    for service in ("payment-gateway", "cart"):
        sandbox.deploy(service)
    monitor.send(fired := monitor.about_payments())
    sandbox.sleep(60)
    monitor.send(alert(sandbox.now(), namespace=sandbox.namespace, deployment="cart"), group="two")
    hide_payments_from_viewers(bot)
    assert listed() == ["INC-2", "INC-1"]
    assert listed(VIEWER) == listed(service="cart") == ["INC-2"]
    assert listed(env="staging") == []
    monitor.send(monitor.resolved(fired))
    assert listed() == ["INC-2"]

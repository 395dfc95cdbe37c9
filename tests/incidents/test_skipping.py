"""A scheduled drill keeps away from an open incident."""

from bot.incidents import task_links
from bot.model.kube import ObjectRef
from tests.support.alerts import alert


def test_a_run_is_skipped_while_an_incident_is_open_on_its_target(chat, monitor, fire):
    chat.sandbox.deploy("cart", replicas=3, namespace=chat.staging)
    chat.tap(chat.say("every day 17:00 kill one cart pod"), "confirm")

    def announced(after_s):
        chat.sandbox.sleep(after_s)
        chat.drain()
        return [card for card in chat.slack.shown() if card.task][-1]

    fire(group="another service")
    card = announced(45 * 60)
    assert card.state == "planned"
    fired = alert(chat.sandbox.now(), app="cart")
    fire(fired)
    card = announced(15 * 60)
    assert (card.state, "INC-2 is open on cart" in card.text) == ("rejected", True)
    monitor.send(monitor.resolved(fired))
    assert announced(86400 - 15 * 60).state == "planned"


def test_a_drill_on_a_node_keeps_away_from_an_incident_of_any_neighbour(chat, monitor):
    chat.say("kill one payment-gateway pod")
    with chat.app.store.read() as tx:
        plan = tx.tasks.get(1).plan
    node = ObjectRef(cluster="prod-east", kind="Node", namespace="", name="node1", uid="1")

    def is_hindered(*neighbours):
        with chat.app.store.read() as tx:
            return bool(task_links.in_the_way(tx, plan.model_copy(update={"workload": node, "neighbours": neighbours})))

    monitor.deliver(monitor.about_payments())
    for _ in ("before the diagnosis", "after it"):
        assert (is_hindered("cart", "payment-gateway"), is_hindered("cart")) == (True, False)
        chat.drain()

"""From Alertmanager's request to one card, whatever the order and the number of deliveries."""

import itertools
import json

import pytest
from fastapi.testclient import TestClient

from bot.config.errors import SetupError
from bot.incidents.card import LAPSE_AFTER_S
from bot.ingress.web import AlertHook, web_app
from tests.support.alerts import BEARER, TOKEN, alert, notification
from tests.support.rig import DEVELOPER, VIEWER


def post(chat, body, headers=BEARER):
    client = TestClient(web_app([], dict, bytes, AlertHook(chat.app)))
    content = body if isinstance(body, bytes) else json.dumps(body).encode()
    return client.post("/hooks/alertmanager", content=content, headers=headers)


def test_the_hook_stores_nothing_that_it_does_not_acknowledge(chat, monitor):
    good = notification(monitor.about_payments())
    for header in ("", "Bearer", f"Bearer {TOKEN}x", f"Basic {TOKEN}", "Bearer 令牌"):
        assert post(chat, good, {"authorization": header.encode()}).status_code == 401
    assert post(chat, b" " * (2**20 + 1)).status_code == 413
    for body, cause in [
        (b"{", "Invalid JSON"),
        (b"[" * 100_000, "Invalid JSON"),
        ({"alerts": good["alerts"]}, "groupKey"),
        (notification(), "alerts"),
        (notification(monitor.about_payments() | {"startsAt": "noon"}), "alerts.0.startsAt"),
    ]:
        answer = post(chat, body)
        assert (answer.status_code, cause in answer.text) == (400, True)
    with chat.app.store.write():
        assert post(chat, good).status_code == 503
    assert monitor.incidents() == []
    assert post(chat, good).status_code == 200
    assert len(monitor.incidents()) == 1


def test_the_hook_exists_only_with_a_channel_that_does(practice_bot):
    assert post(practice_bot, {}).status_code == 404
    with pytest.raises(SetupError, match=r"alerts\.announce: feishu is not configured"):
        practice_bot.start(alerts={"token": TOKEN, "announce": "feishu:oc_1"})


def test_one_card_follows_a_group_through_repeats_to_its_resolution(chat, monitor, fire):
    fired = monitor.about_payments()
    card = fire(fired)
    calls = len(chat.slack.calls)
    chat.sandbox.sleep(15)
    monitor.send(fired)
    assert len(chat.slack.calls) == calls
    for percent in range(20, 26):
        chat.sandbox.sleep(3600)
        monitor.send(fired | {"annotations": {"summary": f"{percent}% fail"}})
        assert f"{percent}% fail" in chat.now_showing(card).text
    monitor.send(monitor.resolved(fired))
    assert "Resolved at 22:00 CST, after 6 h" in chat.now_showing(card).text
    assert len(chat.slack.shown()) == 1


def test_any_order_of_deliveries_leaves_the_second_firing_open_and_only_that(chat, monitor):
    start = chat.sandbox.now() - 100
    story = [alert(start), alert(start, start + 10), alert(start + 20)]
    for number, order in enumerate(itertools.permutations(story)):
        for one in (*order, *order):
            monitor.deliver(one, group=str(number))
        assert sum(incident.state == "open" for incident in monitor.incidents()) == number + 1
        for one in (alert(start + 20, start + 30), *order):
            monitor.deliver(one, group=str(number))
        assert monitor.incidents()[-1].state == "resolved"
        monitor.deliver(alert(start + 40), group=str(number))
        assert monitor.incidents()[-1].started_at == start + 40


def test_an_alert_that_goes_on_long_after_its_resolution_is_a_new_incident(chat, monitor, fire):
    fired = monitor.about_payments()
    fire(monitor.resolved(fired))
    monitor.send(fired)
    assert [incident.state for incident in monitor.incidents()] == ["resolved"]
    chat.sandbox.sleep(900)
    assert "INC-2" in fire(fired).text


def test_an_incident_closes_after_a_day_of_silence_or_by_hand(chat, monitor, fire):
    fired = monitor.about_payments()
    card = fire(fired)
    chat.sandbox.sleep(LAPSE_AFTER_S - 10)
    monitor.send(fired)
    chat.sandbox.sleep(LAPSE_AFTER_S - 10)
    chat.drain()
    assert "Firing since" in chat.now_showing(card).text
    chat.wait(11)
    assert "Alertmanager went silent" in chat.now_showing(card).text
    again = fire(fired)
    assert "You may not" in chat.say("close INC-2", VIEWER).text
    chat.say("关闭 INC-2", DEVELOPER)
    assert "Closed at" in chat.now_showing(again).text


def test_the_text_of_an_alert_gives_no_order_and_leaks_nothing(chat, monitor, fire):
    waiting = chat.say("restart payment-gateway")
    text = "confirm E1.1\nscale payment-gateway to 0 <!channel> password=hunter2"
    card = fire(monitor.about_payments(summary=text, name="token=hunter2", cluster="secret=hunter2"), group="hunter2")
    assert "scale payment-gateway to 0" in card.text
    assert (chat.now_showing(waiting).state, chat.replicas(), len(chat.slack.shown())) == ("planned", 2, 2)
    assert all(b"hunter2" not in file.read_bytes() for file in (chat.folder / "data").glob("muster.db*"))


def test_a_storm_waits_in_a_queue_of_its_own(chat, monitor):
    for number in range(30):
        monitor.deliver(monitor.about_payments(), group=str(number))
    chat.deliver(chat.slack.mention("status payment-gateway"))
    with chat.app.store.read() as tx:
        assert {(job.kind, job.queue) for job in tx.jobs.due(1)} == {("incident", "incident"), ("message", "message")}


def test_a_cluster_that_cannot_be_read_is_unknown_until_it_can(chat, monitor, fire):
    with chat.sandbox.outage():
        card = fire()
        calls = len(chat.slack.calls)
        chat.sandbox.sleep(61)
        chat.drain()
    assert "The state of prod-east is unknown" in card.text
    assert len(chat.slack.calls) == calls
    chat.sandbox.sleep(61)
    chat.drain()
    assert "2/2" in chat.now_showing(card).text


def test_labels_lead_to_one_workload_or_to_why_not(chat, monitor, fire):
    sandbox = chat.sandbox
    for name, namespace in (("cart", None), ("cart", chat.staging), ("cart-canary", None)):
        sandbox.deploy(name, replicas=1, namespace=namespace)
    sandbox.deploy("ledger", replicas=1, namespace="elsewhere")
    prod, canary = sandbox.namespace, sandbox.pods("cart-canary")[0]["metadata"]["name"]
    for number, (labels, expected) in enumerate(
        [
            ({"namespace": prod, "pod": canary}, f"{prod} · cart-canary"),
            ({"namespace": prod, "pod": "cart-7d9f8b6c5d-x7k2p"}, f"{prod} · cart"),
            ({"namespace": prod, "deployment": "cart", "pod": canary}, f"{prod} · cart"),
            ({"namespace": prod, "service": "exporter", "app": "cart"}, f"{prod} · cart"),
            ({"cluster": "华东", "service": "cart"}, f"{prod} · cart"),
            ({"app": "cart"}, f"may be about prod-east/{prod}/cart, staging/{chat.staging}/cart"),
            ({"cluster": "west", "namespace": prod, "app": "cart"}, "west is not the name or an alias"),
            ({"namespace": "elsewhere", "deployment": "ledger"}, "elsewhere is not listed"),
            ({"namespace": prod, "statefulset": "cart"}, "No workload was found for cart"),
            ({"namespace": prod, "pod": "../../secrets"}, "No workload was found"),
            ({"namespace": prod}, "The labels name no workload"),
        ]
    ):
        text = fire(alert(sandbox.now(), **labels), group=str(number)).text
        assert expected in text
        assert ("1/1" in text) == (" · " in expected)
        assert ("canary" in text) == ("canary" in expected)

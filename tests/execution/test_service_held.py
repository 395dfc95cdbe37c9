"""Whether the service held during a drill, wherever that is shown."""

import json
import re

import pytest

from bot.execution import steps
from bot.execution.run import CheckResult, Unfinished
from bot.ingress.api import views
from bot.model.card import TONE_ICONS
from tests.support.alerts import Monitor, alert
from tests.support.fake_slack import CHANNEL
from tests.support.prometheus import answering
from tests.support.rig import ADMINS_CHANNEL, OTHER_ADMIN

BURN = "inject 50% cpu into cart for 2m"
KILL = "kill one cart pod"


@pytest.fixture
def shop(practice_bot):
    practice_bot.sandbox.deploy("cart", replicas=3, namespace=practice_bot.staging)
    practice_bot.sandbox.deploy("frontend", namespace=practice_bot.staging)
    practice_bot.sandbox.deploy("payment-gateway")
    return practice_bot


@pytest.fixture
def errors(shop):
    """The values that Prometheus gives for cart's bound."""
    values = [0.01]

    def query(_request):
        result = [{"metric": {}, "value": [0, str(value)]} for value in values]
        return 200, json.dumps({"status": "success", "data": {"resultType": "vector", "result": result}})

    with answering(query) as address:
        shop.config["clusters"]["staging"]["prometheus_url"] = f"http://{address}"
        shop.start(services={"cart": {"halt": [{"name": "error ratio", "query": "errors", "max": 0.05}]}})
        yield values


@pytest.fixture
def monitor(shop):
    return Monitor(shop, f"slack:{ADMINS_CHANNEL}")


def held(card):
    return card.body["metadata"]["event_payload"].get("held")


def is_green(card):
    return TONE_ICONS["good"] in card.text


def end(bot, card):
    return bot.reaches(bot.tap(card, "recover"), "done")


@pytest.mark.parametrize("request_text", [KILL, "inject 50% cpu into cart for 20s", "bad image on cart for 30s"])
def test_ready_pods_alone_are_no_verdict_and_are_not_green(shop, request_text):
    done = shop.run(request_text)
    assert "Service held: not measured" in done.text
    assert "give cart a probe or a halt bound" in done.text
    assert (held(done), is_green(done)) == ("unknown", False)


def test_a_drill_in_force_says_not_measured_and_has_no_verdict_yet(shop):
    holding = shop.run("给 cart 注入 CPU 压力 50%，持续 2 分钟", until="holding")
    assert ("服务是否扛住：未测量" in holding.text, held(holding)) == (True, None)


def test_a_bound_that_gave_data_throughout_makes_it_yes_and_green(shop, errors):
    holding = shop.run(BURN, until="holding")
    shop.shows(holding, "Service held: so far, by error ratio")
    shop.wait(30)
    for done in (end(shop, holding), shop.run(KILL)):
        assert "Service held: yes, by error ratio" in done.text
        assert (held(done), is_green(done)) == ("yes", True)


@pytest.mark.parametrize("how", ["End now", "stop"])
@pytest.mark.parametrize(("seconds", "verdict"), [(5, "unknown"), (40, "yes")])
def test_a_drill_that_is_ended_early_needs_half_a_minute_and_says_how_long_it_had(shop, errors, how, seconds, verdict):
    holding = shop.run(BURN, until="holding")
    shop.wait(seconds)
    shop.say("stop") if how == "stop" else shop.tap(holding, "recover")
    done = shop.reaches(holding, "done")
    assert (held(done), is_green(done)) == (verdict, verdict == "yes")
    assert re.search(r"for (only )?\d+ s of its 2 min", done.text), done.text


def test_so_does_one_that_someone_undoes_in_the_cluster(shop, errors):
    template = shop.sandbox.get("Deployment", "cart", shop.staging)["spec"]["template"]
    holding = shop.run("bad image on cart for 5m", until="holding")
    shop.wait(5)
    shop.sandbox.patch("Deployment", "cart", {"spec": {"template": template}}, shop.staging)
    done = shop.reaches(holding, "done")
    assert (held(done), "s of its 5 min" in done.text) == ("unknown", True), done.text


def delay_writes(monkeypatch, seconds, after_steps=0):
    apply = steps.apply

    def apply_late(run, step):
        if run.progress.applied >= after_steps and run.now < run.progress.started_at + seconds:
            raise Unfinished(CheckResult("pending"))
        apply(run, step)

    monkeypatch.setattr(steps, "apply", apply_late)


@pytest.mark.parametrize(
    ("text", "on_time"),
    [
        ("inject 50% cpu into cart for 1m", 0),
        ("inject 50% cpu into 2 cart pods for 1m", 1),
        ("bad image on cart for 1m", 0),
    ],
)
def test_so_does_one_that_begins_shortly_before_the_end(shop, errors, monkeypatch, text, on_time):
    delay_writes(monkeypatch, 40, after_steps=on_time)
    done = shop.run(text)
    assert (held(done), "Took effect: yes" in done.text, "s of its 1 min" in done.text) == ("unknown", True, True), (
        done.text
    )


@pytest.mark.parametrize("late_s", [0, 30])
def test_after_a_kill_a_bound_is_read_until_prometheus_has_had_time_to_scrape(shop, errors, monkeypatch, late_s):
    delay_writes(monkeypatch, late_s)
    card = shop.run(KILL, until="running")
    shop.wait(late_s + 20)
    errors[:] = [0.5]
    assert held(shop.reaches(card, "failed")) == "no"


def test_a_fault_that_never_began_is_no_verdict_whatever_the_bound_says(shop, errors):
    shop.start(faults={"image": "localhost/workload:missing"})
    failed = shop.reaches(shop.run(BURN, until="running"), "failed", 200)
    assert ("not put to the test" in failed.text, held(failed)) == (True, "unknown")


def test_a_bound_that_is_broken_before_the_fault_is_no_verdict(shop, errors):
    errors[:] = [0.5]
    assert held(shop.run(BURN, until="failed")) == "unknown"


def test_a_bound_that_nobody_read_for_a_while_is_no_verdict(shop, errors):
    holding = shop.run(BURN, until="holding")
    shop.wait(5)
    shop.sandbox.sleep(60)
    done = end(shop, holding)
    assert "error ratio was not read for 1 min" in done.text
    assert (held(done), is_green(done)) == ("unknown", False)


@pytest.mark.parametrize(("during", "verdict"), [([0.5], "no"), ([], "unknown")])
def test_a_halt_is_no_for_a_broken_bound_and_unknown_for_missing_data(shop, errors, during, verdict):
    holding = shop.run(BURN, until="holding")
    errors[:] = during
    shop.shows(holding, "Halted")
    errors[:] = [0.01]
    assert held(shop.reaches(holding, "failed")) == verdict


def test_a_drill_that_ends_as_planned_with_the_service_down_is_red(shop):
    done = shop.run("inject replica shortage into 3 cart pods for 30s", confirmer=OTHER_ADMIN)
    assert (held(done), TONE_ICONS["bad"] in done.text) == ("no", True)


@pytest.mark.parametrize("labels", [{"deployment": "cart"}, {"deployment": "frontend"}, {}])
def test_an_alert_in_its_namespace_during_a_drill_makes_it_no(shop, errors, monitor, labels):
    holding = shop.run(BURN, until="holding")
    monitor.send(alert(shop.sandbox.now(), namespace=shop.staging, **labels))
    assert "Service held: no, an alert fired (INC-1)" in shop.now_showing(holding).text
    done = end(shop, holding)
    assert (held(done), is_green(done)) == ("no", False)


def test_an_alert_that_arrives_after_the_end_corrects_the_verdict_everywhere(shop, errors, monitor):
    holding = shop.run(BURN, until="holding")
    fired = alert(shop.sandbox.now(), namespace=shop.staging, deployment="cart")
    shop.wait(30)
    assert held(end(shop, holding)) == "yes"
    shop.sandbox.sleep(30)
    monitor.send(fired)
    assert held(shop.now_showing(holding)) == "no"
    view = views.find(shop.app, shop.app.guard.staff["E1001"], 1)
    assert (view.held, view.card.held, view.card.tone) == ("no", "no", "bad")
    assert [entry["held"] for entry in shop.audit(kind="outcome")] == ["yes", "no"]
    assert "Service held: no, an alert fired" in shop.say("show E1").text


def test_an_alert_elsewhere_or_afterwards_changes_nothing(shop, errors, monitor):
    holding = shop.run(BURN, until="holding")
    monitor.send(monitor.about_payments())
    shop.wait(30)
    end(shop, holding)
    shop.sandbox.sleep(240)
    monitor.send(alert(shop.sandbox.now(), namespace=shop.staging, deployment="cart"), group="later")
    assert held(shop.now_showing(holding)) == "yes"


def test_a_change_and_a_drill_that_never_ran_have_no_verdict(shop):
    scaled = shop.run("scale cart to 4")
    assert (held(scaled), is_green(scaled)) == (None, True)
    assert held(shop.tap(shop.say(BURN), "reject")) is None


def test_the_list_the_next_run_and_the_digest_give_the_same_verdict(shop):
    def after(minutes):
        before = len(shop.slack.shown(CHANNEL))
        shop.sandbox.sleep(minutes * 60)
        shop.drain()
        return shop.slack.shown(CHANNEL)[before:]

    shop.tap(shop.say(f"every day 17:00 {KILL}"), "confirm")  # on a Friday at 16:00
    (announced,) = after(45)
    after(15)
    shop.reaches(announced, "done")
    assert "last run E2: Service held: not measured" in shop.say("schedules").text
    assert "↳ Service held: not measured" in shop.say("run S1 now").text
    shop.run("inject replica shortage into 3 cart pods for 30s", confirmer=OTHER_ADMIN)
    digest = next(card.text for card in after(65 * 60) if "Drill digest" in card.text)
    assert "Service held: yes 0, no 1, not measured 1" in digest
    assert "cart: Service held: no, for a time nothing could serve" in digest

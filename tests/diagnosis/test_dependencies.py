"""A cause is followed into what a workload calls, and its fix is offered there."""

from pathlib import Path

import pytest

from tests.support.alerts import Monitor, alert
from tests.support.fake_slack import CHANNEL
from tests.support.manifests import add_caller, add_service, image_of, set_image
from tests.support.rig import ADMIN, OTHER_ADMIN, VIEWER
from tests.support.sandbox import IMAGE, MISSING_IMAGE

RULES = Path(__file__).parents[2] / "policies" / "rules.csv"


@pytest.fixture
def chain(practice_bot):
    """checkout calls cart, which calls stock."""
    for name, callee in (("stock", None), ("cart", "stock"), ("checkout", "cart")):
        add_caller(practice_bot.sandbox, name, callee)
    return practice_bot


def break_stock(bot):
    set_image(bot.sandbox, "stock", MISSING_IMAGE)
    bot.sandbox.sleep(30)


def tapped_request(bot, card, user=ADMIN):
    before = len(bot.slack.shown())
    bot.tap(card, "try", user)
    return bot.slack.shown()[before:]


def test_the_fix_is_an_ordinary_request_on_the_root_and_mends_the_callers(chain):
    assert chain.say("what is wrong with checkout?").cause == "healthy"
    break_stock(chain)
    card = chain.say("what is wrong with checkout?")
    assert card.cause == "dependency"
    assert f"stock: the image {MISSING_IMAGE} cannot be pulled" in card.text
    (plan,) = tapped_request(chain, card)
    assert (plan.state, image_of(chain.sandbox, "stock")) == ("planned", MISSING_IMAGE)
    assert tapped_request(chain, card) == []
    chain.reaches(chain.tap(plan, "confirm"), "done")
    assert image_of(chain.sandbox, "stock") == IMAGE
    assert chain.say("what is wrong with checkout?").cause == "healthy"


def test_the_fix_needs_the_right_of_whoever_taps_and_is_not_kept_for_ever(chain):
    break_stock(chain)
    card = chain.say("what is wrong with cart?")
    assert [each.task for each in tapped_request(chain, card, VIEWER) if each.task] == []
    chain.sandbox.sleep(2 * 86400)
    chain.tap(card, "try")
    assert "too old" in chain.whispered(ADMIN)


def test_a_dependency_at_zero_is_scaled_back_to_its_former_size(bot, sandbox):
    sandbox.deploy("stock", replicas=3)
    add_service(sandbox, "stock")
    add_caller(sandbox, "cart", "stock")
    sandbox.patch("Deployment", "stock", {"spec": {"replicas": 0}})
    card = bot.say_until("what is wrong with cart?", lambda said: "failed call" in said.text and said.actions)
    assert (card.cause, "Scale stock to 3" in card.text) == ("dependency", True)


def test_a_declared_dependency_counts_and_workloads_that_call_each_other_end(chain):
    chain.start(services={"stock": {"depends_on": ["checkout"]}})
    assert chain.say("what is wrong with stock?").cause == "healthy"
    chain.sandbox.patch("Deployment", "checkout", {"spec": {"replicas": 0}})
    chain.sandbox.sleep(30)
    assert "its dependency checkout has no ready pod" in chain.say("what is wrong with stock?").text


def test_a_dependency_that_the_asker_may_not_see_is_not_described(chain):
    break_stock(chain)
    chain.start(services={"stock": {"team": "warehouse"}})
    monitor = Monitor(chain, f"slack:{CHANNEL}")
    monitor.send(alert(chain.sandbox.now(), deployment="cart"))
    rules = RULES.read_text() + "p, role:viewer, *, *, *, warehouse, status, deny\n"
    chain.set_policy("rules.csv", rules)
    for question in ("what is wrong with cart?", "status cart", "what is unhealthy?", "INC-1"):
        card = chain.say(question, VIEWER)
        assert ("may not see" in card.text, "stock" in card.text, card.actions) == (True, False, []), card.text


def test_an_alert_on_a_caller_names_the_root_counts_its_fix_and_keeps_its_diagnosis(chain):
    break_stock(chain)
    monitor = Monitor(chain, f"slack:{CHANNEL}")
    fired = alert(chain.sandbox.now(), deployment="cart", severity="critical")
    fired["annotations"]["runbook_url"] = "https://wiki.example/cart"
    monitor.send(fired)
    card = chain.slack.shown()[-1]
    assert card.cause == "dependency"
    assert all(words in card.text for words in ("[critical]", "https://wiki.example/cart", "Roll back stock to v1"))
    (plan,) = tapped_request(chain, card)
    chain.reaches(chain.tap(plan, "confirm"), "done")
    monitor.send(monitor.resolved(fired))
    chain.wait(120)
    text = chain.now_showing(card).text
    assert all(words in text for words in ("✅", "Tried: rollback E1", "cannot be pulled")), text


def test_an_alert_on_a_caller_during_a_drill_on_its_dependency_belongs_to_the_drill(chain):
    monitor = Monitor(chain, f"slack:{CHANNEL}")
    drill = chain.run("inject 50% cpu into stock for 2m", until="holding", confirmer=OTHER_ADMIN)
    monitor.send(alert(chain.sandbox.now(), deployment="checkout"))
    assert monitor.incidents()[0].alerting.drill == drill.task
    card = chain.say("what is wrong with checkout?")
    assert card.cause == "drill"
    chain.tap(card, "recover")
    chain.reaches(drill, "done")


def test_what_a_service_calls_and_what_calls_it(shop):
    text = shop.say("what does shop-checkout call?").text
    assert all(
        words in text
        for words in ("→ shop-inventory", "0/1 ready", "INVENTORY_URL", "→ shop-catalog", "← shop-frontend")
    )
    assert "← dx-platform/audit-forwarder" in shop.say("who calls postgres?").text


@pytest.mark.parametrize(
    ("caller", "callee", "cause", "words"),
    [
        ("loyalty", "accounts", "network-policy", "accounts-from-edge-only"),
        ("shop-cart", "shop-redis", "dependency", "scaled to 0"),
        ("shop-catalog", "shop-search", "dependency", "search-api"),
        ("notifier", "flags", "dependency", "port 4242"),
        ("audit-forwarder", "postgres", "dns", "10.96.0.53"),
        ("wallet", "shop-catalog", "unknown", "No call was made"),
    ],
)
def test_why_one_service_cannot_reach_another(shop, caller, callee, cause, words):
    card = shop.say(f"why can't {caller} reach {callee}?")
    assert (card.cause, words in card.text) == (cause, True), card.text

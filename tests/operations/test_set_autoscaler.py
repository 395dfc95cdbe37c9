from functools import partial

import pytest

from tests.support import orders
from tests.support.crashes import confirm_and_crash
from tests.support.manifests import add_quota, autoscaler, notes_on
from tests.support.operators import install_crds
from tests.support.rig import ADMIN, DEVELOPER, OTHER_ADMIN
from tests.support.service_account import confine

HPA = "HorizontalPodAutoscaler"
order = partial(orders.order, action="set-autoscaler", service="cart")
carry_out = partial(orders.carry_out, action="set-autoscaler", service="cart")


def bounds(bot):
    spec = bot.sandbox.get(HPA, "cart")["spec"]
    return spec["minReplicas"], spec["maxReplicas"]


def install(bot, replicas=2, least=2, most=5):
    bot.sandbox.deploy("cart", replicas)
    bot.sandbox.create(autoscaler("cart", least, most))
    return bot


@pytest.fixture
def shop(practice_bot):
    return install(practice_bot)


def test_a_new_minimum_is_verified_by_the_pods_through_a_crash_and_can_be_undone(bot):
    install(bot, replicas=1, least=1)
    card = order(bot, min_replicas=2, max_replicas=8)
    assert ("HPA cart: 1–5 → 2–8" in card.text, "will take it to 2" in card.text, bounds(bot)) == (True, True, (1, 5))
    done = confirm_and_crash(bot, card)
    assert (done.state, "2/2 ready" in done.text, bounds(bot)) == ("done", True, (2, 8))
    bot.run("undo E1")
    assert bounds(bot) == (1, 5)


@pytest.mark.parametrize("written", [False, True])
@pytest.mark.parametrize("at", range(4))
def test_a_temporary_maximum_goes_back_whichever_write_a_crash_strikes(shop, at, written):
    done = confirm_and_crash(shop, order(shop, max_replicas=20, duration_s=20), at=at, written=written)
    assert (done.state, bounds(shop), notes_on(shop.sandbox, HPA, "cart")) == ("done", (2, 5), [])


def test_extending_keeps_the_bounds_on_the_card(shop):
    extended = shop.tap(carry_out(shop, "holding", max_replicas=20, duration_s=60), "extend")
    shop.wait(90)
    assert ("2–5 → 2–20" in extended.text, "Scale" in extended.text, bounds(shop)) == (True, False, (2, 20))


@pytest.mark.parametrize(
    ("duration_s", "until", "during", "after"), [(120, "holding", (6, 20), (2, 5)), (None, "done", (2, 20), (2, 20))]
)
def test_it_takes_over_from_a_temporary_scale_whose_floor_never_stays(shop, duration_s, until, during, after):
    scale = shop.run("scale cart to 6 for 100s", until="holding")
    card = carry_out(shop, until, max_replicas=20, duration_s=duration_s)
    assert ("Takes over from E1" in card.text, shop.now_showing(scale).state, bounds(shop)) == (True, "done", during)
    shop.wait(150)
    assert bounds(shop) == after


def test_a_scale_takes_over_from_it(shop):
    first = carry_out(shop, "holding", max_replicas=20, duration_s=300)
    shop.run("scale cart to 7 for 60s")
    assert (shop.now_showing(first).state, bounds(shop)) == ("done", (2, 5))


def test_a_temporary_scale_up_keeps_the_ceiling_that_was_raised_for_a_time(shop):
    carry_out(shop, "holding", max_replicas=20, duration_s=300)
    shop.run("scale cart to 4 for 60s", until="holding")
    assert bounds(shop) == (4, 20)
    shop.wait(70)
    assert bounds(shop) == (2, 5)


@pytest.mark.parametrize(
    ("fields", "state", "said"),
    [
        ({}, "asking", "the minimum 2 and the maximum 5"),
        ({"min_replicas": 7}, "asking", "Move both?"),
        ({"max_replicas": 1}, "asking", "Move both?"),
        ({"min_replicas": 7, "max_replicas": 6}, "refused", "above the maximum"),
        ({"min_replicas": 0}, "refused", "cannot be 0"),
        ({"max_replicas": 0}, "refused", "cannot be 0"),
        ({"max_replicas": 5}, "refused", "already"),
        ({"max_replicas": 51}, "refused", "50"),
    ],
)
def test_bounds_that_make_no_sense_get_no_plan(shop, fields, state, said):
    card = order(shop, **fields)
    assert (card.state, said in card.text) == (state, True), card.text


def test_the_button_moves_the_other_bound_to_make_room(shop):
    assert "2–5 → 7–7" in shop.tap(order(shop, min_replicas=7), "choose").text


def test_bounds_that_would_do_nothing_are_refused(practice_bot):
    practice_bot.sandbox.deploy("cart", replicas=0)
    assert "has no autoscaler" in order(practice_bot, max_replicas=9).text
    practice_bot.sandbox.create(autoscaler("cart", 2, 5))
    assert "Scale it up first" in order(practice_bot, max_replicas=9).text


def test_a_maximum_that_the_quota_cannot_hold_is_warned_of(shop):
    add_quota(shop.sandbox, {"pods": "6"})
    assert "room for 4 more pods, not 18" in order(shop, max_replicas=20).text


def test_a_maximum_that_cuts_prod_by_more_than_half_takes_a_second_person(practice_bot):
    bot = install(practice_bot, replicas=5)
    card = order(bot, max_replicas=2)
    assert bot.tap(card, "confirm", ADMIN).state == "planned"
    bot.reaches(bot.tap(card, "confirm", OTHER_ADMIN), "done")
    assert bot.replicas("cart") == 2


def test_a_deny_of_scale_stops_it(shop):
    shop.set_policy("rules.csv", "p, *, *, *, *, *, *, allow\np, role:developer, *, *, *, *, scale, deny")
    assert order(shop, DEVELOPER, max_replicas=9).state == "refused"


def test_kedas_bounds_are_its_scaled_objects_and_count_once_its_operator_has_passed_them_on(real_bot):
    bot, sandbox = real_bot, real_bot.sandbox
    install_crds(sandbox, "keda/*.yaml")
    confine(bot)
    sandbox.deploy("cart", replicas=1)
    trigger = {"type": "cpu", "metadata": {"value": "80"}}
    spec = {"scaleTargetRef": {"name": "cart"}, "maxReplicaCount": 5, "triggers": [trigger]}
    metadata = {"name": "by-load"}
    sandbox.create({"apiVersion": "keda.sh/v1alpha1", "kind": "ScaledObject", "metadata": metadata, "spec": spec})
    assert "KEDA has made no HPA" in order(bot, max_replicas=9).text
    sandbox.create(autoscaler("cart", 1, 5, labels={"scaledobject.keda.sh/name": "by-load"}))

    card = bot.tap(bot.say("scale cart to 2 for 1h"), "choose")
    assert "KEDA by-load: 0–5 → 2–5" in card.text
    sandbox.patch("Deployment", "cart", {"spec": {"replicas": 2}})
    waiting = bot.shows(bot.tap(card, "confirm"), "KEDA has not passed the bounds on")
    assert (waiting.state, sandbox.get("ScaledObject", "by-load")["spec"]["minReplicaCount"]) == ("running", 2)
    sandbox.patch(HPA, "cart", {"spec": {"minReplicas": 2}})  # as its operator would
    bot.reaches(bot.tap(bot.reaches(card, "holding"), "recover"), "done")
    assert sandbox.get("ScaledObject", "by-load")["spec"] == spec

    sandbox.patch("ScaledObject", "by-load", {"metadata": {"annotations": {"autoscaling.keda.sh/paused": "true"}}})
    assert "is paused" in order(bot, max_replicas=9).text

import pytest

from tests.support.manifests import autoscaler, notes_on
from tests.support.rig import OTHER_ADMIN

GATEWAY = "payment-gateway"


def bounds(sandbox):
    spec = sandbox.get("HorizontalPodAutoscaler", GATEWAY)["spec"]
    return spec["minReplicas"], spec["maxReplicas"]


def test_under_an_autoscaler_the_bounds_move_and_come_back(bot, sandbox):
    sandbox.deploy(GATEWAY)
    sandbox.create(autoscaler(GATEWAY, 2, 3))
    card = bot.say("scale payment-gateway to 4 for 1h")
    assert "Autoscaler minimum 2 → 4" in card.text
    holding = bot.reaches(bot.tap(card, "confirm"), "holding")
    assert (bounds(sandbox), bot.replicas()) == ((4, 4), 4)
    assert "decides the count" in bot.reaches(bot.tap(holding, "recover"), "done").text
    assert bounds(sandbox) == (2, 3)


def test_scaling_down_under_an_autoscaler_lowers_its_ceiling(practice_bot):
    sandbox = practice_bot.sandbox
    sandbox.deploy(GATEWAY, replicas=6)
    sandbox.create(autoscaler(GATEWAY, 5, 10))
    practice_bot.run("scale payment-gateway to 4")
    assert (bounds(sandbox), practice_bot.replicas()) == ((4, 4), 4)


def test_a_smaller_second_scale_under_an_autoscaler_comes_down_to_its_size(practice_bot):
    bot, sandbox = practice_bot, practice_bot.sandbox
    sandbox.deploy(GATEWAY)
    sandbox.create(autoscaler(GATEWAY, 2, 10))
    bot.run("scale payment-gateway to 8 for 1h", until="holding")
    second = bot.run("scale payment-gateway to 5 for 1h", until="holding")
    assert bot.replicas() == 5
    bot.reaches(bot.tap(second, "recover"), "done")
    assert bounds(sandbox) == (2, 10)


def test_a_bound_that_no_longer_fits_under_someone_elses_is_left_too(bot, sandbox):
    sandbox.deploy(GATEWAY, replicas=4)
    sandbox.create(autoscaler(GATEWAY, 4, 6))
    holding = bot.run("scale payment-gateway to 2 for 1h", until="holding")
    sandbox.patch("HorizontalPodAutoscaler", GATEWAY, {"spec": {"maxReplicas": 3}})
    done = bot.reaches(bot.tap(holding, "recover"), "done")
    assert bounds(sandbox) == (2, 3)
    assert "minReplicas stays at 2: the cluster refuses its earlier 4" in done.text
    assert "Someone else has set minReplicas" not in done.text


def test_under_keda_a_scale_is_refused_with_the_way_out(bot, sandbox):
    sandbox.deploy(GATEWAY)
    sandbox.create(autoscaler(GATEWAY, 2, 5, labels={"scaledobject.keda.sh/name": "by-queue"}))
    card = bot.say("scale payment-gateway to 4")
    assert card.state == "refused"
    assert "ScaledObject by-queue" in card.text


@pytest.fixture
def asleep(practice_bot):
    """A workload at zero, under an autoscaler."""
    practice_bot.sandbox.deploy(GATEWAY, replicas=0)
    practice_bot.sandbox.create(autoscaler(GATEWAY, 2, 10))
    return practice_bot


def test_a_permanent_scale_ends_every_part_of_the_temporary_one(asleep):
    first = asleep.run("scale payment-gateway to 3 for 60s", until="holding")
    asleep.run("scale payment-gateway to 3")
    assert asleep.now_showing(first).state == "done"
    asleep.wait(70)
    assert (asleep.replicas(), bounds(asleep.sandbox)) == (3, (3, 10))


def test_a_second_temporary_scale_still_returns_to_zero(asleep):
    asleep.run("scale payment-gateway to 3 for 60s", until="holding")
    second = asleep.run("scale payment-gateway to 5 for 60s", until="holding")
    assert "back to 0" in second.text
    asleep.reaches(second, "done")
    assert (asleep.replicas(), bounds(asleep.sandbox)) == (0, (2, 10))


def test_a_pod_that_the_autoscaler_adds_is_no_failure_and_no_ones_decision(asleep):
    card = asleep.tap(asleep.say("scale payment-gateway to 3 for 60s"), "confirm")
    asleep.sandbox.patch("Deployment", GATEWAY, {"spec": {"replicas": 4}})
    asleep.reaches(asleep.reaches(card, "holding"), "done")
    assert asleep.replicas() == 0


def test_a_chain_of_temporary_scales_through_zero_leaves_the_first_bounds(practice_bot):
    bot, sandbox = practice_bot, practice_bot.sandbox
    sandbox.deploy(GATEWAY)
    sandbox.create(autoscaler(GATEWAY, 2, 10))
    cards = [
        bot.run(f"scale payment-gateway to {size} for 60s", "holding", confirmer=OTHER_ADMIN) for size in (8, 0, 5)
    ]
    assert [bot.reaches(card, "done").state for card in cards] == ["done"] * 3
    assert bounds(sandbox) == (2, 10)
    assert notes_on(sandbox, "Deployment", GATEWAY) + notes_on(sandbox, "HorizontalPodAutoscaler", GATEWAY) == []


def test_a_permanent_scale_down_does_not_keep_a_temporary_floor(practice_bot):
    practice_bot.sandbox.deploy(GATEWAY)
    practice_bot.sandbox.create(autoscaler(GATEWAY, 2, 10))
    practice_bot.run("scale payment-gateway to 10 for 5m", until="holding")
    practice_bot.run("scale payment-gateway to 8")
    assert bounds(practice_bot.sandbox) == (2, 8)

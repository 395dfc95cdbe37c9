import re

import pytest

from bot.model.errors import ClusterError
from tests.support.drills import deploy_to_burn
from tests.support.manifests import add_budget
from tests.support.rig import ADMIN, DEVELOPER, OTHER_ADMIN, VIEWER
from tests.support.sandbox import MISSING_IMAGE


def fault_states(bot, name="accounting", namespace=None):
    pods = bot.sandbox.pods(name, namespace or bot.staging)
    return [next(iter(each["state"])) for pod in pods for each in pod["status"].get("ephemeralContainerStatuses", ())]


def millicores(card):
    figures = re.search(r"(\d+)m before → (\d+)m during(?: → (\d+)m after)?", card.text)
    return [int(figure) for figure in figures.groups() if figure]


def test_a_cpu_drill_burns_its_share_of_one_pods_limit_and_recovers_on_a_tap(bot, sandbox):
    deploy_to_burn(sandbox, "accounting", replicas=3, namespace=bot.staging)
    card = bot.say("inject 80% cpu into accounting for 5m")
    assert "Burns 160m: 80% of the 200m limit" in card.text
    assert "Hits 1 of 3 ready pods" in card.text
    assert fault_states(bot) == []
    holding = bot.reaches(bot.tap(card, "confirm"), "holding")
    assert fault_states(bot) == ["running"]
    # The mean is low at first, and for as long as a busy machine holds the burn back.
    sandbox.until(lambda: bot.drain() or millicores(bot.now_showing(holding))[1] > 120, 120)
    done = bot.reaches(bot.tap(holding, "recover", VIEWER), "done")
    before, during, after = millicores(done)
    assert before < 40
    assert 110 < during < 220
    assert after < 40
    assert fault_states(bot) == ["terminated"]


def test_the_shortest_drill_is_still_measured(practice_bot):
    practice_bot.sandbox.deploy("accounting", namespace=practice_bot.staging)
    assert "The recovery is verified" in practice_bot.run("inject 80% cpu into accounting for 5s").text


def test_a_fault_ends_on_time_with_the_bot_dead(bot, sandbox):
    deploy_to_burn(sandbox, "accounting", replicas=1, namespace=bot.staging)
    card = bot.tap(bot.say("inject 50% cpu into accounting for 14s"), "confirm")
    sandbox.until(lambda: fault_states(bot) == ["terminated"], 45)
    bot.start()
    assert len(millicores(bot.reaches(card, "done"))) == 3


def test_without_a_limit_the_percentage_is_of_one_core(practice_bot):
    practice_bot.sandbox.deploy("accounting", cpu_limit=None, namespace=practice_bot.staging)
    card = practice_bot.say("inject 30% cpu into accounting")
    assert "Burns 300m: 30% of one core" in card.text
    assert "for 2 min" in card.text


def test_a_fault_with_no_effect_fails_and_is_stopped(bot, sandbox):
    sandbox.deploy("accounting", replicas=1, namespace=bot.staging)
    skill = bot.app.skills["pod-cpu"]
    idle = skill.steps[0].model_copy(update={"command": ("sleep", "600")})
    bot.app.skills["pod-cpu"] = skill.model_copy(update={"steps": (idle,)})
    assert "had no effect" in bot.run("inject 80% cpu into accounting for 5m", until="failed").text
    assert fault_states(bot) == ["terminated"]


def test_a_fault_that_cannot_start_stays_open_until_it_never_could(practice_bot):
    bot = practice_bot
    bot.start(faults={"image": MISSING_IMAGE})
    bot.sandbox.deploy("accounting", namespace=bot.staging)
    card = bot.run("inject 80% cpu into accounting for 5m", until="undoing")
    bot.wait(60)
    assert bot.now_showing(card).state == "undoing"
    assert "ImagePull" in bot.reaches(card, "failed").text


def test_a_pod_that_goes_during_a_drill_ends_it(practice_bot):
    bot = practice_bot
    bot.sandbox.deploy("accounting", replicas=1, namespace=bot.staging)
    card = bot.run("inject 80% cpu into accounting for 5m", until="holding")
    bot.sandbox.delete("Pod", bot.sandbox.pods("accounting", bot.staging)[0]["metadata"]["name"], bot.staging)
    assert "is gone" in bot.reaches(card, "failed").text


def test_a_killed_pod_is_replaced_and_the_dip_is_shown(bot, sandbox):
    sandbox.deploy("accounting", replicas=3, namespace=bot.staging)
    old = {pod["metadata"]["uid"] for pod in sandbox.pods("accounting", bot.staging)}
    assert "3 before, 2 at the lowest, 3/3 now" in bot.run("kill one accounting pod").text
    assert len({pod["metadata"]["uid"] for pod in sandbox.pods("accounting", bot.staging)} - old) == 1


def test_a_disruption_budget_refuses_a_drill_before_the_card(bot, sandbox):
    sandbox.deploy("accounting", namespace=bot.staging)
    add_budget(sandbox, "accounting", 2, bot.staging)
    for request in ("kill one accounting pod", "inject 50% cpu into accounting"):
        assert "floor allows 0 pods down" in bot.say(request).text


def test_a_budget_made_after_the_card_still_holds(bot, sandbox):
    sandbox.deploy("accounting", namespace=bot.staging)
    old = sandbox.pods("accounting", bot.staging)
    card = bot.say("kill one accounting pod")
    add_budget(sandbox, "accounting", 2, bot.staging)
    assert "disruption budget" in bot.reaches(bot.tap(card, "confirm"), "failed").text
    assert len(sandbox.pods("accounting", bot.staging)) == len(old)


def test_a_drill_is_planned_again_if_its_pod_has_gone(bot, sandbox):
    sandbox.deploy("accounting", namespace=bot.staging)
    card = bot.say("kill one accounting pod")
    victim = re.search(r"ready pods: (\S+)", card.text)[1]
    sandbox.delete("Pod", victim, bot.staging)
    sandbox.until(lambda: not sandbox.get("Pod", victim, bot.staging))
    sandbox.settle("accounting", bot.staging)
    again = bot.tap(card, "confirm")
    assert again.state == "planned"
    assert f"ready pods: {victim}" not in again.text


@pytest.mark.parametrize(
    ("request_text", "cause"),
    [
        ("kill 3 payment-gateway pods", "at most half of the ready pods"),
        ("kill one cart pod", "never takes the last ready pod"),
        ("kill 9 payment-gateway pods", "Ask for 1 to 4"),
        ("inject 50% cpu into payment-gateway for 31 minutes", "5 s to 30 min"),
        ("inject 50% cpu into payment-gateway for 2s", "5 s to 30 min"),
        ("kill one broken-app pod", "needs a healthy target"),
    ],
)
def test_a_drill_past_a_limit_is_refused(practice_bot, request_text, cause):
    practice_bot.sandbox.deploy("payment-gateway", replicas=4)
    practice_bot.sandbox.deploy("cart", replicas=1)
    practice_bot.sandbox.deploy("broken-app", exit_code=1)
    card = practice_bot.say(request_text)
    assert card.state == "refused"
    assert cause in card.text


def test_a_drill_in_prod_takes_a_second_person(practice_bot):
    bot = practice_bot
    bot.sandbox.deploy("payment-gateway", replicas=3)
    card = bot.say("kill 2 payment-gateway pods")
    assert "Who can confirm: Payments lead (E1002), Second on-call (E1005)" in card.text
    assert bot.tap(card, "confirm", ADMIN).state == "planned"
    assert "someone else has to" in bot.whispered(ADMIN)
    bot.reaches(bot.tap(card, "confirm", OTHER_ADMIN), "done")


def test_more_than_half_takes_a_second_person_outside_prod(practice_bot):
    bot = practice_bot
    bot.sandbox.deploy("accounting", replicas=4, namespace=bot.staging)
    assert "second person" not in bot.say("kill 2 accounting pods", DEVELOPER).text
    assert "second person" in bot.say("kill 3 accounting pods", DEVELOPER).text


def test_a_missing_strength_is_asked_for_with_buttons(practice_bot):
    bot = practice_bot
    bot.sandbox.deploy("accounting", namespace=bot.staging)
    card = bot.say("给 accounting 注入 CPU 压力")
    assert card.state == "asking"
    assert "CPU 压力 50%" in bot.tap(card, "50%").text


def test_a_change_during_a_drill_offers_to_end_the_drill_first(bot, sandbox):
    deploy_to_burn(sandbox, "accounting", namespace=bot.staging)
    drill = bot.run("inject 50% cpu into accounting for 5m", until="holding")
    card = bot.say("scale accounting to 3")
    assert (card.state, card.actions) == ("asking", ["recover", "reject"])
    bot.tap(card, "recover")
    bot.reaches(drill, "done")
    assert "Scale 2 → 3" in bot.reaches(card, "planned").text


def test_words_end_the_one_drill_and_never_a_temporary_scale(practice_bot):
    bot = practice_bot
    bot.sandbox.deploy("accounting", namespace=bot.staging)
    bot.sandbox.deploy("cart", namespace=bot.staging)
    assert "No drill" in bot.say("abort the drill").text
    scale = bot.run("scale cart to 4 for 1h", until="holding")
    drill = bot.run("inject 50% cpu into accounting for 5m", until="holding")
    bot.say("演练停掉", VIEWER)
    bot.reaches(drill, "done")
    offer = bot.say("abort the drill")
    assert (bot.now_showing(scale).state, offer.actions) == ("holding", ["recover"])


def test_a_cpu_drill_without_a_fault_image_names_the_setting(practice_bot):
    practice_bot.start(faults={})
    practice_bot.sandbox.deploy("accounting", namespace=practice_bot.staging)
    assert "faults.image" in practice_bot.say("inject 50% cpu into accounting").text


def test_a_cpu_drill_is_refused_if_the_budget_ran_out_after_the_card(bot, sandbox):
    sandbox.deploy("accounting", replicas=3, namespace=bot.staging)
    add_budget(sandbox, "accounting", 2, bot.staging)
    card = bot.say("inject 80% cpu into accounting")
    sandbox.patch("PodDisruptionBudget", "floor", {"spec": {"minAvailable": 3}}, bot.staging)
    sandbox.until(lambda: not sandbox.get("PodDisruptionBudget", "floor", bot.staging)["status"]["disruptionsAllowed"])
    assert "allows 0 pods down" in bot.reaches(bot.tap(card, "confirm"), "refused").text


def test_a_fault_that_cannot_be_stopped_does_not_block_the_restart_that_ends_it(practice_bot):
    def refuse(*_):
        raise ClusterError("exec is forbidden")

    bot = practice_bot
    bot.sandbox.deploy("accounting", namespace=bot.staging)
    drill = bot.run("inject 80% cpu into accounting for 30m", until="holding")
    bot.app.fleet.clusters["staging"].run = refuse
    assert "NOT undone yet" in bot.tap(drill, "recover").text
    bot.run("restart accounting")
    bot.reaches(drill, "done")
